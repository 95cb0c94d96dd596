"""The turn on which a timed condition counts down."""

import pytest

from rules.combat.countdown import count_down_conditions, start_countdowns
from rules.combat.initiative import Combatant, Foe, InitiativeOrder, TurnPosition
from rules.sheet.model import AppliedCondition, Profile, Sheet

FIGHT_ID, BEARER_ID = 7, 2
EMPTY_SHEET = Sheet(Profile(), frozendict())
DAZED_SHEET = Sheet(Profile(), frozendict(), conditions=frozendict(Dazed=AppliedCondition(2)))


def find_ending_position(sheet, position, foe_hit_points):
    foe = Foe("Orc", 1, hit_points=foe_hit_points, maximum=5)
    order = InitiativeOrder((Combatant(1, 20), Combatant(-1, 15, foe), Combatant(2, 10)), position)
    while sheet.conditions and order.position.round < 10:
        previous, order = order.position, order.advance_turn()
        sheet = count_down_conditions(sheet, BEARER_ID, FIGHT_ID, previous, order)
    return order.position


@pytest.mark.parametrize(
    ("turn_id", "foe_hit_points", "expected_position"),
    [(1, 5, (3, 1)), (-1, 5, (3, -1)), (2, 5, (3, 2)), (-1, 0, (3, 2))],
)
def test_condition_ends_on_turn_that_added_it(turn_id, foe_hit_points, expected_position):
    position = TurnPosition(1, turn_id)
    sheet = start_countdowns(EMPTY_SHEET, DAZED_SHEET, FIGHT_ID, position)
    assert find_ending_position(sheet, position, foe_hit_points) == TurnPosition(*expected_position)


def test_condition_from_before_fight_lasts_for_turns_of_bearer():
    assert find_ending_position(DAZED_SHEET, TurnPosition(), 5) == TurnPosition(3, 1)
