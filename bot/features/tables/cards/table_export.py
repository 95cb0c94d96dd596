"""The card for one part of a table's archive."""

from bot.application.zip_archives import ArchivePart
from bot.features.tables import routes
from bot.ui.components import (
    Card,
    CardItem,
    File,
    build_button,
    build_button_rows,
    build_card,
    build_file_component,
    format_subtext,
)
from rules.common.text import format_count
from rules.table.model import Table


def build_archive_part_card(table: Table, part: ArchivePart) -> Card:
    is_single_part = part.is_last and part.number == 1
    file = File("table.zip" if is_single_part else f"table-part-{part.number:03}.zip", part.data)
    part_suffix = "" if is_single_part else f", part {part.number}"
    title = t"### {table.settings.name}{part_suffix}"
    if not part.is_last:
        return build_card(
            title, build_file_component(file), format_subtext("More parts follow."), files=[file]
        )
    period = table.period
    roll_count_text = format_count(period.roll_count, "roll")
    reveal_offer: list[CardItem] = [
        f"Without a reveal, an import marks {roll_count_text} as unproven.",
        build_button_rows(
            build_button(
                "Reveal and export again", routes.REVEAL_AND_EXPORT(table.id, period.number)
            )
        ),
    ]
    return build_card(
        title,
        "Its settings, characters, log and rolls, as JSON.",
        ""
        if is_single_part
        else f"Keep all {part.number} parts. To read them, unzip them into one directory.",
        build_file_component(file),
        format_subtext("It shows drafts and hidden rolls, so keep it among the GMs."),
        format_subtext(
            "`/table import` loads it into an empty table, and `/character import` takes each"
            " file in `sheets`."
        ),
        *(reveal_offer if period.roll_count else ()),
        files=[file],
    )
