"""Compute the exact probabilities of a dice expression or a check."""

from copy import replace
from dataclasses import dataclass

from bot.application.caller import Caller
from bot.application.table_context import TableContext
from bot.application.transactions import read_transaction
from bot.features.rolls.service import parse_and_bind_line
from bot.workers.odds import OddsSummary, summarize_check_odds, summarize_odds
from rules import dice
from rules.checks.lookup import parse_check_line
from rules.checks.preparation import PreparedCheck
from rules.checks.resolution import prepare_check
from rules.dice.cost import check_cost, to_single_expression


@dataclass(frozen=True, slots=True)
class OddsViewModel:
    line: dice.RollLine
    character_name: str
    """The character whose sheet supplied values, or "" if none did."""
    target: int | None
    statistics: OddsSummary
    check: PreparedCheck | None = None


async def compute_odds(caller: Caller, input_text: str, target: int | None) -> OddsViewModel:
    """Return the odds of dice, or of the check that `input_text` names with difficulty `target`."""
    subject, character_name = await _parse_subject(caller, input_text, target)
    workers = caller.app.workers
    if isinstance(subject, PreparedCheck):
        with workers.reserve_user_slot(caller.user_id):
            statistics = await workers.run_job(summarize_check_odds, subject)
        line = dice.RollLine((dice.RollStatement(subject.expr),))
        return OddsViewModel(line, character_name, None, statistics, subject)
    expression = to_single_expression(subject)
    check_cost(expression)  # Checked here so that a rejection never waits for a worker.
    with workers.reserve_user_slot(caller.user_id):
        statistics = await workers.run_job(summarize_odds, expression, target)
    return OddsViewModel(subject, character_name, target, statistics)


@read_transaction
async def _parse_subject(
    context: TableContext, input_text: str, target: int | None
) -> tuple[dice.RollLine | PreparedCheck, str]:
    character = context.active_character
    if character and (check := parse_check_line(character.evaluator, input_text)):
        return prepare_check(character.evaluator, replace(check, difficulty=target)), character.name
    line, character = parse_and_bind_line(context, input_text)
    return line, character.name if character else ""
