"""The draft transitions that a player can make without a grant."""

from collections.abc import Mapping, Sequence
from copy import replace

from rules import dice
from rules.character.draft import Draft, DraftStage, find_missing_prerequisite, get_stage
from rules.checks.random_tables import roll_detail
from rules.common.errors import UserError
from rules.common.line_parsing import parse_scores
from rules.creation.score_cap import require_scores_within_cap
from rules.game_system.methods import AnyMethod
from rules.game_system.methods.base import InputMode, ScoreRoll, ScoreState
from rules.game_system.ruling import Ruling
from rules.game_system.system import GameSystem
from rules.rolls.recorder import RollRecorder
from rules.sheet import answers as profile_answers
from rules.sheet import growth, requirements
from rules.sheet.inventory import add_starting_kit
from rules.sheet.model import Sheet


def select_method(
    system: GameSystem, draft: Draft, method: AnyMethod, level: int, recorder: RollRecorder
) -> Draft:
    """Set `method`, and generate the scores immediately unless questions must precede the dice."""
    require_stage(system, draft, DraftStage.METHOD)
    draft = replace(draft, method=method, level=min(level, system.max_level))
    # Test an empty draft, so that answers retained across a restart can still be changed.
    return (
        draft
        if find_missing_prerequisite(system, Draft())
        else generate_scores(system, draft, recorder)
    )


def generate_scores(system: GameSystem, draft: Draft, recorder: RollRecorder) -> Draft:
    require_stage(system, draft, DraftStage.PREPARE)
    if find_missing_prerequisite(system, draft):
        raise UserError("Some choices come before the dice. Make those first.")
    scores = roll_scores(system, require_method(draft), recorder)
    draft = _roll_details(system, draft, recorder)
    return replace(draft, scores=scores, dice_final=not scores.rolls)


def roll_scores(system: GameSystem, method: AnyMethod, recorder: RollRecorder) -> ScoreState:
    constraints = system.score_constraints
    formulas = method.get_formulas(constraints)
    is_fixed_order = method.input_mode is InputMode.FIXED
    labels = (
        constraints.stats
        if is_fixed_order
        else [f"{method.name} {index + 1}" for index in range(len(formulas))]
    )
    score_rolls = tuple(
        roll_score(formula, labels[index], recorder) for index, formula in enumerate(formulas)
    )
    return ScoreState(score_rolls, method.get_initial_scores(constraints, score_rolls))


def roll_score(formula: str, label: str, recorder: RollRecorder) -> ScoreRoll:
    result = recorder.roll_expression(dice.parse_formula(formula), label)
    kept_values = tuple(die.value for die in result.dice if die.kept)
    return ScoreRoll(
        result.total, kept_values, tuple(die.value for die in result.dice if not die.kept)
    )


def advance_stage(system: GameSystem, draft: Draft) -> Draft:
    """Leave the allocation stage, or the dice stage and expire unused grants except restarts."""
    stage = require_stage(system, draft, DraftStage.DICE, DraftStage.ALLOCATION)
    method = require_method(draft)
    if stage is DraftStage.ALLOCATION:
        if not method.is_complete(system.score_constraints, get_scores(draft)):
            raise UserError("Your scores aren't finished. Use everything that is left first.")
        require_scores_within_cap(system, draft, system.file.stats)
        return _remove_invalid_choices(system, replace(draft, scores_confirmed=True))
    grants = tuple(
        grant if grant.kind is Ruling.RESTART else replace(grant, is_expired=True)
        for grant in draft.grants
    )
    is_fixed_order = method.input_mode is InputMode.FIXED
    draft = _remove_invalid_choices(system, draft) if is_fixed_order else draft
    return replace(draft, dice_final=True, scores_confirmed=is_fixed_order, grants=grants, swaps=())


def revisit_scores(system: GameSystem, draft: Draft) -> Draft:
    require_stage(system, draft, DraftStage.CHOICES, DraftStage.FORM, DraftStage.PREVIEW)
    return replace(
        draft,
        scores_confirmed=False,
        dice_final=require_method(draft).input_mode is not InputMode.FIXED,
    )


def enter_scores(system: GameSystem, draft: Draft, input_text: str) -> Draft:
    entries = parse_scores(
        input_text, system.score_constraints.stats, system.score_constraints.spellings
    )
    method, scores = _require_allocation_stage(system, draft)
    draft = _replace_stat_scores(
        draft, method.apply_entries(system.score_constraints, scores, entries)
    )
    require_scores_within_cap(system, draft, entries)
    return draft


