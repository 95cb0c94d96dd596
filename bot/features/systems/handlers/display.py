"""Handlers for showing and downloading a game system."""

from bot.application.caller import Caller
from bot.features.systems import routes
from bot.features.systems.cards.display import build_system_card, build_system_file_card
from bot.features.systems.service import display as display_service
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import handle_component


async def show_system(
    context: InteractionContext, game: str | None, table_id: int | None = None, page_index: int = 0
) -> None:
    view = await display_service.get_system_view(context.caller, game, table_id)
    await context.update_or_send_ephemeral(build_system_card(view, page_index))


@handle_component(routes.SHOW_SYSTEM_PAGE)
async def show_system_page(
    context: InteractionContext, table_id: int, game: str, page_index: int
) -> None:
    await show_system(context, game, table_id, page_index)


@handle_component(routes.SELECT_SYSTEM)
async def show_selected_system(context: InteractionContext, table_id: int) -> None:
    await show_system(context, context.selected_values[0], table_id)


async def export_system(
    context: InteractionContext, game: str | None, table_id: int | None = None
) -> None:
    view = await display_service.get_system_view(context.caller, game, table_id)
    await context.send_ephemeral(build_system_file_card(view))


@handle_component(routes.DOWNLOAD_SYSTEM)
async def handle_download_button(context: InteractionContext, table_id: int, game: str) -> None:
    await export_system(context, game, table_id)


async def get_game_choices(caller: Caller) -> list[tuple[str, str]]:
    systems = await display_service.list_available_systems(caller)
    return [(system.name, system.id) for system in systems]
