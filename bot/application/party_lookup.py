"""Resolve the targets of a GM's command: one character or the whole party."""

from collections.abc import Iterable

from bot.application import authorization, character_lookup
from bot.application.table_context import TableContext
from rules.character.model import Character, CharacterStatus
from rules.common.errors import UserError
from storage.queries import characters


async def require_party(context: TableContext) -> list[Character]:
    """Return the party's characters. Raise `UserError` if there are none."""
    members = await characters.list_active_characters(context.tx, context.table.id)
    if not members:
        raise UserError("Nobody has a character at this table yet. Players begin with /roll-stats.")
    return members


async def resolve_character_or_party(context: TableContext, name: str | None) -> list[Character]:
    """Return the living character called `name`, or the party if `name` is blank."""
    if not (name and name.strip()):
        return await require_party(context)
    character = await character_lookup.resolve_character(context, name)
    authorization.require_living_character(character)
    return [character]


async def get_living_characters(
    context: TableContext, character_ids: Iterable[int]
) -> dict[int, Character]:
    """Return the living characters among `character_ids`, by ID. Card states store only IDs."""
    matches = await characters.list_by_ids(context.tx, context.table.id, list(character_ids))
    return {
        character.id: character
        for character in matches
        if character.status is CharacterStatus.LIVING
    }
