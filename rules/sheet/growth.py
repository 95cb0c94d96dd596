"""Resolve one-time terms, and apply level gains."""

from copy import replace
from itertools import groupby

from rules import dice
from rules.common.errors import UserError
from rules.game_system.system import GameSystem
from rules.rolls.recorder import RollRecorder
from rules.sheet.current_values import add_level_gains
from rules.sheet.equipment import remove_temporary_effects
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import Sheet
from rules.sheet.option_levels import filter_level_options
from rules.sheet.terms import INITIAL_PREFIX, Term, build_terms, list_dice_terms


def resolve_pending_terms(system: GameSystem, sheet: Sheet, recorder: RollRecorder) -> Sheet:
    """Evaluate and store each one-time term of `sheet` that has no result yet."""
    pending_terms = [
        term
        for term in build_terms(system, sheet.profile, sheet.level)
        if term.key not in sheet.fixed and _is_one_time_term(system, term, sheet.level)
    ]
    results = dict(sheet.fixed)
    for (level, _), group in groupby(
        pending_terms, lambda term: (term.level, _is_gain(system, term))
    ):
        # A gain is evaluated at its own level, after its bonuses and without temporary effects.
        evaluator = SheetEvaluator(
            system, remove_temporary_effects(replace(sheet, level=level)), term_results=results
        )
        for term in group:
            name = term.target.removeprefix(INITIAL_PREFIX)
            label = name if level == 1 else f"{name}, level {level}"
            results[term.key] = recorder.roll_total(
                dice.bind_names(term.parse_formula(system), evaluator.get_value), label
            )
    return replace(sheet, fixed=frozendict(results))


def list_rolled_keys(system: GameSystem, sheet: Sheet) -> set[str]:
    """Return the keys of the terms with dice that the latest level of `sheet` gives."""
    return {term.key for term in list_dice_terms(system, sheet) if term.level == sheet.level}


def _is_gain(system: GameSystem, term: Term) -> bool:
    return term.target in system.file.resources or term.target in system.file.points


def _is_one_time_term(system: GameSystem, term: Term, level: int) -> bool:
    if term.level > 1 or dice.has_dice(term.parse_formula(system)):
        return True
    resource = system.file.resources.get(term.target)
    return term.is_start and (level > 1 or resource is None or resource.fixed_start)


def apply_level_up(system: GameSystem, sheet: Sheet, recorder: RollRecorder) -> Sheet:
    if system.file.levels is None:
        raise UserError(f"{system.name} has no levels. Use /gm adjust to raise a number.")
    if sheet.level >= system.max_level:
        raise UserError(
            f"{sheet.profile.name} is already at the highest level, {system.max_level}."
        )
    # An undone level may have left its option behind.
    profile = filter_level_options(system, sheet.profile, sheet.level)
    next_sheet = replace(sheet, profile=profile, level=sheet.level + 1)
    next_sheet = resolve_pending_terms(system, next_sheet, recorder)
    return add_level_gains(SheetEvaluator(system, sheet), next_sheet)
