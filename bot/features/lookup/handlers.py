"""Handlers for /lookup."""

from bot.application.caller import Caller
from bot.features.lookup import routes, service
from bot.features.lookup.cards import build_lookup_card
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import handle_component


async def handle_lookup_command(context: InteractionContext, name: str) -> None:
    view = await service.find_entry(context.caller, name)
    await context.send_ephemeral(build_lookup_card(view, 0))


@handle_component(routes.SHOW_ENTRY_PAGE)
async def show_entry_page(context: InteractionContext, name_digest: str, page_index: int) -> None:
    view = await service.get_entry(context.caller, name_digest)
    await context.update_or_send_ephemeral(build_lookup_card(view, page_index))


async def get_entry_choices(caller: Caller) -> list[tuple[str, str]]:
    return [(name, name) for name in await service.list_entry_names(caller)]
