"""Background database cleanup.

It uses small transactions, so that players' commands can interleave.
"""

from collections.abc import Callable, Collection, Iterable
from datetime import datetime, timedelta
from functools import partial
from itertools import batched

from storage.batch import GLOBAL_SCOPE, JobScope
from storage.queries import cleanup, tables
from storage.store import Store
from storage.transaction import Transaction

REMOVED_GUILD_RETENTION = timedelta(days=30)
_INTERACTION_RETENTION = timedelta(days=1)
"""Much longer than Discord's redelivery delay."""


async def record_guild_membership(
    store: Store, guild_ids: list[int], removed_at: datetime | None
) -> None:
    """Record the bot's removal from `guild_ids` at `removed_at`, or its membership if None."""

    async def record_batch(batch_ids: Iterable[int], tx: Transaction) -> None:
        cleanup.save_guild_memberships(tx, batch_ids, removed_at)

    for batch_ids in batched(guild_ids, cleanup.DELETE_BATCH_SIZE, strict=False):
        await store.run_write_job(GLOBAL_SCOPE, partial(record_batch, batch_ids))


async def clean_up_database(
    store: Store,
    current_guild_ids: Collection[int],
    is_on_local_shard: Callable[[int], bool],
    now: datetime,
) -> list[int]:
    """Update guild membership, delete expired data, and return the ids of the erased guilds.

    `current_guild_ids` has every guild on this process's shards, including those in an outage.
    `is_on_local_shard` returns whether a guild id maps to those shards.
    """
    membership = await store.read_unbatched(GLOBAL_SCOPE, cleanup.get_guild_memberships)
    await record_guild_membership(
        store, [guild_id for guild_id in current_guild_ids if not membership.get(guild_id)], None
    )
    removed_guild_ids = [
        guild_id
        for guild_id, was_member in membership.items()
        if was_member and is_on_local_shard(guild_id) and guild_id not in current_guild_ids
    ]
    await record_guild_membership(store, removed_guild_ids, now)
    await store.run_write_job(GLOBAL_SCOPE, _clear_stale_removals)

    cutoff = now - REMOVED_GUILD_RETENTION
    expired_guild_ids = await store.read_unbatched(
        GLOBAL_SCOPE, partial(cleanup.list_guilds_removed_before, cutoff=cutoff)
    )
    erased_guild_ids = list(filter(is_on_local_shard, expired_guild_ids))
    for guild_id in erased_guild_ids:
        await store.write_until_done(
            JobScope(guild_id), partial(_erase_guild_batch, guild_id, cutoff)
        )

    await store.write_until_done(GLOBAL_SCOPE, partial(cleanup.prune_card_states, now=now))
    interaction_cutoff = now - _INTERACTION_RETENTION
    await store.write_until_done(
        GLOBAL_SCOPE, partial(cleanup.prune_interactions, cutoff=interaction_cutoff)
    )
    return erased_guild_ids


async def _clear_stale_removals(tx: Transaction) -> None:
    cleanup.clear_removals_of_active_guilds(tx)


async def _erase_guild_batch(guild_id: int, cutoff: datetime, tx: Transaction) -> bool:
    """Delete one batch of the guild's data. Return True if nothing remains to delete."""
    if not await cleanup.list_guilds_removed_before(tx, cutoff, guild_id=guild_id):
        return True  # The bot has since rejoined the guild.
    if not tx.tables:
        cleanup.delete_guild(tx, guild_id)
        return True
    await tables.delete_table_incrementally(tx, tx.tables[0].id)
    return False