def assign_next_score(system: GameSystem, draft: Draft, stat: str) -> Draft:
    """Assign the highest unassigned score to `stat`."""
    method, scores = _require_allocation_stage(system, draft)
    unassigned_scores = method.get_unassigned_values(scores)
    if not unassigned_scores:
        raise UserError("Every number is assigned. Use Undo to move one.")
    return _replace_stat_scores(
        draft, method.apply_entries(system.score_constraints, scores, {stat: unassigned_scores[0]})
    )


def undo_assignment(system: GameSystem, draft: Draft) -> Draft:
    method, scores = _require_allocation_stage(system, draft, InputMode.ASSIGN)
    # The last stat is assigned automatically, so it is undone with the preceding assignment.
    undo_count = 1 if method.get_unassigned_values(scores) else 2
    return _replace_stat_scores(draft, frozendict(list(scores.assigned.items())[:-undo_count]))


def spend_points(system: GameSystem, draft: Draft, stat: str, delta: int) -> Draft:
    method, scores = _require_allocation_stage(system, draft, InputMode.SPEND)
    draft = _replace_stat_scores(
        draft, method.apply_step(system.score_constraints, scores, stat, delta)
    )
    if delta > 0:
        require_scores_within_cap(system, draft, (stat,))
    return draft


def apply_answers(system: GameSystem, draft: Draft, answers: Mapping[str, Sequence[str]]) -> Draft:
    require_method(draft)
    profile = profile_answers.apply_answers(
        system, replace(draft.sheet, profile=draft.profile), answers
    )
    for label, detail in system.file.details.items():
        is_changed = profile.details.get(label) != draft.profile.details.get(label)
        if is_changed and detail.ask == "first" and detail.options and draft.has_rolled:
            raise UserError(f"{label} is chosen before the dice. To change it, ask for a restart.")
    return _remove_invalid_choices(system, replace(draft, profile=profile))


def _remove_invalid_choices(system: GameSystem, draft: Draft) -> Draft:
    """Clear the options and picks that the draft's current scores and options do not allow."""
    sheet = replace(draft.sheet, profile=draft.profile)
    sheet = replace(sheet, profile=requirements.remove_disallowed_options(system, sheet))
    return replace(draft, profile=profile_answers.remove_stale_picks(system, sheet))


def _roll_details(system: GameSystem, draft: Draft, recorder: RollRecorder) -> Draft:
    """Answer the details that come from random tables. An earlier result is reused."""
    rolled_details, details = dict(draft.rolled_details), dict(draft.profile.details)
    for label, detail in system.file.details.items():
        if detail.random:
            key = f"{system.id}: {label}"
            answer = rolled_details.get(key)
            if answer is None or (detail.options and answer not in detail.options):
                answer = roll_detail(system, detail, recorder)
            rolled_details[key] = details[label] = answer
    profile = replace(draft.profile, details=frozendict(details))
    return replace(draft, profile=profile, rolled_details=frozendict(rolled_details))


def finalize_sheet(system: GameSystem, draft: Draft, recorder: RollRecorder) -> Sheet:
    """Return the sheet of a completed draft, with its pending dice rolled."""
    require_stage(system, draft, DraftStage.PREVIEW)
    require_scores_within_cap(system, draft, system.file.stats)
    sheet = growth.resolve_pending_terms(system, draft.sheet, recorder)
    return sheet if draft.imported_sheet else add_starting_kit(system, sheet)


def require_stage(system: GameSystem, draft: Draft, *stages: DraftStage) -> DraftStage:
    stage = get_stage(system, draft)
    if stage not in stages:
        raise UserError("Your draft isn't at that step. Use /roll-stats to see where it stands.")
    return stage


def require_method(draft: Draft) -> AnyMethod:
    if draft.method is None:
        raise UserError(
            "This draft has no method to follow. Use /roll-stats to see where it stands."
        )
    return draft.method


def get_scores(draft: Draft) -> ScoreState:
    return draft.scores or ScoreState()


def _require_allocation_stage(
    system: GameSystem, draft: Draft, input_mode: InputMode | None = None
) -> tuple[AnyMethod, ScoreState]:
    require_stage(system, draft, DraftStage.ALLOCATION)
    method = require_method(draft)
    if input_mode and method.input_mode is not input_mode:
        raise UserError("Your method doesn't work that way. Use /roll-stats to see your draft.")
    return method, get_scores(draft)


def _replace_stat_scores(draft: Draft, stat_scores: frozendict[str, int]) -> Draft:
    return replace(draft, scores=replace(get_scores(draft), assigned=stat_scores))
