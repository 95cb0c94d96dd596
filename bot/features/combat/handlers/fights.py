"""Handlers for /initiative, and for changing a fight's turn and ending it."""

import asyncio
from contextlib import suppress
from typing import cast

from bot.application.caller import ChangedSheets
from bot.application.errors import StaleStateError
from bot.features.actions.cards.picker import build_picker_card, build_turn_controls
from bot.features.actions.service.picker import get_picker
from bot.features.actions.state import Picker
from bot.features.combat import routes
from bot.features.combat.cards.fights import build_fight_card, build_summary_card, build_turn_notice
from bot.features.combat.cards.foes import (
    build_foes_panel,
)
from bot.features.combat.service import fight_cards, fights, turns
from bot.features.combat.service.fights import FightViewModel
from bot.ui.card_updates import edit_or_repost_card
from bot.ui.channel_publisher import CardPublisher
from bot.ui.components import AccentColor, Card, build_message_card
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import ChangeListener, handle_component, handle_stale_state
from rules.character.request import MessageReference
from rules.combat.initiative import TurnPosition
from rules.common.errors import UserError

_POST_FAILURE_HINT = "/initiative shows the fight."
_CLOSED_NOTICE = build_message_card("Turn ended.")
_RESUMED_NOTICE = build_message_card("The fight was resumed.")


async def show_fight(context: InteractionContext) -> None:
    await _publish_fight_card(context, await fights.get_or_start_fight(context.caller), None)


@handle_component(routes.ADVANCE_TURN)
async def handle_next_turn_button(
    context: InteractionContext, fight_key: int, expected_position: TurnPosition
) -> None:
    view = await turns.advance_turn(context.caller, fight_key, expected_position)
    await respond_with_fight(context, view)
    await _offer_foe_actions(context, view)


@handle_component(routes.REWIND_TURN)
async def handle_back_button(
    context: InteractionContext, fight_key: int, expected_position: TurnPosition
) -> None:
    view = await turns.rewind_turn(context.caller, fight_key, expected_position)
    await respond_with_fight(context, view)


@handle_component(routes.END_TURN)
async def handle_end_turn_button(
    context: InteractionContext, fight_key: int, expected_position: TurnPosition
) -> None:
    """End the turn from its notice.

    If a foe is next and no roll has been posted below the notice, reuse it.
    """
    try:
        view = await turns.advance_turn(context.caller, fight_key, expected_position)
    except StaleStateError as error:
        # `show_current_fight` would treat the notice as a fight card.
        live_notice = cast("FightViewModel", error.view_model).fight.notice
        if context.source_reference and context.source_reference != live_notice:
            await context.edit_message(context.source_reference, _CLOSED_NOTICE)
        raise UserError(str(error)) from error
    is_latest = view.fight.notice_roll_number in (0, view.table.period.next_roll_number)
    reused_notice = context.source_reference if is_latest and not view.current_player_id else None
    if context.source_reference:
        notice = build_turn_notice(view) if reused_notice else _CLOSED_NOTICE
        await context.edit_message(context.source_reference, notice)
    await update_public_messages(context, view, reused_notice)
    await _offer_foe_actions(context, view)


@handle_component(routes.SET_ENDED)
async def handle_end_button(context: InteractionContext, fight_key: int, ended: bool) -> None:
    view = await fights.set_fight_ended(context.caller, fight_key, ended=ended)
    source_reference = context.source_reference
    if ended or not source_reference or source_reference == view.fight.card:
        await respond_with_fight(context, view)
        return
    await context.edit_message(source_reference, build_fight_card(view))
    await _store_card_reference(context, view, source_reference)
    await _update_turn_notice(context, view)


@ChangeListener
async def handle_changed_sheets(
    context: InteractionContext, table_id: int, changed_sheets: ChangedSheets
) -> None:
    """End a finished foe's turn, and update the fights that show `changed_sheets`."""
    if not changed_sheets.may_affect_fight:
        return
    foe_id = changed_sheets.finished_foe_id
    if foe_id and (next_view := await turns.end_foe_turn(context.caller, foe_id)):
        await update_public_messages(context, next_view)
        await _offer_foe_actions(context, next_view)
    await refresh_fight_cards(context, table_id, changed_sheets)


