"""Cards that confirm and announce a table's deletion."""

from discord import ButtonStyle

from bot.features.tables import routes
from bot.features.tables.state import TableDeletionTarget
from bot.ui.components import (
    AccentColor,
    Card,
    build_button,
    build_button_rows,
    build_card,
    format_subtext,
)
from bot.ui.shared_routes import CANCEL
from bot.ui.text import format_mention
from rules.common.text import format_count
from rules.table.model import Table


def build_deletion_card(table: Table, character_count: int) -> Card:
    character_count_text = format_count(character_count, "character")
    roll_count_text = format_count(table.period.next_roll_number - 1, "roll")
    consequence_text = (
        "The server's default table then starts afresh, with Manage Server as its GM."
        if table.is_default
        else "Its channels go back to their category's table, or the server's default one."
    )
    target = TableDeletionTarget(table.id, table.period.fingerprint)
    return build_card(
        t"### Delete {table.settings.name}?",
        f"This can't be undone. It deletes {character_count_text}, {roll_count_text}, the history"
        " and the settings.",
        consequence_text,
        format_subtext("To keep the dice provable, run `/dice reveal` before you export."),
        build_button_rows(
            build_button("Export first", routes.EXPORT_TABLE(table.id), style=ButtonStyle.primary),
            build_button("Delete", routes.DELETE_TABLE(target), style=ButtonStyle.danger),
            build_button("Cancel", CANCEL()),
        ),
        accent=AccentColor.DANGER,
    )


def build_deletion_announcement(gm_id: int, table: Table) -> Card:
    return build_card(
        t"{format_mention(gm_id):md} deleted **{table.settings.name}**.",
        format_subtext("`/roll-stats` makes a new character."),
        accent=AccentColor.MUTED,
    )
