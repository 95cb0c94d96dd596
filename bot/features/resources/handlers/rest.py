"""Handlers for /gm rest and the components of its card."""

from bot.application.caller import Caller
from bot.features.characters.undo.handlers import show_undone_card
from bot.features.resources import routes
from bot.features.resources.cards.rest import build_rest_card
from bot.features.resources.service import released_undo
from bot.features.resources.service import rest as rest_service
from bot.ui.card_updates import HISTORY_HINT, edit_or_repost_card
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import handle_component


async def handle_rest_command(
    context: InteractionContext, rest_type: str | None, character_name: str | None
) -> None:
    view = await rest_service.start_rest(context.caller, rest_type, character_name)
    await context.send_public(build_rest_card(view), failure_advice=HISTORY_HINT)


@handle_component(routes.SELECT_REST_TYPE)
async def handle_rest_type_select(context: InteractionContext, rest_id: int) -> None:
    view = await rest_service.select_rest_type(context.caller, rest_id, context.selected_values[0])
    await edit_or_repost_card(context, build_rest_card(view), context.source_reference)


@handle_component(routes.UNDO_REST)
async def handle_undo_button(context: InteractionContext, rest_id: int) -> None:
    await show_undone_card(context, await released_undo.undo_rest(context.caller, rest_id))


async def get_rest_type_choices(
    caller: Caller, character_name: str | None
) -> list[tuple[str, str]]:
    rest_types = await rest_service.list_rest_types(caller, character_name)
    return [(rest_type, rest_type) for rest_type in rest_types]
