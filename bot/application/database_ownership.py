"""Bind a database to one Discord application.

To any other application, every guild appears to have removed the bot, and would be erased.
"""

from collections.abc import AsyncIterable, Callable

from rules.common.errors import UserError
from storage.batch import GLOBAL_SCOPE
from storage.queries import cleanup, installation
from storage.store import Store
from storage.transaction import Transaction


async def claim_database(
    store: Store,
    application_id: int,
    new_application_id: int | None,
    fetch_guild_ids: Callable[[], AsyncIterable[int]],
) -> None:
    """Store `application_id` as the owner, or raise `UserError` if the database has another.

    `new_application_id` is the host's consent to a change of owner. Release 0.1.0 stored no owner,
    so its database must share a guild with `fetch_guild_ids`.
    """

    async def save_owner(tx: Transaction) -> None:
        if await installation.get_application_id(tx) != owner_id:
            return
        installation.save_application_id(tx, application_id)

    owner_id = await store.run_read_job(GLOBAL_SCOPE, installation.get_application_id)
    if owner_id == application_id:
        return
    if new_application_id != application_id:
        if owner_id is not None:
            raise _build_owner_error(
                f"This database belongs to application {owner_id}", application_id
            )
        if await _has_only_foreign_guilds(store, fetch_guild_ids):
            raise _build_owner_error(
                "The bot is in none of this database's servers", application_id
            )
    await store.run_write_job(GLOBAL_SCOPE, save_owner)
    # Another process may have stored its own application id first.
    await claim_database(store, application_id, new_application_id, fetch_guild_ids)


async def _has_only_foreign_guilds(
    store: Store, fetch_guild_ids: Callable[[], AsyncIterable[int]]
) -> bool:
    memberships = await store.read_unbatched(GLOBAL_SCOPE, cleanup.get_guild_memberships)
    if not any(memberships.values()):
        return False
    async for guild_id in fetch_guild_ids():
        if guild_id in memberships:
            return False
    return True


def _build_owner_error(cause: str, application_id: int) -> UserError:
    return UserError(
        f"{cause}, and DISCORD_TOKEN is for application {application_id}. Nothing was erased."
        " Set DISCORD_TOKEN to the database's own bot, or DATABASE_URL to another database. To"
        f" keep both, set NEW_APPLICATION_ID={application_id}: each server then has 30 days to add"
        " this bot before its data is erased."
    )
