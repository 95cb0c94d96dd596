"""The effects that a change to one sheet's conditions has on the other sheets."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.application.table_context import TableContext
from bot.features.participants.service import lookup
from bot.features.participants.service.fight_storage import find_active_fight
from rules.combat.countdown import start_countdowns
from rules.combat.participants import Participant
from rules.sheet import concentration
from rules.sheet.conditions import describe_status_changes
from rules.sheet.model import Sheet

type SheetUpdates = dict[int, tuple[Participant, Sheet]]
"""By id, a participant as it was loaded and its new sheet."""


class StatusChange(NamedTuple):
    name: str
    texts: list[str]


async def release_held_conditions(context: TableContext, updates: SheetUpdates) -> SheetUpdates:
    """Return `updates` without the conditions of each concentration that they end, on any sheet."""
    ended_ids = {
        concentration_id
        for participant, sheet in updates.values()
        if (concentration_id := concentration.find_ended_concentration(participant.sheet, sheet))
    }
    if not ended_ids:
        return updates
    candidate_ids = [candidate.id for candidate in await lookup.list_candidates(context)]
    participants = await lookup.load_participants(context, candidate_ids)
    released_updates = dict(updates)
    for participant in participants.values():
        before, sheet = updates.get(participant.id, (participant, participant.sheet))
        if (released_sheet := concentration.release_conditions(sheet, ended_ids)) != sheet:
            released_updates[participant.id] = before, released_sheet
    return released_updates


async def start_new_countdowns(context: TableContext, updates: SheetUpdates) -> SheetUpdates:
    """Return `updates` with the combatants' new timed conditions counted from the current turn."""
    if all(participant.sheet.conditions == new.conditions for participant, new in updates.values()):
        return updates
    fight = await find_active_fight(context)
    if fight is None or not fight.order.position.round:
        return updates
    combatant_ids = {combatant.id for combatant in fight.order.combatants}
    return updates | {
        key: (old, start_countdowns(old.sheet, sheet, fight.key, fight.order.position))
        for key, (old, sheet) in updates.items()
        if key in combatant_ids
    }


def list_status_changes(pairs: Iterable[tuple[Participant, Participant]]) -> list[StatusChange]:
    return [
        StatusChange(new.name, texts)
        for old, new in pairs
        if (texts := describe_status_changes(old.evaluator, new.evaluator))
    ]
