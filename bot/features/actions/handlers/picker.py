"""Handlers for picking an action and its targets from a turn's card."""

from collections.abc import Sequence
from copy import replace

from bot.features.actions import routes
from bot.features.actions.cards.picker import NO_TARGET, build_picker_card
from bot.features.actions.handlers.uses import send_use_card
from bot.features.actions.service import picker as picker_service
from bot.features.actions.service import uses as uses_service
from bot.features.actions.state import Picker
from bot.ui.components import build_message_card
from bot.ui.interaction_context import InteractionContext
from bot.ui.redelivery import apply_or_get_original
from bot.ui.router import handle_component


@handle_component(routes.PICK_ACTION)
async def handle_action_button(context: InteractionContext, actor_id: int, action_key: int) -> None:
    await _show_picker(context, Picker(context.caller.interaction_id, actor_id, action_key))


@handle_component(routes.SHOW_PICKER)
async def handle_option_button(context: InteractionContext, picker: Picker) -> None:
    await _show_picker(context, picker)


@handle_component(routes.SELECT_ACTION)
async def handle_action_select(context: InteractionContext, picker: Picker) -> None:
    action_key = int(context.selected_values[0])
    await _show_picker(context, replace(picker, action_key=action_key, slot_level=0))


@handle_component(routes.SELECT_SLOT)
async def handle_slot_select(context: InteractionContext, picker: Picker) -> None:
    await _show_picker(context, replace(picker, slot_level=int(context.selected_values[0])))


@handle_component(routes.SELECT_TARGETS)
async def handle_target_select(context: InteractionContext, picker: Picker) -> None:
    target_ids = list(map(int, context.selected_values))
    if (await picker_service.get_picker(context.caller, picker)).is_cumulative:
        view = await picker_service.save_page_selection(context.caller, picker, target_ids)
        await context.update_or_send_ephemeral(build_picker_card(view))
    else:
        await _use_action(context, picker, target_ids)


@handle_component(routes.USE_ON_TARGET)
async def handle_target_button(context: InteractionContext, picker: Picker, target_id: int) -> None:
    await _use_action(context, picker, [] if target_id == NO_TARGET else [target_id])


@handle_component(routes.USE_ON_SIDE)
async def handle_side_button(context: InteractionContext, picker: Picker) -> None:
    view = await picker_service.get_picker(context.caller, picker)
    await _use_or_show_picker(context, view, view.likely_ids)


@handle_component(routes.USE_ON_SELECTION)
async def handle_selection_button(context: InteractionContext, picker: Picker) -> None:
    view = await picker_service.get_picker(context.caller, picker)
    await _use_or_show_picker(context, view, view.selected_ids)


async def _use_or_show_picker(
    context: InteractionContext, view: picker_service.PickerViewModel, target_ids: Sequence[int]
) -> None:
    if target_ids:
        await _use_action(context, view.picker, target_ids)
    else:
        await context.update_or_send_ephemeral(build_picker_card(view))


async def _show_picker(context: InteractionContext, picker: Picker) -> None:
    view = await picker_service.get_picker(context.caller, picker)
    await context.update_or_send_ephemeral(build_picker_card(view))


async def _use_action(
    context: InteractionContext, picker: Picker, target_ids: Sequence[int]
) -> None:
    view = await apply_or_get_original(
        picker_service.use_picked_action(context.caller, picker, target_ids),
        lambda: uses_service.get_use(context.caller, picker.id),
    )
    await context.update_or_send_ephemeral(build_message_card(f"Used {view.use.resolution.name}."))
    await send_use_card(context, view)
