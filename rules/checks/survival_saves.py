"""Roll death saves and concentration saves, and apply their results."""

from typing import NamedTuple

from rules.checks.resolution import build_check_metadata, roll_check
from rules.common.errors import UserError
from rules.common.text import index_spellings, normalize_name
from rules.game_system.condition_subjects import expand_subject
from rules.game_system.system import GameSystem
from rules.rolls.model import CheckParameters, CheckResult, RollMetadata
from rules.rolls.recorder import RollRecorder
from rules.sheet import concentration, dying
from rules.sheet.conditions import remove_conditions
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import CONCENTRATING, Sheet
from rules.sheet.resources import set_resources


class SaveResult(NamedTuple):
    sheet: Sheet
    metadata: RollMetadata


def get_standalone_death_save(system: GameSystem) -> str | None:
    """Return the name of the death save, unless it is also an ordinary check of a stat or trait."""
    check_name = system.file.dying.check if system.file.dying else None
    return index_spellings(system.file.checks).get(normalize_name(check_name or ""))


def find_due_death_save(evaluator: SheetEvaluator) -> str | None:
    """Return the canonical name of the death save if the character is dying."""
    rules = evaluator.system.file.dying
    if rules and rules.check and dying.get_dying_state(evaluator) is dying.DyingState.DYING:
        return min(expand_subject(evaluator.system, rules.check))
    return None


def apply_death_save(evaluator: SheetEvaluator, result: CheckResult) -> Sheet:
    rules, health = evaluator.system.file.dying, evaluator.system.health_resource
    if rules is None or health is None:
        return evaluator.sheet
    if not result.passed:
        failures = rules.critical_failures if result.is_critical else 1
        return dying.add_to_tally(evaluator, failures=failures)
    if result.is_critical and rules.critical_healing:
        return set_resources(evaluator, {health: rules.critical_healing}, is_override=False).sheet
    return dying.add_to_tally(evaluator, successes=1)


def roll_concentration_save(evaluator: SheetEvaluator, recorder: RollRecorder) -> SaveResult:
    """Roll the earliest pending save. A failure ends the concentration."""
    sheet, rules = evaluator.sheet, evaluator.system.file.concentration
    pending_saves = concentration.get_pending_saves(sheet)
    if rules is None or not pending_saves:
        raise UserError(f"{sheet.profile.name} has no concentration save to roll.")
    check = CheckParameters(
        rules.check, concentration.compute_difficulty(evaluator, pending_saves[0])
    )
    rolled_check = roll_check(evaluator, check, recorder)
    return SaveResult(
        concentration.set_pending_saves(sheet, pending_saves[1:])
        if rolled_check.check_result.passed
        else remove_conditions(sheet, CONCENTRATING),
        build_check_metadata(check, rolled_check),
    )
