"""Tests for formatting rolled dice."""

import pytest

from bot.ui.text import get_utf16_length
from bot.ui.widgets.dice_text import format_breakdown, format_line_results
from rules.dice import parse_line, roll_line
from tests.rules.dice.helpers import SeededDice, roll_with_faces
from tests.support.dice import ScriptedDice


def roll_and_format(text, *faces, markdown=True):
    line = parse_line(text)
    return format_line_results(
        line, roll_line(line, ScriptedDice(*faces)), max_length=2000, markdown=markdown
    )


def test_total_is_first_and_dropped_dice_are_struck_through():
    assert (
        roll_and_format("4d6k3+1 Might", 2, 1, 6, 4) == "## 13 · Might\n4d6kh3 (2, ~~1~~, 6, 4) + 1"
    )


def test_natural_is_reported_only_for_kept_die():
    assert "Natural 20" in roll_and_format("d20 adv", 20, 1)
    assert "Natural 1" in roll_and_format("d20 dis", 20, 1)
    assert "Natural" not in roll_and_format("d20 dis", 20, 7)


@pytest.mark.parametrize(
    ("text", "faces", "expected"),
    [
        ("d6rr<3", [2, 3], "Re-rolls 1 and 2 until it stops"),
        ("d6ro<=3", [4], "Re-rolls 1 to 3 once"),
        ("d6!>4", [5, 1], "(5!, 1)\n-# Explodes on 5 and 6"),
        ("d6!!", [6, 6, 1], "(6!+6!+1)"),
        ("d6mi3", [1], "(1→3)"),
        ("3d10t7f1", [7, 1, 4], "(7✓, 1✗, 4)"),
        ("3dF", [1, 2, 3], "(−, 0, +)"),
        ("d20 >= 15", [15], "15 · ✓ Pass"),
        ("d20 >= 15", [14], "14 · ✗ Fail"),
        ("d6*2", [3], "1d6 (3) × 2"),
    ],
)
def test_output_describes_each_operator(text, faces, expected):
    assert expected in roll_and_format(text, *faces)


def test_repeated_roll_shows_each_total_and_sum():
    assert roll_and_format("2#d6>3 volley", 2, 5).splitlines() == [
        "**volley**",
        "**2** · ✗ Fail · 1d6 (2) > 3",
        "**5** · ✓ Pass · 1d6 (5) > 3",
        "Sum **7** · 1 of 2 passed",
    ]


def test_labels_are_escaped():
    text = roll_and_format("d6[||x||] # **a** @everyone <@1>\n# b", 3)
    assert not any(markup in text for markup in ("||", "**", "@everyone", "<@1>", "\n#"))


def test_plain_output_has_no_markdown_or_control_characters():
    assert roll_and_format("2d20kh # a_b\x1b", 20, 3, markdown=False) == (
        "20 · Natural 20 · a_b \n2d20kh1 (20, ~3~)"
    )


@pytest.mark.parametrize(
    "text",
    [
        "1000d1000000",
        "25#40d1000000kh20 # " + "🎲" * 400,
        "25#d9*99999999999999 > 3; 25#-d9*99999999999999",
        ";".join(["d99 *_*_*".replace(" ", "#")] * 50),
    ],
    ids=["many dice", "long label", "huge totals", "many statements"],
)
@pytest.mark.parametrize("max_length", [1100, 3500])
def test_long_output_is_shortened_and_keeps_every_total(text, max_length):
    line = parse_line(text)
    results = roll_line(line, SeededDice(1))
    output = format_line_results(line, results, max_length=max_length)
    assert get_utf16_length(output) <= max_length
    normalized_output = output.replace("−", "-")
    assert all(
        str(result.total) in normalized_output for statement in results for result in statement
    )


def test_breakdown_formats_negative_bonus_as_subtraction():
    assert (
        format_breakdown(roll_with_faces("d20+dex", 9), max_length=80)
        == r"1d20 (9) − 2 \[Dexterity\]"
    )


@pytest.mark.parametrize("max_length", [5, 20, 60])
def test_breakdown_fits_max_length(max_length):
    text = format_breakdown(roll_with_faces("100d6", *[3] * 100), max_length=max_length)
    assert text.startswith("100d")
    assert get_utf16_length(text) <= max_length
