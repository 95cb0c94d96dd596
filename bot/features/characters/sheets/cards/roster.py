"""Confirmation prompts and result cards for removing a character or draft."""

from bot.features.characters.creation.routes import OPEN_DRAFT
from bot.features.characters.service import CharacterViewModel
from bot.features.characters.sheets import routes
from bot.ui.components import AccentColor, Card, build_button, build_button_rows, build_card
from bot.ui.text import escape_markdown, format_markdown, format_mention
from bot.ui.widgets.confirmation import build_confirmation_card
from rules.character.model import Character
from rules.creation.replacement import has_play_state


def build_retirement_prompt(view_model: CharacterViewModel) -> Card:
    character = view_model.character
    question = format_markdown(t"Retire {character.name}?")
    restart_notice = _format_restart_notice(view_model)
    consequence = f"The sheet can still be read, but not played. {restart_notice}"
    return build_confirmation_card(
        question, consequence, "Retire", routes.RETIRE_CHARACTER(character.id)
    )


def build_deletion_prompt(view_model: CharacterViewModel) -> Card:
    character = view_model.character
    question = format_markdown(t"Delete {character.name}?")
    restart_notice = _format_restart_notice(view_model)
    consequence = f"This can't be undone. `/character export` keeps a copy. {restart_notice}"
    return build_confirmation_card(
        question, consequence, "Delete", routes.DELETE_CHARACTER(character.id)
    )


def build_discard_prompt(draft: Character) -> Card:
    question = f"Discard {format_mention(draft.player_id)}'s draft?"
    consequence = "They can then start again, with new dice."
    return build_confirmation_card(question, consequence, "Discard", routes.DISCARD_DRAFT(draft.id))


def build_removal_card(view_model: CharacterViewModel, text: str) -> Card:
    is_own = view_model.viewer_id == view_model.character.player_id
    create_button = build_button("Make a character", OPEN_DRAFT()) if is_own else None
    return build_card(
        escape_markdown(text), build_button_rows(create_button), accent=AccentColor.MUTED
    )


def _format_restart_notice(view_model: CharacterViewModel) -> str:
    character = view_model.character
    if character.restart or not (character.was_rolled or has_play_state(character)):
        return ""
    if view_model.viewer_is_gm:
        return "Its player may then make a new character."
    return "You will need the GM's permission to make a new character."
