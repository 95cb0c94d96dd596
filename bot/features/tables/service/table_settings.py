"""Read and change a table's settings."""

from collections.abc import Callable
from copy import replace
from dataclasses import dataclass

from bot.application.authorization import require_gm
from bot.application.event_recording import record_event
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write, read_transaction
from bot.features.characters.service import STALE_CARD_NOTICE
from bot.features.tables.state import TableRevision
from rules.common.errors import UserError
from rules.table import settings_changes
from rules.table.model import Settings, Table
from rules.table.settings_changes import GmSelection, SettingsChange


@dataclass(frozen=True, slots=True)
class SettingsViewModel:
    table: Table
    viewer_is_gm: bool
    viewer_manages_server: bool
    is_personal: bool
    notice: str = ""

    @property
    def table_revision(self) -> TableRevision:
        return TableRevision(self.table.id, self.table.settings.revision)


type ChangeBuilder = Callable[[Table], SettingsChange]


@read_transaction
async def get_settings(context: TableContext, table_id: int | None = None) -> SettingsViewModel:
    context.select_table(table_id or context.table.id, "panel")
    _require_gm_or_manager(context)
    return _build_view_model(context)


@read_transaction
async def get_settings_for_gm(context: TableContext, table_id: int) -> SettingsViewModel:
    _select_table_as_gm(context, table_id)
    return _build_view_model(context)


@deduplicated_write
async def update_gms(
    context: TableContext, table_revision: TableRevision, gms: GmSelection
) -> tuple[Settings, SettingsViewModel]:
    """Replace the table's GMs. Return the previous settings and the updated view model."""
    context.select_table(table_revision.id, "panel")
    _require_gm_or_manager(context)
    previous_settings = context.table.settings
    return previous_settings, _apply_if_current(
        context, table_revision, lambda table: settings_changes.set_gms(table, gms, context.user_id)
    )


@deduplicated_write
async def update_settings(
    context: TableContext, table_revision: TableRevision, build_change: ChangeBuilder
) -> SettingsViewModel:
    """Apply `build_change`, or return a stale notice if `table_revision` is not current."""
    _select_table_as_gm(context, table_revision.id)
    return _apply_if_current(context, table_revision, build_change)


@deduplicated_write
async def update_settings_from_modal(
    context: TableContext, table_id: int, build_change: ChangeBuilder
) -> SettingsViewModel:
    """Apply `build_change` to the current settings. Modal input needs no revision check."""
    _select_table_as_gm(context, table_id)
    apply_settings_change(context, build_change(context.table))
    return _build_view_model(context)


@deduplicated_write
async def update_table_name(context: TableContext, table_id: int, name: str) -> SettingsViewModel:
    _select_table_as_gm(context, table_id)
    apply_settings_change(
        context, settings_changes.rename_table(context.table, name, context.tables)
    )
    return _build_view_model(context)


def apply_settings_change(context: TableContext, change: SettingsChange) -> None:
    """Save and log `change` and increment the revision, unless the settings are unchanged."""
    if change.settings != context.table.settings:
        settings = replace(change.settings, revision=change.settings.revision + 1)
        context.save_table(replace(context.table, settings=settings))
        record_event(context, change.description)


def _apply_if_current(
    context: TableContext, table_revision: TableRevision, build_change: ChangeBuilder
) -> SettingsViewModel:
    if table_revision.revision != context.table.settings.revision:
        return _build_view_model(context, STALE_CARD_NOTICE)
    apply_settings_change(context, build_change(context.table))
    return _build_view_model(context)


def _select_table_as_gm(context: TableContext, table_id: int) -> None:
    context.select_table(table_id, "panel")
    require_gm(context, "change the house rules")


def _require_gm_or_manager(context: TableContext) -> None:
    if not (context.is_gm or context.caller.can_manage_guild):
        raise UserError(
            "Only a GM or someone with Manage Server can open the table's settings. /help shows"
            " who the GM is."
        )


def _build_view_model(context: TableContext, notice: str = "") -> SettingsViewModel:
    return SettingsViewModel(
        context.table,
        context.is_gm,
        context.caller.can_manage_guild,
        context.caller.is_personal,
        notice,
    )
