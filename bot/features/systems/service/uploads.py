"""Validate an uploaded system file, and apply or remove it after a GM confirms."""

from dataclasses import dataclass

from bot.application.authorization import require_gm
from bot.application.caller import Caller
from bot.application.card_state import ONE_DAY, save_card_state
from bot.application.errors import StaleStateError
from bot.application.event_recording import record_event
from bot.application.system_loading import load_system_in_thread
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write, read_transaction
from bot.features.systems.service import migrations as migrations_service
from bot.features.systems.state import PendingUpload
from rules.common.errors import UserError
from rules.game_system.system import GameSystem
from rules.table import system_upgrades
from rules.table.model import Table
from rules.validation.validator import validate_system_source
from storage.queries import card_states, systems

_GM_ACTION = "change the table's rules"


@dataclass(frozen=True, slots=True)
class UploadViewModel:
    table: Table
    pending_upload: PendingUpload


@read_transaction
async def require_upload_permission(context: TableContext) -> None:
    require_gm(context, _GM_ACTION)


async def validate_upload(caller: Caller, data: bytes) -> GameSystem:
    with caller.app.workers.reserve_user_slot(caller.user_id):
        source = await caller.app.workers.run_job(validate_system_source, data)
        return await load_system_in_thread(source)


@deduplicated_write
async def propose_upload(context: TableContext, upload: GameSystem) -> UploadViewModel:
    require_gm(context, _GM_ACTION)
    if context.table.available_systems.get(upload.id) == upload:
        raise UserError(
            f"That file is the same as this table's {upload.name}, so there is nothing to change."
            " Did you save your edits?"
        )
    return _save_pending_upload(context, upload.source)


@deduplicated_write
async def propose_removal(context: TableContext, table_id: int) -> UploadViewModel:
    table = context.require_current_table(table_id, "card")
    require_gm(context, _GM_ACTION)
    if table.upload is None:
        raise UserError("This table has no uploaded file. /system show lists its games.")
    return _save_pending_upload(context, "")


@read_transaction
async def get_pending_upload(context: TableContext, pending_upload_id: int) -> UploadViewModel:
    return UploadViewModel(context.table, await _load_pending_upload(context, pending_upload_id))


@deduplicated_write
async def confirm_upload(
    context: TableContext, pending_upload_id: int, revision: int
) -> tuple[Table, str, int]:
    """Apply the pending upload.

    Return the updated table, the logged description and the number of migratable sheets.
    """
    pending_upload, table = await _load_pending_upload(context, pending_upload_id), context.table
    if table.settings.revision != revision:
        raise StaleStateError(
            "The table's rules changed meanwhile, so look again before you confirm.",
            UploadViewModel(table, pending_upload),
        )
    if upload := pending_upload.upload:
        context.tx.save_system(table.id, upload)
        description = f"uploaded new rules for this table: {upload.name}"
    else:
        description = "removed this table's uploaded rules"
    context.save_table(system_upgrades.apply_upload(table, upload))
    record_event(context, description)
    migratable_count = len(await migrations_service.find_migration_targets(context))
    card_states.delete_state(context.tx, table.id, pending_upload)
    systems.delete_unused_systems(context.tx, table.id)
    return context.table, description, migratable_count


@deduplicated_write
async def cancel_upload(context: TableContext, pending_upload_id: int) -> None:
    pending_upload = await _load_pending_upload(context, pending_upload_id)
    card_states.delete_state(context.tx, context.table.id, pending_upload)


def _save_pending_upload(context: TableContext, source: str) -> UploadViewModel:
    pending_upload = PendingUpload(context.caller.interaction_id, source)
    save_card_state(context, pending_upload, context.user_id, ONE_DAY)
    return UploadViewModel(context.table, pending_upload)


async def _load_pending_upload(context: TableContext, pending_upload_id: int) -> PendingUpload:
    require_gm(context, _GM_ACTION)
    pending_upload = await card_states.get_state(
        context.tx, context.table.id, PendingUpload, pending_upload_id
    )
    if pending_upload is None:
        raise UserError("That change is no longer waiting. /system show has the rules as they are.")
    return pending_upload
