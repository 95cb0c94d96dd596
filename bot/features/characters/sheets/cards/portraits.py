"""The card that confirms a new portrait, and references to portraits."""

from bot.features.characters.sheets import routes
from bot.ui.components import (
    AccentColor,
    Card,
    Component,
    PortraitReference,
    build_button,
    build_button_rows,
    build_card,
)
from rules.character.model import Character


def get_portrait_reference(character: Character) -> PortraitReference | None:
    digest = character.portrait_digest
    return PortraitReference(character.id, digest) if digest else None


def build_portrait_removal_button(character: Character) -> Component | None:
    if not character.portrait_digest:
        return None
    return build_button("Remove portrait", routes.REMOVE_PORTRAIT(character.id))


def build_portrait_card(character: Character) -> Card:
    return build_card(
        t"### {character.name}",
        "This portrait is now on the sheet, its rolls and its PDF."
        if character.portrait_digest
        else "The portrait is removed. `/character portrait` adds another.",
        build_button_rows(
            build_button("Open sheet", routes.SHOW_SHEET_PAGE(character.id, 0)),
            build_portrait_removal_button(character),
        ),
        accent=AccentColor.SUCCESS,
        portrait=get_portrait_reference(character),
    )
