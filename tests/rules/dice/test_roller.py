"""Tests for roll results, draw order and limits."""

import pytest

from rules.dice import DiceError, parse_line, roll_expression, roll_line
from tests.rules.dice.helpers import parse_and_bind, parse_expression, roll_with_faces
from tests.support.dice import ScriptedDice


def test_result_records_every_die_and_its_flags():
    dice = roll_with_faces("3d6ro1!mi3kh3", 1, 6, 5, 2, 4).dice
    assert [(die.faces, die.value, die.kept, die.rerolled, die.exploded) for die in dice] == [
        ((1,), 1, False, True, False),
        ((2,), 3, False, False, False),
        ((6,), 6, True, False, True),
        ((4,), 4, True, False, False),
        ((5,), 5, True, False, False),
    ]


@pytest.mark.parametrize(
    ("text", "faces", "natural"),
    [
        ("d20+d4", [20, 1], 20),
        ("d20 dis", [20, 1], 1),
        ("d20ro1", [1, 7], 7),
        ("d20mi10", [1], 1),
        ("2d20", [20, 20], None),
        ("d100", [20], None),
    ],
)
def test_natural_d20_is_face_of_only_kept_d20(text, faces, natural):
    assert roll_with_faces(text, *faces).natural_d20 == natural


def test_a_line_is_drawn_from_left_to_right():
    results = roll_line(parse_line("2#d4+d6; d8"), ScriptedDice(4, 6, 1, 2, 8))
    assert [[result.total for result in statement_results] for statement_results in results] == [
        [10, 3],
        [8],
    ]


def test_explosions_count_toward_line_dice_limit():
    with pytest.raises(DiceError, match="1,000 dice"):
        roll_line(parse_line("998d6; d6!"), ScriptedDice(*[6] * 1000))


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("(str*1000)d6", "1,000 dice"),
        ("d(dex)", "sides"),
        ("d(str-2)!", "never end"),
        ("1/(str-3)", "divides by zero"),
        ("1000000000000000+1", "10\\^15"),
    ],
)
def test_limits_apply_to_computed_values(text, expected_message):
    with pytest.raises(DiceError, match=expected_message):
        roll_expression(parse_and_bind(text), ScriptedDice())


def test_unbound_name_is_rejected():
    with pytest.raises(DiceError, match="Strength"):
        roll_expression(parse_expression("str"), ScriptedDice())
