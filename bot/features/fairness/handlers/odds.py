"""Handler for /odds."""

from bot.application.caller import Caller
from bot.features.fairness.cards.action_odds import build_action_odds_card
from bot.features.fairness.cards.odds import build_odds_card
from bot.features.fairness.service import action_odds
from bot.features.fairness.service import odds as odds_service
from bot.features.rolls.handlers.autocomplete import get_expression_or_check_choices
from bot.ui.interaction_context import InteractionContext


async def show_odds(context: InteractionContext, input_text: str, target: int | None) -> None:
    if query := await action_odds.find_action_query(context.caller, input_text, target):
        odds = await action_odds.compute_odds(context.caller, query)
        await context.update_or_send_ephemeral(build_action_odds_card(query, odds))
        return
    view = await odds_service.compute_odds(context.caller, input_text, target)
    await context.update_or_send_ephemeral(build_odds_card(view))


async def get_subject_choices(caller: Caller, input_text: str) -> list[tuple[str, str]]:
    choices = await get_expression_or_check_choices(caller, input_text)
    choices += await action_odds.list_action_completions(caller, input_text)
    return list(dict.fromkeys(choices))
