"""Handlers for /counter."""

from bot.application import autocomplete
from bot.application.caller import Caller
from bot.features.characters.handlers import update_request_cards
from bot.features.resources.cards.counters import build_counter_card
from bot.features.resources.service import counters as counters_service
from bot.features.resources.service.counters import CounterViewModel
from bot.ui.interaction_context import InteractionContext


async def handle_add_command(
    context: InteractionContext,
    character_name: str | None,
    name: str,
    maximum: str,
    initial: int | None,
    reset: str,
) -> None:
    view = await counters_service.add_counter(
        context.caller, character_name, name, maximum, initial, reset
    )
    await _send_counter_card(context, view)


async def handle_remove_command(
    context: InteractionContext, character_name: str | None, name: str
) -> None:
    view = await counters_service.remove_counter(context.caller, character_name, name)
    await _send_counter_card(context, view)


async def get_counter_choices(caller: Caller, character_name: str | None) -> list[tuple[str, str]]:
    evaluator = await autocomplete.get_sheet_evaluator(caller, character_name)
    return [(str(evaluator.get_resource(name)), name) for name in evaluator.sheet.counters]


async def get_reset_choices(caller: Caller, character_name: str | None) -> list[tuple[str, str]]:
    evaluator = await autocomplete.get_sheet_evaluator(caller, character_name)
    return [(name, name) for name in evaluator.system.file.rests]


async def _send_counter_card(context: InteractionContext, view: CounterViewModel) -> None:
    await context.send_public(build_counter_card(view), failure_advice="/sheet shows the change.")
    await update_request_cards(context, view.character_view)
