"""Parsing of score lines, bonus lines and name prefixes."""

import pytest

from rules.common.errors import UserError
from rules.common.line_parsing import parse_named_integers
from rules.common.text import index_spellings, resolve_name
from rules.sheet.bonuses import parse_bonuses
from tests.support.sheets import EIGHTFOLD, RUNIC


def parse_stat_line(line):
    return parse_named_integers(line, EIGHTFOLD.score_constraints.spellings, "stat")


def normalize_bonus_line(line):
    return ", ".join(map(str, parse_bonuses(RUNIC, line)))


@pytest.mark.parametrize(
    "line",
    [
        "str 14, con 13",
        "STR 14 CON 13",
        "  Strength:14;constitution = 13.  ",
        "str14,con13,",
        "\ufeffstr 14\r\n\r\ncon 13\r\n",
        "str\t14\u00a0and con 13",
        "str 14, and con 13",
        "14 str, 13 con",
        "14 str 13 con",
        "14 to str and 13 to con",
        "14 in str, 13 on con",
        "14str 13con",
        "stre +14. consti +13",
        "str 14 / con 13",
        "str 14 | con 13",
        "- str 14\n- con 13",
        "• str 14\n• con 13",
        "ｓｔｒ １４，ｃｏｎ １３",
    ],
)
def test_score_line_accepts_input_variants(line):
    assert parse_stat_line(line) == {"Strength": 14, "Constitution": 13}


@pytest.mark.parametrize(
    ("line", "expected_message"),
    [
        ("", "empty"),
        ("strenght 14", "Did you mean Strength"),
        ("str 14, strength 13", "twice"),
        ("str", "can't read “str”"),
        ("14, 13", "can't read “14”"),
        ("str 1.5", "can't read"),
        ("str 1d6", "whole number"),
        ("str 14 con", "can't read “con”"),
        ("str " + "9" * 5000, "whole number"),
        ("str 1, " * 61, "at most 60"),
    ],
)
def test_invalid_score_line_reports_cause(line, expected_message):
    with pytest.raises(UserError, match=expected_message):
        parse_stat_line(line)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Fortitude +3, Speed -5, Movement +6", "Fortitude +3, Speed −5, Movement +6"),
        ("fortitude 3 spd − 5", "Fortitude +3, Speed −5"),
        ("+3 for, –5 speed", "Fortitude +3, Speed −5"),
        ("+3 for -5 speed", "Fortitude +3, Speed −5"),
        ("breath  holding: +2\r\nPERCEIVE+1", "Breath Holding +2, Perception +1"),
        ("Speed +2, Speed -5", "Speed −3"),
        ("power + D8", "Power +1d8"),
        ("Vitality d10 / d6", "Vitality 1d10/1d6"),
        ("swim (strength) +2", "Swim (Strength) +2"),
        ("Swim +2", "Swim +2"),
        ("", ""),
    ],
)
def test_bonus_normalization_is_idempotent(line, expected):
    assert normalize_bonus_line(line) == expected
    assert normalize_bonus_line(expected) == expected


@pytest.mark.parametrize(
    ("line", "expected_message"),
    [
        ("Fortitdue +3", "Did you mean Fortitude"),
        ("Speed 1001", "too large"),
        ("Power 21d4", "too large"),
        ("Speed d6/d4", "Only a resource"),
        ("Swim (Muscle) +1", "no stat called “Muscle”"),
        ("level +1", "can't be a trait's name"),
        ("@everyone +1", "can't read"),
    ],
)
def test_invalid_bonus_reports_cause(line, expected_message):
    with pytest.raises(UserError, match=expected_message):
        normalize_bonus_line(line)


def test_name_prefix_resolves_only_when_unique():
    assert resolve_name(" ACRO", RUNIC.spellings, "trait") == "Acrobatics"
    with pytest.raises(UserError, match="Perception, Perform or Persuade"):
        resolve_name("per", RUNIC.spellings, "trait")


@pytest.mark.parametrize(
    "line",
    ["THAC0 18 zero-g -2 Fighting (Brawl) 25", "18 thac0, -2 Zero-G, 25 fighting (brawl)"],
)
def test_known_names_may_contain_digits_hyphens_and_qualifiers(line):
    expected = {"THAC0": 18, "Zero-G": -2, "Fighting (Brawl)": 25}
    assert parse_named_integers(line, index_spellings(expected), "stat") == expected