async def refresh_fight_cards(
    context: CardPublisher, table_id: int, changed_sheets: ChangedSheets | None
) -> None:
    """Update the fights that show `changed_sheets`, or all of them if it is None."""
    caller = context.caller
    for view, has_lost_character in await fight_cards.list_affected_fights(
        caller, table_id, changed_sheets
    ):
        if has_lost_character:
            updated_view = await fight_cards.remove_retired_characters(caller, table_id, view)
            await update_public_messages(context, updated_view)
        elif view.turn_changed:
            await update_public_messages(context, view)
        elif view.fight.card:
            edits = [context.try_edit_message(view.fight.card, build_fight_card(view))]
            if view.fight.notice and view.fight.notice_position == view.order.position:
                edits.append(context.try_edit_message(view.fight.notice, build_turn_notice(view)))
            await asyncio.gather(*edits)


@handle_stale_state(FightViewModel)
async def show_current_fight(
    context: InteractionContext, view: FightViewModel, message: str
) -> None:
    await respond_with_fight(context, view)
    await context.send_ephemeral(build_message_card(message, accent=AccentColor.DANGER))


async def respond_with_fight(context: InteractionContext, view: FightViewModel) -> None:
    """Update the source message (the GM's panel or a public card), then the fight's card."""
    source_reference = context.source_reference
    if context.is_source_ephemeral:
        if view.viewer_is_gm:
            await context.update_or_send_ephemeral(build_foes_panel(view))
    elif source_reference and source_reference != view.fight.card:
        await context.edit_message(
            source_reference, _build_superseded_card(source_reference, view.fight.card)
        )
    await update_public_messages(context, view)


async def update_public_messages(
    context: CardPublisher, view: FightViewModel, reused_notice: MessageReference | None = None
) -> None:
    """Update the card and the turn notice concurrently, so that a slow edit delays no ping."""
    await asyncio.gather(
        _publish_fight_card(context, view, view.fight.card),
        _update_turn_notice(context, view, reused_notice),
    )


async def _offer_foe_actions(context: InteractionContext, view: FightViewModel) -> None:
    """Open the picker for a GM who has just started a foe's turn, which saves pressing Act."""
    foe = view.current_participant
    if view.viewer_is_gm and foe and not foe.player_id and build_turn_controls(foe):
        with suppress(UserError):  # The turn is saved, even if the foe has since left.
            picker = Picker(context.caller.interaction_id, foe.id, 0)
            await context.send_ephemeral(
                build_picker_card(await get_picker(context.caller, picker))
            )


async def _update_turn_notice(
    context: CardPublisher, view: FightViewModel, reused_notice: MessageReference | None = None
) -> None:
    """If the turn changed, ping the current player and close the previous turn's notice."""
    if not view.turn_changed:
        return
    fight, notice = view.fight, reused_notice
    if view.summary and view.order.position.round:
        notice = await context.send_public(build_summary_card(view, view.summary), fight.id)
    elif view.current_participant and not (fight.ended or reused_notice):
        notice = await context.send_public(
            build_turn_notice(view),
            fight.id,
            failure_advice="Tell the next player that it is their turn.",
        )
    stale_notice = await fight_cards.set_notice_message(context.caller, fight, notice)
    if stale_notice and stale_notice != context.source_reference:
        await context.try_edit_message(
            stale_notice, _RESUMED_NOTICE if view.is_resumed else _CLOSED_NOTICE
        )


async def _publish_fight_card(
    context: CardPublisher, view: FightViewModel, reference: MessageReference | None
) -> None:
    """Edit the card at `reference`, or post a new card that supersedes the stored one."""
    if new_reference := await edit_or_repost_card(
        context,
        build_fight_card(view),
        reference,
        channel_id=view.fight.id,
        failure_advice=_POST_FAILURE_HINT,
    ):
        await _store_card_reference(context, view, new_reference)


async def _store_card_reference(
    context: CardPublisher, view: FightViewModel, reference: MessageReference
) -> None:
    """Make the message at `reference`, which displays `view`, the fight's only live card."""
    current_view, previous_reference = await fight_cards.set_card_message(
        context.caller, view.fight, reference
    )
    if (current_card := build_fight_card(current_view)) != build_fight_card(view):
        # A concurrent change could not edit this message, because its ID was not stored yet.
        await context.edit_message(reference, current_card)
    if previous_reference and previous_reference != reference:
        await context.edit_message(
            previous_reference, _build_superseded_card(previous_reference, reference)
        )


def _build_superseded_card(
    reference: MessageReference, live_reference: MessageReference | None
) -> Card:
    is_above = live_reference and live_reference.message_id < reference.message_id
    return build_message_card(f"The fight goes on {'above' if is_above else 'below'}.")
