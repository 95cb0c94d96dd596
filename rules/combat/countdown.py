"""Count a sheet's timed conditions down as a fight's turns pass."""

from copy import replace

from rules.combat.initiative import InitiativeOrder, TurnPosition
from rules.sheet.conditions import remove_timed_conditions
from rules.sheet.model import AppliedCondition, Sheet

MAX_FIGHT_CONDITION_ROUNDS = 10


def start_countdowns(before: Sheet, after: Sheet, fight_id: int, position: TurnPosition) -> Sheet:
    """Return `after` with each new timed condition counted from the turn at `position`."""
    started = {
        name: replace(
            applied, fight_id=fight_id, turn_id=position.combatant_id, counted_round=position.round
        )
        for name, applied in after.conditions.items()
        if applied.rounds and not applied.counted_round and applied != before.conditions.get(name)
    }
    return replace(after, conditions=after.conditions | started) if started else after


def count_down_conditions(
    sheet: Sheet, bearer_id: int, fight_id: int, previous: TurnPosition, order: InitiativeOrder
) -> Sheet:
    """Return `sheet` after the turn passed from `previous` to the position of `order`.

    A condition counts at most once in a round, however the order changes.
    """
    conditions = {}
    for name, applied in sheet.conditions.items():
        is_same_fight = applied.fight_id == fight_id
        turn_id = applied.turn_id if is_same_fight else None
        due_round = _find_started_round(order, turn_id)
        if due_round is None:
            due_round = previous.round if previous.combatant_id == bearer_id else 0
        if not applied.rounds or due_round <= (applied.counted_round if is_same_fight else 0):
            conditions[name] = applied
        elif applied.rounds > 1:
            conditions[name] = _decrement_rounds(applied, fight_id, turn_id, due_round)
    return replace(sheet, conditions=frozendict(conditions))


def remove_fight_conditions(sheet: Sheet) -> Sheet:
    """Return `sheet` without the timed conditions that are too short to outlast a fight."""
    return remove_timed_conditions(sheet, MAX_FIGHT_CONDITION_ROUNDS)


def _find_started_round(order: InitiativeOrder, turn_id: int | None) -> int | None:
    """Return the latest round in which the turn of `turn_id` began or was skipped."""
    combatant_ids = [combatant.id for combatant in order.combatants]
    if turn_id not in combatant_ids or order.current_combatant is None:
        return None
    is_later = combatant_ids.index(turn_id) > combatant_ids.index(order.position.combatant_id)
    return order.position.round - is_later


def _decrement_rounds(
    applied: AppliedCondition, fight_id: int, turn_id: int | None, round_number: int
) -> AppliedCondition:
    return replace(
        applied,
        rounds=(applied.rounds or 1) - 1,
        fight_id=fight_id,
        turn_id=turn_id,
        counted_round=round_number,
    )
