"""Add, revoke and use a draft's grants."""

from collections.abc import Collection
from copy import replace

from rules.character.draft import Attempt, Draft, DraftStage
from rules.character.grant import Grant, create_grant
from rules.common.errors import UserError
from rules.creation.steps import get_scores, require_method, require_stage, roll_score, roll_scores
from rules.game_system.methods.base import ScoreState
from rules.game_system.ruling import Ruling
from rules.game_system.system import GameSystem
from rules.rolls.recorder import RollRecorder
from rules.sheet.model import Profile
from rules.table.model import HouseRules

MAX_GRANTS = 100


def list_available_grants(draft: Draft) -> tuple[Ruling, ...]:
    if not draft.has_rolled:
        return ()
    rulings = (*require_method(draft).allowed_grants, Ruling.RESTART)
    return tuple(
        ruling for ruling in rulings if not (ruling is Ruling.D6 and draft.has_received_d6)
    )


def add_grant(draft: Draft, grant: Grant) -> Draft:
    """Add `grant` to `draft`. Any grant except a restart returns the draft to the dice stage."""
    if grant.kind not in list_available_grants(draft):
        raise UserError("That grant doesn't apply to this draft. /gm queue shows what does.")
    if len(draft.grants) >= MAX_GRANTS:
        raise UserError(f"A draft takes at most {MAX_GRANTS} grants. Discard it from /party.")
    draft = replace(draft, grants=(*draft.grants, grant))
    if grant.kind is Ruling.RESTART:
        return draft
    return replace(draft, dice_final=False, scores_confirmed=False)


def add_automatic_grants(draft: Draft, house_rules: HouseRules, grant_id: int) -> Draft:
    """Add the grant, if any, that `house_rules` give for a newly rolled set of dice."""
    rulings, threshold = list_available_grants(draft), house_rules.reroll_under
    if house_rules.automatic_d6 and Ruling.D6 in rulings:
        return add_grant(draft, create_grant(grant_id, Ruling.D6, None))
    is_below_threshold = threshold is not None and get_scores(draft).rolled_total < threshold
    if is_below_threshold and Ruling.REROLL in rulings and len(draft.grants) < MAX_GRANTS:
        return add_grant(draft, create_grant(grant_id, Ruling.REROLL, None))
    return draft


def revoke_grant(draft: Draft, grant_id: int) -> Draft:
    if any(grant.id == grant_id and not grant.is_unused for grant in draft.grants):
        raise UserError("The player has already used that grant, so the ruling stands.")
    return replace(draft, grants=tuple(grant for grant in draft.grants if grant.id != grant_id))


def set_grants_expired(draft: Draft, grant_ids: Collection[int], *, is_expired: bool) -> Draft:
    grants = (
        replace(grant, is_expired=is_expired) if grant.id in grant_ids else grant
        for grant in draft.grants
    )
    return replace(draft, grants=tuple(grants))


def reroll_scores(system: GameSystem, draft: Draft, recorder: RollRecorder) -> Draft:
    require_stage(system, draft, DraftStage.DICE)
    grants = _consume_grant(draft, Ruling.REROLL, "a re-roll")
    scores = roll_scores(system, require_method(draft), recorder)
    attempts = _append_attempt(system, draft)
    return replace(draft, scores=scores, grants=grants, swaps=(), attempts=attempts)


def swap_scores(system: GameSystem, draft: Draft, first_stat: str, second_stat: str) -> Draft:
    require_stage(system, draft, DraftStage.DICE)
    if first_stat == second_stat:
        raise UserError("Choose two different stats to swap.")
    grants = _consume_grant(draft, Ruling.SWAPS, "a swap")
    scores = _exchange_scores(system, get_scores(draft), first_stat, second_stat)
    return replace(
        draft, scores=scores, grants=grants, swaps=(*draft.swaps, (first_stat, second_stat))
    )


