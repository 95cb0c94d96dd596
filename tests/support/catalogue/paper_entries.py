"""Catalogue entries for entering a character from paper."""

from tests.support.catalogue.entries import (
    AutocompleteEntry,
    CommandEntry,
    ComponentEntry,
    build_modal_entries,
    skip_setup,
)
from tests.support.catalogue.scenario import ANYONE, MIRA_NAME, OWNER

WITHOUT_CHARACTER = tuple(role for role in ANYONE if role != "other player")
BASICS = {"Name": "Ada", "Level": "3", "Scores": "14 12 13 16 15 8 10 7"}


async def open_game_selection(scenario):
    return await scenario.owner.run_command("/character enter")


async def enter_basics(scenario):
    modal = await scenario.owner.run_command("/character enter", system="eightfold")
    card = await scenario.owner.submit_modal(modal, BASICS | {"Name": MIRA_NAME})
    return await scenario.owner.select_options(card, "Magic", "Arcane")


ENTRIES = [
    CommandEntry("/character enter", WITHOUT_CHARACTER),
    AutocompleteEntry("/character enter", ANYONE, skip_setup, "system", "Runic"),
    *build_modal_entries(
        "paper.basics",
        WITHOUT_CHARACTER,
        open_game_selection,
        BASICS,
        derived_from=(None, "paper.basics:eightfold"),
    ),
    ComponentEntry("paper.choose", OWNER, enter_basics),
    ComponentEntry("paper.page", OWNER, enter_basics, derived_from=(None, "paper.page:0")),
    *build_modal_entries("paper.numbers", OWNER, enter_basics, {"Numbers": "HP 20"}),
]
