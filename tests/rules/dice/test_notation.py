"""Tests for parsing dice notation and for its error messages."""

import pytest

from rules.dice import DiceError, bind_line, format_line_notation, parse_line, roll_line
from tests.rules.dice.helpers import NAMES, roll_with_faces
from tests.support.dice import ScriptedDice

TOTAL_CASES = [
    ("d20", [17], 17),
    ("2D6", [3, 4], 7),
    ("d%", [100], 100),
    ("4dF", [1, 2, 3, 3], 1),
    ("2+3*4-(1+1)", [], 12),
    (" 1d20  +  5 ", [10], 15),
    ("1d20−2", [10], 8),
    ("1d20 – 2 — 1", [10], 7),
    ("d20 ⁃2 ˗1", [10], 7),
    ("d6 ✖\ufe0f 2 \u200e➕\ufe0f 1", [5], 11),
    ("d6×2÷3", [5], 3),
    ("\ufeff１ｄ２０\u00a0＋\t2\r\n", [10], 12),
    ("MAX(d6, 3) + min(d6, 3) + abs(-2)", [1, 1], 6),
    ("7/2*2", [], 6),
    ("-1/2", [], -1),
    ("ceil(7/2)", [], 4),
    ("floor(7/2*2)", [], 7),
    ("ceil(max(7/2, 1)) + 7/2", [], 7),
    *[(f"4d6{keep}", [2, 1, 6, 4], 12) for keep in ("kh3", "k3", "dl1", "d1", "pl1", "dl", " k3")],
    *[(f"4d6{drop}", [2, 1, 6, 4], 7) for drop in ("dh1", "ph1", "dh", "kl3")],
    ("4d6 d1", [2, 1, 6, 4], 12),
    ("2d20 kh", [4, 15], 15),
    ("2d20kl1", [4, 15], 4),
    ("4d6kh3kl1", [2, 1, 6, 4], 2),
    ("2d6!", [6, 2, 6, 1], 15),
    ("d6!>=5", [5, 6, 4], 15),
    ("d6ie5", [5, 6, 4], 15),
    ("d6!o", [6, 6], 12),
    ("2d6!kh1", [6, 2, 3], 6),
    ("2d6!!kh1", [6, 2, 3], 9),
    ("2d6ro1", [1, 4, 1], 5),
    ("d6ro<=2", [2, 1], 1),
    ("d6rr1", [1, 1, 5], 5),
    ("d6rr<3", [2, 3], 3),
    ("d6ir2", [2, 1, 3], 3),
    ("2d6mi2", [1, 6], 8),
    ("2d6ma5", [1, 6], 6),
    ("d6mi2ro1", [1], 2),
    ("d6ro1mi2", [1, 1], 2),
    ("5d10t7", [7, 6, 10, 1, 1], 2),
    ("5d10 t7 f1", [7, 6, 10, 1, 2], 1),
    ("3d6t<3", [1, 2, 3], 2),
    ("d20 adv", [4, 15], 15),
    ("d20+5 dis", [4, 15], 9),
    ("d20+5 disadv", [4, 15], 9),
    ("d4+d20+d20 ADV", [1, 4, 15, 2], 18),
    ("d20+str", [10], 13),
    ("d20 - dex", [10], 12),
    ("d20 + breath   HOLDING", [10], 14),
    ("d20 + Breath", [10], 11),
    ("2d6[fire]+1[sharp]", [1, 2], 4),
    ("(str + 1)d6t5", [5, 6, 1, 2], 2),
    ("2d(str*2)", [6, 5], 11),
    ("(dex)d6 + 1", [], 1),
]


@pytest.mark.parametrize(("text", "faces", "total"), TOTAL_CASES)
def test_notation_produces_expected_total(text, faces, total):
    assert roll_with_faces(text, *faces).total == total


@pytest.mark.parametrize(
    ("text", "faces", "total", "passed"),
    [
        ("1d20+5 >= 15", [10], 15, True),
        ("3d6 <= 12", [6, 6, 1], 13, False),
        ("d20>15", [15], 15, False),
        ("2d20kh1≥15", [15, 2], 15, True),
        ("(5d10)>7", [1, 1, 1, 1, 4], 8, True),
        ("d6! >= 5", [5], 5, True),
        ("d20 = d20", [3, 3], 3, True),
        ("3d6 <= str", [1, 1, 1], 3, True),
    ],
)
def test_comparison_applies_to_total(text, faces, total, passed):
    result = roll_with_faces(text, *faces)
    assert (result.total, result.passed) == (total, passed)


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        ("6#4d6kh3", "6#4d6kh3"),
        ("6 4d6 k3", "6#4d6kh3"),
        ("6 4d6", "6#4d6"),
        ("6#d20", "6#1d20"),
        ("1d20+4; 2d6;", "1d20 + 4; 2d6"),
        ("d20 # 6 goblins", "1d20 # 6 goblins"),
        ("d20 # to hit +5; d8 damage", "1d20 # to hit +5; 1d8 # damage"),
        ("d20+5 str", "1d20 + 5 # str"),
        ("d20+str save", "1d20 + Strength # save"),
        ("5 apples", "(5) # apples"),
        *[
            (f"2d20 {label}", f"2d20 # {label}")
            for label in (
                *("kill", "disarm", "adventure", "damage", "die", "keep watch", "half-elf"),
                *("advance", "advantageous", "explosion", "reroll", "plush toy", "❤\ufe0f"),
                *("bless", "🔥 é", "(sneaking)", "<@12>", "d'Artagnan", "@everyone"),
            )
        ],
    ],
)
def test_parser_distinguishes_repeats_from_labels(text, canonical):
    assert format_line_notation(parse_line(text, NAMES)) == canonical


