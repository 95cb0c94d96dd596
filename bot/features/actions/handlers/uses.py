"""Handlers for /use, and for the buttons on its card."""

from bot.features.actions import routes
from bot.features.actions.cards import uses as use_cards
from bot.features.actions.cards.picker import build_picker_card
from bot.features.actions.service import amendments as amendments_service
from bot.features.actions.service import uses as uses_service
from bot.features.actions.service.saving import UseViewModel
from bot.features.characters.handlers import update_request_cards
from bot.ui.card_updates import edit_or_repost_card
from bot.ui.interaction_context import InteractionContext
from bot.ui.redelivery import apply_or_get_original
from bot.ui.router import handle_component, handle_modal, handle_stale_state
from rules.combat.actions.amendments import Amendment
from rules.combat.actions.planning import UseOptions
from rules.common.text import normalize_whitespace

_POST_FAILURE_HINT = "The action stands: /dice log and /sheet show it."


async def handle_use_command(
    context: InteractionContext,
    actor_name: str | None,
    action_name: str,
    target_names: str,
    options: UseOptions,
) -> None:
    caller = context.caller
    view = await apply_or_get_original(
        uses_service.use_named_action(caller, actor_name, action_name, target_names, options),
        lambda: uses_service.get_use(caller, caller.interaction_id),
    )
    await send_use_card(context, view)


async def send_use_card(context: InteractionContext, view: UseViewModel) -> None:
    await context.send_public(use_cards.build_use_card(view), failure_advice=_POST_FAILURE_HINT)
    await _update_related_cards(context, view)


@handle_component(routes.RULE_ON_HIT)
async def handle_hit_button(
    context: InteractionContext, use_id: int, attempt_number: int, is_hit: bool
) -> None:
    view = await amendments_service.rule_on_hit(
        context.caller, use_id, attempt_number, is_hit=is_hit
    )
    await _edit_use_card(context, view)


@handle_component(routes.ANSWER_CONSENT)
async def handle_consent_button(context: InteractionContext, use_id: int, is_given: bool) -> None:
    view = await amendments_service.answer_consent(context.caller, use_id, is_given=is_given)
    await _edit_use_card(context, view)


@handle_component(routes.AMEND)
async def handle_amend_button(context: InteractionContext, use_id: int) -> None:
    reference = None if context.is_source_ephemeral else context.source_reference
    view = await amendments_service.begin_amendment(context.caller, use_id, reference)
    await context.open_modal(use_cards.build_amendment_modal(view))


@handle_modal(routes.AMEND)
async def handle_amend_modal(context: InteractionContext, use_id: int) -> None:
    amendment = Amendment(
        int(context.get_modal_value(use_cards.ATTEMPT_KEY) or 0),
        normalize_whitespace(context.get_modal_value(use_cards.ROLL_BONUS_KEY)),
        normalize_whitespace(context.get_modal_value(use_cards.AMOUNT_BONUS_KEY)),
        context.get_modal_value(use_cards.CRITICAL_KEY) == "1",
    )
    view = await amendments_service.request_amendment(context.caller, use_id, amendment)
    await _edit_use_card(context, view)


@handle_component(routes.RULE_ON_AMENDMENT)
async def handle_amendment_ruling_button(
    context: InteractionContext, use_id: int, revision: int, is_allowed: bool
) -> None:
    view = await amendments_service.rule_on_amendment(
        context.caller, use_id, revision, is_allowed=is_allowed
    )
    await _edit_use_card(context, view)


@handle_component(routes.ADD_EXTRA)
async def handle_extra_button(
    context: InteractionContext, use_id: int, extra_key: int, slot_level: int
) -> None:
    view = await amendments_service.add_extra(context.caller, use_id, extra_key, slot_level)
    await _edit_use_card(context, view)


@handle_component(routes.REPEAT_ATTACK)
async def handle_repeat_button(context: InteractionContext, use_id: int) -> None:
    earlier_view, next_view = await amendments_service.repeat_attack(context.caller, use_id)
    await _edit_use_card(context, earlier_view)
    if isinstance(next_view, UseViewModel):
        await send_use_card(context, next_view)
    else:
        await context.send_ephemeral(build_picker_card(next_view))


@handle_stale_state(UseViewModel)
async def handle_stale_use(context: InteractionContext, view: UseViewModel, message: str) -> None:
    await _edit_use_card(context, view)
    await context.send_ephemeral(message)


async def _edit_use_card(context: InteractionContext, view: UseViewModel) -> None:
    # A modal that was reopened from an error's Fix button has that error as its source.
    reference = view.use.card if context.is_source_ephemeral else context.source_reference
    card = use_cards.build_use_card(view)
    await edit_or_repost_card(context, card, reference, failure_advice=_POST_FAILURE_HINT)
    await _update_related_cards(context, view)


async def _update_related_cards(context: InteractionContext, view: UseViewModel) -> None:
    for character_view in view.character_views:
        await update_request_cards(context, character_view)
