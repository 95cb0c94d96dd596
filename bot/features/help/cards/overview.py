"""The /help card, and the public invitation that a GM posts from it."""

from discord import ButtonStyle

from bot.features.characters.creation.routes import OPEN_DRAFT
from bot.features.help.cards.steps import list_steps
from bot.features.help.cards.topics import build_topic_select
from bot.features.help.service import HelpViewModel
from bot.ui.components import (
    Card,
    CardItem,
    build_button,
    build_button_rows,
    build_card,
    build_separator,
    format_subtext,
)
from bot.ui.shared_routes import SHOW_HELP
from bot.ui.text import format_mention, format_mentions
from rules.table.model import Table

_PERSONAL_NOTE = (
    "This is your personal table, and you are its GM. It follows you wherever the bot isn't"
    " installed. To take a character to a server, use `/character export`, as JSON."
)


def build_help_card(view: HelpViewModel, notice: str = "") -> Card:
    """Build the card with the caller's steps. Only the first button is primary."""
    items: list[CardItem] = []
    style = ButtonStyle.primary
    for step in list_steps(view):
        buttons = []
        for label, custom_id in step.buttons.items():
            buttons.append(build_button(label, custom_id, style=style))
            style = ButtonStyle.secondary
        items += [step.text, format_subtext(step.hint), build_button_rows(*buttons)]
        items.append(build_separator())
    settings = view.table.settings
    gm_mentions = format_mentions(settings.gm_users, settings.gm_roles)
    gm_note = f"GM: {' '.join(gm_mentions) or 'anyone with Manage Server'}"
    return build_card(
        notice,
        "## What next?",
        *items,
        build_topic_select(view),
        format_subtext(_PERSONAL_NOTE if view.is_personal else gm_note),
    )


def build_invitation_card(table: Table, gm_id: int) -> Card:
    game = table.fixed_game
    return build_card(
        "## Join the game",
        f"{format_mention(gm_id)} invites you to make a character.",
        t"We are playing **{game.name}**." if game else None,
        format_subtext("Your draft is private, and your first roll stands."),
        build_button_rows(
            build_button("Make a character", OPEN_DRAFT(), style=ButtonStyle.primary),
            build_button("Help", SHOW_HELP()),
        ),
    )
