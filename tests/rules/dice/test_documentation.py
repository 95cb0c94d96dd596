"""Run the examples in docs/dice.md."""

import re
from fractions import Fraction
from pathlib import Path

import pytest

from rules.dice import DiceError, parse_line
from rules.dice.odds import compute_line_odds
from tests.rules.dice.helpers import NAMES, roll_with_faces

DICE_DOCUMENTATION = (Path(__file__).parents[3] / "docs" / "dice.md").read_text(encoding="utf-8")


def read_table_rows(heading):
    section = DICE_DOCUMENTATION.split(f"## {heading}\n")[1].split("\n#")[0]
    table = [line.strip("| ").split(" | ") for line in section.splitlines() if line[:1] == "|"]
    assert len(table) > 2
    return table[2:]


def extract_code_spans(cell):
    return re.findall("`([^`]+)`", cell)


@pytest.mark.parametrize("row", read_table_rows("Notation"), ids=lambda row: row[0])
def test_documented_notation_produces_documented_total(row):
    _, notations, faces, total = row
    for text in extract_code_spans(notations):
        result = roll_with_faces(text, *map(int, re.findall(r"\d+", faces)))
        assert (
            f"{result.total}{ {None: '', True: ', pass', False: ', fail'}[result.passed] }" == total
        )


@pytest.mark.parametrize("row", read_table_rows("Repeats and labels"), ids=lambda row: row[0])
def test_documented_line_has_documented_repeats_and_label(row):
    for text in extract_code_spans(row[0]):
        statements = parse_line(text, NAMES).statements
        assert [
            str(sum(statement.repeat_count for statement in statements)),
            statements[0].label or "none",
        ] == row[1:]


@pytest.mark.parametrize("row", read_table_rows("What is refused"), ids=lambda row: row[0])
def test_documented_invalid_roll_has_valid_alternative(row):
    for text in extract_code_spans(row[0]):
        with pytest.raises(DiceError):
            parse_line(text, NAMES)
    assert all(parse_line(text, NAMES).statements for text in extract_code_spans(row[2]))


@pytest.mark.parametrize("row", read_table_rows("Odds"), ids=lambda row: row[0])
def test_documented_odds_are_exact(row):
    odds = compute_line_odds(parse_line(extract_code_spans(row[0])[0]))
    assert {"mean": odds.mean, "chance to pass": odds.pass_probability}[row[1]] == Fraction(row[2])
