"""Roll an action. `participants` is always the actor, followed by the other targets."""

from collections.abc import Mapping, Sequence
from copy import replace

from rules import dice
from rules.checks.condition_effects import collect_check_effects
from rules.checks.lookup import get_named_check, resolve_check_name
from rules.checks.resolution import RolledCheck, roll_check, roll_prepared_check
from rules.combat.actions import costs, damage, planning
from rules.combat.actions.model import Amount, Attempt, Resolution, StoredCheck, StoredRoll, Strike
from rules.combat.actions.planning import UseOptions
from rules.combat.participants import HealthState, Participant
from rules.common.errors import UserError
from rules.dice.errors import MAX_DICE
from rules.dice.nodes import Dice, walk_tree
from rules.game_system.named_checks import uses_difficulty
from rules.rolls.model import CheckParameters, CheckResult
from rules.rolls.recorder import RollRecorder
from rules.sheet.actions import SheetAction

type Participants = Mapping[int, Participant]
"""By index. A participant that has left play is absent."""

ACTOR_INDEX = 0
MAX_TEXT_LENGTH = 1500


def resolve_use(
    participants: Participants,
    action: SheetAction,
    target_indexes: Sequence[int],
    options: UseOptions,
    recorder: RollRecorder,
) -> Resolution:
    """Roll `action` against the targets. No sheet changes; `effects` computes the changes."""
    actor = participants[ACTOR_INDEX]
    selected_costs, slot_level = costs.select_costs(action, options.slot_level)
    steps = planning.list_steps(actor, action, slot_level)
    for step in steps:
        if step is not action:
            selected_costs += costs.select_costs(step, None)[0]
    costs.pay_costs(actor.evaluator, selected_costs)
    if action.entry.targets == "self":
        target_indexes = [ACTOR_INDEX]
    if (options.bonus.strip() or options.advantage_mode) and not any(
        step.entry.attack for step in steps
    ):
        raise UserError(
            f"{action.name} has no attack roll to take an edge or a bonus. Leave it out: Change, on"
            " the card, adds to damage or to a save."
        )
    strikes = []
    for step, strike in planning.iter_strikes(steps, target_indexes, slot_level):
        _require_standing_targets(participants, strike)
        if step.entry.attack:
            attempts = (
                _roll_attack(participants, step, attempt, options, recorder)
                for attempt in strike.attempts
            )
            strike = replace(strike, attempts=tuple(attempts))  # noqa: PLW2901
        strikes.append(roll_missing_dice(participants, strike, recorder))
    has_numbers = any(strike.damage or strike.healing or strike.condition for strike in strikes)
    return Resolution(
        action.name,
        tuple(strikes),
        tuple(selected_costs),
        slot_level,
        needs_concentration=action.entry.concentration,
        is_player_written=bool(action.saved and action.saved.is_player_written),
        text="" if has_numbers and action.is_spell else action.entry.text[: MAX_TEXT_LENGTH + 1],
        concentration_rounds=action.entry.rounds if action.entry.concentration else None,
    )


def roll_missing_dice(participants: Participants, strike: Strike, recorder: RollRecorder) -> Strike:
    """Roll the saves and the amounts that the attempts now need. No die is rolled twice."""
    attempts = strike.attempts
    if strike.save_check:
        attempts = tuple(
            _roll_save(participants, strike, attempt, recorder) for attempt in attempts
        )
        strike = replace(strike, attempts=attempts)
    if all(map(damage.is_missed, attempts)):
        return strike
    # An undecided attack counts, since a ruling rolls no dice.
    has_critical_hit = any(
        damage.is_critical(replace(attempt, ruling=not damage.is_missed(attempt)))
        for attempt in attempts
    )

    def roll_amount(amount: Amount, noun: str) -> Amount:
        label = f"{amount.source or strike.name} {noun}"
        _require_dice_within_limit(recorder, amount.roll.expr)
        amount = replace(amount, roll=amount.roll.roll_missing_faces(recorder, label))
        if not (has_critical_hit and amount.critical_roll):
            return amount
        _require_dice_within_limit(recorder, amount.critical_roll.expr)
        critical_roll = amount.critical_roll.roll_missing_faces(recorder, f"{label}, critical")
        return replace(amount, critical_roll=critical_roll)

    return replace(
        strike,
        damage=tuple(roll_amount(amount, "damage") for amount in strike.damage),
        healing=tuple(roll_amount(amount, "healing") for amount in strike.healing),
    )


