"""The card that `/roll-stats` shows to a player who has reached the character limit."""

from discord import ButtonStyle

from bot.features.characters.creation import routes
from bot.features.characters.creation.cards.common import format_request_effect
from bot.features.characters.requests.cards.submission import (
    build_request_controls,
    build_request_status,
)
from bot.features.characters.requests.routes import SUBMIT_REQUEST
from bot.features.characters.service import CharacterViewModel
from bot.features.characters.sheets.routes import SHOW_SHEET_PAGE
from bot.features.characters.state import get_character_revision
from bot.ui.components import (
    AccentColor,
    Card,
    build_button,
    build_button_rows,
    build_card,
    build_separator,
)
from bot.ui.text import escape_markdown
from bot.ui.widgets.scores import format_stat_chips, format_two_columns
from rules.character.model import CharacterStatus
from rules.common.text import format_count
from rules.sheet.evaluator import SheetEvaluator


def format_retirement_warning(name: str) -> str:
    return f"{name} retires as soon as you roll new scores or post a new sheet."


def build_character_limit_card(view_model: CharacterViewModel) -> Card:
    character, name = view_model.character, view_model.character.name
    is_living = character.status is CharacterStatus.LIVING
    if is_living:
        limit_text = format_count(view_model.table.house_rules.characters, "living character")
        heading = t"## You already have {name}"
        reason = t"This table allows {limit_text} for each player."
    elif not character.was_rolled:
        heading = t"## Your last character was in play"
        reason = t"A new sheet would drop its damage, levels or adjustments."
    else:
        heading = t"## Your first roll stands"
        reason = t"You rolled these for {name or 'a character'}."
    can_request = not character.open_request and not view_model.viewer_is_gm
    request_button = build_button(
        "Ask GM", SUBMIT_REQUEST(get_character_revision(character)), style=ButtonStyle.primary
    )
    self_grant_button = build_button(
        "Allow restart", routes.GRANT_OWN_RESTART(character.id), style=ButtonStyle.primary
    )
    return build_card(
        escape_markdown(view_model.notice),
        heading,
        format_two_columns(
            format_stat_chips(SheetEvaluator(character.system, character.draft.sheet)).values()
        ),
        build_separator(),
        reason + t" Starting again needs the GM's permission.",
        t"-# {format_retirement_warning(name)}" if is_living else None,
        *build_request_status(character),
        format_request_effect(character) if can_request else "",
        build_button_rows(
            request_button if can_request else None,
            self_grant_button if view_model.viewer_is_gm else None,
            build_button("Open sheet", SHOW_SHEET_PAGE(character.id, 0)) if is_living else None,
        ),
        build_request_controls(character),
        accent=AccentColor.PENDING,
    )
