"""Apply a GM's adjustment to a value on a sheet, with a logged reason."""

from dataclasses import dataclass

from bot.application import character_lookup
from bot.application.authorization import require_gm, require_living_character
from bot.application.roll_recording import record_roll
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write, read_transaction
from bot.features.characters.undo.service import record_undo
from bot.features.progression.service.sheet_changes import SheetChange, save_sheet_change
from rules import dice
from rules.common.errors import UserError
from rules.common.text import (
    format_number,
    format_signed_number,
    normalize_name,
    normalize_whitespace,
    resolve_name,
)
from rules.game_system.reserved_names import LEVEL_VARIABLE
from rules.rolls.model import Roll, RollMetadata
from rules.sheet import adjustments, resources

MAX_REASON_LENGTH = 200


@dataclass(frozen=True, slots=True)
class AdjustmentViewModel:
    sheet_change: SheetChange
    name: str
    reason: str
    dice_results: tuple[dice.RollResult, ...]
    roll: Roll | None
    undo_id: int | None
    formula: str
    """The signed formula that the adjustment follows, or ""."""
    has_fixed_names: bool
    """Whether the change named values that were evaluated only once."""


@deduplicated_write
async def adjust_sheet(
    context: TableContext, character_name: str, value_name: str, change_text: str, reason: str
) -> AdjustmentViewModel:
    """Apply `change_text` to the value `value_name`, and log `reason`.

    For a resource, adjust its maximum.
    """
    require_gm(context, "adjust a sheet")
    character = await character_lookup.resolve_character(context, character_name)
    require_living_character(character)
    evaluator, reason = character.evaluator, normalize_whitespace(reason)
    if not 0 < len(reason) <= MAX_REASON_LENGTH:
        raise UserError(
            f"Give a reason of up to {MAX_REASON_LENGTH} characters. It goes in /gm history."
        )
    if normalize_name(value_name) == LEVEL_VARIABLE and character.system.file.levels:
        raise UserError("Give a level with /gm level-up. Its Undo takes one back.")
    name = resolve_name(value_name, evaluator.spellings, f"number on {character.name}'s sheet")
    change = resources.parse_change(evaluator, change_text)
    current_value = adjustments.get_adjustable_value(evaluator, name)
    dice_results: tuple[dice.RollResult, ...] = ()
    if formula := adjustments.find_followed_formula(evaluator, name, change):
        multiplier = 1 if change.direction is resources.Direction.GAIN else -1
        sheet = adjustments.adjust_by_formula(evaluator, name, formula, multiplier)
        amount_text = formula = f"{change.direction}{change.text}"
    else:
        target_value, dice_results = resources.compute_unclamped_value(
            change, current_value, context.roll_recorder, name
        )
        sheet = adjustments.adjust_value(evaluator, name, target_value - current_value)
        amount_text = format_signed_number(target_value - current_value)
    metadata = RollMetadata(title=f"Adjusting {name}")
    roll = record_roll(context, metadata, character) if context.has_unrecorded_roll else None
    is_resource = name in character.system.file.resources or name in sheet.counters
    description = f"adjusted {'maximum ' * is_resource}{name}"
    description += f" by {formula}" if formula else ""
    sheet_change = await save_sheet_change(context, character, sheet, description, reason)
    undo_id = record_undo(
        context,
        f"Adjusted {name} {amount_text}",
        [(character, sheet_change.after)],
    )
    return AdjustmentViewModel(
        sheet_change,
        name,
        reason,
        dice_results,
        roll,
        undo_id,
        formula,
        change.has_names and not formula,
    )


@read_transaction
async def list_adjustable_values(
    context: TableContext, character_name: str | None
) -> list[tuple[str, str]]:
    """Return autocomplete (label, value) pairs for the values that a GM can adjust."""
    evaluator = (await character_lookup.resolve_character(context, character_name)).evaluator
    file = evaluator.system.file
    rules = evaluator.resource_rules
    maximums = [name for name in rules if name not in file.stats and not rules[name].unlimited]
    prefixes = dict.fromkeys(maximums, "maximum ") | dict.fromkeys(file.points, "unplaced ")
    names = (
        *file.stats,
        *file.points,
        *maximums,
        *evaluator.visible_values,
        *evaluator.traits,
    )
    choices = []
    for name in names:
        value_text = format_number(adjustments.get_adjustable_value(evaluator, name))
        choices.append((f"{name} ({prefixes.get(name, '')}{value_text})", name))
    return choices