def _require_dice_within_limit(recorder: RollRecorder, expr: dice.Expr) -> None:
    if len(recorder.dice) + dice.count_dice(expr) > MAX_DICE:
        raise UserError(f"An action rolls {MAX_DICE:,} dice at most. Use fewer dice.")


def _find_target(participants: Participants, attempt: Attempt) -> Participant | None:
    return None if attempt.target_index is None else participants.get(attempt.target_index)


def _require_standing_targets(participants: Participants, strike: Strike) -> None:
    for attempt in strike.attempts:
        target = _find_target(participants, attempt)
        if strike.damage and target and target.foe and target.state is HealthState.DOWN:
            raise UserError(
                f"{target.name} is already down, so nothing was spent. Choose another target."
            )


def _roll_attack(
    participants: Participants,
    action: SheetAction,
    attempt: Attempt,
    options: UseOptions,
    recorder: RollRecorder,
) -> Attempt:
    target = _find_target(participants, attempt)
    attack = planning.prepare_attack(action, target, options, target.defence if target else None)
    _require_dice_within_limit(recorder, attack.check.expr)
    start = len(recorder.dice)
    rolled_check = roll_prepared_check(attack.check, recorder)
    stored_check = replace(
        _store_check(rolled_check, recorder, start),
        note=attack.effects.format_suffix(options.advantage_mode),
        is_always_critical=bool(attack.effects.criticals),
    )
    if attack.effects.failures or attack.is_undecidable:
        result = CheckResult(passed=False if attack.effects.failures else None)
        stored_check = replace(stored_check, result=result, is_fixed=True)
    return replace(attempt, attack=stored_check)


def _roll_save(
    participants: Participants, strike: Strike, attempt: Attempt, recorder: RollRecorder
) -> Attempt:
    target = _find_target(participants, attempt)
    if not target or attempt.save or damage.is_missed(attempt):
        return attempt
    try:
        name = resolve_check_name(target.evaluator, strike.save_check)
    except UserError:
        raise UserError(
            f"{target.name} has no {strike.save_check} to roll, so nothing was spent. Use the"
            " action without that target."
        ) from None
    has_difficulty = uses_difficulty(target.system, get_named_check(target.evaluator, name).rule)
    parameters = CheckParameters(name, strike.save_difficulty if has_difficulty else None)
    start = len(recorder.dice)
    rolled_check = roll_check(target.evaluator, parameters, recorder)
    effects = collect_check_effects(target.evaluator, name)
    stored_check = replace(
        _store_check(rolled_check, recorder, start),
        note=effects.format_suffix(None),
        is_fixed=bool(effects.failures),
    )
    return replace(attempt, save=stored_check)


def _store_check(rolled_check: RolledCheck, recorder: RollRecorder, start: int) -> StoredCheck:
    """Store `rolled_check`, whose dice are those of `recorder` from the index `start`."""
    check = rolled_check.check
    dice_terms = [node for node in walk_tree(check.expr) if isinstance(node, Dice)]
    named_rules = check.system.file.checks.items()
    return StoredCheck(
        StoredRoll(
            dice.format_notation(check.expr), tuple(face for _, face in recorder.dice[start:])
        ),
        rolled_check.check_result,
        next((name for name, rule in named_rules if rule is check.rule), ""),
        check.variables,
        tuple(
            index
            for index, term in enumerate(dice_terms)
            if any(term is bonus_term for bonus_term in check.bonus_dice)
        ),
        check.is_rolled_twice,
    )
