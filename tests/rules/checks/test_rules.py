"""Several check rules in one system, degrees of success, and the destination of a bonus."""

import pytest

from rules import dice
from rules.checks.lookup import list_check_names
from rules.checks.preparation import prepare_rule
from rules.checks.resolution import roll_check, roll_prepared_check
from rules.combat.initiative_rolls import roll_foe_initiative
from rules.common.errors import UserError
from rules.rolls.model import AdvantageMode, CheckParameters, CheckResult
from rules.validation.validator import parse_system_file
from tests.support.check_systems import (
    HIGHEST_OF_POOL,
    PAIRS_OF_TENS,
    PERCENTILE_DEGREES,
    SEVERAL_RULES,
    STEPPED_DEGREES,
    build_validated_character,
)
from tests.support.sheets import EIGHTFOLD, build_eightfold, create_recorder
from tests.support.system_files import SMALL_SYSTEM_SOURCE


def run_check(source, score, *faces, name="Body", **options):
    evaluator = build_validated_character(source, Body=score)
    recorder = create_recorder(*faces)
    rolled_check = roll_check(evaluator, CheckParameters(name, **options), recorder)
    assert len(recorder.dice) == len(faces)
    return rolled_check


@pytest.mark.parametrize(
    ("name", "difficulty", "face", "expected"),
    [
        ("Body", None, 12, CheckResult(12, True)),
        ("Body", None, 13, CheckResult(12, False)),
        ("bod attack", 15, 3, CheckResult(15, True)),
        ("Body attack", 15, 2, CheckResult(15, False)),
        ("Poison", None, 14, CheckResult(14, True)),
        ("Poison", None, 13, CheckResult(14, False)),
        ("death saving throw", None, 10, CheckResult(10, True)),
    ],
)
def test_each_check_uses_its_own_rule(name, difficulty, face, expected):
    rolled_check = run_check(SEVERAL_RULES, 12, face, name=name, difficulty=difficulty)
    assert rolled_check.check_result == expected


def test_named_rules_add_checks_to_the_sheet():
    names = list_check_names(build_validated_character(SEVERAL_RULES))
    assert names == ["Body", "Mind", "Poison", "Body attack", "Death save"]


@pytest.mark.parametrize(
    ("face", "outcome", "passed"),
    [
        (61, "Failure", False),
        (60, "Success", True),
        (30, "Hard", True),
        (12, "Extreme", True),
        (100, "Fumble", False),
    ],
)
def test_percentile_degrees(face, outcome, passed):
    result = run_check(PERCENTILE_DEGREES, 60, face).check_result
    assert (result.outcome, result.passed, result.is_critical) == (outcome, passed, face == 100)


@pytest.mark.parametrize(
    ("score", "faces", "outcome"),
    [
        (3, (6, 1, 2), "Success"),
        (3, (6, 1, 6), "Critical"),
        (2, (5, 1), "Partial"),
        (0, (6, 3), "Failure"),
        (0, (6, 6), "Success"),
    ],
)
def test_highest_of_pool(score, faces, outcome):
    assert run_check(HIGHEST_OF_POOL, score, *faces).check_result.outcome == outcome


@pytest.mark.parametrize(
    ("faces", "advantage_mode", "outcome"),
    [
        ((6, 1, 6, 2), AdvantageMode.ADVANTAGE, "Success"),
        ((6, 1, 6, 6), AdvantageMode.ADVANTAGE, "Critical"),
        ((6, 6, 6, 1), AdvantageMode.DISADVANTAGE, "Success"),
    ],
)
def test_rolling_twice_reads_only_the_kept_roll(faces, advantage_mode, outcome):
    rolled_check = run_check(HIGHEST_OF_POOL, 2, *faces, advantage_mode=advantage_mode)
    assert rolled_check.check_result.outcome == outcome


@pytest.mark.parametrize(
    ("face", "difficulty", "expected"),
    [
        (10, 15, ("Success", True, False)),
        (19, 14, ("Critical success", True, True)),
        (20, 25, ("Critical success", True, True)),
        (20, 26, ("Success", True, False)),
        (1, 6, ("Failure", False, False)),
        (2, 17, ("Critical failure", False, True)),
        (10, None, ("", None, False)),
    ],
)
def test_steps_move_between_degrees(face, difficulty, expected):
    result = run_check(STEPPED_DEGREES, 5, face, difficulty=difficulty).check_result
    assert (result.outcome, result.passed, result.is_critical) == expected


