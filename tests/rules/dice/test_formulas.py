"""Tests for names, formula evaluation, binding and bounds."""

import pytest

from rules.dice import (
    DiceError,
    NameIndex,
    bind_line,
    collect_names,
    compute_bounds,
    count_dice,
    evaluate_formula,
    format_notation,
    has_dice,
    is_usable_name,
    parse_formula,
    parse_line,
    substitute_names,
)
from tests.rules.dice.helpers import NAMES, SHEET, parse_and_bind, parse_expression

NAMES_RESEMBLING_NOTATION = [
    *("dex", "Defense", "Deception", "Disguise", "Max HP", "Initiative", "Dfence", "Floor Plan"),
    *("Advice", "Die", "Level 2", "Thieves' Tools", "Größe", "शक्ति", "力"),
]


@pytest.mark.parametrize("name", NAMES_RESEMBLING_NOTATION)
def test_name_resembling_notation_parses_as_name(name):
    names = NameIndex({known_name: known_name for known_name in NAMES_RESEMBLING_NOTATION})
    input_text = name.upper().replace("'", "’")
    assert is_usable_name(name)
    assert format_notation(parse_formula(f"d20+{input_text}*2", names)) == f"1d20 + {name} * 2"


@pytest.mark.parametrize(
    "name",
    [
        "d6",
        "dF",
        "D20 bonus",
        "adv",
        "min",
        "kh3",
        "d",
        "2nd",
        "a - b",
        "a-1",
        "a-d6",
        "a / b",
        "a/2",
        "a/d6",
        ".a",
        "a &",
        "a (b",
        "max (a)",
        "a_b",
        "🎲",
        "",
    ],
)
def test_name_that_parses_as_notation_is_unusable(name):
    assert not is_usable_name(name)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("thac0-1", 17),
        ("zero-g", 5),
        ("Zero-G-1", 4),
        ("zero - g", -1),
        ("fighting (brawl) + fighting", 32),
        ("max(Fighting(Brawl), 3)", 25),
        ("zero/g", 40),
        ("Zero/G/2", 20),
        ("zero / g", 0),
        ("elec. repair + Elec.Repair", 20),
        ("Firearms (Rifle/Shotgun) + Law & Order", 33),
        ("1 + Fighting.", 8),
    ],
)
def test_names_may_contain_digits_punctuation_and_qualifiers(text, expected):
    values = {"THAC0": 18, "Zero-G": 5, "Zero": 1, "G": 2, "Fighting (Brawl)": 25, "Fighting": 7}
    values |= {"Zero/G": 40, "Elec. Repair": 10, "Firearms (Rifle/Shotgun)": 30, "Law & Order": 3}
    expr = parse_formula(text, NameIndex({name: name for name in values}))
    assert all(map(is_usable_name, values))
    assert evaluate_formula(expr, values.__getitem__) == expected


def test_names_match_whole_words_only():
    with pytest.raises(DiceError, match="“strong”"):
        parse_expression("d20+strong")


def test_names_require_a_character():
    with pytest.raises(DiceError, match="names need a character"):
        parse_line("d20+str")


def test_same_text_resolves_per_name_index():
    for name in ("Strength", "Stress"):
        assert collect_names(parse_line("str", NameIndex({"str": name})).statements[0].expr) == {
            name
        }


@pytest.mark.parametrize("text", ["d6 fire", "2#d6", "2 2d6", "d6; d6", "d20 > 3", "1 # x", ""])
def test_formula_must_be_a_single_unlabelled_expression(text):
    with pytest.raises(DiceError):
        parse_formula(text)


@pytest.mark.parametrize(
    ("text", "expected"), [("+3", 3), ("(dex - 1) / 2", -2), ("-dex * str", 6)]
)
def test_formula_evaluation_resolves_names(text, expected):
    assert evaluate_formula(parse_formula(text, NAMES), SHEET.__getitem__) == expected


def test_dice_cannot_be_evaluated():
    expr = parse_formula("-1d4")
    assert has_dice(expr)
    with pytest.raises(DiceError, match="cannot roll"):
        evaluate_formula(expr, SHEET.__getitem__)


def test_bound_names_become_labelled_numbers():
    expr = parse_and_bind("(str)d6 - dex")
    assert format_notation(expr) == "(3[Strength])d6 - -2[Dexterity]"
    assert format_notation(expr, include_labels=False) == "(3)d6 - -2"
    assert count_dice(expr) == 3


def test_a_line_without_names_is_not_rebuilt():
    line = parse_line("d20+5; 2d6")
    assert bind_line(line, SHEET.__getitem__) is line


@pytest.mark.parametrize(
    ("outer", "inner", "expected"),
    [("2*str", "1+2", 6), ("10-str", "3-1", 8), ("-str", "1+2", -3), ("ceil(str)", "7/2*2", 6)],
)
def test_substitution_preserves_expression_value(outer, inner, expected):
    expr = substitute_names(parse_expression(outer), {"Strength": parse_expression(inner)})
    assert evaluate_formula(parse_expression(format_notation(expr)), SHEET.__getitem__) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("4d6kh3", (3, 18)),
        ("2d6rr<3 - d4", (2, 11)),
        ("5d10t7f1", (-5, 5)),
        ("abs(4dF)", (0, 4)),
        ("d6!o", (1, 12)),
        ("d6!", None),
    ],
)
def test_bounds_contain_every_total(text, expected):
    assert compute_bounds(parse_expression(text)) == expected
