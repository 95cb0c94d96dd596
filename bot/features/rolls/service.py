"""Roll dice and checks, and enforce the visibility of results."""

from copy import replace
from dataclasses import dataclass

from bot.application import character_lookup
from bot.application.authorization import require_gm, require_playable_character
from bot.application.card_state import ONE_MONTH, save_card_state
from bot.application.errors import NotFoundError
from bot.application.event_recording import record_event
from bot.application.roll_recording import record_roll
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write, idempotent_write, read_transaction
from bot.features.participants.service.death_saves import record_death_save
from bot.features.participants.service.saving import SavedChanges, SheetChange, save_changes
from bot.features.rolls.state import RollPlaceholder
from rules import dice
from rules.character.model import Character
from rules.character.request import MessageReference
from rules.checks import random_tables, resolution, survival_saves
from rules.combat.participants import Participant
from rules.common.errors import UserError
from rules.common.text import index_spellings, resolve_name
from rules.dice.nodes import Labelled, Number
from rules.game_system.system import GameSystem
from rules.rolls.model import CheckParameters, Roll, RollMetadata, Visibility
from storage.queries import card_states, rolls


@dataclass(frozen=True, slots=True)
class RollViewModel:
    """A roll and the caller's permissions on it."""

    roll: Roll
    is_visible: bool
    may_reveal: bool
    saved: SavedChanges | None = None
    """The change that a death save or a concentration save made."""


@dataclass(frozen=True, slots=True)
class RevealedRoll:
    roll: Roll
    placeholder_reference: MessageReference | None
    was_hidden: bool


@deduplicated_write
async def roll_dice(
    context: TableContext, input_text: str, visibility: Visibility
) -> RollViewModel:
    return _build_view_model(context, _roll_and_record_line(context, input_text, visibility))


@deduplicated_write
async def roll_named_check(
    context: TableContext,
    character_name: str | None,
    requested_check: CheckParameters,
    visibility: Visibility,
) -> RollViewModel:
    """Roll `requested_check` for `character_name`, or for the caller's active character."""
    character = await character_lookup.resolve_character(context, character_name)
    return await roll_and_apply_check(context, character, requested_check, visibility)


@deduplicated_write
async def roll_sheet_check(
    context: TableContext, character_id: int, check_name: str
) -> RollViewModel:
    character = await character_lookup.get_posted_character(context, character_id)
    return await roll_and_apply_check(
        context, character, CheckParameters(check_name), Visibility.PUBLIC
    )


@deduplicated_write
async def roll_random_table(
    context: TableContext, input_text: str, visibility: Visibility
) -> RollViewModel:
    system_by_name = _index_random_tables(context)
    if not system_by_name:
        raise UserError(
            "This table's game has no random tables. A GM can add some to its file, and use"
            " /system upload."
        )
    name = resolve_name(input_text, index_spellings(system_by_name), "random table")
    context.set_roll_visibility(visibility)
    row_text = random_tables.roll_on_table(system_by_name[name], name, context.roll_recorder)
    roll = record_roll(context, RollMetadata(row_text=row_text), visibility=visibility)
    return _build_view_model(context, roll)


@read_transaction
async def list_random_table_choices(context: TableContext) -> list[tuple[str, str]]:
    return [
        (f"{name} ({system.file.random[name].dice})", name)
        for name, system in _index_random_tables(context).items()
    ]


def _index_random_tables(context: TableContext) -> dict[str, GameSystem]:
    """Map each random table's name to its system, preferring the table's current rules."""
    character = context.active_character
    systems = [*([character.system] if character else []), *context.table.allowed_games.values()]
    return {name: system for system in systems for name in system.file.random}


@deduplicated_write
async def repeat_roll(context: TableContext, roll_id: int, visibility: Visibility) -> RollViewModel:
    """Repeat the roll or check `roll_id` for the caller, using the caller's current sheet."""
    original_roll = await _load_visible_roll(context, roll_id)
    metadata = original_roll.metadata
    if metadata.check is not None:
        if original_roll.player_id == context.user_id and original_roll.character_id is not None:
            character = await character_lookup.get_posted_character(
                context, original_roll.character_id
            )
        elif context.is_gm and context.active_character is None:
            raise UserError(
                "You have no character at this table. To roll for someone else's, use /check with"
                " the character option."
            )
        else:
            character = await character_lookup.resolve_character(context, None)
        return await roll_and_apply_check(context, character, metadata.check, visibility)
    if not metadata.input_text:
        raise UserError("What was typed for that roll has been erased. Use /roll for a new one.")
    roll = _roll_and_record_line(context, metadata.input_text, visibility)
    return _build_view_model(context, roll)


@read_transaction
async def get_original_result(context: TableContext) -> RollViewModel:
    """Return the roll recorded when Discord first delivered this interaction."""
    return _build_view_model(context, await _load_roll(context, context.caller.interaction_id))


@read_transaction
async def get_roll(context: TableContext, roll_id: int) -> RollViewModel:
    return _build_view_model(context, await _load_visible_roll(context, roll_id))


