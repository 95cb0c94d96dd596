"""Handlers for /dice reveal and its confirmation."""

from bot.features.fairness import routes
from bot.features.fairness.cards.reveal import build_reveal_card, build_reveal_confirmation_card
from bot.features.fairness.service import reveal as reveal_service
from bot.features.fairness.service.reveal import RevealViewModel
from bot.ui.components import build_message_card
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import handle_component


async def handle_reveal_command(
    context: InteractionContext, period: int | None, is_secret: bool
) -> None:
    if is_secret:
        view = await reveal_service.get_unpublished_period(context.caller, period)
        await context.send_ephemeral(build_reveal_confirmation_card(view))
    else:
        await _publish_seed(context, await reveal_service.reveal_seed(context.caller, period))


@handle_component(routes.CONFIRM_REVEAL)
async def handle_confirm_button(context: InteractionContext, table_id: int, period: int) -> None:
    view = await reveal_service.reveal_secret_seed(context.caller, table_id, period)
    await context.update_or_send_ephemeral(build_message_card(f"Period {period} is published."))
    await _publish_seed(context, view)


async def _publish_seed(context: InteractionContext, view: RevealViewModel) -> None:
    advice = f"Run /dice reveal again, with period:{view.period.number}, to post it."
    if await context.send_public(build_reveal_card(view), failure_advice=advice):
        await reveal_service.mark_reveal_posted(context.caller, view)
