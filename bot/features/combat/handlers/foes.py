"""Handlers for /foe."""

from bot.application.caller import Caller
from bot.features.combat import routes
from bot.features.combat.cards.foes import build_foe_list_card, build_foes_panel
from bot.features.combat.handlers.fights import update_public_messages
from bot.features.combat.service import foes as foe_service
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import handle_component
from rules.combat.foes import FoeInput


async def handle_add_command(
    context: InteractionContext, foe_input: FoeInput, companion_of: str
) -> None:
    view = await foe_service.add_foes(context.caller, None, foe_input, companion_of)
    await context.send_ephemeral(build_foes_panel(view))
    await update_public_messages(context, view)


async def show_foe_list(context: InteractionContext, page_index: int = 0) -> None:
    view = await foe_service.list_foes(context.caller)
    await context.update_or_send_ephemeral(build_foe_list_card(view, page_index))


@handle_component(routes.SHOW_FOE_PAGE)
async def show_foe_page(context: InteractionContext, page_index: int) -> None:
    await show_foe_list(context, page_index)


async def handle_save_command(context: InteractionContext, name: str) -> None:
    foe, has_replaced = await foe_service.save_creature(context.caller, name)
    detail = ", in place of the earlier one" if has_replaced else ""
    await context.send_ephemeral(
        f"Saved {foe.name}{detail}. /foe add and Add foes now bring its numbers and actions."
    )


async def handle_remove_command(context: InteractionContext, name: str) -> None:
    foe, view = await foe_service.remove_foe(context.caller, name)
    await context.send_ephemeral(
        f"{foe} is out of the fight." if view else f"Deleted the saved creature {foe}."
    )
    if view:
        await update_public_messages(context, view)


async def get_creature_choices(caller: Caller) -> list[tuple[str, str]]:
    return [(name, name) for name in await foe_service.list_creature_names(caller)]


async def get_foe_choices(caller: Caller, *, include_saved: bool) -> list[tuple[str, str]]:
    names = await foe_service.list_foe_names(caller, include_saved=include_saved)
    return [(name, name) for name in names]
