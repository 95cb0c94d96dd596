"""Buttons that open point allocation from an announcement."""

from discord import ButtonStyle

from bot.features.characters.sheets import routes as sheet_routes
from bot.features.progression import routes
from bot.ui.components import Component, build_button
from bot.ui.text import truncate_text
from rules.character.model import Character

_MAX_CHARACTER_BUTTONS = 6


def build_point_buttons(characters: list[Character]) -> list[Component]:
    """Return a button per character, or one shared button above `_MAX_CHARACTER_BUTTONS`."""
    if len(characters) == 1:
        return [
            build_button(
                "Place points",
                sheet_routes.OPEN_POINT_ALLOCATION(characters[0].id),
                style=ButtonStyle.primary,
            )
        ]
    if len(characters) > _MAX_CHARACTER_BUTTONS:
        return [
            build_button("Place my points", routes.OPEN_OWN_ALLOCATION(), style=ButtonStyle.primary)
        ]
    return [
        build_button(
            f"Place points: {truncate_text(character.name, 20)}",
            sheet_routes.OPEN_POINT_ALLOCATION(character.id),
        )
        for character in characters
    ]