def test_natural_excludes_bonus_dice_and_dropped_dice():
    options = {"difficulty": 30, "bonus": "1d4", "advantage_mode": AdvantageMode.ADVANTAGE}
    assert run_check(STEPPED_DEGREES, 5, 1, 20, 3, **options).check_result.outcome == "Success"


@pytest.mark.parametrize(
    ("faces", "total"), [((10, 10, 2, 3), 4), ((10, 10, 10, 6), 6), ((10, 10, 10, 10), 8)]
)
def test_each_pair_of_tens_counts_four(faces, total):
    result = run_check(PAIRS_OF_TENS, 4, *faces, difficulty=4).check_result
    assert (result.total, result.passed) == (total, True)


@pytest.mark.parametrize(
    ("source", "name", "notation"),
    [
        ('[check]\nroll = "d(value)"\nbonus_to = "total"', "Body", "1d(8[Body]) + 2"),
        ('[checks.Step]\nroll = "d(value)"\nused_for = ["Body"]', "Body", "1d(8[Body]) + 2"),
        ('[check]\nroll = "d(value)"', "Body", "1d(8[Body] + 2)"),
        (SEVERAL_RULES, "Death save", "1d20 + 2"),
    ],
)
def test_bonus_destination(source, name, notation):
    assert dice.format_notation(run_check(source, 8, 5, name=name, bonus="2").expr) == notation


def test_format_2_keeps_the_bonus_out_of_the_die_by_default():
    source = SMALL_SYSTEM_SOURCE.replace("format = 1", "format = 2") + '[check]\nroll = "d(value)"'
    system = parse_system_file(source.encode())
    check = prepare_rule(system, system.file.check, "Body", 8, bonuses=[dice.parse_formula("2")])
    assert dice.format_notation(check.expr) == "1d(8[Body]) + 2"


def test_checkable_resource_can_have_its_own_rule():
    source = """
    [resources]
    Sanity = { formula = "99", initial = "Body", checkable = true }
    [checks.Horror]
    used_for = ["Sanity"]
    roll = "d100"
    passes = "at most"
    target = "value"
    """
    assert run_check(source, 40, 41, name="Sanity").check_result == CheckResult(40, False)


def test_rule_can_be_rolled_without_a_sheet():
    bonuses = [dice.parse_formula("1d4")]
    check = prepare_rule(EIGHTFOLD, EIGHTFOLD.file.check, "Bite", 4, bonuses=bonuses, difficulty=15)
    assert roll_prepared_check(check, create_recorder(9, 2)).check_result.passed


@pytest.mark.parametrize("bonus", ["d20+2", "2 + 1D20", "2d20kh1+2"])
def test_bonus_that_repeats_the_check_die_is_rejected(bonus):
    with pytest.raises(UserError, match="already rolls those dice"):
        roll_check(build_eightfold(), CheckParameters("STR", bonus=bonus), create_recorder())


def test_signed_bonus_adds_a_second_check_die():
    check = CheckParameters("STR", bonus="+d20+2")
    assert roll_check(build_eightfold(), check, create_recorder(5, 7)).result.total == 14


def test_foe_initiative_with_the_die_is_the_whole_roll():
    assert roll_foe_initiative(EIGHTFOLD, "d20+2", create_recorder(5)).total == 7


@pytest.mark.parametrize(
    ("source", "expected_message"),
    [
        ('[check.degrees]\nHit = { when = "total" }', "Line 12.*must be one comparison"),
        ('[check.degrees]\nHit = { when = "totl > 3" }', "Line 12.*total"),
        ('[check.degrees]\nHit = { when = "d6 > 3" }', "can't roll more"),
        ('[check.degrees]\nHit = { when = "1 > 2 / total" }', "divide by zero"),
        ("[check.degrees]\nHit = {}\nMiss = {}", "must come last"),
        ('[check]\nstep_up = ["natural = 20"]', "nothing to step between"),
        ("[checks.Attack]", "Nothing uses this rule"),
        ('[checks.Attack]\nalso_for = ["Bdy"]', "Did you mean Body"),
        ('[checks.Mind]\nroll = "d6"', "already a check called"),
        ('[checks.Up]\nused_for = ["Mind"]\n[checks.Down]\nused_for = ["Mind"]', "already uses Up"),
    ],
)
def test_invalid_rule_is_reported(source, expected_message):
    with pytest.raises(UserError, match=expected_message):
        build_validated_character(source)
