"""The public notice that a GM transferred or restored a character."""

from discord import ButtonStyle

from bot.features.characters.sheets import routes
from bot.features.characters.sheets.cards.portraits import get_portrait_reference
from bot.ui.components import AccentColor, Card, build_button, build_button_rows, build_card
from bot.ui.text import format_mention
from rules.character.model import Character


def build_ownership_card(character: Character, gm_id: int, verb: str) -> Card:
    """Build the notice. `verb` joins the GM to the character, as in "handed"."""
    gm_mention, player_mention = format_mention(gm_id), format_mention(character.player_id)
    sheet_button = build_button(
        "Open sheet", routes.SHOW_SHEET_PAGE(character.id, 0), style=ButtonStyle.primary
    )
    return build_card(
        t"{gm_mention:md} {verb} **{character.name}** to {player_mention:md}.",
        "" if character.active else "-# To play this character, use `/character switch`.",
        build_button_rows(sheet_button),
        accent=AccentColor.SUCCESS,
        pings=[character.player_id],
        portrait=get_portrait_reference(character),
    )