def undo_swap(system: GameSystem, draft: Draft) -> Draft:
    require_stage(system, draft, DraftStage.DICE)
    if not draft.swaps:
        raise UserError("There is no swap to undo.")
    grant_index = max(
        index
        for index, grant in enumerate(draft.grants)
        if grant.kind is Ruling.SWAPS and grant.use_count
    )
    grant = draft.grants[grant_index]
    grants = _replace_grant(draft, grant_index, replace(grant, use_count=grant.use_count - 1))
    scores = _exchange_scores(system, get_scores(draft), *draft.swaps[-1])
    return replace(draft, scores=scores, grants=grants, swaps=draft.swaps[:-1])


def roll_d6(system: GameSystem, draft: Draft, recorder: RollRecorder) -> Draft:
    require_stage(system, draft, DraftStage.DICE)
    for index, grant in enumerate(draft.grants):
        if grant.awaits_roll:
            rolled_grant = replace(grant, amount=roll_score("1d6", "Re-rolls", recorder).total)
            return replace(draft, grants=_replace_grant(draft, index, rolled_grant))
    raise UserError("You have no d6 to roll. The GM grants it, once.")


def reroll_die(system: GameSystem, draft: Draft, roll_index: int, recorder: RollRecorder) -> Draft:
    """Replace the score roll at `roll_index` with a new roll, even if the new total is lower."""
    require_stage(system, draft, DraftStage.DICE)
    grants = _consume_grant(draft, Ruling.D6, "a re-roll")
    method, score_rolls = require_method(draft), list(get_scores(draft).rolls)
    score_rolls[roll_index] = roll_score(
        method.get_formulas(system.score_constraints)[roll_index],
        f"Die {roll_index + 1} again",
        recorder,
    )
    scores = replace(get_scores(draft), rolls=tuple(score_rolls))
    return replace(draft, scores=scores, grants=grants)


def restart_draft(system: GameSystem, draft: Draft) -> Draft:
    """Return to the method stage. A restart grant is required only after dice are rolled."""
    grants = (
        _consume_grant(draft, Ruling.RESTART, "a restart") if draft.has_rolled else draft.grants
    )
    # Sort restart grants last, so that every grant before one belongs to discarded dice.
    sorted_grants = sorted(grants, key=lambda grant: grant.kind is Ruling.RESTART)
    return Draft(
        profile=Profile(name=draft.profile.name) if draft.imported_sheet else draft.profile,
        attempts=_append_attempt(system, draft),
        rolled_details=draft.rolled_details,
        grants=tuple(replace(grant, is_expired=True) for grant in sorted_grants),
        send_back_count=0 if draft.has_rolled else draft.send_back_count,
        erasure_count=draft.erasure_count,
        follows_unrolled_erasure=draft.follows_unrolled_erasure,
    )


def _consume_grant(draft: Draft, ruling: Ruling, description: str) -> tuple[Grant, ...]:
    for index, grant in enumerate(draft.grants):
        if grant.kind is ruling and grant.remaining_uses:
            return _replace_grant(draft, index, replace(grant, use_count=grant.use_count + 1))
    raise UserError(f"You don't have {description} to use. Ask the GM for one.")


def _replace_grant(draft: Draft, index: int, grant: Grant) -> tuple[Grant, ...]:
    return (*draft.grants[:index], grant, *draft.grants[index + 1 :])


def _exchange_scores(
    system: GameSystem, scores: ScoreState, first_stat: str, second_stat: str
) -> ScoreState:
    score_rolls = list(scores.rolls)
    stats = system.score_constraints.stats
    first_index, second_index = stats.index(first_stat), stats.index(second_stat)
    score_rolls[first_index] = scores.rolls[second_index]
    score_rolls[second_index] = scores.rolls[first_index]
    swapped_scores = {
        first_stat: scores.assigned[second_stat],
        second_stat: scores.assigned[first_stat],
    }
    return ScoreState(tuple(score_rolls), scores.assigned | swapped_scores)


def _append_attempt(system: GameSystem, draft: Draft) -> tuple[Attempt, ...]:
    if not draft.has_rolled:
        return draft.attempts
    totals = tuple(score_roll.total for score_roll in get_scores(draft).rolls)
    return (*draft.attempts, Attempt(f"{system.name}, {require_method(draft).name}", totals))
