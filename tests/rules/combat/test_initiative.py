"""Tests for the initiative order and foes' hit points."""

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from rules.combat import foes, tracking
from rules.combat.initiative import Combatant, Foe, InitiativeOrder, TurnPosition
from rules.combat.participants import Participant
from rules.common.errors import UserError
from rules.sheet.resources import parse_change
from tests.support.sheets import EIGHTFOLD, create_recorder

MIRA, KAEL, TAM = 1001, 1002, 1003


def build_party_order(*initiatives, lowest_first=False):
    combatants = [Combatant(MIRA + index, total) for index, total in enumerate(initiatives)]
    return InitiativeOrder(lowest_first=lowest_first).add_combatants(combatants)


def add_test_foes(order, name="Goblin", count="1", hit_points="7", initiative="=10"):
    template = Foe(foes.parse_name(name), 1)
    foe_input = foes.FoeInput(name, count, hit_points, initiative)
    return foes.add_foes(order, EIGHTFOLD, template, foe_input, create_recorder())


def change_hit_points(order, foe_ids, change_text):
    for foe_id in foe_ids:
        participant = Participant(foe_id, EIGHTFOLD, order.foes[foe_id])
        change = parse_change(None, change_text)
        update = tracking.apply_change(participant, "HP", change, create_recorder())
        order = order.replace_foes({foe_id: participant.replace_sheet(update.sheet).foe})
    return order


def get_combatant_ids(order):
    return [combatant.id for combatant in order.combatants]


def test_tie_prefers_character_then_insertion_order():
    order = (
        add_test_foes(InitiativeOrder())
        .add_combatants([Combatant(KAEL, 10)])
        .add_combatants([Combatant(MIRA, 10)])
    )
    assert get_combatant_ids(order.add_combatants([Combatant(TAM, 11)])) == [TAM, KAEL, MIRA, -1]


def test_lowest_first_sorts_ascending():
    assert get_combatant_ids(build_party_order(5, -2, 9, lowest_first=True)) == [KAEL, MIRA, TAM]


def test_combatant_inserted_before_current_turn_acts_next_round():
    order = (
        build_party_order(10, 5).advance_turn().advance_turn().add_combatants([Combatant(TAM, 20)])
    )
    assert order.position == TurnPosition(1, KAEL)
    assert order.advance_turn().position == TurnPosition(2, TAM)


def test_removing_last_combatant_on_its_turn_starts_next_round():
    order = build_party_order(10, 5).advance_turn().advance_turn()
    assert order.remove_combatants([KAEL]).position == TurnPosition(2, MIRA)
    assert order.remove_combatants([MIRA]).position == TurnPosition(1, KAEL)
    assert order.remove_combatants([MIRA, KAEL]).position == TurnPosition()


def test_advancing_without_active_combatants_is_rejected():
    defeated_order = change_hit_points(add_test_foes(InitiativeOrder()), [-1], "-7")
    for order in (InitiativeOrder(), defeated_order):
        with pytest.raises(UserError, match="Nobody can take a turn"):
            order.advance_turn()


def test_foes_with_same_name_are_numbered_sequentially():
    order = add_test_foes(
        add_test_foes(add_test_foes(InitiativeOrder()), " goblin ", "2"), "Orc", "2"
    )
    assert list(map(str, order.foes.values())) == [
        "Goblin",
        "goblin 2",
        "goblin 3",
        "Orc 1",
        "Orc 2",
    ]
    assert -5 not in add_test_foes(order.remove_combatants([-5])).foes


@pytest.mark.parametrize(
    ("change", "expected"), [("−3", (4, 7)), ("-99", (0, 7)), ("+5", (7, 7)), ("=20", (20, 20))]
)
def test_foe_hit_points_are_clamped(change, expected):
    foe = change_hit_points(add_test_foes(InitiativeOrder()), [-1], change).foes[-1]
    assert (foe.hit_points, foe.maximum) == expected


def test_damage_is_rejected_until_foe_has_hit_points():
    order = add_test_foes(InitiativeOrder(), hit_points="")
    with pytest.raises(UserError, match="no hit points yet"):
        change_hit_points(order, [-1], "-4")
    assert change_hit_points(order, [-1], "=4").foes[-1].hit_points == 4


@seed(1)
@given(st.lists(st.integers(-5, 25), min_size=1, max_size=6), st.integers(0, 3), st.integers(1, 4))
def test_active_combatants_act_once_per_round_and_rewind_reverses_turns(
    totals, defeated_count, round_count
):
    order = add_test_foes(build_party_order(*totals), count="3")
    order = initial_order = change_hit_points(order, list(range(-defeated_count, 0)), "=0")
    active_ids = [combatant.id for combatant in order.combatants if not combatant.is_down]
    positions = [
        TurnPosition(round_index + 1, combatant_id)
        for round_index in range(round_count)
        for combatant_id in active_ids
    ]
    for expected in positions:
        order = order.advance_turn()
        assert order.position == expected
    for expected in reversed(positions):
        assert order.position == expected
        order = order.rewind_turn()
    assert order == initial_order
