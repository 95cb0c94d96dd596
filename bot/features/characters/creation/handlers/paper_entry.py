"""Handlers for /character enter."""

from bot.features.characters.creation import routes
from bot.features.characters.creation.cards import paper_entry as cards
from bot.features.characters.creation.service import paper_entry as service
from bot.features.characters.handlers import show_character
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import handle_component, handle_modal


async def enter_character(context: InteractionContext, system_name: str | None) -> None:
    views = await service.list_matching_entries(context.caller, system_name)
    if len(views) > 1:
        await context.update_or_send_ephemeral(cards.build_game_selection_card(views))
    elif views[0].paper.scores:
        await context.update_or_send_ephemeral(cards.build_entry_card(views[0]))
    else:
        context.custom_id = routes.ENTER_BASICS(views[0].system.id)
        await context.open_modal(cards.build_basics_modal(views[0]))


@handle_component(routes.ENTER_CHARACTER)
async def open_paper_entry(context: InteractionContext) -> None:
    await enter_character(context, None)


@handle_component(routes.ENTER_BASICS)
async def open_basics_modal(context: InteractionContext, system_id: str) -> None:
    [view] = await service.list_matching_entries(context.caller, system_id)
    await context.open_modal(cards.build_basics_modal(view))


@handle_modal(routes.ENTER_BASICS)
async def submit_basics(context: InteractionContext, system_id: str) -> None:
    keys = (routes.NAME_KEY, routes.LEVEL_KEY, routes.SCORES_KEY)
    view = await service.save_basics(context.caller, system_id, *map(context.get_modal_value, keys))
    await context.update_or_send_ephemeral(cards.build_entry_card(view))


@handle_component(routes.SHOW_ENTRY_PAGE)
async def show_entry_page(context: InteractionContext, page: int) -> None:
    view = await service.get_entry_view(context.caller)
    await context.update_or_send_ephemeral(cards.build_entry_card(view, page))


@handle_component(routes.SELECT_ENTRY_OPTIONS)
async def select_options(context: InteractionContext, system_id: str, question_index: int) -> None:
    view = await service.select_options(
        context.caller, system_id, question_index, context.selected_values
    )
    await context.update_or_send_ephemeral(cards.build_entry_card(view))


@handle_component(routes.ENTER_NUMBERS)
async def open_numbers_modal(context: InteractionContext, system_id: str) -> None:
    view = await service.get_entry_view(context.caller, system_id)
    await context.open_modal(cards.build_numbers_modal(view))


@handle_modal(routes.ENTER_NUMBERS)
async def submit_numbers(context: InteractionContext, system_id: str) -> None:
    numbers_text = "\n".join(map(context.get_modal_value, (routes.NUMBERS_KEY, routes.TRAITS_KEY)))
    view_model = await service.save_numbers(
        context.caller, system_id, context.modal_values, numbers_text
    )
    await show_character(context, view_model)
