"""Levels, scores and numbers in the forms that they have on a paper sheet."""

import pytest

from rules.common.errors import UserError
from rules.creation.paper_entry import PaperSheet, enter_basics, enter_numbers
from tests.support.fifth import FIFTH

SCORES_TEXT = "16 14 13 12 10 8"


def enter_fifth_basics(level_text="5", scores_text=SCORES_TEXT):
    return enter_basics(FIFTH, PaperSheet(), "Vex", level_text, scores_text)


@pytest.mark.parametrize("level_text", ["5th", "Level 5", "lvl. 5", "5th level", " 5. "])
def test_level_may_have_a_label_or_an_ordinal_suffix(level_text):
    assert enter_fifth_basics(level_text) == enter_fifth_basics("5")


@pytest.mark.parametrize("level_text", ["five", "Wizard"])
def test_level_without_digits_asks_for_a_number(level_text):
    with pytest.raises(UserError, match="“Level” needs a whole number, not"):
        enter_fifth_basics(level_text)


@pytest.mark.parametrize(
    "scores_text",
    [
        "16 (+3) 14 (+2) 13 (+1) 12 (+1) 10 (0) 8 (−1)",
        "STR 16(+3), DEX 14 (+2), CON 13 (+1), INT 12 (+1), WIS 10 (+0), CHA 8 (-1)",
    ],
)
def test_modifiers_in_parentheses_are_ignored(scores_text):
    assert enter_fifth_basics(scores_text=scores_text) == enter_fifth_basics()


@pytest.mark.parametrize("scores_text", ["+3 +2 +1 0 0 -1", "STR 16 +3, DEX 14 +2"])
def test_modifiers_are_not_read_as_scores(scores_text):
    with pytest.raises(UserError, match="without its modifier"):
        enter_fifth_basics(scores_text=scores_text)


@pytest.mark.parametrize("numbers_text", ["Speed 35 ft\nAC 18", "AC 18, speed 35ft."])
def test_value_may_have_its_unit(numbers_text):
    paper = enter_numbers(FIFTH, enter_fifth_basics(), numbers_text)
    assert paper.values == {"Speed": 35, "Armour class": 18}


@pytest.mark.parametrize(
    ("level_text", "expected_text"),
    [
        ("Level 5 Wizard", "Wizard 5"),
        ("5th-level wizard", "Wizard 5"),
        ("Wizard (5)", "Wizard 5"),
        ("Fighter 3/Wizard 2", "Fighter 3, Wizard 2"),
        ("Fighter lvl 3 & Wizard lvl 2", "Fighter 3, Wizard 2"),
    ],
)
def test_class_levels_may_have_labels_and_separators(level_text, expected_text):
    assert enter_fifth_basics(level_text) == enter_fifth_basics(expected_text)


def test_two_levels_are_not_joined_into_one_number():
    with pytest.raises(UserError, match="needs a whole number, not “1 2”"):
        enter_fifth_basics("1 2")


def test_dash_is_a_separator_where_scores_cannot_be_negative():
    scores_text = "STR - 16, DEX – 14, CON-13, INT- 12, WIS - 10, CHA - 8"
    assert enter_fifth_basics(scores_text=scores_text) == enter_fifth_basics()


def test_negative_modifier_is_not_read_as_a_score():
    with pytest.raises(
        UserError, match=r"Charisma can't be -1\. Give each score, not its modifier"
    ):
        enter_fifth_basics(scores_text="3 2 1 1 0 -1")


@pytest.mark.parametrize("numbers_text", ["AC - 16", "AC-16"])
def test_ambiguous_dash_is_rejected(numbers_text):
    with pytest.raises(UserError, match="Write AC 16 or AC -16"):
        enter_numbers(FIFTH, enter_fifth_basics(), numbers_text)


def test_numbers_may_have_a_sign_a_thousands_comma_or_the_word_of():
    paper = enter_numbers(FIFTH, enter_fifth_basics(), "HP 31 of 38\nGP 1,200\nArcana -1")
    assert paper.values == {"HP": 38, "Arcana": -1}
    assert paper.current_values == {"HP": 31, "GP": 1200}
