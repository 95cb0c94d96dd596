"""Concentration: a condition on the caster, which holds conditions on others."""

from copy import replace

from rules import dice
from rules.game_system.condition_schema import DAMAGE_VARIABLE
from rules.game_system.system import GameSystem
from rules.sheet.conditions import remove_conditions
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import CONCENTRATING, Sheet

MAX_PENDING_SAVES = 20


def get_pending_saves(sheet: Sheet) -> tuple[int, ...]:
    """Return the damage of each hit for which a concentration save is due."""
    applied = sheet.conditions.get(CONCENTRATING)
    return applied.pending_saves if applied else ()


def set_pending_saves(sheet: Sheet, pending_saves: tuple[int, ...]) -> Sheet:
    applied = replace(
        sheet.conditions[CONCENTRATING], pending_saves=pending_saves[-MAX_PENDING_SAVES:]
    )
    return replace(sheet, conditions=sheet.conditions | {CONCENTRATING: applied})


def add_pending_save(system: GameSystem, sheet: Sheet, damage: int) -> Sheet:
    if system.file.concentration is None or CONCENTRATING not in sheet.conditions:
        return sheet
    return set_pending_saves(sheet, (*get_pending_saves(sheet), damage))


def compute_difficulty(evaluator: SheetEvaluator, damage: int) -> int | None:
    rules = evaluator.system.file.concentration
    if rules is None or not rules.difficulty:
        return None
    return dice.evaluate_formula(
        evaluator.system.parse_damage_formula(rules.difficulty),
        lambda name: damage if name == DAMAGE_VARIABLE else evaluator.get_value(name),
    )


def find_ended_concentration(before: Sheet, after: Sheet) -> int | None:
    """Return the `concentration_id` that `before` has and `after` does not."""
    old, new = (sheet.conditions.get(CONCENTRATING) for sheet in (before, after))
    if old is None or (new and new.concentration_id == old.concentration_id):
        return None
    return old.concentration_id


def release_conditions(sheet: Sheet, concentration_ids: set[int]) -> Sheet:
    """Return `sheet` without the conditions that `concentration_ids` held."""
    return remove_conditions(
        sheet,
        *(
            name
            for name, applied in sheet.conditions.items()
            if applied.concentration_id in concentration_ids
        ),
    )
