"""Add and remove counters: resources that one character has and its system does not define."""

from copy import replace

from rules import dice
from rules.common.errors import UserError
from rules.common.line_parsing import normalize_symbols
from rules.common.text import index_spellings, normalize_name, normalize_whitespace, resolve_name
from rules.game_system.field_types import MAX_NUMBER
from rules.game_system.reserved_names import CURRENT_PREFIX
from rules.game_system.system import GameSystem
from rules.sheet.custom_names import is_counter_name_conflict, is_variable_name
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import ResourceCounter, Sheet

MAX_COUNTERS = 30
MAX_COUNTER_NAME_LENGTH = 32
MAX_FORMULA_LENGTH = 200
_RENAMED_SUFFIX = " (own)"


def add_counter(
    evaluator: SheetEvaluator,
    name: str,
    maximum: str = "",
    initial: int | None = None,
    reset: str = "",
) -> tuple[str, Sheet]:
    """Return the counter's normalized name, and the sheet that has it."""
    sheet, name = evaluator.sheet, normalize_whitespace(name)
    _require_available_name(evaluator, name)
    if len(sheet.counters) >= MAX_COUNTERS:
        raise UserError(
            f"A character has at most {MAX_COUNTERS} counters. Remove one with /counter remove."
        )
    formula, limit = _parse_maximum(evaluator, maximum)
    if initial is not None and not 0 <= initial <= limit:
        raise UserError(f"“initial” is {initial:,}, but it must be from 0 to {limit:,}.")
    counter = ResourceCounter(formula, initial, _resolve_rest(evaluator.system, reset))
    return name, replace(_clear_state(sheet, name), counters=sheet.counters | {name: counter})


def remove_counter(evaluator: SheetEvaluator, input_text: str) -> tuple[str, Sheet]:
    """Return the name of the counter that `input_text` names, and the sheet without it."""
    sheet, system = evaluator.sheet, evaluator.system
    if system_name := system.spellings.get(normalize_name(input_text)):
        raise UserError(f"{system_name} is part of {system.name}, so it can't be removed.")
    if not sheet.counters:
        raise UserError(f"{sheet.profile.name} has no counters. Add one with /counter add.")
    name = resolve_name(input_text, index_spellings(sheet.counters), "counter")
    return name, replace(_clear_state(sheet, name), counters=_omit_key(sheet.counters, name))


def rename_conflicting_counters(system: GameSystem, sheet: Sheet) -> Sheet:
    """Return `sheet` with a suffix on each counter whose name `system` defines."""
    new_names = {
        name: name[: MAX_COUNTER_NAME_LENGTH - len(_RENAMED_SUFFIX)] + _RENAMED_SUFFIX
        for name in sheet.counters
        if is_counter_name_conflict(system, name)
    }

    def rename_keys[T](entries: frozendict[str, T]) -> frozendict[str, T]:
        return frozendict({new_names.get(name, name): value for name, value in entries.items()})

    return replace(
        sheet,
        counters=rename_keys(sheet.counters),
        current=rename_keys(sheet.current),
        adjusted=rename_keys(sheet.adjusted),
        adjustment_formulas=rename_keys(sheet.adjustment_formulas),
    )


def _require_available_name(evaluator: SheetEvaluator, name: str) -> None:
    key = normalize_name(name)
    if not key or len(name) > MAX_COUNTER_NAME_LENGTH:
        raise UserError(f"Give the counter a name of 1 to {MAX_COUNTER_NAME_LENGTH} characters.")
    existing_name = evaluator.spellings.get(key)
    if existing_name in evaluator.trackable_names:
        raise UserError(
            f"{evaluator.sheet.profile.name} already has {existing_name}. /track changes it."
        )
    if existing_name or is_variable_name(evaluator.system, name) or key.startswith(CURRENT_PREFIX):
        raise UserError(f"“{name}” already has a meaning on this sheet. Choose another name.")


def _parse_maximum(evaluator: SheetEvaluator, input_text: str) -> tuple[str, int]:
    """Return the formula in `input_text` and its value. An empty text means no maximum."""
    text = normalize_whitespace(normalize_symbols(input_text))
    if not text:
        return "", MAX_NUMBER
    if len(text) > MAX_FORMULA_LENGTH:
        raise UserError(f"“maximum” has at most {MAX_FORMULA_LENGTH} characters. Shorten it.")
    expr = dice.parse_formula(text, evaluator.formula_names)
    if dice.has_dice(expr):
        raise UserError("“maximum” can't roll dice. Give a number, or a formula such as level + 1.")
    value = dice.evaluate_formula(expr, evaluator.get_check_value)
    if not 1 <= value <= MAX_NUMBER:
        raise UserError(
            f"“maximum” comes to {value:,}, but it must be from 1 to {MAX_NUMBER:,}. Leave it out"
            " for a counter that has none."
        )
    return text, value


def _resolve_rest(system: GameSystem, input_text: str) -> str:
    if not input_text.strip():
        return ""
    if not system.file.rests:
        raise UserError(f"There are no rests in {system.name}. Leave “reset” out.")
    return resolve_name(input_text, index_spellings(system.file.rests), "rest")


def _clear_state(sheet: Sheet, name: str) -> Sheet:
    """Remove the values stored under `name`, and stop Undo from applying its earlier changes."""
    return replace(
        sheet,
        current=_omit_key(sheet.current, name),
        adjusted=_omit_key(sheet.adjusted, name),
        adjustment_formulas=_omit_key(sheet.adjustment_formulas, name),
        overrides=sheet.overrides | {name: sheet.override_count + 1},
        override_count=sheet.override_count + 1,
    )


def _omit_key[T](entries: frozendict[str, T], name: str) -> frozendict[str, T]:
    return frozendict({key: value for key, value in entries.items() if key != name})
