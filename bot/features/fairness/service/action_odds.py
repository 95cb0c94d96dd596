"""Compute the exact odds of an action against a defence that the caller types."""

from dataclasses import dataclass

from bot.application.caller import Caller
from bot.application.table_context import TableContext
from bot.application.transactions import read_transaction
from rules.checks.lookup import parse_check_line, split_advantage_word
from rules.combat.actions import planning
from rules.combat.participants import Participant
from rules.common.errors import UserError
from rules.common.text import index_spellings, normalize_name
from rules.rolls.model import AdvantageMode
from rules.sheet.action_text import describe_action
lazy from rules.combat.actions.odds import ActionOdds, compute_action_odds


@dataclass(frozen=True, slots=True)
class ActionQuery:
    character_name: str
    action_name: str
    summary: str
    advantage_mode: AdvantageMode | None
    defence: int | None
    strikes: list[planning.StrikeInputs]


async def compute_odds(caller: Caller, query: ActionQuery) -> ActionOdds:
    with caller.app.workers.reserve_user_slot(caller.user_id):
        return await caller.app.workers.run_job(compute_action_odds, query.strikes)


@read_transaction
async def find_action_query(
    context: TableContext, input_text: str, defence: int | None
) -> ActionQuery | None:
    """Return the query if `input_text` names an action of the caller's active character."""
    character = context.active_character
    if character is None or parse_check_line(character.evaluator, input_text):
        return None
    actor = Participant.from_character(character)
    spellings = index_spellings(action.name for action in planning.list_usable_actions(actor))
    name, mode = normalize_name(input_text), None
    if name not in spellings:
        name, mode = split_advantage_word(input_text)
    if name not in spellings:
        return None
    action = planning.resolve_action(actor, spellings[name])
    options = planning.UseOptions(mode)
    attacks = [
        (step, planning.prepare_attack(step, None, options, defence) if step.entry.attack else None)
        for step in planning.list_steps(actor, action, None)
    ]
    strikes = [
        planning.StrikeInputs(attack.check if attack else None, planning.bind_damage(step, None))
        for step, attack in attacks
    ]
    if not any(strike.attack or strike.damage for strike in strikes):
        raise UserError(f"{action.name} has no attack or damage. Give /odds the dice themselves.")
    first_attack = next((attack for _, attack in attacks if attack), None)
    if first_attack and first_attack.is_undecidable:
        raise UserError("Add the defence to hit, as in target:15.")
    return ActionQuery(
        character.name,
        action.name,
        describe_action(action),
        first_attack.advantage_mode if first_attack else None,
        defence if first_attack else None,
        strikes,
    )


@read_transaction
async def list_action_completions(context: TableContext, input_text: str) -> list[tuple[str, str]]:
    character, prefix = context.active_character, normalize_name(input_text)
    if not (character and prefix):
        return []
    return [
        (action.name, action.name)
        for action in planning.list_usable_actions(Participant.from_character(character))
        if normalize_name(action.name).startswith(prefix)
        and (action.entry.attack or action.entry.damage)
    ]
