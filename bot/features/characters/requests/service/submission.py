"""Player operations on a request: submit it, set its note and withdraw it."""

from copy import replace

from bot.application import authorization, character_lookup
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write, idempotent_write, read_transaction
from bot.features.characters.service import (
    CharacterViewModel,
    require_current_revision,
    save_character_change,
)
from bot.features.characters.state import CharacterRevision
from rules.character.editing import require_complete_profile
from rules.character.model import Character
from rules.character.request import REQUEST_DESCRIPTIONS, MessageReference, Request, RequestType
from rules.common.errors import UserError
from rules.common.text import normalize_whitespace
from rules.creation import request_lifecycle

MAX_NOTE_LENGTH = 300


@deduplicated_write
async def submit_request(
    context: TableContext, character_revision: CharacterRevision, *, is_sheet_change: bool = False
) -> CharacterViewModel:
    character = await character_lookup.get_character(context, character_revision.id)
    authorization.require_owner(context, character)
    await require_current_revision(context, character, character_revision)
    request_type = (
        RequestType.CHANGE
        if is_sheet_change
        else request_lifecycle.determine_request_type(character, context.table)
    )
    if not request_lifecycle.list_available_rulings(character, request_type):
        raise UserError("There is nothing for the GM to rule on. Use /roll-stats to carry on.")
    if is_sheet_change:
        require_complete_profile(character)
    updated_character = request_lifecycle.add_request(
        character, context.caller.interaction_id, request_type
    )
    return await save_character_change(
        context, character, updated_character, f"asked {REQUEST_DESCRIPTIONS[request_type]}"
    )


@read_transaction
async def get_request_note(context: TableContext, character_id: int) -> str:
    _, request = await _load_open_request(context, character_id)
    return request.note


@deduplicated_write
async def set_request_note(
    context: TableContext, character_id: int, note: str
) -> CharacterViewModel:
    character, request = await _load_open_request(context, character_id)
    updated_character = request_lifecycle.replace_request(
        character, request_lifecycle.revise_request(request, note=validate_note(note))
    )
    return await save_character_change(context, character, updated_character)


@deduplicated_write
async def withdraw_request(context: TableContext, character_id: int) -> CharacterViewModel:
    character, request = await _load_open_request(context, character_id)
    updated_character = request_lifecycle.replace_request(
        character, request_lifecycle.revise_request(request, withdrawn=True)
    )
    return await save_character_change(
        context, character, updated_character, "withdrew the request"
    )


@idempotent_write
async def record_request_message(
    context: TableContext,
    character_id: int,
    request_id: int,
    message_reference: MessageReference,
    *,
    is_notification: bool = False,
) -> Character:
    """Store the location of a request's card, or of the notification of its decision.

    No revision is incremented, because no displayed data changes, so no card becomes stale.
    """
    character = await character_lookup.get_character(context, character_id)
    for request in character.requests:
        if request.id == request_id:
            updated_request = (
                replace(request, notification=message_reference)
                if is_notification
                else replace(request, card=message_reference)
            )
            character = request_lifecycle.replace_request(character, updated_request)
            context.tx.save_character(character)
    return character


def validate_note(note: str) -> str:
    """Return `note` with normalized whitespace, or raise `UserError` above `MAX_NOTE_LENGTH`."""
    if len(note := normalize_whitespace(note)) > MAX_NOTE_LENGTH:
        raise UserError(
            f"That is {len(note):,} characters, and the most is {MAX_NOTE_LENGTH}. Shorten it."
        )
    return note


async def _load_open_request(context: TableContext, character_id: int) -> tuple[Character, Request]:
    character = await character_lookup.get_character(context, character_id)
    authorization.require_owner(context, character)
    if character.open_request is None:
        raise UserError(
            "That request is no longer waiting. Use /roll-stats to see where you stand."
        )
    return character, character.open_request
