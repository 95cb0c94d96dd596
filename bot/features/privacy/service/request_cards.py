"""Find the public cards whose buttons refer to a user's characters."""

from collections.abc import Iterable
from functools import partial

from bot.application.caller import Caller
from rules.character.model import Character
from rules.character.request import MessageReference
from storage.batch import JobScope
from storage.queries import characters


def list_request_messages(user_characters: Iterable[Character]) -> list[MessageReference]:
    """Return the request cards and ruling notifications of `user_characters`."""
    return [
        reference
        for character in user_characters
        for request in character.requests
        for reference in (request.card, request.notification)
        if reference
    ]


async def list_personal_request_messages(caller: Caller) -> list[MessageReference]:
    """Return those of the caller's personal table, which only an interaction there can edit."""
    if not caller.is_personal:
        return []
    query = partial(characters.list_by_player, table_id=caller.user_id, player_id=caller.user_id)
    return list_request_messages(
        await caller.app.store.run_read_job(JobScope(caller.scope_id), query)
    )
