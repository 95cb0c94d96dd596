"""Tests for initiative by side and by round, and for rearranging the order."""

import pytest

from rules.combat import foes, turn_order
from rules.combat.initiative import Combatant, Foe, InitiativeOrder, TurnPosition
from rules.combat.participants import Participant
from rules.common.errors import UserError
from rules.validation.validator import parse_system_file
from tests.support.fights import CREATURE_SYSTEM_SOURCE
from tests.support.sheets import create_recorder


def build_system(initiative_line):
    return parse_system_file((CREATURE_SYSTEM_SOURCE + initiative_line).encode())


def add_foes(order, system, name, *faces, count="1", initiative="", owner_id=None):
    foe_input = foes.FoeInput(name, count, initiative=initiative)
    template = Foe(name, 1, owner_id=owner_id)
    return foes.add_foes(order, system, template, foe_input, create_recorder(*faces))


def list_entries(order):
    return [(combatant.id, combatant.initiative) for combatant in order.combatants]


def change_round(system, before, after, *faces):
    participants = {key: Participant(key, system, foe) for key, foe in after.foes.items()}
    recorder = create_recorder(*faces)
    order = turn_order.change_round(before, after, participants, recorder)
    assert len(recorder.dice) == len(faces)
    return order


def test_each_side_rolls_once():
    system = build_system('by = "side"')
    order = add_foes(InitiativeOrder(), system, "Rat", 9, 1, count="2")
    order = add_foes(order, system, "Dog", 15, owner_id=7)
    order = add_foes(order, system, "Bat", 20)
    assert list_entries(order) == [(-3, 15), (-1, 9), (-2, 9), (-4, 9)]
    with pytest.raises(UserError, match="already rolled"):
        add_foes(order, system, "Cat", initiative="+2")


def test_each_round_is_rolled_once_despite_stepping_back():
    system = build_system('when = "each round"')
    order = add_foes(InitiativeOrder(), system, "Rat", 9, 4, count="2", initiative="+1")
    first_round = add_foes(order, system, "Trap", initiative="=7").advance_turn()
    first_round = first_round.advance_turn().advance_turn()
    second_round = change_round(system, first_round, first_round.advance_turn(), 1, 19)
    assert list_entries(second_round) == [(-2, 20), (-3, 7), (-1, 2)]
    assert second_round.position == TurnPosition(2, -2)

    restored = change_round(system, second_round, second_round.rewind_turn())
    assert (restored.combatants, restored.position) == (first_round.combatants, TurnPosition(1, -2))
    repeated = change_round(system, restored, restored.advance_turn())
    assert (repeated.combatants, repeated.position) == (
        second_round.combatants,
        TurnPosition(2, -2),
    )


def build_started_order(*initiatives):
    combatants = [Combatant(index + 1, total) for index, total in enumerate(initiatives)]
    return InitiativeOrder().add_combatants(combatants).advance_turn()


def test_delayed_turn_passes_on_and_returns_in_same_round():
    order = turn_order.move_past_combatant(build_started_order(15, 10, 5), 1, 2)
    assert list_entries(order) == [(2, 10), (1, 10), (3, 5)]
    assert order.position == TurnPosition(1, 2)
    assert order.advance_turn().position == TurnPosition(1, 1)


def test_ordered_tie_survives_later_additions():
    order = add_foes(build_started_order(15, 10), build_system(""), "Rat", initiative="=10")
    order = turn_order.move_past_combatant(order, -1, 2).add_combatants(
        [Combatant(3, 12), Combatant(4, 1)]
    )
    assert [combatant.id for combatant in order.combatants] == [1, 3, -1, 2, 4]


def test_changed_initiative_keeps_another_combatants_turn():
    order = turn_order.set_initiative(build_started_order(15, 10, 5), 3, 12)
    assert list_entries(order) == [(1, 15), (3, 12), (2, 10)]
    assert order.position == TurnPosition(1, 1)
