"""Checks that the caller may act at a table or on a character. Failure raises `UserError`."""

from bot.application.table_context import TableContext
from rules.character.model import Character, CharacterStatus
from rules.common.errors import UserError


def require_gm(context: TableContext, action: str) -> None:
    """Raise `UserError` unless the caller is a GM. `action` completes "Only a GM can"."""
    if not context.is_gm:
        has_named_gms = context.table.settings.has_named_gms
        hint = "/help shows who is one" if has_named_gms else "Anyone with Manage Server is one"
        raise UserError(f"Only a GM can {action}. {hint}.")


def can_play(context: TableContext) -> bool:
    role_id = context.table.house_rules.player_role
    return role_id is None or role_id in context.caller.role_ids or context.is_gm


def require_player(context: TableContext) -> None:
    if not can_play(context):
        raise UserError("This table is for members with its player role. Ask the GM for it.")


def require_owner(context: TableContext, character: Character) -> None:
    if character.player_id != context.user_id:
        raise UserError("That belongs to another player. Use /roll-stats or /sheet for your own.")


def require_owner_or_gm(context: TableContext, character: Character) -> None:
    if character.player_id != context.user_id and not context.is_gm:
        raise UserError("Only that character's player or a GM can do that. /sheet shows your own.")


def require_playable_character(context: TableContext, character: Character) -> None:
    require_owner_or_gm(context, character)
    require_living_character(character)


def require_living_character(character: Character) -> None:
    if character.status is not CharacterStatus.LIVING:
        raise UserError(f"{character.name} is retired. /party shows who is playing.")
