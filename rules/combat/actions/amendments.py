"""Change a resolved action without rolling its dice again."""

from collections.abc import Iterator
from copy import replace
from dataclasses import dataclass

from rules import dice
from rules.checks.formulas import parse_bonus
from rules.checks.outcomes import evaluate_check
from rules.checks.preparation import PreparedCheck
from rules.combat.actions import costs, damage, planning
from rules.combat.actions.model import Amount, Attempt, Resolution, StoredCheck, StoredRoll, Strike
from rules.combat.actions.resolution import ACTOR_INDEX, Participants, roll_missing_dice
from rules.combat.participants import Participant
from rules.common.errors import UserError
from rules.common.text import normalize_whitespace
from rules.dice.nodes import Chain, Dice, Number, walk_tree
from rules.game_system.action_syntax import split_by_damage_type
from rules.game_system.system import GameSystem
from rules.rolls.recorder import RollRecorder
from rules.sheet.action_sources import matches_tags
from rules.sheet.actions import SheetAction

MAX_AMENDMENTS = 10
AMENDMENT_SOURCE = "Added"

type Position = tuple[int, int]
"""The index of a strike, and of an attempt within it."""


@dataclass(frozen=True, slots=True)
class Amendment:
    attempt_number: int = 0
    """The index in `list_positions`."""
    roll_bonus: str = ""
    """Added to the attack or, without one, to the target's save."""
    amount_bonus: str = ""
    is_critical: bool = False


@dataclass(frozen=True, slots=True)
class ExtraOffer:
    name: str
    slot_level: int | None = None
    is_repeat: bool = False


def list_positions(resolution: Resolution) -> list[Position]:
    return [
        (strike_index, attempt_index)
        for strike_index, strike in enumerate(resolution.strikes)
        for attempt_index in range(len(strike.attempts))
    ]


def get_attempt(resolution: Resolution, position: Position) -> Attempt:
    return resolution.strikes[position[0]].attempts[position[1]]


def find_undecided_position(resolution: Resolution) -> Position | None:
    """Return the first attempt against a target that needs a GM's ruling."""
    for position in list_positions(resolution):
        attempt = get_attempt(resolution, position)
        if attempt.target_index is not None and damage.get_verdict(attempt) is None:
            return position
    return None


def apply_ruling(resolution: Resolution, position: Position, *, is_hit: bool) -> Resolution:
    attempt = replace(get_attempt(resolution, position), ruling=is_hit)
    return _replace_strike(resolution, position[0], _replace_attempt(resolution, position, attempt))


def validate_amendment(actor: Participant, resolution: Resolution, amendment: Amendment) -> None:
    positions = list_positions(resolution)
    if not 0 <= amendment.attempt_number < len(positions):
        raise UserError("That roll isn't on this card. Press Change again.")
    if resolution.amendment_count >= MAX_AMENDMENTS:
        raise UserError(f"An action takes {MAX_AMENDMENTS} changes at most. Use /track for more.")
    position = positions[amendment.attempt_number]
    strike, attempt = resolution.strikes[position[0]], get_attempt(resolution, position)
    roll_bonus = parse_bonus(amendment.roll_bonus, actor.evaluator)
    amount_bonus = parse_bonus(amendment.amount_bonus, actor.evaluator)
    if roll_bonus is None and amount_bonus is None and not amendment.is_critical:
        raise UserError("That changes nothing. Give a die or a bonus, such as 1d4 or -2.")
    if roll_bonus is not None and not (attempt.attack or attempt.save):
        raise UserError("That has no attack or save to add to. Leave the roll's bonus empty.")
    if amount_bonus is not None and not (strike.damage or strike.healing):
        raise UserError("That has no damage or healing to add to. Leave that bonus empty.")
    if amendment.is_critical and (not attempt.attack or damage.is_critical(attempt)):
        raise UserError("Only an attack that isn't critical yet can be made critical.")


def apply_amendment(
    participants: Participants, resolution: Resolution, amendment: Amendment, recorder: RollRecorder
) -> Resolution:
    actor = participants[ACTOR_INDEX]
    validate_amendment(actor, resolution, amendment)
    position = list_positions(resolution)[amendment.attempt_number]
    attempt = get_attempt(resolution, position)
    if (bonus := parse_bonus(amendment.roll_bonus, actor.evaluator)) is not None:
        late_bonus = StoredRoll.from_expression(bonus).roll_missing_faces(
            recorder, f"{resolution.name} bonus"
        )
        if attempt.attack:
            attempt = replace(attempt, attack=_add_bonus(actor.system, attempt.attack, late_bonus))
        elif attempt.save:
            system = participants.get(attempt.target_index or ACTOR_INDEX, actor).system
            attempt = replace(attempt, save=_add_bonus(system, attempt.save, late_bonus))
    if amendment.is_critical:
        attempt = replace(attempt, is_made_critical=True, ruling=None)
    strike = _replace_attempt(resolution, position, attempt)
    if normalize_whitespace(amendment.amount_bonus):
        strike = _add_amounts(actor, strike, amendment.amount_bonus)
    resolution = replace(resolution, amendment_count=resolution.amendment_count + 1)
    return _replace_strike(
        resolution, position[0], roll_missing_dice(participants, strike, recorder)
    )


