"""Resource changes and rests."""

import pytest

from rules.common.errors import UserError
from rules.sheet import adjustments, resources, rests
from tests.support.sheets import (
    build_eightfold,
    build_runic,
    build_small_character,
    create_recorder,
    replace_sheet,
    resolve_sheet,
)


def track_change(evaluator, input_text, *faces, resource="HP"):
    return resources.apply_change(
        evaluator, resource, resources.parse_change(evaluator, input_text), create_recorder(*faces)
    )


def get_amounts(update):
    return {change.resource: change.amount for change in update.changes}


def evaluate_after_change(evaluator, input_text, resource="HP"):
    return replace_sheet(evaluator, track_change(evaluator, input_text, resource=resource).sheet)


@pytest.fixture
def wounded_character():
    """An evaluator for a character with 10 of 16 HP."""
    return evaluate_after_change(build_eightfold("Arcane", CON=16), "-6")


@pytest.mark.parametrize(
    ("input_text", "faces", "hp"),
    [
        ("-4", [], 6),
        (" − 4 ", [], 6),
        ("–4", [], 6),
        ("—4", [], 6),
        ("＋２", [], 12),
        ("+1D6", [5], 15),
        ("+1d4+con", [1], 14),
        ("-(2d6+3)", [1, 2], 4),
        ("-7/2", [], 7),
        ("-(1d4-3)", [1], 10),
        ("= 3", [], 3),
    ],
)
def test_change_accepts_input_variants(wounded_character, input_text, faces, hp):
    sheet = track_change(wounded_character, input_text, *faces).sheet
    assert replace_sheet(wounded_character, sheet).get_current_value("HP") == hp


@pytest.mark.parametrize("input_text", ["4", "2d6+3"])
def test_a_change_without_a_sign_has_no_direction(wounded_character, input_text):
    assert resources.parse_change(wounded_character, input_text).direction is None
    with pytest.raises(UserError, match="Put - before"):
        track_change(wounded_character, input_text)


@pytest.mark.parametrize(
    ("input_text", "expected_message"),
    [
        ("", "Give the change"),
        ("-", "Give the change"),
        ("+-3", "two signs"),
        ("-2d6+3", "two ways"),
    ],
)
def test_empty_or_ambiguous_change_is_rejected(wounded_character, input_text, expected_message):
    with pytest.raises(UserError, match=expected_message):
        resources.parse_change(wounded_character, input_text)


@pytest.mark.parametrize(
    ("input_text", "hp", "note"),
    [("-30", 0, "HP can't go below 0."), ("=99", 16, "HP can't go above 16."), ("+6", 16, "")],
)
def test_change_is_clamped_and_reports_limit(wounded_character, input_text, hp, note):
    (change,) = track_change(wounded_character, input_text).changes
    assert (change.after, change.limit_note) == (hp, note)


def test_system_can_allow_negative_resource():
    evaluator = build_small_character('resources.HP = { formula = "Body", min = -10 }', Body=5)
    assert evaluate_after_change(evaluator, "-30").get_current_value("HP") == -10


def test_raising_maximum_does_not_heal(wounded_character):
    sheet = adjustments.adjust_value(wounded_character, "HP", 4)
    assert replace_sheet(wounded_character, sheet).get_current_value("HP") == 10


def test_resource_resolves_by_alias_only_if_character_has_it():
    assert resources.resolve_resource(build_eightfold(), " hit  POINTS") == "HP"
    with pytest.raises(UserError, match="Mira has no MP"):
        resources.resolve_resource(build_eightfold(), "mp")


def test_rest_without_recovery_rules_restores_all(wounded_character):
    evaluator = evaluate_after_change(wounded_character, "-2", "MP")
    update = rests.apply_rest(evaluator, "Rest", create_recorder())
    assert [str(change) for change in update.changes] == ["HP 10 → 16", "MP 8 → 10"]


def test_an_hours_rest_recovers_one_per_level_die_of_vitality():
    guard = resolve_sheet(build_runic(profession="Guard"), 20, 6, 12, 1)
    damaged_character = evaluate_after_change(
        evaluate_after_change(guard, "-15", "Vitality"), "-3", "Soul"
    )
    recorder = create_recorder(7)
    update = rests.apply_rest(damaged_character, "An hour", recorder)
    assert (get_amounts(update), recorder.dice) == ({"Vitality": 7}, [(8, 7)])


def test_no_die_is_rolled_for_a_resource_that_is_full():
    evaluator = resolve_sheet(build_runic(), 7, 3, 11, 4)
    assert rests.apply_rest(evaluator, "An hour", create_recorder()).changes == ()


def test_a_rest_can_recover_all_or_a_formula():
    rules_toml = """
    resources = { HP.formula = "20", Luck.formula = "5" }
    rests.Nap.recover = { hp = "1d4 + Body", Luck = "All" }
    """
    damaged_character = evaluate_after_change(
        evaluate_after_change(build_small_character(rules_toml, Body=2), "=1"), "=0", "Luck"
    )
    assert get_amounts(rests.apply_rest(damaged_character, "Nap", create_recorder(3))) == {
        "HP": 5,
        "Luck": 5,
    }
