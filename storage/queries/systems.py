"""Queries for the game system versions that a table's characters use."""

import sqlalchemy as sa

from rules.character.model import CharacterStatus
from storage.schema import characters, systems, tables
from storage.transaction import Transaction

_character_columns = characters.c


async def group_living_characters(tx: Transaction, table_id: int) -> dict[str, list[int]]:
    """Return the ids of the table's living characters, keyed by system digest."""
    query = sa.select(_character_columns.id, _character_columns.system_digest).where(
        _character_columns.table_id == table_id, _character_columns.status == CharacterStatus.LIVING
    )
    ids_by_digest: dict[str, list[int]] = {}
    for row in await tx.fetch_rows(query):
        ids_by_digest.setdefault(row["system_digest"], []).append(row["id"])
    return ids_by_digest


def delete_unused_systems(tx: Transaction, table_id: int) -> None:
    """Delete the table's unreferenced systems, so that repeated uploads do not accumulate."""
    used_digests = sa.union(
        sa.select(_character_columns.system_digest).where(_character_columns.table_id == table_id),
        sa.select(tables.c.upload).where(tables.c.id == table_id, tables.c.upload.is_not(None)),
    )
    tx.defer_statement(
        systems.delete().where(
            systems.c.table_id == table_id, systems.c.digest.not_in(used_digests)
        )
    )
