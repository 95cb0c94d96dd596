"""Tests for `statwright roll`."""

import json

import pytest
from click.testing import CliRunner

from bot.cli import main


def run_roll_command(*arguments):
    return CliRunner().invoke(main, ["roll", *arguments], catch_exceptions=False)


def test_roll_prints_total_and_dice():
    assert run_roll_command("3d1kh2 + 1 luck").stdout == "3 · luck\n3d1kh2 (~1~, 1, 1) + 1\n"


def test_repeated_rolls_print_one_json_line_each_with_separate_limits():
    lines = run_roll_command("1000d6", "--times", "30", "--json").stdout.splitlines()
    records = [json.loads(line) for line in lines]
    assert len(records) == 30
    assert len({record["total"] for record in records}) > 1
    for record in records:
        assert record["total"] == sum(die["value"] for die in record["rolls"][0]["dice"])


def test_total_is_sum_of_rolls():
    record = json.loads(run_roll_command("2#d1+1 >= 2 hit; 5", "--json").stdout)
    assert record["total"] == 9
    assert [
        (roll_record["total"], roll_record["passed"], roll_record["label"])
        for roll_record in record["rolls"]
    ] == [
        (2, True, "hit"),
        (2, True, "hit"),
        (5, None, ""),
    ]


@pytest.mark.parametrize("expression", ["-1/2", "-d1", "-d1kh1 # --json"])
def test_expression_may_start_with_minus_sign(expression):
    assert json.loads(run_roll_command(expression, "--json").stdout)["total"] == -1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["2d6r1"], "ro1"),
        (["d20+str"], "names need a character"),
        (["1001d6"], "1,000 dice"),
        (["1/(d1-1)"], "divides by zero"),
        ([""], "nothing to roll"),
        (["d6", "--times", "0"], "--times"),
        (["d6", "--jsno"], "--jsno"),
        (["d6", "+", "5"], "extra arguments"),
    ],
)
def test_invalid_input_prints_one_error_and_exits_nonzero(arguments, cause):
    result = run_roll_command(*arguments)
    assert result.exit_code != 0
    assert result.stdout == ""
    assert result.stderr.count("Error:") == 1
    assert cause in result.stderr


def test_syntax_error_marks_its_position():
    assert run_roll_command("2d6r1").stderr.endswith("2d6r1\n   ^\n")
