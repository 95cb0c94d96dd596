"""GM operations that put a character in play for a player: transfer and restoration."""

from copy import replace
from dataclasses import dataclass

from bot.application import authorization, character_lookup
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write
from bot.features.characters.service import (
    CharacterViewModel,
    build_view_model,
    save_character,
    save_character_change,
)
from bot.features.characters.sheets.service.roster import activate_successor
from bot.features.characters.undo.state import UndoRecord
from rules.character.model import Character, CharacterStatus
from rules.common.errors import UserError
from rules.creation.request_lifecycle import revise_request
from storage.queries import card_states, characters


@dataclass(frozen=True, slots=True)
class TransferResult:
    character: Character
    previous_view: CharacterViewModel
    """The character under its previous owner, with the requests that the transfer closed."""


@deduplicated_write
async def transfer_character(
    context: TableContext, character_name: str, player_id: int, player_name: str
) -> TransferResult:
    """Make `player_id` the owner. A GM's decision is not subject to the character limit."""
    authorization.require_gm(context, "hand over a character")
    character = await character_lookup.resolve_character(context, character_name)
    if character.status is not CharacterStatus.LIVING:
        raise UserError(f"{character.name} is retired. Use /character restore first.")
    if character.player_id == player_id:
        raise UserError(f"{character.name} already belongs to that player. Choose another.")
    previous_view = await _close_requests(context, character)
    recipient_characters = await characters.list_by_player(context.tx, context.table.id, player_id)
    await activate_successor(context, character)
    await _revoke_undo(context, character)
    transferred_character = replace(
        character,
        player_id=player_id,
        player_name=player_name,
        ordinal=max((other.ordinal for other in recipient_characters), default=0) + 1,
        active=not any(other.active for other in recipient_characters),
        was_transferred=True,
        # These belong to the previous owner, whose erasure would no longer reach them.
        requests=(),
        proposal=None,
        restart=None,
    )
    event_text = f"handed {character.name} to another player"
    return TransferResult(save_character(context, transferred_character, event_text), previous_view)


@deduplicated_write
async def restore_character(context: TableContext, character_name: str) -> CharacterViewModel:
    """Return a retired character to play, and revoke the restart that replaced it."""
    authorization.require_gm(context, "bring back a character")
    character = await character_lookup.resolve_retired_character(context, character_name)
    player_characters = await characters.list_by_player(
        context.tx, context.table.id, character.player_id
    )
    restored_character = replace(
        character,
        status=CharacterStatus.LIVING,
        active=not any(other.active for other in player_characters),
        restart=None,
    )
    return await save_character_change(
        context, character, restored_character, "brought the character back"
    )


async def _revoke_undo(context: TableContext, character: Character) -> None:
    """Restrict to GMs each Undo with which the player of `character` could change its sheet."""

    def restrict_record(record: UndoRecord) -> UndoRecord:
        return (
            replace(record, player_id=None) if record.player_id == character.player_id else record
        )

    await card_states.rewrite_states(
        context.tx, context.table.id, [character.id], UndoRecord, restrict_record
    )


async def _close_requests(context: TableContext, character: Character) -> CharacterViewModel:
    """Return a view of `character` in which no request can be decided or reopened."""
    closed_requests = tuple(
        revise_request(request, decision=replace(request.decision, is_final=True))
        if request.decision
        else revise_request(request, withdrawn=True)
        for request in character.requests
        if request.is_open or (request.decision and not request.decision.is_final)
    )
    return replace(await build_view_model(context, character), changed_requests=closed_requests)
