"""Handlers for the GM's panel that rearranges the order."""

from bot.features.combat import routes
from bot.features.combat.cards.order import INITIATIVE_MODAL, build_order_panel
from bot.features.combat.handlers.fights import update_public_messages
from bot.features.combat.service import fights, turns
from bot.features.combat.service.fights import FightViewModel
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import handle_component, handle_modal

_ACTION = "change the order"


@handle_component(routes.SHOW_ORDER)
async def show_order_panel(context: InteractionContext, fight_key: int) -> None:
    view = await fights.get_fight_for_gm(context.caller, fight_key, _ACTION)
    await context.update_or_send_ephemeral(build_order_panel(view, 0))


@handle_component(routes.SELECT_COMBATANT)
async def select_combatant(context: InteractionContext, fight_key: int, _chunk_index: int) -> None:
    view = await fights.get_fight_for_gm(context.caller, fight_key, _ACTION)
    await context.update_or_send_ephemeral(build_order_panel(view, int(context.selected_values[0])))


@handle_component(routes.MOVE_COMBATANT)
async def move_combatant(
    context: InteractionContext, fight_key: int, combatant_id: int, other_id: int, is_later: bool
) -> None:
    view = await turns.move_combatant(
        context.caller, fight_key, combatant_id, other_id, is_later=is_later
    )
    await _respond_with_order(context, view, combatant_id)


@handle_component(routes.DELAY_TURN)
async def delay_turn(
    context: InteractionContext, fight_key: int, combatant_id: int, _chunk_index: int
) -> None:
    view = await turns.move_combatant(
        context.caller, fight_key, combatant_id, int(context.selected_values[0]), is_later=True
    )
    await _respond_with_order(context, view, combatant_id)


@handle_component(routes.SET_INITIATIVE)
async def open_initiative_modal(
    context: InteractionContext, fight_key: int, _combatant_id: int
) -> None:
    await fights.get_fight_for_gm(context.caller, fight_key, _ACTION)
    await context.open_modal(INITIATIVE_MODAL)


@handle_modal(routes.SET_INITIATIVE)
async def submit_initiative_modal(
    context: InteractionContext, fight_key: int, combatant_id: int
) -> None:
    input_text = context.get_modal_value(routes.NEW_INITIATIVE_KEY)
    view = await turns.set_initiative(context.caller, fight_key, combatant_id, input_text)
    await _respond_with_order(context, view, combatant_id)


async def _respond_with_order(
    context: InteractionContext, view: FightViewModel, combatant_id: int
) -> None:
    await context.update_or_send_ephemeral(build_order_panel(view, combatant_id))
    await update_public_messages(context, view)
