"""Queries for portraits."""

import sqlalchemy as sa

from rules.character.model import Character
from rules.character.portrait import Portrait
from storage.schema import portraits
from storage.transaction import Transaction

_columns = portraits.c


async def get_image(tx: Transaction, character_id: int) -> bytes | None:
    return await _get_column(tx, _columns.image, character_id)


async def get_thumbnail(tx: Transaction, character_id: int) -> bytes | None:
    return await _get_column(tx, _columns.thumbnail, character_id)


def save_portrait(tx: Transaction, character: Character, portrait: Portrait) -> None:
    row = {
        "character_id": character.id,
        "table_id": character.table_id,
        "image": portrait.image,
        "thumbnail": portrait.thumbnail,
    }
    tx.save_row(portraits, row)


def move_portraits(tx: Transaction, table_id: int, character_ids: list[int]) -> None:
    statement = portraits.update().where(_columns.character_id.in_(character_ids))
    tx.defer_statement(statement.values(table_id=table_id))


def delete_portrait(tx: Transaction, character_id: int) -> None:
    tx.defer_statement(portraits.delete().where(_columns.character_id == character_id))


async def _get_column(tx: Transaction, column: sa.Column[bytes], character_id: int) -> bytes | None:
    # An imported roll can name a character of any scope.
    is_in_scope = _columns.table_id.in_([table.id for table in tx.tables])
    query = sa.select(column).where(_columns.character_id == character_id, is_in_scope)
    return next(iter(await tx.fetch_scalars(query)), None)
