"""Handlers for deleting a table after confirmation."""

from bot.features.tables import routes
from bot.features.tables.cards.deletion import build_deletion_announcement, build_deletion_card
from bot.features.tables.service import deletion as deletion_service
from bot.features.tables.state import TableDeletionTarget
from bot.ui.components import build_message_card
from bot.ui.interaction_context import InteractionContext
from bot.ui.modals import Modal, build_text_field
from bot.ui.router import handle_component, handle_modal


async def show_deletion_confirmation(context: InteractionContext) -> None:
    await context.update_or_send_ephemeral(
        build_deletion_card(*await deletion_service.get_deletion_summary(context.caller))
    )


@handle_component(routes.DELETE_TABLE)
async def open_deletion_modal(context: InteractionContext, target: TableDeletionTarget) -> None:
    name = (await deletion_service.get_target_table(context.caller, target)).settings.name
    field = build_text_field(
        "The table's name",
        key=routes.CONFIRMATION_NAME_KEY,
        description=f"Type “{name}” to delete it for good.",
    )
    await context.open_modal(Modal("Delete this table?", [field]))


@handle_modal(routes.DELETE_TABLE)
async def submit_deletion_modal(context: InteractionContext, target: TableDeletionTarget) -> None:
    table = await deletion_service.delete_table(
        context.caller, target, context.get_modal_value(routes.CONFIRMATION_NAME_KEY)
    )
    context.caller.table_name = ""
    await context.update_or_send_ephemeral(build_message_card("The table is deleted."))
    announcement = build_deletion_announcement(context.caller.user_id, table)
    await context.send_public(announcement, failure_advice="Please tell the players yourself.")
