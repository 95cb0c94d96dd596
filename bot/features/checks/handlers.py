"""Handlers for /gm call and the buttons on a group check."""

from bot.application.caller import Caller
from bot.features.checks import routes, service
from bot.features.checks.cards import build_gm_card, build_group_check_card, build_post_prompt_card
from bot.features.checks.service import GroupCheckViewModel
from bot.ui.card_updates import edit_or_repost_card
from bot.ui.components import AccentColor, build_message_card
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import handle_component, handle_stale_state
from rules.rolls.model import CheckParameters


async def handle_call_command(
    context: InteractionContext, requested_check: CheckParameters, *, secret: bool
) -> None:
    view = await service.create_group_check(context.caller, requested_check, secret=secret)
    if not secret:
        await context.send_public(build_group_check_card(view))
        return
    # Discord shows everyone the options of a command whose response is public.
    await context.update_or_send_ephemeral(build_gm_card(view))
    if not await context.send_to_channel(build_group_check_card(view), context.channel_id):
        await context.send_ephemeral(build_post_prompt_card(view.group_check))


@handle_component(routes.POST_GROUP_CHECK)
async def post_secret_group_check(context: InteractionContext, group_check_id: int) -> None:
    view = await service.get_group_check_for_gm(context.caller, group_check_id, "call for a check")
    await context.update_or_send_ephemeral(build_gm_card(view))
    await context.send_public(build_group_check_card(view), failure_advice="Use /gm call again.")


@handle_component(routes.ROLL_GROUP_CHECK)
async def handle_roll_button(context: InteractionContext, group_check_id: int) -> None:
    view = await service.respond_to_group_check(context.caller, group_check_id)
    if context.is_source_ephemeral:  # The button is on /help, and the public card's id is unknown.
        await context.send_public(
            build_group_check_card(view, ping=False), failure_advice="/dice log shows your roll."
        )
    else:
        await _update_card(context, view)


@handle_component(routes.VIEW_SECRET_RESULTS)
async def show_secret_results(context: InteractionContext, group_check_id: int) -> None:
    view = await service.get_group_check_for_gm(context.caller, group_check_id, "see who passed")
    await context.update_or_send_ephemeral(build_gm_card(view))


@handle_component(routes.REVEAL_DIFFICULTY)
async def handle_reveal_button(context: InteractionContext, group_check_id: int) -> None:
    await _update_card(context, await service.reveal_difficulty(context.caller, group_check_id))


@handle_component(routes.SET_CLOSED)
async def handle_close_button(
    context: InteractionContext, group_check_id: int, closed: bool
) -> None:
    view = await service.set_group_check_closed(context.caller, group_check_id, closed=closed)
    await _update_card(context, view)


@handle_stale_state(GroupCheckViewModel)
async def show_current_group_check(
    context: InteractionContext, view: GroupCheckViewModel, message: str
) -> None:
    if not context.is_source_ephemeral:
        await _update_card(context, view)
    await context.send_ephemeral(build_message_card(message, accent=AccentColor.DANGER))


async def get_check_choices(caller: Caller) -> list[tuple[str, str]]:
    return await service.list_check_choices(caller)


async def _update_card(context: InteractionContext, view: GroupCheckViewModel) -> None:
    await edit_or_repost_card(context, build_group_check_card(view), context.source_reference)
