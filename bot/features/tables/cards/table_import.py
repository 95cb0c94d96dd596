"""Cards that preview and announce the import of a table archive."""

from discord import ButtonStyle

from bot.features.tables import routes
from bot.features.tables.state import ImportSummary, PendingImport
from bot.ui.components import (
    AccentColor,
    Card,
    Component,
    build_button,
    build_button_rows,
    build_card,
    build_separator,
    format_subtext,
)
from bot.ui.text import escape_markdown, format_markdown, format_mention
from rules.common.text import format_count, format_list
from rules.table.model import Table

_MAX_NOTES = 5
_VERSION_1_NOTE = (
    "This archive is from release 0.1.0. Its drafts take the table's version of their game, and its"
    " rolls are matched to players by name. /privacy can't erase a name that matches nobody."
)


def build_incomplete_upload_card(pending: PendingImport) -> Card:
    numbers = [str(number) for number in pending.part_numbers]
    received_text = (
        f"part{'s' * (len(numbers) > 1)} {format_list(numbers)}" if numbers else "some of its files"
    )
    return build_card(
        "### More parts needed",
        f"I have {received_text}. Send the next part of the same export with `/table import`.",
        format_subtext("Nothing has changed yet. I keep the parts for a day."),
        build_button_rows(_build_cancel_button(pending)),
        accent=AccentColor.PENDING,
    )


def build_import_preview_card(pending: PendingImport, summary: ImportSummary) -> Card:
    notes = [_VERSION_1_NOTE] * (pending.version == 1) + list(pending.notes[:_MAX_NOTES])
    if len(pending.notes) > _MAX_NOTES:
        notes.append(f"{len(pending.notes) - _MAX_NOTES} more are left out for the same reason.")
    import_button = build_button(
        "Import", routes.CONFIRM_IMPORT(pending.id, pending.revision), style=ButtonStyle.primary
    )
    return build_card(
        t"### Import {summary.name}?",
        _format_contents(summary),
        build_separator(),
        "Its name, house rules and system replace this table's. The GMs, roles and channels stay"
        " as they are here, and each character goes to the same Discord account.",
        _format_unproven_rolls(summary),
        *(format_subtext(escape_markdown(note)) for note in notes),
        format_subtext("The table and its sheets will say that they were imported."),
        build_button_rows(import_button, _build_cancel_button(pending)),
        accent=AccentColor.PENDING,
    )


def build_import_announcement(gm_id: int, table: Table, summary: ImportSummary) -> Card:
    return build_card(
        t"{format_mention(gm_id):md} imported **{table.settings.name}**.",
        _format_contents(summary),
        build_separator(),
        _format_unproven_rolls(summary),
        format_subtext("`/sheet` shows your character, and `/roll-stats` opens your draft."),
        accent=AccentColor.SUCCESS,
    )


def _build_cancel_button(pending: PendingImport) -> Component:
    return build_button("Cancel", routes.CANCEL_IMPORT(pending.id, pending.revision))


def _format_contents(summary: ImportSummary) -> str:
    counts = {
        "character": summary.character_count,
        "draft": summary.draft_count,
        "player": summary.player_count,
        "open request": summary.request_count,
        "roll": summary.roll_count,
        "logged change": summary.event_count,
    }
    lines = [format_count(count, noun) for noun, count in counts.items() if count]
    if summary.system_name:
        lines.append(format_markdown(t"The rules of {summary.system_name}"))
    return "\n".join(f"- {line}" for line in lines or ["Only settings"])


def _format_unproven_rolls(summary: ImportSummary) -> str | None:
    if not summary.unproven_roll_count:
        return None
    return (
        f"**Unproven:** {format_count(summary.unproven_roll_count, 'roll')}, whose seed was not"
        " revealed before the export."
    )
