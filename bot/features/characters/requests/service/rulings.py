"""GM operations on requests: list the queue, decide, reopen and give unsolicited grants."""

from copy import replace
from dataclasses import dataclass

from bot.application import authorization, character_lookup
from bot.application.errors import NotFoundError, StaleStateError
from bot.application.event_recording import record_event
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write, read_transaction
from bot.features.characters.creation.service.posting import activate_draft
from bot.features.characters.requests.service.submission import validate_note
from bot.features.characters.requests.state import RequestRevision
from bot.features.characters.service import (
    CharacterViewModel,
    build_view_model,
    save_character_change,
)
from rules.character import editing
from rules.character.model import Character, CharacterStatus, find_blocking_character
from rules.character.request import Decision, Request, RequestType
from rules.common.errors import UserError
from rules.common.text import format_list
from rules.creation import decisions, request_lifecycle
from rules.game_system.ruling import Ruling
from rules.table import channel_links
from rules.table.model import Table
from storage.queries import characters

RULING_DESCRIPTIONS = {
    Ruling.REROLL: "allowed a re-roll",
    Ruling.SWAPS: "allowed swaps",
    Ruling.D6: "granted a d6 of re-rolls",
    Ruling.RESTART: "allowed a restart",
    Ruling.DENY: "denied the request",
    Ruling.APPROVE: "approved the sheet",
    Ruling.SEND_BACK: "sent the sheet back",
}
_CHANGE_RULING_DESCRIPTIONS = {
    Ruling.APPROVE: "approved the change",
    Ruling.SEND_BACK: "sent the change back",
}
GRANT_DESCRIPTIONS = {
    Ruling.REROLL: "a re-roll",
    Ruling.SWAPS: "swaps",
    Ruling.D6: "a d6 of re-rolls",
    Ruling.RESTART: "a restart",
}


def describe_ruling(request_type: RequestType, ruling: Ruling) -> str:
    if request_type is RequestType.CHANGE:
        return _CHANGE_RULING_DESCRIPTIONS[ruling]
    return RULING_DESCRIPTIONS[ruling]


@dataclass(frozen=True, slots=True)
class RequestViewModel:
    """A request and the view model of the character that it belongs to."""

    character_view: CharacterViewModel
    request: Request


@read_transaction
async def get_request_queue(context: TableContext) -> tuple[Table, list[tuple[Character, Request]]]:
    entries = await list_open_requests(context)
    authorization.require_gm(context, "see the queue")
    return context.table, entries


async def list_open_requests(context: TableContext) -> list[tuple[Character, Request]]:
    """Select a table of which the caller is a GM, and return its open requests, oldest first.

    Tables that use the current channel as their request channel take precedence over the channel's
    own table.
    """
    channel_id = context.caller.channel_hierarchy_ids[0]
    routed_tables = [
        table for table in context.tables if table.house_rules.request_channel == channel_id
    ]
    channel_table, pending_characters, gm_table = context.table, [], None
    for table in (*routed_tables, channel_table):
        context.table = table
        if context.is_gm:
            gm_table = table
            if pending_characters := await characters.list_with_open_request(context.tx, table.id):
                break
    context.table = gm_table or channel_table
    entries = [
        (character, character.open_request)
        for character in pending_characters
        if character.open_request
    ]
    return sorted(entries, key=lambda entry: entry[1].id)


@read_transaction
async def require_current_request(context: TableContext, request_revision: RequestRevision) -> None:
    await _load_current_request(context, request_revision)


@deduplicated_write
async def decide_request(
    context: TableContext, request_revision: RequestRevision, ruling: Ruling, note: str = ""
) -> CharacterViewModel:
    character, request = await _load_current_request(context, request_revision)
    if not request.is_open:
        raise await _build_stale_error(context, character, request)
    return await _apply_ruling(context, character, character, request, ruling, validate_note(note))


@deduplicated_write
async def reopen_request(
    context: TableContext, request_revision: RequestRevision
) -> tuple[CharacterViewModel, Request]:
    """Reverse a decision. Return the view model, and the request as it was before."""
    character, request = await _load_current_request(context, request_revision)
    updated_character = decisions.reopen_request(character, request)
    view_model = await save_character_change(
        context, character, updated_character, "took back a ruling"
    )
    return view_model, request


