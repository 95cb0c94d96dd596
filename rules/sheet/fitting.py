"""Fit a sheet to the final numbers of a character that was made elsewhere."""

from collections.abc import Mapping
from copy import replace

from rules import dice
from rules.common.errors import UserError
from rules.common.text import format_number, normalize_name
from rules.game_system.schema import Pick
from rules.game_system.system import GameSystem
from rules.rolls.recorder import RollRecorder
from rules.sheet.adjustments import MAX_ADJUSTMENT, add_amounts, get_adjustable_value
from rules.sheet.answers import remove_stale_picks
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.growth import resolve_pending_terms
from rules.sheet.model import TRAINED_RANK, Sheet
from rules.sheet.questions import Question, build_questions
from rules.sheet.terms import get_trained_traits, iter_available_picks
from rules.sheet.training import get_rank_formula, index_training_formulas

_MAX_PASSES = 20
"""Each pass corrects at least one more level of formulas that depend on each other."""


def fit_sheet(
    system: GameSystem,
    sheet: Sheet,
    values: Mapping[str, int],
    current_values: Mapping[str, int] = frozendict(),
    *,
    infer_training: bool = False,
) -> Sheet:
    """Return `sheet`, changed so that it displays exactly `values`. No dice are left to roll.

    `sheet` supplies the level, the choices and any other state. The keys of `values` are canonical
    names: final scores, traits, values, resource maximums and unallocated points (0 if omitted).
    A resource without a maximum belongs only in `current_values`.
    Base scores exclude the choices' bonuses. Other differences are stored as adjustments, so that
    formulas still follow later changes. With `infer_training`, a trait that is high enough counts
    as trained. Raise `UserError` if the rules cannot produce a value.
    """
    file = system.file
    for name, value in values.items():
        if abs(value) > MAX_ADJUSTMENT:
            raise UserError(f"{name} can be at most {MAX_ADJUSTMENT:,}. Check that number.")
    scores = {name: value for name, value in values.items() if name in file.stats}
    other_values = dict.fromkeys(file.points, 0) | {
        name: value for name, value in values.items() if name not in scores
    }
    sheet = _fill_picks(system, replace(sheet, scores=sheet.scores | scores), scores)
    # Dice that raise a score are resolved first, but gains must use the corrected base scores.
    base_scores = _fit_values(system, _resolve_terms(system, sheet), scores).scores
    sheet = _resolve_terms(system, replace(sheet, scores=base_scores))
    if infer_training:
        sheet = _fill_picks(system, _infer_training(system, sheet, values), scores)
    sheet = _fit_values(system, _remove_redundant_ranks(system, sheet), scores | other_values)
    return _fit_current_values(SheetEvaluator(system, sheet), current_values)


class _MidpointRecorder(RollRecorder):
    """Substitutes the midpoint of a formula's range for its dice."""

    def __init__(self) -> None:
        super().__init__(self)

    def roll_total(self, expr: dice.Expr, label: str) -> int:
        if not dice.has_dice(expr):
            return super().roll_total(expr, label)
        return sum(dice.compute_bounds(expr) or ()) // 2


def _resolve_terms(system: GameSystem, sheet: Sheet) -> Sheet:
    return resolve_pending_terms(system, sheet, _MidpointRecorder())


def _fit_values(system: GameSystem, sheet: Sheet, values: Mapping[str, int]) -> Sheet:
    evaluator = SheetEvaluator(system, sheet)
    for _ in range(_MAX_PASSES):
        previous_evaluator = evaluator
        for name, value in values.items():
            if get_adjustable_value(evaluator, name) != value:
                evaluator = SheetEvaluator(system, _set_value(evaluator, name, value))
        if evaluator is previous_evaluator:
            break
    for name, value in values.items():
        if (actual := get_adjustable_value(evaluator, name)) != value:
            raise UserError(
                f"{name} can't be {format_number(value)} at level {sheet.level} of {system.name}."
                f" The nearest is {format_number(actual)}. Check that number and the level."
            )
    return evaluator.sheet


def _set_value(evaluator: SheetEvaluator, name: str, value: int) -> Sheet:
    sheet, file = evaluator.sheet, evaluator.system.file
    if name in file.stats:
        delta = value - evaluator.get_uncapped_score(name)
        return replace(sheet, scores=add_amounts(sheet.scores, {name: delta}))
    if name in file.values and file.values[name].settable:
        # An adjustment would be added to every value that the player sets later.
        override = value - sheet.adjusted.get(name, 0)
        return replace(sheet, set_values=sheet.set_values | {name: override})
    adjustments = add_amounts(sheet.adjusted, {name: value - get_adjustable_value(evaluator, name)})
    return replace(
        sheet, adjusted=frozendict({key: amount for key, amount in adjustments.items() if amount})
    )


