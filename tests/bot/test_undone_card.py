"""The card that replaces an undone operation's."""

import pytest

from bot.features.characters.undo.cards import build_undone_card
from bot.features.characters.undo.service import UndoResult, UndoViewModel


@pytest.mark.parametrize(
    ("names", "expected_text"),
    [
        (("HP",), "HP stays, as a later change replaced it."),
        (("HP", "MP"), "HP and MP stay, as a later change replaced them."),
    ],
)
def test_note_agrees_with_the_number_of_overridden_resources(names, expected_text):
    result = UndoResult("Mira", overridden_resources=names)
    card = build_undone_card(
        UndoViewModel(description="Rest", results=[result], user_id=1, character_views=[])
    )
    assert expected_text in card.components[0]["components"][0]["content"]
