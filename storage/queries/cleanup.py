"""Queries that track guild removals and delete expired rows."""

from collections.abc import Iterable
from datetime import datetime

import sqlalchemy as sa

from storage.codecs import to_unix_seconds
from storage.schema import card_states, interactions, servers, tables
from storage.transaction import Transaction

DELETE_BATCH_SIZE = 500
_CLOCK_SKEW_SECONDS = 60


async def get_guild_memberships(tx: Transaction) -> dict[int, bool]:
    """Return whether the bot was a member of each known guild at the last check."""
    rows = await tx.batch.execute_statement(servers.select())
    return {guild_id: removed_at is None for guild_id, removed_at in rows}


def save_guild_memberships(
    tx: Transaction, guild_ids: Iterable[int], removed_at: datetime | None
) -> None:
    for guild_id in guild_ids:
        tx.save_row(
            servers, {"id": guild_id, "removed_at": removed_at and to_unix_seconds(removed_at)}
        )


async def list_guilds_removed_before(
    tx: Transaction, cutoff: datetime, guild_id: int | None = None
) -> list[int]:
    query = sa.select(servers.c.id).where(servers.c.removed_at <= to_unix_seconds(cutoff))
    return await tx.fetch_scalars(query.where(servers.c.id == guild_id) if guild_id else query)


def delete_guild(tx: Transaction, guild_id: int) -> None:
    tx.defer_statement(servers.delete().where(servers.c.id == guild_id))


def clear_removals_of_active_guilds(tx: Transaction) -> None:
    """Delete the removal records of guilds that have a later interaction.

    A guild can reinstall the commands without the bot user.
    """
    has_later_interaction = sa.exists().where(
        tables.c.scope_id == servers.c.id,
        interactions.c.table_id == tables.c.id,
        interactions.c.at > servers.c.removed_at + _CLOCK_SKEW_SECONDS,
    )
    tx.defer_statement(
        servers.delete().where(servers.c.removed_at.is_not(None), has_later_interaction)
    )


async def prune_card_states(tx: Transaction, now: datetime) -> bool:
    """Delete one batch of card states that expired by `now`. Return True if none remain."""
    is_expired = card_states.c.expires_at <= to_unix_seconds(now)
    key_columns = card_states.primary_key.columns
    rows = await tx.fetch_rows(sa.select(*key_columns).where(is_expired).limit(DELETE_BATCH_SIZE))
    if rows:
        key_condition = sa.tuple_(*key_columns).in_([tuple(row.values()) for row in rows])
        tx.defer_statement(card_states.delete().where(key_condition, is_expired))
    return len(rows) < DELETE_BATCH_SIZE


async def prune_interactions(tx: Transaction, cutoff: datetime) -> bool:
    """Delete one batch of interactions older than `cutoff`. Return True if none remain.

    Ids increase with time, so the primary key orders the rows by age.
    """
    oldest_query = interactions.select().order_by(interactions.c.id).limit(DELETE_BATCH_SIZE)
    interaction_ids = [
        row["id"]
        for row in await tx.fetch_rows(oldest_query)
        if row["at"] < to_unix_seconds(cutoff)
    ]
    if interaction_ids:
        tx.defer_statement(interactions.delete().where(interactions.c.id.in_(interaction_ids)))
    return len(interaction_ids) < DELETE_BATCH_SIZE
