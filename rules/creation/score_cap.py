"""Prevent spending points on a score that its bonuses take past the level 1 cap."""

from collections.abc import Iterable
from contextlib import suppress
from copy import replace

from rules.character.draft import Draft
from rules.common.errors import UserError
from rules.game_system.methods.base import InputMode
from rules.game_system.system import GameSystem
from rules.sheet.evaluator import SheetEvaluator


def require_scores_within_cap(system: GameSystem, draft: Draft, stats: Iterable[str]) -> None:
    """Raise `UserError` if one of `stats` exceeds the cap by points that another stat can take.

    Format 1 accepts the excess, which counts from level 2.
    """
    cap, method, scores = system.file.scores.first_level_max, draft.method, draft.scores
    if cap is None or method is None or scores is None or draft.level > 1:
        return
    if system.file.format == 1 or method.input_mode is not InputMode.SPEND:
        return
    evaluator, constraints = SheetEvaluator(system, draft.sheet), system.score_constraints
    for stat in stats:
        if (score := evaluator.get_uncapped_score(stat)) <= cap:
            continue
        for other_stat in system.file.stats.keys() - {stat}:
            moved_scores = None
            with suppress(UserError):
                lowered = replace(scores, assigned=method.apply_step(constraints, scores, stat, -1))
                moved_scores = method.apply_step(constraints, lowered, other_stat, 1)
            bonus = evaluator.get_uncapped_score(other_stat) - scores.assigned[other_stat]
            if moved_scores and moved_scores[other_stat] + bonus <= cap:
                raise UserError(
                    f"With its bonuses, {stat} would be {score}, and no score may start above"
                    f" {cap}. Spend those points on another stat."
                )
