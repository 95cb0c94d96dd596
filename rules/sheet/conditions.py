"""Add, remove and list a sheet's conditions."""

from copy import replace

from rules.common.errors import UserError
from rules.common.text import (
    format_count,
    has_visible_characters,
    index_spellings,
    normalize_name,
    normalize_whitespace,
    resolve_name,
)
from rules.game_system.condition_schema import Condition
from rules.game_system.system import GameSystem
from rules.sheet.dying import (
    DyingState,
    format_health_state,
    get_dying_state,
    is_down,
    stabilize_character,
)
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import CONCENTRATING, AppliedCondition, Sheet

MAX_APPLIED_CONDITIONS = 20
MAX_CONDITION_NAME_LENGTH = 32
MAX_ROUNDS = 1000
_MIN_PREFIX_LENGTH = 4


def resolve_new_condition(system: GameSystem, input_text: str) -> str:
    """Return the listed condition that `input_text` names or begins, or else the name as typed."""
    name, key = normalize_whitespace(input_text), normalize_name(input_text)
    if not has_visible_characters(name) or len(name) > MAX_CONDITION_NAME_LENGTH:
        raise UserError(
            f"Give the condition a name of 1 to {MAX_CONDITION_NAME_LENGTH} characters."
        )
    special_names = [CONCENTRATING, *([DyingState.STABLE.value] if system.file.dying else [])]
    spellings = index_spellings(special_names) | dict(system.conditions.spellings)
    if key in spellings or (
        len(key) >= _MIN_PREFIX_LENGTH and any(spelling.startswith(key) for spelling in spellings)
    ):
        return resolve_name(name, spellings, "condition")
    return name[0].upper() + name[1:]


def resolve_applied_condition(evaluator: SheetEvaluator, input_text: str) -> str:
    """Return the stored condition that `input_text` names, or raise `UserError`."""
    sheet, key = evaluator.sheet, normalize_name(input_text)
    spellings = {
        normalize_name(spelling): name
        for name, applied in sheet.conditions.items()
        for spelling in (applied.subject or name, name)
    }
    implied_names = index_spellings(collect_active_conditions(evaluator))
    if key not in spellings and key in implied_names:
        cause = "being down" if is_down(evaluator) else "another condition"
        raise UserError(f"{implied_names[key]} comes from {cause}, and ends with it.")
    if not spellings:
        raise UserError(f"{sheet.profile.name} has no conditions to remove.")
    return resolve_name(input_text, spellings, f"condition on {sheet.profile.name}")


def add_condition(evaluator: SheetEvaluator, name: str, applied: AppliedCondition) -> Sheet:
    """Return the sheet with `name`, which replaces itself and the others of its exclusive group."""
    catalogue, sheet = evaluator.system.conditions, evaluator.sheet
    name = catalogue.get_canonical_name(name)
    if name == DyingState.STABLE and evaluator.system.file.dying:
        return stabilize_character(evaluator)
    conditions = remove_conditions(sheet, *list_replaced_conditions(evaluator, name)).conditions
    if len(conditions) >= MAX_APPLIED_CONDITIONS:
        raise UserError(
            f"{sheet.profile.name} has {MAX_APPLIED_CONDITIONS} conditions, which is the limit."
            " Use /condition remove first."
        )
    sheet = replace(sheet, conditions=frozendict(conditions | {name: applied}))
    return end_broken_concentration(SheetEvaluator(evaluator.system, sheet))


def list_replaced_conditions(evaluator: SheetEvaluator, name: str) -> list[str]:
    """Return the stored conditions that adding `name` would replace."""
    catalogue = evaluator.system.conditions
    name = catalogue.get_canonical_name(name)
    group = (catalogue.find_entry(name) or Condition()).exclusive
    return [
        other_name
        for other_name in evaluator.sheet.conditions
        if normalize_name(other_name) == normalize_name(name)
        or (group and group == (catalogue.find_entry(other_name) or Condition()).exclusive)
    ]


def remove_conditions(sheet: Sheet, *names: str) -> Sheet:
    conditions = {name: applied for name, applied in sheet.conditions.items() if name not in names}
    return replace(sheet, conditions=frozendict(conditions))


def remove_timed_conditions(sheet: Sheet, max_rounds: int = MAX_ROUNDS) -> Sheet:
    """Return `sheet` without the conditions that have at most `max_rounds` left."""
    return remove_conditions(
        sheet,
        *(
            name
            for name, applied in sheet.conditions.items()
            if applied.rounds and applied.rounds <= max_rounds
        ),
    )


def end_broken_concentration(evaluator: SheetEvaluator) -> Sheet:
    """Return the sheet without its concentration if its bearer is down or incapacitated."""
    sheet = evaluator.sheet
    if CONCENTRATING in sheet.conditions and (
        is_down(evaluator)
        or any(entry.incapacitates for entry in collect_active_conditions(evaluator).values())
    ):
        return remove_conditions(sheet, CONCENTRATING)
    return sheet


def collect_active_conditions(evaluator: SheetEvaluator) -> dict[str, Condition]:
    """Return the listed conditions in effect: stored, included by another, or from being down."""
    system = evaluator.system
    return system.expand_conditions(
        [*evaluator.sheet.conditions, *_list_down_conditions(evaluator)]
    )


def _list_down_conditions(evaluator: SheetEvaluator) -> list[str]:
    rules = evaluator.system.file.dying
    if rules and rules.condition and get_dying_state(evaluator) is not DyingState.UP:
        return [evaluator.system.conditions.get_canonical_name(rules.condition)]
    return []


def format_condition(name: str, applied: AppliedCondition) -> str:
    label = f"{name} on {applied.subject}" if applied.subject else name
    return f"{label} ({format_count(applied.rounds, 'round')})" if applied.rounds else label


def list_condition_labels(evaluator: SheetEvaluator) -> list[str]:
    """Return the death save tally and each condition, as plain text."""
    conditions = evaluator.sheet.conditions
    is_dead = get_dying_state(evaluator) is DyingState.DEAD
    return [
        *filter(None, [format_health_state(evaluator)]),
        *(name for name in _list_down_conditions(evaluator) if not (is_dead or name in conditions)),
        *(format_condition(name, applied) for name, applied in conditions.items()),
    ]


def describe_ended_conditions(before: Sheet, after: Sheet) -> list[str]:
    return [
        format_condition(
            "Concentration" if name == CONCENTRATING else name, replace(applied, rounds=None)
        )
        + " ends"
        for name, applied in before.conditions.items()
        if name not in after.conditions or after.conditions[name].subject != applied.subject
    ]


def describe_status_changes(before: SheetEvaluator, after: SheetEvaluator) -> list[str]:
    """Describe each change to the death save tally and the conditions, as plain text."""
    old, new = before.sheet.conditions, after.sheet.conditions
    old_state, new_state = format_health_state(before), format_health_state(after)
    changes = []
    if old_state != new_state:
        changes.append(new_state or f"No longer {get_dying_state(before).lower()}")
    changes += describe_ended_conditions(before.sheet, after.sheet)
    changes += [
        label if name == CONCENTRATING else f"Condition: {label}"
        for name, applied in new.items()
        if (label := format_condition(name, applied))
        != (format_condition(name, old[name]) if name in old else None)
    ]
    return changes
