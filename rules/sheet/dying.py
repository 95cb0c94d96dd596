"""The state of a character whose health is 0 or less, and its tally of death saves."""

from copy import replace
from enum import StrEnum

from rules import dice
from rules.common.errors import UserError
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import DeathSaveTally, Sheet


class DyingState(StrEnum):
    UP = "Up"
    DOWN = "Down"
    """At 0 in a game that has no death save."""
    DYING = "Dying"
    STABLE = "Stable"
    DEAD = "Dead"


def is_down(evaluator: SheetEvaluator) -> bool:
    health = evaluator.system.health_resource
    return (
        health is not None
        and health in evaluator.trackable_names
        and evaluator.get_current_value(health) <= 0
        and not evaluator.list_pending_dice(health)
    )


def get_dying_state(evaluator: SheetEvaluator) -> DyingState:
    """Return the state under the system's `dying` rules, or `UP` if they do not apply."""
    rules, tally = evaluator.system.file.dying, evaluator.sheet.death_saves
    if rules is None or tally is None or not is_down(evaluator):
        return DyingState.UP
    if tally.failures >= rules.failures:
        return DyingState.DEAD
    if rules.check is None:
        return DyingState.DOWN
    return DyingState.STABLE if tally.successes >= rules.successes else DyingState.DYING


def format_health_state(evaluator: SheetEvaluator) -> str:
    state, rules = get_dying_state(evaluator), evaluator.system.file.dying
    tally = evaluator.sheet.death_saves
    if rules is None or tally is None or state is not DyingState.DYING:
        return "" if state is DyingState.UP else state.value
    return f"{state} (✓ {tally.successes}/{rules.successes}, ✗ {tally.failures}/{rules.failures})"


def add_to_tally(evaluator: SheetEvaluator, *, successes: int = 0, failures: int = 0) -> Sheet:
    """Return the sheet with the results added. A stable character starts a new tally."""
    is_stable = get_dying_state(evaluator) is DyingState.STABLE
    tally = (None if is_stable else evaluator.sheet.death_saves) or DeathSaveTally()
    return replace(
        evaluator.sheet,
        death_saves=DeathSaveTally(tally.successes + successes, tally.failures + failures),
    )


def stabilize_character(evaluator: SheetEvaluator) -> Sheet:
    rules = evaluator.system.file.dying
    if rules is None or get_dying_state(evaluator) is not DyingState.DYING:
        raise UserError(f"{evaluator.sheet.profile.name} isn't dying, so can't be made stable.")
    return replace(evaluator.sheet, death_saves=DeathSaveTally(successes=rules.successes))


def tally_damage(
    before: SheetEvaluator, after: SheetEvaluator, excess_damage: int, *, is_critical: bool
) -> Sheet:
    """Return the sheet of `after` with the failures for a hit that went `excess_damage` past 0."""
    rules = after.system.file.dying
    if rules is None or get_dying_state(after) in (DyingState.UP, DyingState.DEAD):
        return after.sheet
    failures = 0
    if rules.fatal_damage and excess_damage >= dice.evaluate_formula(
        after.system.parse_formula(rules.fatal_damage), after.get_value
    ):
        failures = rules.failures
    elif is_down(before):
        failures = rules.damage_failures
        if is_critical and rules.critical_damage_failures is not None:
            failures = rules.critical_damage_failures
    return add_to_tally(after, failures=failures) if failures else after.sheet