@deduplicated_write
async def give_grant(
    context: TableContext, player_id: int, ruling: Ruling
) -> tuple[CharacterViewModel, int]:
    """Give `player_id` a grant, and return the view model and the id of the grant's request.

    The GM sees no request card, so the grant does not approve manually entered values.
    """
    authorization.require_gm(context, "give a grant")
    player_characters = await characters.list_by_player(context.tx, context.table.id, player_id)
    draft = next(
        (candidate for candidate in player_characters if candidate.status is CharacterStatus.DRAFT),
        None,
    )
    character = draft or find_blocking_character(player_characters, character_limit=1)
    if character is None:
        has_restart = any(
            candidate.restart and candidate.restart.is_unused for candidate in player_characters
        )
        reason = "is already allowed a restart" if has_restart else "has nothing rolled here"
        raise UserError(f"That player {reason}. They can start with /roll-stats.")
    request_type = RequestType.DICE if draft else RequestType.RESTART
    available_grants = [
        option
        for option in request_lifecycle.list_available_rulings(character, request_type)
        if option is not Ruling.DENY
    ]
    if ruling not in available_grants:
        alternatives = [GRANT_DESCRIPTIONS[option] for option in available_grants]
        advice = (
            f"You can give {format_list(alternatives, 'or')}."
            if alternatives
            else "No dice are rolled yet."
        )
        raise UserError(f"That player can't use {GRANT_DESCRIPTIONS[ruling]} now. {advice}")
    request, updated_character = character.open_request, character
    if request is None or request.request_type is not request_type:
        updated_character = request_lifecycle.add_request(
            character, context.caller.interaction_id, request_type
        )
        request = replace(updated_character.requests[-1], is_unsolicited=True)
    request_without_values = replace(request, snapshot=replace(request.snapshot, manual_values=()))
    view_model = await _apply_ruling(
        context, character, updated_character, request_without_values, ruling
    )
    return view_model, request.id


async def _apply_ruling(
    context: TableContext,
    before: Character,
    character: Character,
    request: Request,
    ruling: Ruling,
    note: str = "",
) -> CharacterViewModel:
    decision = Decision(ruling, context.user_id, note)
    after = decisions.apply_decision(character, request, decision, context.table.house_rules.swaps)
    if not _is_origin_channel_in_table(context, after):
        after = replace(after, channel_id=context.caller.channel_hierarchy_ids[0])
    record_event(context, describe_ruling(request.request_type, ruling), character, note)
    event_text = ""
    if ruling is Ruling.APPROVE and request.request_type is RequestType.CHANGE:
        after = editing.accept_proposal(after, context.roll_recorder)
        event_text = f"changed {'; '.join(request.snapshot.manual_values)}"
    elif ruling is Ruling.APPROVE:
        after, event_text = activate_draft(context, after), "posted the sheet"
    return await save_character_change(context, before, after, event_text)


def _is_origin_channel_in_table(context: TableContext, character: Character) -> bool:
    """Return whether the channel where `character` was created still belongs to this table.

    Notifications are posted in that channel, which may since have been linked to another table.
    """
    origin_table = channel_links.resolve_channel_table(context.tables, character.origin_channel_ids)
    return origin_table.id == context.table.id


async def _load_current_request(
    context: TableContext, request_revision: RequestRevision
) -> tuple[Character, Request]:
    character = await character_lookup.get_character(context, request_revision.character_id)
    authorization.require_gm(context, "rule on a request")
    request = next(
        (candidate for candidate in character.requests if candidate.id == request_revision.id), None
    )
    if request is None:
        raise NotFoundError("request")
    if request.revision != request_revision.revision:
        raise await _build_stale_error(context, character, request)
    return character, request


async def _build_stale_error(
    context: TableContext, character: Character, request: Request
) -> StaleStateError:
    """Build the error for a `request` that changed after the GM's card was rendered."""
    view_model = RequestViewModel(await build_view_model(context, character), request)
    return StaleStateError(
        "That request was withdrawn" if request.withdrawn else "That request has changed",
        view_model,
    )
