"""Fill and rearrange an initiative order by the system's rules."""

from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from copy import replace

from rules.combat.initiative import Combatant, InitiativeOrder, TurnPosition
from rules.combat.initiative_rolls import roll_foe_initiative, roll_initiative
from rules.combat.participants import Participant
from rules.common.errors import UserError
from rules.game_system.system import GameSystem
from rules.rolls.recorder import RollRecorder

MAX_STORED_ROUNDS = 10


def apply_initiative_rules(system: GameSystem, order: InitiativeOrder) -> InitiativeOrder:
    """Take the rules from `system` if `order` has no combatants yet."""
    if order.combatants:
        return order
    rule = system.file.initiative
    return replace(
        order,
        lowest_first=rule.order == "lowest first",
        is_by_side=rule.by == "side",
        is_rolled_each_round=rule.when == "each round",
    )


def roll_combatant(
    order: InitiativeOrder,
    combatant: Combatant,
    participant: Participant,
    recorder: RollRecorder,
    rolled_combatants: Iterable[Combatant],
) -> Combatant:
    """Return `combatant` with its initiative. By side, it shares that of `rolled_combatants`."""
    if combatant.is_fixed:
        return combatant
    creature, bonus = participant.creature, combatant.bonus
    if order.is_by_side:
        for other in rolled_combatants:
            if other.is_enemy == combatant.is_enemy and not other.is_fixed:
                return replace(combatant, initiative=other.initiative)
    elif participant.character or (
        creature and creature.numbers and not (bonus or creature.initiative)
    ):
        result = roll_initiative(participant.evaluator, recorder, bonus, combatant.advantage_mode)
        return replace(combatant, initiative=result.total)
    elif creature:
        bonus = bonus or creature.initiative
    result = roll_foe_initiative(participant.system, bonus, recorder, combatant.advantage_mode)
    return replace(combatant, initiative=result.total)


def require_side_unrolled(order: InitiativeOrder, combatant: Combatant) -> None:
    """Raise `UserError` if the bonus or edge of `combatant` would be ignored."""
    has_side_rolled = order.is_by_side and any(
        other.is_enemy == combatant.is_enemy and not other.is_fixed for other in order.combatants
    )
    if has_side_rolled and (combatant.bonus or combatant.advantage_mode):
        raise UserError("That side has already rolled initiative. Leave out the bonus and edge.")


def can_end_with_action(order: InitiativeOrder, combatant_id: int) -> bool:
    """Return whether `combatant_id` is current, and passing its turn rolls no initiative.

    An interaction records one roll, and the action is that roll.
    """
    if order.position.combatant_id != combatant_id or all(
        entry.is_down for entry in order.combatants
    ):
        return False
    is_last = order.advance_turn().position.round != order.position.round
    return not (order.is_rolled_each_round and is_last)


def change_round(
    before: InitiativeOrder,
    after: InitiativeOrder,
    participants: Mapping[int, Participant],
    recorder: RollRecorder,
) -> InitiativeOrder:
    """Return `after` in the order of its round, if initiative is rolled each round.

    A round that was already rolled gets its stored order, so stepping back gives no new dice.
    """
    old_round, new_round = before.position.round, after.position.round
    if not (after.is_rolled_each_round and old_round and new_round and old_round != new_round):
        return after
    stored_rounds = dict(after.stored_rounds)
    stored_rounds[old_round] = tuple((entry.id, entry.initiative) for entry in after.combatants)
    if new_round > max(stored_rounds):
        rolled: list[Combatant] = []
        for entry in after.combatants:
            if not entry.is_down:
                with nullcontext() if entry.foe else recorder.attribute_to_character(entry.id):
                    participant = participants[entry.id]
                    rolled.append(roll_combatant(after, entry, participant, recorder, rolled))
        down_combatants = [entry for entry in after.combatants if entry.is_down]
        order = replace(after, combatants=()).add_combatants([*rolled, *down_combatants])
    else:
        remaining = {entry.id: entry for entry in after.combatants}
        restored = tuple(
            replace(remaining.pop(entry_id), initiative=initiative)
            for entry_id, initiative in stored_rounds.get(new_round, ())
            if entry_id in remaining
        )
        order = replace(after, combatants=restored).add_combatants(remaining.values())
    candidates = [entry for entry in order.combatants if not entry.is_down] or order.combatants
    return replace(
        order,
        position=TurnPosition(new_round, candidates[0 if new_round > old_round else -1].id),
        stored_rounds=frozendict(sorted(stored_rounds.items())[-MAX_STORED_ROUNDS:]),
    )


def set_initiative(order: InitiativeOrder, combatant_id: int, initiative: int) -> InitiativeOrder:
    combatant = order.get_combatant(combatant_id)
    others = tuple(other for other in order.combatants if other is not combatant)
    rearranged = replace(order, combatants=others).add_combatants(
        [replace(combatant, initiative=initiative)]
    )
    return _pass_delayed_turn(order, rearranged, combatant_id)


def move_past_combatant(
    order: InitiativeOrder, combatant_id: int, other_id: int
) -> InitiativeOrder:
    """Move `combatant_id` to the far side of `other_id`, whose initiative it takes."""
    combatant, other = order.get_combatant(combatant_id), order.get_combatant(other_id)
    combatants = [entry for entry in order.combatants if entry is not combatant]
    combatants.insert(
        order.combatants.index(other), replace(combatant, initiative=other.initiative)
    )
    return _pass_delayed_turn(order, replace(order, combatants=tuple(combatants)), combatant_id)


def _pass_delayed_turn(
    before: InitiativeOrder, after: InitiativeOrder, moved_id: int
) -> InitiativeOrder:
    """If the current combatant moved later, give the turn to the first one that it passed."""
    if before.position.combatant_id != moved_id:
        return after
    old_index = before.combatants.index(before.get_combatant(moved_id))
    new_index = after.combatants.index(after.get_combatant(moved_id))
    passed = [entry for entry in after.combatants[old_index:new_index] if not entry.is_down]
    if not passed:
        return after
    return replace(after, position=replace(after.position, combatant_id=passed[0].id))
