"""Check resolution under different system rules."""

import pytest

from rules import dice
from rules.checks.resolution import roll_check
from rules.common.errors import UserError
from rules.rolls.model import AdvantageMode, CheckParameters, CheckResult
from tests.support.sheets import (
    build_eightfold,
    build_runic,
    build_small_character,
    create_recorder,
)

PERCENTILE_RULES = 'check = { roll = "d100", target = "value", passes = "at most" }\n'
POOL_RULES = 'check = { roll = "(value)d6t5", difficulty = 1 }\n'
TWO_DICE_RULES = """
[check]
roll = "2d6 + value"
difficulty = 7
outcomes = { "6 or less" = "Miss", "7 to 9" = "Mixed", "10 or more" = "Hit" }
"""


def run_check(evaluator, *faces, name="Body", **options):
    return roll_check(evaluator, CheckParameters(name, **options), create_recorder(*faces))


@pytest.mark.parametrize(("face", "passed"), [(13, False), (14, True)])
def test_eightfold_passes_on_a_tie(face, passed):
    rolled_check = run_check(build_eightfold(STR=13), face, name=" str ", difficulty=15)
    assert (rolled_check.name, rolled_check.check_result) == ("Strength", CheckResult(15, passed))


@pytest.mark.parametrize(("face", "passed"), [(14, False), (15, True)])
def test_runic_fails_on_a_tie(face, passed):
    assert (
        run_check(build_runic(Wisdom=13), face, name="perceive", difficulty=15).check_result.passed
        is passed
    )


def test_check_without_difficulty_has_no_pass_or_fail():
    rolled_check = run_check(build_runic(Speed=3), 10, name="speed")
    assert (rolled_check.result.total, rolled_check.check_result) == (8, CheckResult())


@pytest.mark.parametrize(
    ("bonus", "faces", "notation", "total"),
    [
        ("2", [], "1d20 + 1[Strength] + 2", 13),
        (" + 2 ", [], "1d20 + 1[Strength] + 2", 13),
        ("−1D4", [3], "1d20 + 1[Strength] - 1d4", 8),
        ("dex-1", [], "1d20 + 1[Strength] + 4[Dexterity] - 1", 14),
        ("  ", [], "1d20 + 1[Strength]", 11),
    ],
)
def test_bonus_accepts_number_dice_or_name(bonus, faces, notation, total):
    rolled_check = run_check(build_eightfold(STR=13, DEX=18), 10, *faces, name="str", bonus=bonus)
    assert (dice.format_notation(rolled_check.expr), rolled_check.result.total) == (notation, total)


@pytest.mark.parametrize(
    ("advantage_mode", "total"), [(AdvantageMode.ADVANTAGE, 17), (AdvantageMode.DISADVANTAGE, 4)]
)
def test_advantage_mode_uses_system_formula(advantage_mode, total):
    assert (
        run_check(build_eightfold(), 4, 17, name="str", advantage_mode=advantage_mode).result.total
        == total
    )


@pytest.mark.parametrize(
    ("rules_toml", "faces", "advantage_mode", "total"),
    [
        (PERCENTILE_RULES, [80, 30], AdvantageMode.ADVANTAGE, 30),
        (PERCENTILE_RULES, [80, 30], AdvantageMode.DISADVANTAGE, 80),
        (TWO_DICE_RULES, [1, 2, 5, 6], AdvantageMode.ADVANTAGE, 11),
        (TWO_DICE_RULES, [1, 2, 5, 6], AdvantageMode.DISADVANTAGE, 3),
    ],
)
def test_default_advantage_rolls_whole_check_twice(rules_toml, faces, advantage_mode, total):
    assert (
        run_check(
            build_small_character(rules_toml), *faces, advantage_mode=advantage_mode
        ).result.total
        == total
    )


def test_default_advantage_doubles_single_die_but_not_bonus():
    rolled_check = run_check(
        build_small_character(""), 7, 20, 3, advantage_mode=AdvantageMode.ADVANTAGE, bonus="1d4"
    )
    assert (rolled_check.result.total, rolled_check.result.natural_d20) == (23, 20)


@pytest.mark.parametrize(("face", "passed"), [(55, True), (56, False)])
def test_percentile_target_includes_bonus(face, passed):
    rolled_check = run_check(build_small_character(PERCENTILE_RULES, Body=45), face, bonus="+10")
    assert rolled_check.check_result == CheckResult(55, passed)


def test_pool_rolls_one_die_per_point():
    rolled_check = run_check(
        build_small_character(POOL_RULES, Body=3), 5, 1, 6, 4, bonus="1", difficulty=3
    )
    assert (rolled_check.result.total, rolled_check.check_result) == (2, CheckResult(3, False))


def test_empty_pool_rolls_no_dice_and_fails():
    assert run_check(
        build_small_character(POOL_RULES, Body=1), bonus="-3"
    ).check_result == CheckResult(1, False)


@pytest.mark.parametrize(("second_face", "outcome"), [(2, "Miss"), (3, "Mixed"), (6, "Hit")])
def test_outcomes_are_looked_up_by_the_total(second_face, outcome):
    assert (
        run_check(
            build_small_character(TWO_DICE_RULES, Body=1), 3, second_face
        ).check_result.outcome
        == outcome
    )


def test_rule_can_reference_raw_score_and_sheet_values():
    rules_toml = """
    scores.modifier = "score / 2"
    check = { roll = "d20 + Mind", target = "score - difficulty", passes = "below" }
    """
    rolled_check = run_check(build_small_character(rules_toml, Body=14, Mind=2), 9, difficulty=3)
    assert (rolled_check.result.total, rolled_check.check_result) == (11, CheckResult(11, False))


@pytest.mark.parametrize(
    ("rules_toml", "options", "expected_message"),
    [
        (PERCENTILE_RULES, {"bonus": "1d10"}, "can't have dice"),
        (POOL_RULES, {"bonus": "1d4"}, "can't have dice"),
        (PERCENTILE_RULES, {"difficulty": 10}, "has no difficulty"),
        ('check = { roll = "d20", target = "score" }', {"bonus": "1"}, "takes no bonus"),
        ('check = { roll = "(value)d6 - difficulty", target = "1" }', {}, "needs a difficulty"),
        ("", {"name": "Bodi"}, "Did you mean Body"),
        ("", {"bonus": "2 >= 1"}, "cannot compare"),
    ],
)
def test_unsupported_option_is_rejected_before_rolling(rules_toml, options, expected_message):
    with pytest.raises(UserError, match=expected_message):
        run_check(build_small_character(rules_toml, Body=3), **options)