@deduplicated_write
async def reveal_roll(context: TableContext, roll_id: int) -> RevealedRoll:
    """Make a private or blind roll public. Draft rolls cannot be revealed this way."""
    require_gm(context, "reveal a roll")
    roll = await _load_roll(context, roll_id)
    if roll.visibility is Visibility.DRAFT:
        raise UserError("A draft's rolls are revealed when its sheet is posted.")
    placeholder = await card_states.get_state(context.tx, roll.table_id, RollPlaceholder, roll_id)
    if placeholder:
        card_states.delete_state(context.tx, roll.table_id, placeholder)
    if roll.visibility.is_secret:
        rolls.reveal_roll(context.tx, roll)
        record_event(context, f"revealed roll {roll.number}")
    return RevealedRoll(
        replace(roll, visibility=Visibility.PUBLIC),
        placeholder.card if placeholder else None,
        was_hidden=roll.visibility.is_secret,
    )


@idempotent_write
async def save_placeholder(context: TableContext, roll: Roll, card: MessageReference) -> None:
    placeholder = RollPlaceholder(roll.interaction_id, card)
    save_card_state(context, placeholder, roll.player_id or context.user_id, ONE_MONTH)


def parse_and_bind_line(
    context: TableContext, input_text: str
) -> tuple[dice.RollLine, Character | None]:
    """Parse `input_text` and substitute values from the active sheet.

    Return the line, and the active character if the line uses any of its values.
    """
    active_character = context.active_character
    if active_character is None:
        return dice.parse_line(input_text), None
    parsed_line = dice.parse_line(input_text, active_character.evaluator.roll_names)
    line = dice.bind_line(parsed_line, active_character.evaluator.get_roll_operand)
    return line, None if line is parsed_line else active_character


async def roll_and_apply_check(
    context: TableContext,
    character: Character,
    requested_check: CheckParameters,
    visibility: Visibility,
) -> RollViewModel:
    """Roll and record `requested_check`. A dying character's public death save is tallied."""
    require_playable_character(context, character)
    context.set_roll_visibility(visibility)
    rolled_check = resolution.roll_check(
        character.evaluator, requested_check, context.roll_recorder
    )
    metadata = resolution.build_check_metadata(requested_check, rolled_check)
    if rolled_check.name != survival_saves.find_due_death_save(character.evaluator):
        return _build_view_model(context, record_roll(context, metadata, character, visibility))
    if reason := _find_uncounted_reason(context, requested_check, visibility):
        metadata = replace(metadata, title=f"{metadata.title} (not counted: {reason})")
        return _build_view_model(context, record_roll(context, metadata, character, visibility))
    await record_death_save(context, character)
    # A roll recorded without `check` has no Roll again button.
    roll = record_roll(context, replace(metadata, check=None), character)
    sheet = survival_saves.apply_death_save(character.evaluator, rolled_check.check_result)
    change = SheetChange(Participant.from_character(character), sheet, "rolled a death save")
    saved = await save_changes(context, [change], rolled_check.name, is_gm_only=True)
    return replace(_build_view_model(context, roll), saved=saved)


def _find_uncounted_reason(
    context: TableContext, check: CheckParameters, visibility: Visibility
) -> str | None:
    """Return why the death save `check` must not change the tally, or None if it counts."""
    if visibility.is_secret:
        return "the tally is public"
    if check.difficulty is not None:
        return "a difficulty was given"
    if (check.bonus.strip() or check.advantage_mode) and not context.is_gm:
        return "a bonus or an edge needs a GM to roll it"
    return None


def _roll_and_record_line(context: TableContext, input_text: str, visibility: Visibility) -> Roll:
    line, character = parse_and_bind_line(context, input_text)
    _require_dice(line)
    context.set_roll_visibility(visibility)
    context.roll_recorder.roll_line(line)
    metadata = RollMetadata(input_text=input_text, notation=dice.format_line_notation(line))
    return record_roll(context, metadata, character, visibility)


def _require_dice(line: dice.RollLine) -> None:
    """Reject a constant such as `20`, which would be displayed as if it had been rolled."""
    for statement in line.statements:
        match statement.expr:
            case Number(value):
                raise UserError(f"That has no dice in it. For a die, write d{value or 20}.")
            case Labelled(Number(), name):
                raise UserError(f"That has no dice in it. Use /check, or write d20+{name}.")


async def _load_roll(context: TableContext, roll_id: int) -> Roll:
    roll = await rolls.get_by_interaction(context.tx, context.table.id, roll_id)
    if roll is None:
        raise NotFoundError("roll")
    return roll


async def _load_visible_roll(context: TableContext, roll_id: int) -> Roll:
    roll = await _load_roll(context, roll_id)
    if not _build_view_model(context, roll).is_visible:
        if roll.visibility is Visibility.PUBLIC:
            raise UserError("That roll was made in another channel. /dice log there shows it.")
        audience = "GMs" if roll.visibility is Visibility.BLIND else "its roller and the GMs"
        raise UserError(f"Only {audience} can see that roll. A GM can reveal it to everyone.")
    return roll


def can_view_roll(context: TableContext, roll: Roll) -> bool:
    channel_ids = context.caller.channel_hierarchy_ids
    return roll.is_visible_to(context.user_id, is_gm=context.is_gm, channel_ids=channel_ids)


def _build_view_model(context: TableContext, roll: Roll) -> RollViewModel:
    may_reveal = roll.visibility.is_secret and context.is_gm
    return RollViewModel(roll, can_view_roll(context, roll), may_reveal)