@pytest.mark.parametrize(
    ("text", "expected_hints"),
    [
        ("2d6r1", ["ro1", "rr1"]),
        ("2d6e6", ["!6", "!o6"]),
        ("4d6k3rr1", ["4d6rr1k3"]),
        ("(1d20+7) t17", [">= 17"]),
        ("5d10>7", ["5d10t8", "(5d10)>7"]),
        ("5d10 <= 2", ["5d10t<=2", "(5d10)<=2"]),
        ("2d6d8", ["2d6+d8"]),
        ("6d6 d4", ["6d6+d4", "6d6dl4"]),
        ("2 d6", ["2d6", "2#d6"]),
        ("d20 5", ["d20+5"]),
        ("d20 2d6", ["d20+2d6", "d20; 2d6"]),
        ("d20 str", ["d20+str"]),
        ("d20 adv Breath Holding", ["+Breath Holding"]),
        ("d20+strenght", ["Did you mean Strength?"]),
        ("d6!>= 5", ["d6!>=", "d6! >= 5"]),
        ("6x 4d6", ["6#4d6"]),
        ("4d6 k 3", ["4d6 k3"]),
        ("d20+5, 2d6", ["semicolon"]),
        ("d20 str+2", ["d20+str"]),
        ("2d6 x2", ["(2d6)*2", "2#2d6"]),
        ("4d6 drop lowest", ["4d6dl1"]),
        ("3d6 exploding", ["3d6!"]),
        ("2d6 reroll ones", ["2d6ro1"]),
        ("d20 plus str", ["d20+str"]),
        ("d20+5 advantge", ["d20+5 adv"]),
        ("d20 ー2", ["- to subtract"]),
        ("2d6 х2", ["* to multiply"]),
        ("2d6ro<1", ["strict"]),
        ("2d6 adv", ["single d20"]),
        ("d1!", ["never end"]),
        ("d6rr<7", ["never end"]),
        ("1" * 501, ["500 characters"]),
        ("(" * 31 + "1" + ")" * 31, ["30 deep"]),
        ("1001d6", ["1,000 dice"]),
        ("2#400d6; 201d6", ["1,000 dice"]),
        ("d1000001", ["1,000,000 sides"]),
        ("26#d6", ["25"]),
        ("25#d6; 25#d6; d6", ["50 totals"]),
        ("1000000000000001", ["10^15"]),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_error_message_suggests_correction(text, expected_hints):
    with pytest.raises(DiceError) as error_info:
        parse_line(text, NAMES)
    for hint in expected_hints:
        assert hint in str(error_info.value)


@pytest.mark.parametrize(
    "text",
    [
        *("", ";", "d", "2d", "d0", "0d6", "0#d6", "d20+", "(d20", "d20)", "2(d6)", "1.5", "1,000"),
        *("d20 attack +5", "d20 attack -2", "d20 hit - str", "d20 fire 2d6", "d20+5 sneak adv"),
        *("4d6 stats kh3", "4d6 kh 3", "4d6 ro 1", "4d6 b3", "4d6kh3x", "4d6+1 kh3", "(4d6)kh3"),
        *("d20 plus 5", "d20 ²", "d20 ± 2", "d20 ٣", "d6^2", "d6**2", "2d6[fire", "2d6[]", "d6!=6"),
        *("d20 adv dis", "d20 > 1 > 2", "(d20 > 1)", "(d4)d6", "d6!!!", "5d10f1", "4d6kh0"),
        *("min(1)", "abs(1, 2)", "1 000d6", "d20 d%", "2d6 dF", "2d6fire"),
    ],
)
def test_malformed_notation_is_not_ignored_or_parsed_as_label(text):
    with pytest.raises(DiceError):
        parse_line(text, NAMES)


@pytest.mark.parametrize(
    "text", ["(" * 30 + "1" + ")" * 30, "1000d1", "d1000000", "25#d6", "1+" * 249 + "10"]
)
def test_input_at_a_limit_is_rolled(text):
    assert roll_line(parse_line(text), ScriptedDice(*[1] * 1000))[0][0].total > 0


def test_error_pointer_marks_position_in_short_excerpt():
    with pytest.raises(DiceError) as error_info:
        parse_line("1+" * 30 + "2d6r1" + "+1" * 30)
    excerpt, caret = error_info.value.pointer.split("\n")
    assert len(excerpt) <= 24
    assert excerpt[caret.index("^") :].startswith("r1")


def test_trusted_text_has_no_length_limit():
    assert roll_line(parse_line("1+" * 400 + "1", trusted=True), ScriptedDice())[0][0].total == 401


def test_trusted_text_has_higher_nesting_limit():
    input_line = parse_line("abs(" * 30 + "str[grip]" + ")" * 30, NAMES)
    line = bind_line(input_line, lambda _: 3)
    assert parse_line(format_line_notation(line), trusted=True) == line
