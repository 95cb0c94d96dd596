"""Save a character and build its view model."""

from copy import replace
from dataclasses import dataclass

from bot.application.errors import StaleStateError
from bot.application.event_recording import record_event
from bot.application.portraits import replace_portrait
from bot.application.roll_recording import record_roll
from bot.application.table_context import TableContext
from bot.features.characters.state import CharacterRevision
from rules.character.draft import DraftStage
from rules.character.model import Character, CharacterStatus
from rules.character.request import Request
from rules.creation import replacement, request_lifecycle
from rules.game_system.methods import AnyMethod
from rules.game_system.system import GameSystem
from rules.rolls.model import RollMetadata, RollReference, Visibility
from rules.sheet.concentration import get_pending_saves
from rules.sheet.current_values import settle_resources
from rules.table.model import Table
from storage.queries import characters

STALE_CARD_NOTICE = "That card was out of date, so nothing changed. This is the current one."


type CreationOptions = tuple[tuple[GameSystem, dict[str, AnyMethod]], ...]
"""The game systems available for a new character, each with its allowed methods by key."""


@dataclass(frozen=True, slots=True)
class CharacterViewModel:
    """A character and the data needed to render it for one viewer."""

    table: Table
    character: Character
    viewer_id: int
    viewer_is_gm: bool
    notice: str = ""
    changed_requests: tuple[Request, ...] = ()
    """Requests whose public cards must be posted or edited."""
    creation_options: CreationOptions = ()
    related_views: tuple[CharacterViewModel, ...] = ()
    """The player's other characters that the operation changed."""


def save_character(
    context: TableContext, character: Character, event_text: str = "", reason: str = ""
) -> Character:
    """Save `character` with an incremented revision and refreshed requests, and return it.

    A non-empty `event_text` is recorded in the event log with `reason`.
    """
    if character.portrait_digest and not (character.posted_sheet or character.draft.imported_sheet):
        character = replace_portrait(context.tx, character, None)  # Deleted or started over.
    sheet = character.posted_sheet and settle_resources(character.evaluator)
    character = request_lifecycle.refresh_requests(
        replace(character, posted_sheet=sheet, revision=character.revision + 1)
    )
    context.tx.save_character(character)
    if character.status is not CharacterStatus.DRAFT:
        context.changed_sheets.character_ids.add(character.id)
    if event_text:
        record_event(context, event_text, character, reason)
    return character


async def save_character_change(
    context: TableContext,
    before: Character,
    after: Character,
    event_text: str = "",
    notice: str = "",
) -> CharacterViewModel:
    """Record any dice rolled in this transaction, save `after` and return its view model.

    Requests that differ from those of `before` are listed in `changed_requests`.
    """
    related_views = await _update_earlier_characters(context, before, after)
    if context.has_unrecorded_roll:
        is_hidden = after.status is CharacterStatus.DRAFT
        visibility = Visibility.DRAFT if is_hidden else Visibility.PUBLIC
        title = (
            "Making a character" if before.status is CharacterStatus.DRAFT else "Changing a sheet"
        )
        roll = record_roll(
            context, RollMetadata(title=title), after, visibility, is_owner_roll=True
        )
        if is_hidden:
            roll_reference = RollReference(roll.number, roll.fingerprint)
            after = replace(after, draft=replace(after.draft, last_roll=roll_reference))
    after = save_character(context, after, event_text)
    old_sheet, new_sheet = before.posted_sheet, after.posted_sheet
    if old_sheet and new_sheet and get_pending_saves(old_sheet) != get_pending_saves(new_sheet):
        context.changed_sheets.caster_ids.add(after.id)
    view_model = await build_change_view(context, before, after, notice)
    return replace(view_model, related_views=related_views) if related_views else view_model


async def build_change_view(
    context: TableContext, before: Character, after: Character, notice: str = ""
) -> CharacterViewModel:
    """Build the view model of the saved `after`, with the requests that differ from `before`."""
    previous_revisions = {(request.id, request.revision) for request in before.requests}
    changed_requests = tuple(
        request
        for request in after.requests
        if (request.id, request.revision) not in previous_revisions
    )
    view_model = await build_view_model(context, after, notice)
    return (
        replace(view_model, changed_requests=changed_requests) if changed_requests else view_model
    )


async def _update_earlier_characters(
    context: TableContext, before: Character, after: Character
) -> tuple[CharacterViewModel, ...]:
    """Save the effects of starting, rolling or posting a draft on the player's other characters."""
    is_milestone = (
        before.revision == 0
        or context.has_unrecorded_roll
        or after.status is CharacterStatus.LIVING
    )
    if before.status is not CharacterStatus.DRAFT or after.ordinal == 1 or not is_milestone:
        return ()
    earlier_characters = [
        character
        for character in await characters.list_by_player(
            context.tx, after.table_id, after.player_id
        )
        if character.id != after.id and character.status is not CharacterStatus.DRAFT
    ]
    updated_characters = replacement.update_earlier_characters(
        earlier_characters, after, context.table.house_rules.characters
    )
    views = []
    for character, updated_character in zip(earlier_characters, updated_characters, strict=True):
        if updated_character != character:
            is_retired = updated_character.status is not character.status
            event_text = "retired this character for a new one" if is_retired else ""
            saved_character = save_character(context, updated_character, event_text)
            views.append(await build_change_view(context, character, saved_character))
    return tuple(views)


async def build_view_model(
    context: TableContext, character: Character, notice: str = ""
) -> CharacterViewModel:
    is_selecting_method = (
        character.status is CharacterStatus.DRAFT and character.stage is DraftStage.METHOD
    )
    creation_options = await get_creation_options(context) if is_selecting_method else ()
    return CharacterViewModel(
        context.table,
        character,
        context.user_id,
        context.is_gm,
        notice,
        creation_options=creation_options,
    )


async def build_stale_error(context: TableContext, character: Character) -> StaleStateError:
    """Build the error for an interaction from a card that no longer matches `character`."""
    return StaleStateError(STALE_CARD_NOTICE, await build_view_model(context, character))


async def require_current_revision(
    context: TableContext, character: Character, character_revision: CharacterRevision
) -> None:
    """Raise `StaleStateError` unless `character` is at the revision in `character_revision`."""
    if character.revision != character_revision.revision:
        raise await build_stale_error(context, character)


async def get_creation_options(context: TableContext) -> CreationOptions:
    """Return the table's systems and methods, ordered by descending character count."""
    table = context.table
    character_counts = (
        await characters.count_by_game(context.tx, table.id) if len(table.allowed_games) > 1 else {}
    )
    systems = sorted(
        table.allowed_games.values(), key=lambda system: -character_counts.get(system.id, 0)
    )
    return tuple((system, table.get_allowed_methods(system)) for system in systems)
