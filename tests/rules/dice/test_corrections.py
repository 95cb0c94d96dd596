"""Tests that input from other bots' habits is honoured, or refused with a working correction."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.dice import DiceError, format_line_notation, format_notation, parse_formula, parse_line
from rules.dice.odds import compute_line_odds
from tests.rules.dice.helpers import NAMES, roll_with_faces, use_deterministic_settings


def format_canonical_notation(text):
    return format_line_notation(parse_line(text, NAMES))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("d20+5 vs 15", "1d20 + 5 >= 15"),
        ("d20+5 dc 15", "1d20 + 5 >= 15"),
        ("d20 DC15 stealth", "1d20 >= 15 # stealth"),
        ("d20+5 adv vs. AC 15", "2d20kh1 + 5 >= 15"),
        ("d20+5 bless", "1d20 + 5 # bless"),
        ("2d6 ! fire damage", "2d6 # fire damage"),
        ("4d6 k3 ! stats", "4d6kh3 # stats"),
        ("2d6 ! k1", "2d6!kh1"),
        ("(Attack) 1d20+5", "1d20 + 5 # Attack"),
        ("Attack: d20+5", "1d20 + 5 # Attack"),
        ("4d10 t8 ie10", "4d10!>=10t8"),
        ("5d10 t7 f1 ie10", "5d10!>=10t7f1"),
        ("1d20min10", "1d20mi10"),
        ("2d6max5", "2d6ma5"),
        ("6d10cs>=6", "6d10t6"),
        ("[[1d20+5]]", "1d20 + 5"),
        ("[[d6+1[fire]]]*2", "(1d6 + 1[fire]) * 2"),
        ("/r 1d20", "1d20"),
        ("!roll 2d6", "2d6"),
    ],
)
def test_unambiguous_form_is_honoured(text, expected):
    assert format_canonical_notation(text) == expected


@pytest.mark.parametrize(
    ("text", "expected_meanings"),
    [
        ("2d6+3 crit", ["4d6+3", "(2d6+3)*2", "2d6+3 # crit"]),
        ("2d6 half", ["2d6/2", "2d6 # half"]),
        ("d100 vs 60", ["d100>=60", "d100<=60", "d100 # vs 60"]),
        ("d20 vs 12", ["d20>=12", "d20<=12", "d20 # vs 12"]),
        ("4d6 dropping lowest", ["4d6dl1", "4d6 # dropping lowest"]),
        ("4d6+1 keep the best three", ["4d6kh3+1", "4d6+1 # keep the best three"]),
        ("2d6 reroll 1s and 2s", ["2d6ro<=2", "2d6rr<=2", "2d6 # reroll 1s and 2s"]),
        ("d20+2 adv2", ["3d20kh1+2", "d20+2 # adv2"]),
        ("d20 attack +5", ["d20+5 # attack", "d20 # attack +5"]),
        ("d20+5 sneak adv", ["2d20kh1+5 # sneak", "d20+5 # sneak adv"]),
        ("2d20 vs 3 orcs", ["2d20 # vs 3 orcs"]),
        ("2d20 orc2", ["2d20 # orc2"]),
        ("+d20+3", ["2d20kh1+3", "1d20+3"]),
        ("-d20", ["2d20kl1", "-1d20"]),
        ("2d66", ["2#d6*10+d6", "2d(66)"]),
        ("5d10x10", ["5d10!10", "5d10*10", "10#5d10"]),
        ("2d6+3 x2", ["(2d6+3)*2", "2#2d6+3"]),
        ("2d6r1+3 axe", ["2d6ro1+3 # axe", "2d6rr1+3 # axe"]),
        ("5d10[a]>7 hits", ["5d10t8[a] # hits", "(5d10[a])>7 # hits"]),
        ("1d20cs>19", ["1d20"]),
    ],
)
def test_ambiguous_form_is_refused_with_each_meaning(text, expected_meanings):
    with pytest.raises(DiceError) as error_info:
        parse_line(text, NAMES)
    corrections = [correction.text for correction in error_info.value.corrections]
    assert list(map(format_canonical_notation, corrections)) == list(
        map(format_canonical_notation, expected_meanings)
    )
    assert all(correction in str(error_info.value) for correction in corrections)


def test_d66_is_two_dice_read_as_digits():
    assert roll_with_faces("d66", 3, 5).total == 35
    assert roll_with_faces("d666*2", 1, 2, 6).total == 252
    assert compute_line_odds(parse_line("d66")).mean == 38.5


def test_logged_notation_and_formulas_keep_their_meaning():
    assert format_line_notation(parse_line("1d66", trusted=True)) == "1d66"
    assert [format_notation(parse_formula(text)) for text in ("d66", "-d20")] == ["1d66", "-1d20"]
    assert format_notation(parse_formula("d66", has_digit_dice=True)) == "1d6 * 10 + 1d6"


FRAGMENTS = (
    *("d20", "4d6", "d66", "2", "str", "+", "-", "+5", "k3", "r1", "e6", "x", "x2", "!", ">7"),
    *("(", ")", "[a]", ",", ";", "#", "crit", "half", "vs 15", "drop lowest", "adv", "fire", "t8"),
)


@use_deterministic_settings(max_examples=1500)
@given(
    st.sampled_from(["d20", "4d6", "2d6+3", "-d20"]),
    st.lists(st.tuples(st.sampled_from(["", " "]), st.sampled_from(FRAGMENTS)), max_size=4),
)
def test_input_parses_or_every_correction_does(first, fragments):
    text = first + "".join(space + fragment for space, fragment in fragments)
    try:
        candidates = [format_line_notation(parse_line(text, NAMES))]
    except DiceError as error:
        candidates = [correction.text for correction in error.corrections]
    assert all(parse_line(candidate, NAMES).statements for candidate in candidates)