def _infer_training(system: GameSystem, sheet: Sheet, values: Mapping[str, int]) -> Sheet:
    """Give each trait in `values` the best rank, from trained upwards, that its total allows."""
    evaluator = SheetEvaluator(system, sheet)
    traits = [name for name in evaluator.traits if name in values]
    evaluators = {
        rank: SheetEvaluator(system, replace(sheet, ranks=frozendict.fromkeys(traits, rank)))
        for rank in (TRAINED_RANK, *system.file.ranks)
    }
    ranks = {}
    for name in traits:
        minimum = max(evaluator.get_value(name) + 1, evaluators[TRAINED_RANK].get_value(name))
        totals = {rank: candidate.get_value(name) for rank, candidate in evaluators.items()}
        if allowed_ranks := [rank for rank in totals if minimum <= totals[rank] <= values[name]]:
            ranks[name] = max(allowed_ranks, key=totals.__getitem__)
    return replace(sheet, ranks=sheet.ranks | ranks)


def _fill_picks(system: GameSystem, sheet: Sheet, scores: Mapping[str, int]) -> Sheet:
    """Answer each open pick that the final numbers include, so that it cannot add again."""
    picks = dict(iter_available_picks(system, sheet.profile, sheet.level))
    has_formula_count = any(pick.fixed_count is None for pick in picks.values())
    questions: dict[str, Question] | None = None
    # A pick with few choices goes first, or a broader one could take its only candidates.
    for key, pick in sorted(
        picks.items(),
        key=lambda item: (item[1].only_trained, len(list(system.expand_names(item[1].among)))),
    ):
        if questions is None:
            questions = {question.label: question for question in build_questions(system, sheet)}
        question = questions.get(key)
        if question is None or len(question.answers) >= question.count:
            continue
        names = dict.fromkeys((*question.answers, *_list_candidates(system, sheet, pick, scores)))
        answers = tuple(name for name in names if name in (question.options or ()))
        profile_picks = sheet.profile.picks | {key: answers[: question.count]}
        sheet = replace(sheet, profile=replace(sheet.profile, picks=profile_picks))
        # A bonus changes another question only through a count that is a formula.
        if answers != question.answers and (pick.bonus is None or has_formula_count):
            questions = None
    return replace(sheet, profile=remove_stale_picks(system, sheet))


def _list_candidates(
    system: GameSystem, sheet: Sheet, pick: Pick, scores: Mapping[str, int]
) -> list[str]:
    if pick.bonus is not None:
        return sorted(scores, key=scores.__getitem__, reverse=True)
    if pick.gives_training:
        trained_traits = get_trained_traits(system, sheet.profile, sheet.level)
        evaluator = SheetEvaluator(system, sheet)

        def get_bonus(rank: str) -> int:
            formula = system.parse_formula(get_rank_formula(system, rank))
            return dice.evaluate_formula(formula, evaluator.get_value)

        return [
            name
            for name, rank in sheet.ranks.items()
            if name not in trained_traits and get_bonus(rank) >= get_bonus(TRAINED_RANK)
        ]
    return [
        name
        for name, rank in sheet.ranks.items()
        if normalize_name(rank) == normalize_name(pick.rank or "")
    ]


def _remove_redundant_ranks(system: GameSystem, sheet: Sheet) -> Sheet:
    """Remove the entries of `sheet.ranks` that its options and picks already give."""
    formulas = index_training_formulas(system, replace(sheet, ranks=frozendict()))
    ranks = {
        name: rank
        for name, rank in sheet.ranks.items()
        if get_rank_formula(system, rank) not in formulas.get(name, ())
    }
    return replace(sheet, ranks=frozendict(ranks))


def _fit_current_values(evaluator: SheetEvaluator, current_values: Mapping[str, int]) -> Sheet:
    sheet = replace(evaluator.sheet, current=evaluator.sheet.current | dict(current_values))
    fitted_evaluator = SheetEvaluator(evaluator.system, sheet)
    for name, value in current_values.items():
        if (actual := fitted_evaluator.get_current_value(name)) != value:
            raise UserError(
                f"{name} can't be at {format_number(value)} now. The nearest is"
                f" {format_number(actual)}. Give the current number first, then the maximum."
            )
    return sheet
