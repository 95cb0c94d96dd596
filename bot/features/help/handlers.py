"""Handlers for /help and its controls."""

from bot.features.combat.handlers.fights import show_fight
from bot.features.help import routes, service
from bot.features.help.cards.overview import build_help_card, build_invitation_card
from bot.features.help.cards.topics import build_topic_card
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import handle_component
from bot.ui.shared_routes import SHOW_HELP


async def show_help(context: InteractionContext) -> None:
    await context.update_or_send_ephemeral(
        build_help_card(await service.get_help_view(context.caller))
    )


@handle_component(SHOW_HELP)
async def reopen_help(context: InteractionContext) -> None:
    await show_help(context)


@handle_component(routes.SELECT_TOPIC)
async def show_topic(context: InteractionContext) -> None:
    view = await service.get_help_view(context.caller)
    await context.update_or_send_ephemeral(
        build_topic_card(view, context.selected_values[0]) or build_help_card(view)
    )


@handle_component(routes.INVITE_PLAYERS)
async def invite_players(context: InteractionContext) -> None:
    table = await service.get_invitation_table(context.caller)
    await context.send_public(build_invitation_card(table, context.caller.user_id))


@handle_component(routes.SHOW_FIGHT)
async def show_active_fight(context: InteractionContext) -> None:
    """Repost the fight's card. Unlike /initiative, this starts no fight if that one has ended."""
    view = await service.get_help_view(context.caller)
    if view.fight_order is None:
        await context.update_or_send_ephemeral(build_help_card(view, "That fight has ended."))
    else:
        await show_fight(context)