def iter_extra_offers(
    actor: Participant, resolution: Resolution, repeat_count: int
) -> Iterator[ExtraOffer]:
    """Yield the extras that the actor can take now. `repeat_count` attacks preceded this one."""
    has_repeat = False
    for extra in planning.index_participant_actions(actor).values():
        if extra.entry.repeats and not has_repeat and len(resolution.strikes) == 1:
            has_repeat = matches_tags(resolution.strikes[0].tags, extra.entry.repeats)
            has_repeat &= repeat_count < extra.count_strikes()
            yield from [ExtraOffer(extra.name, is_repeat=True)] * has_repeat
        if _find_strike_index(resolution, extra) is not None:
            has_slots = extra.entry.level and actor.system.file.spellcasting.slots
            for slot_level in costs.list_available_slots(extra) if has_slots else [None]:
                if _can_pay(actor, extra, slot_level):
                    yield ExtraOffer(extra.name, slot_level)


def apply_extra(
    participants: Participants, resolution: Resolution, offer: ExtraOffer, recorder: RollRecorder
) -> Resolution:
    actor = participants[ACTOR_INDEX]
    extra = planning.index_participant_actions(actor).get(offer.name)
    if extra is None or (strike_index := _find_strike_index(resolution, extra)) is None:
        raise UserError(f"{offer.name} can't be added to this action any more.")
    extra_costs, slot_level = costs.select_costs(extra, offer.slot_level)
    costs.pay_costs(actor.evaluator, extra_costs)
    strike = _append_damage(
        resolution.strikes[strike_index], planning.bind_damage(extra, slot_level, extra.name)
    )
    resolution = replace(resolution, costs=(*resolution.costs, *extra_costs))
    return _replace_strike(
        resolution, strike_index, roll_missing_dice(participants, strike, recorder)
    )


def _can_pay(actor: Participant, extra: SheetAction, slot_level: int | None) -> bool:
    try:
        costs.pay_costs(actor.evaluator, costs.select_costs(extra, slot_level)[0])
    except UserError:
        return False
    return True


def _find_strike_index(resolution: Resolution, extra: SheetAction) -> int | None:
    """Return the first strike that may have hit, and that can take `extra` but lacks it."""
    for index, strike in enumerate(resolution.strikes):
        if (
            matches_tags(strike.tags, extra.entry.adds_to)
            and not all(map(damage.is_missed, strike.attempts))
            and all(amount.source != extra.name for amount in strike.damage)
        ):
            return index
    return None


def _add_amounts(actor: Participant, strike: Strike, text: str) -> Strike:
    evaluator, rules = actor.evaluator, actor.system.file.combat
    groups = {
        damage_type: dice.bind_names(expr, evaluator.get_roll_operand)
        for damage_type, expr in split_by_damage_type(
            dice.parse_formula(text, evaluator.roll_names)
        ).items()
    }
    if strike.damage:
        amounts = [damage.create_damage(rules, *pair, AMENDMENT_SOURCE) for pair in groups.items()]
        return _append_damage(strike, tuple(amounts))
    healing = (
        Amount(StoredRoll.from_expression(expr), source=AMENDMENT_SOURCE)
        for expr in groups.values()
    )
    return replace(strike, healing=(*strike.healing, *healing))


def _append_damage(strike: Strike, amounts: tuple[Amount, ...]) -> Strike:
    """Append `amounts`. One without a type takes the type of the strike's own damage."""
    default_type = strike.damage[0].damage_type if strike.damage else ""
    typed_amounts = (
        replace(amount, damage_type=amount.damage_type or default_type) for amount in amounts
    )
    return replace(strike, damage=(*strike.damage, *typed_amounts))


def _add_bonus(system: GameSystem, stored: StoredCheck, late_bonus: StoredRoll) -> StoredCheck:
    """Evaluate `stored` again with `late_bonus`, which improves it whichever way its rule rolls."""
    stored = replace(stored, late_bonuses=(*stored.late_bonuses, late_bonus))
    if stored.is_fixed:
        return stored
    rule = system.file.checks.get(stored.rule_name, system.file.check)
    result = stored.roll.replay_result()
    bonus_total = sum(bonus.replay_result().total for bonus in stored.late_bonuses)
    target = stored.result.target
    if rule.is_higher_better or target is None:
        shift = bonus_total if rule.is_higher_better else -bonus_total
        expr = Chain(result.expr, (("+", Number(shift)),))
        result = result._replace(expr=expr, total=result.total + shift)
    else:
        target += late_bonus.replay_result().total
    dice_terms = [node for node in walk_tree(result.expr) if isinstance(node, Dice)]
    check = PreparedCheck(
        "",
        result.expr,
        target,
        system,
        rule,
        stored.variables,
        tuple(dice_terms[index] for index in stored.bonus_dice_indexes),
        stored.is_rolled_twice,
    )
    check_result = evaluate_check(check, result)
    return replace(
        stored, result=replace(check_result, total=check_result.apply_to_result(result).total)
    )


def _replace_attempt(resolution: Resolution, position: Position, attempt: Attempt) -> Strike:
    strike, index = resolution.strikes[position[0]], position[1]
    attempts = (*strike.attempts[:index], attempt, *strike.attempts[index + 1 :])
    return replace(strike, attempts=attempts)


def _replace_strike(resolution: Resolution, index: int, strike: Strike) -> Resolution:
    strikes = resolution.strikes
    return replace(resolution, strikes=(*strikes[:index], strike, *strikes[index + 1 :]))
