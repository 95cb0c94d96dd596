"""Count conditions down when a fight's turn passes, and restore them when it steps back."""

from collections.abc import Iterable
from copy import replace
from dataclasses import dataclass
from typing import ClassVar

from bot.application.card_state import ONE_MONTH, save_card_state
from bot.application.table_context import TableContext
from bot.features.participants.service import lookup
from bot.features.participants.service.saving import SheetChange, save_sheets
from bot.features.participants.service.status import SheetUpdates, release_held_conditions
from bot.features.participants.state import Fight
from rules.combat.countdown import count_down_conditions, remove_fight_conditions
from rules.combat.initiative import TurnPosition
from rules.combat.participants import Participant
from rules.sheet import undo
from rules.sheet.conditions import describe_ended_conditions, remove_conditions
from rules.sheet.model import CONCENTRATING
from storage.queries import card_states

MAX_LOGGED_TURNS = 100
END_POSITION = TurnPosition(-1)
"""The position under which the end of a fight is logged."""


@dataclass(frozen=True, slots=True)
class CountdownStep:
    position: TurnPosition
    """The turn that began."""
    patches: frozendict[int, undo.SheetPatch]


@dataclass(frozen=True, slots=True)
class CountdownLog:
    KIND: ClassVar[str] = "countdown"

    id: int
    """The fight's key."""
    steps: tuple[CountdownStep, ...] = ()


async def advance_conditions(
    context: TableContext, fight: Fight, previous: TurnPosition
) -> dict[int, tuple[str, ...]]:
    """Count down after the saved `fight` advanced from `previous`. Return what ended, by id."""
    combatant_ids = [combatant.id for combatant in fight.order.combatants]
    updates: SheetUpdates = {}
    for key, participant in (await lookup.load_participants(context, combatant_ids)).items():
        sheet = count_down_conditions(participant.sheet, key, fight.key, previous, fight.order)
        if sheet != participant.sheet:
            updates[key] = participant, sheet
    updates = await release_held_conditions(context, updates)
    return await _save_step(context, fight, fight.order.position, updates)


async def end_conditions(context: TableContext, fight: Fight) -> dict[int, tuple[str, ...]]:
    """End the characters' conditions that expire with the active `fight`. Return them by id."""
    combatant_ids = [combatant.id for combatant in fight.order.combatants]
    updates: SheetUpdates = {
        key: (participant, remove_conditions(participant.sheet, CONCENTRATING))
        if participant.foe
        else (participant, remove_fight_conditions(participant.sheet))
        for key, participant in (await lookup.load_participants(context, combatant_ids)).items()
    }
    character_updates = {
        key: (participant, sheet)
        for key, (participant, sheet) in (await release_held_conditions(context, updates)).items()
        if participant.character and sheet != participant.sheet
    }
    return await _save_step(context, fight, END_POSITION, character_updates)


async def _save_step(
    context: TableContext, fight: Fight, position: TurnPosition, updates: SheetUpdates
) -> dict[int, tuple[str, ...]]:
    """Save `updates`, and log them for `rewind_conditions`. Return what ended, by id."""
    if not updates:
        return {}
    saved_participants, _ = await save_sheets(
        context, [SheetChange(*update) for update in updates.values()]
    )
    patches = {
        key: undo.create_patch(participant.evaluator, saved_participants[key].evaluator)
        for key, (participant, _) in updates.items()
    }
    log = await _load_log(context, fight)
    steps = (*log.steps, CountdownStep(position, frozendict(patches)))[-MAX_LOGGED_TURNS:]
    save_card_state(context, replace(log, steps=steps), context.user_id, ONE_MONTH)
    return {
        key: tuple(texts)
        for key, (participant, sheet) in updates.items()
        if (texts := describe_ended_conditions(participant.sheet, sheet))
    }


async def rewind_conditions(context: TableContext, fight: Fight, previous: TurnPosition) -> None:
    """Restore what counted down when the turn `previous` began. `fight` is already saved."""
    log = await _load_log(context, fight)
    if not log.steps or log.steps[-1].position != previous:
        return
    patches = log.steps[-1].patches
    changes = [
        SheetChange(participant, undo.revert_patch(participant.evaluator, patches[key]).sheet)
        for key, participant in (await lookup.load_participants(context, patches)).items()
    ]
    await save_sheets(context, changes)
    save_card_state(context, replace(log, steps=log.steps[:-1]), context.user_id, ONE_MONTH)


async def release_concentration(context: TableContext, removed_foes: Iterable[Participant]) -> bool:
    """End the conditions that `removed_foes` held, and return whether any sheet changed."""
    foe_updates = {
        foe.id: (foe, remove_conditions(foe.sheet, CONCENTRATING)) for foe in removed_foes
    }
    updates = await release_held_conditions(context, foe_updates)
    changes = [SheetChange(*update) for key, update in updates.items() if key not in foe_updates]
    await save_sheets(context, changes)
    return bool(changes)


async def _load_log(context: TableContext, fight: Fight) -> CountdownLog:
    log = await card_states.get_state(context.tx, context.table.id, CountdownLog, fight.key)
    return log or CountdownLog(fight.key)
