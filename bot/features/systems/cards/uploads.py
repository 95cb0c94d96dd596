"""Cards that preview and announce a change to a table's system file."""

from collections.abc import Iterator

from discord import ButtonStyle

from bot.features.systems import routes
from bot.features.systems.cards.display import (
    build_review_button,
    format_bullet,
    format_system_lines,
)
from bot.features.systems.service.uploads import UploadViewModel
from bot.ui.components import (
    AccentColor,
    Card,
    build_button,
    build_button_rows,
    build_card,
    build_separator,
    format_subtext,
)
from bot.ui.text import escape_markdown, format_mention
from bot.ui.widgets.pagination import paginate_lines
from rules.checks.warnings import list_system_warnings
from rules.common.text import format_count
from rules.game_system.system import GameSystem
from rules.table import system_upgrades
from rules.table.model import Table


def build_upload_preview_card(view: UploadViewModel, page_index: int = 0, notice: str = "") -> Card:
    table, pending_upload = view.table, view.pending_upload
    upload = pending_upload.upload
    body, page_buttons = paginate_lines(
        _format_upload_changes(table, upload),
        page_index,
        routes.SHOW_UPLOAD_PAGE,
        pending_upload.id,
    )
    apply_id = routes.APPLY_UPLOAD(pending_upload.id, table.settings.revision)
    return build_card(
        escape_markdown(notice),
        t"### Use this file for {upload.name}?" if upload else "### Remove the upload?",
        body,
        build_separator(),
        format_subtext(
            "Sheets and drafts keep their rules. You can then move each sheet, if you wish."
        ),
        build_button_rows(
            build_button("Apply", apply_id, style=ButtonStyle.success),
            build_button("Cancel", routes.CANCEL_UPLOAD(pending_upload.id)),
            *page_buttons,
        ),
        accent=AccentColor.PENDING,
    )


def build_upload_applied_card(table: Table, migratable_count: int) -> Card:
    migration_note = "Sheets keep their old rules until you move them."
    return build_card(
        "### The rules are changed",
        migration_note
        if migratable_count
        else "New characters follow them. `/roll-stats` makes one.",
        build_button_rows(build_review_button(table.id, migratable_count)),
        accent=AccentColor.SUCCESS,
    )


def build_upload_announcement(gm_id: int, description: str) -> Card:
    return build_card(
        t"{format_mention(gm_id):md} {description}.",
        format_subtext(
            "Sheets stay as they are until a GM moves them. `/system show` has the rules."
        ),
    )


def _format_upload_changes(table: Table, upload: GameSystem | None) -> Iterator[str]:
    for warning in list_system_warnings(upload) if upload else ():
        yield f"**Warning:** {escape_markdown(warning)}"
    yield from map(format_bullet, system_upgrades.describe_table_changes(table, upload))
    changes = system_upgrades.describe_rule_changes(table, upload)
    if changes is not None:
        count_text = format_count(len(changes), "change") if changes else "No change"
        yield f"\n**{count_text} to the rules**"
        yield from map(format_bullet, changes)
    elif upload:
        yield "\nIt is a new game here, with these rules."
        yield from format_system_lines(upload)
