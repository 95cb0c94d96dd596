"""Add and remove conditions."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write, read_transaction
from bot.features.actions.service.saving import UseViewModel
from bot.features.actions.service.uses import start_use
from bot.features.participants.service import lookup
from bot.features.participants.service.saving import SavedChanges, SheetChange, save_changes
from rules.combat.actions.planning import UseOptions
from rules.combat.participants import Participant
from rules.combat.resistances import collect_resistances
from rules.common.errors import UserError
from rules.common.text import format_list, normalize_name, normalize_whitespace
from rules.game_system.action_schema import Action
from rules.sheet import conditions
from rules.sheet.actions import SheetAction
from rules.sheet.dying import DyingState
from rules.sheet.model import CONCENTRATING, AppliedCondition


@dataclass(frozen=True, slots=True)
class ConditionsViewModel:
    saved: SavedChanges
    name: str
    first_target: Participant
    is_removal: bool = False
    immune_names: Sequence[str] = ()
    """Those who were left unchanged, unless a GM added the condition."""


@deduplicated_write
async def add_condition(
    context: TableContext, input_text: str, target_names: str | None, rounds: int | None
) -> ConditionsViewModel | UseViewModel:
    """Add a condition. For another player's character it is an action, which waits for Apply."""
    targets = await _resolve_targets(context, target_names)
    name = conditions.resolve_new_condition(targets[0].system, input_text)
    if any(lookup.is_protected(context, target) for target in targets):
        actor = await lookup.resolve_participant(context, None)
        action = Action(condition=name, rounds=rounds, targets="several")
        return await start_use(
            context,
            actor,
            SheetAction(actor.evaluator, f"Add {name}", action),
            targets,
            UseOptions(),
        )
    immune_names = {
        target.id: target.name
        for target in targets
        if collect_resistances(target).is_immune(target.system, name)
    }
    character_id = context.active_character.id if context.active_character else 0
    foe_condition = AppliedCondition(rounds, source_id=None if context.is_gm else character_id)
    changes = [
        SheetChange(
            target,
            conditions.add_condition(
                target.evaluator, name, foe_condition if target.foe else AppliedCondition(rounds)
            ),
            f"added the condition {name}",
        )
        for target in targets
        if context.is_gm or target.id not in immune_names
    ]
    if not changes:
        raise UserError(
            f"{name} has no effect on {format_list(immune_names.values())}. A GM can still add it."
        )
    for change in changes:
        for old_name in conditions.list_replaced_conditions(change.participant.evaluator, name):
            await _require_removable_condition(context, change.participant, old_name)
    saved = await save_changes(context, changes, f"Add {name}")
    return ConditionsViewModel(saved, name, targets[0], immune_names=list(immune_names.values()))


@deduplicated_write
async def remove_condition(
    context: TableContext, input_text: str, target_names: str | None
) -> ConditionsViewModel:
    targets, changes = await _resolve_targets(context, target_names), []
    for target in targets:
        if lookup.is_protected(context, target):
            raise UserError(f"Only {target.name}'s player or a GM can remove its conditions.")
        name = conditions.resolve_applied_condition(target.evaluator, input_text)
        await _require_removable_condition(context, target, name)
        sheet = conditions.remove_conditions(target.sheet, name)
        changes.append(SheetChange(target, sheet, f"removed the condition {name}"))
    saved = await save_changes(context, changes, f"Remove {name}")
    return ConditionsViewModel(saved, name, targets[0], is_removal=True)


@read_transaction
async def list_condition_choices(context: TableContext, input_text: str) -> list[tuple[str, str]]:
    """Return the conditions of the table's games, then `input_text` as a name of its own."""
    character = context.active_character
    systems = [character.system] if character else context.table.allowed_games.values()
    names = dict.fromkeys(name for system in systems for name in system.conditions.entries)
    if any(system.file.concentration for system in systems):
        names[CONCENTRATING] = None
    if any(system.file.dying for system in systems):
        names[DyingState.STABLE.value] = None
    typed_name = normalize_whitespace(input_text)[: conditions.MAX_CONDITION_NAME_LENGTH]
    if typed_name and not any(normalize_name(typed_name) in normalize_name(name) for name in names):
        names[typed_name] = None
    return [(name, name) for name in names]


@read_transaction
async def list_applied_choices(
    context: TableContext, target_names: str | None
) -> list[tuple[str, str]]:
    """Return the targets' conditions. With no target, a GM gets those of every participant."""
    if context.is_gm and not target_names:
        candidate_ids = [candidate.id for candidate in await lookup.list_candidates(context)]
        targets = list((await lookup.load_participants(context, candidate_ids)).values())
    else:
        targets = await _resolve_targets(context, target_names)
    names = dict.fromkeys(name for target in targets for name in target.sheet.conditions)
    return [(name, name) for name in names]


async def _require_removable_condition(
    context: TableContext, target: Participant, name: str
) -> None:
    """Raise `UserError` unless the caller controls `target` or the source of its condition."""
    if lookup.is_controlled(context, target):
        return
    source_id = target.sheet.conditions[name].source_id
    sources = await lookup.load_participants(context, [source_id] if source_id else [])
    if not any(lookup.is_controlled(context, source) for source in sources.values()):
        raise UserError(
            f"{target.name} has {name}, which your character didn't add. Ask a GM to change it."
        )


async def _resolve_targets(context: TableContext, names: str | None) -> list[Participant]:
    if targets := await lookup.resolve_participants(context, names):
        return targets
    if context.is_gm and context.active_character is None:
        raise UserError("Name a character or a foe with the target option.")
    return [await lookup.resolve_participant(context, None)]
