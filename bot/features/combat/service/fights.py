"""Start, load, save and end a channel's fight."""

from collections import Counter
from copy import replace
from dataclasses import dataclass
from functools import cached_property

from bot.application import party_lookup
from bot.application.authorization import require_gm, require_player
from bot.application.event_recording import record_event
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write, read_transaction
from bot.features.characters.service import get_creation_options
from bot.features.characters.undo.state import UndoRecord
from bot.features.participants.service import countdown
from bot.features.participants.service.fight_storage import (
    build_foe_participants,
    find_active_fight,
    find_fight,
    save_fight,
)
from bot.features.participants.state import Fight, PreviousFight
from rules.character.model import Character
from rules.combat.damage_log import DamageSummary, summarize_damage
from rules.combat.initiative import InitiativeOrder
from rules.combat.participants import Participant
from rules.common.errors import UserError
from rules.game_system.system import GameSystem
from rules.rolls.model import Roll
from rules.table.model import Table
from storage.queries import card_states, characters

FIGHT_OVER_MESSAGE = "That fight is over. Use /initiative for the next one."


@dataclass(frozen=True)
class FightViewModel:
    fight: Fight
    characters: dict[int, Character]
    table: Table
    viewer_is_gm: bool
    turn_changed: bool = False
    """Whether the operation, or the removal of a retired character, started another turn."""
    roll: Roll | None = None
    summary: DamageSummary | None = None
    """Set when the operation ended the fight."""
    ended_conditions: frozendict[int, tuple[str, ...]] = frozendict()
    """By character id, what ended with the fight."""
    is_resumed: bool = False
    undo_id: int | None = None
    note: str = ""
    """Plain text for the GM's panel."""

    @property
    def order(self) -> InitiativeOrder:
        return self.fight.order

    @cached_property
    def participants(self) -> dict[int, Participant]:
        return build_foe_participants(self.table, self.fight) | {
            key: Participant.from_character(character) for key, character in self.characters.items()
        }

    @property
    def current_participant(self) -> Participant | None:
        return self.participants.get(self.order.position.combatant_id)

    @property
    def current_player_id(self) -> int | None:
        return self.current_participant.player_id if self.current_participant else None


@deduplicated_write
async def get_or_start_fight(context: TableContext) -> FightViewModel:
    return await load_or_start_fight(context)


async def load_or_start_fight(context: TableContext) -> FightViewModel:
    fight = await find_fight(context)
    if fight and not fight.ended:
        return await build_fight_view(context, fight)
    require_player(context)
    record_event(context, "began a fight")
    fight_key = context.caller.interaction_id
    fight = (
        fight.create_successor(PreviousFight(fight_key, InitiativeOrder()))
        if fight
        else Fight(context.caller.channel_hierarchy_ids[0], fight_key)
    )
    return update_fight(context, FightViewModel(fight, {}, context.table, context.is_gm))


async def find_active_view(context: TableContext) -> FightViewModel | None:
    fight = await find_active_fight(context)
    return await build_fight_view(context, fight) if fight else None


@read_transaction
async def get_fight_for_gm(context: TableContext, fight_key: int, action: str) -> FightViewModel:
    """Return the fight to a GM. `action` completes the error message for other callers."""
    require_gm(context, action)
    return await load_fight(context, fight_key)


@deduplicated_write
async def set_fight_ended(context: TableContext, fight_key: int, *, ended: bool) -> FightViewModel:
    require_gm(context, "end a fight" if ended else "resume a fight")
    if ended:
        view = await load_fight(context, fight_key, include_ended=True)
    else:
        view = await _load_fight_to_resume(context, fight_key)
    if view.fight.ended == ended:
        return view
    record_event(context, "ended the fight" if ended else "resumed the fight")
    fight = replace(view.fight, ended=ended)
    view = replace(view, fight=fight, turn_changed=True, is_resumed=not ended)
    if ended:
        has_started = fight.order.position.round > 0
        ended_conditions = await countdown.end_conditions(context, fight) if has_started else {}
        summary = await _summarize_fight(context, fight)
        return update_fight(
            context, replace(view, summary=summary, ended_conditions=frozendict(ended_conditions))
        )
    view = update_fight(context, view)
    await countdown.rewind_conditions(context, fight, countdown.END_POSITION)
    return replace(view, characters=(await build_fight_view(context, fight)).characters)


async def load_fight(
    context: TableContext, fight_key: int, *, include_ended: bool = False
) -> FightViewModel:
    """Return the channel's fight.

    Raise `UserError` if its key is not `fight_key`, or if it has ended and `include_ended` is
    false.
    """
    fight = await find_fight(context)
    if fight is None or fight.key != fight_key or (fight.ended and not include_ended):
        raise UserError(FIGHT_OVER_MESSAGE)
    return await build_fight_view(context, fight)


def update_fight(
    context: TableContext, view: FightViewModel, order: InitiativeOrder | None = None
) -> FightViewModel:
    """Save the fight with `order` and the latest roll, and return the updated view model."""
    fight = replace(view.fight, order=order or view.order)
    if view.roll:
        fight = replace(fight, last_roll=(view.roll.number, view.roll.fingerprint))
    save_fight(context.tx, context.table.id, fight, context.caller.created_at)
    turn_changed = view.turn_changed or fight.order.position != view.order.position
    return replace(view, fight=fight, turn_changed=turn_changed)


async def get_foe_system(context: TableContext, view: FightViewModel | None) -> GameSystem:
    """Return the table's version of the most common game in the fight, or else at the table."""
    player_characters = list(
        view.characters.values() if view else ()
    ) or await characters.list_active_characters(context.tx, context.table.id)
    if not player_characters:
        return (await get_creation_options(context))[0][0]
    system = Counter(character.system for character in player_characters).most_common(1)[0][0]
    return context.table.available_systems.get(system.id, system)


async def _summarize_fight(context: TableContext, fight: Fight) -> DamageSummary:
    undo_ids = {entry.undo_id for entry in fight.damage_log}
    records = await card_states.list_states(context.tx, context.table.id, UndoRecord, undo_ids)
    return summarize_damage(fight.damage_log, {record.id for record in records if record.is_undone})


async def _load_fight_to_resume(context: TableContext, fight_key: int) -> FightViewModel:
    current_fight = await find_fight(context)
    if not (
        current_fight
        and current_fight.previous
        and current_fight.key != fight_key
        and current_fight.previous.key == fight_key
    ):
        return await load_fight(context, fight_key, include_ended=True)
    if current_fight.order.combatants and not current_fight.ended:
        raise UserError("A newer fight is going on here. End it, then press Resume again.")
    fight = current_fight.create_successor(current_fight.previous)
    # An ended fight with combatants keeps its card, whose Resume button still works.
    card = None if current_fight.order.combatants else current_fight.card
    return await build_fight_view(context, replace(fight, card=card, ended=True))


async def build_fight_view(context: TableContext, fight: Fight) -> FightViewModel:
    """Build the view model, removing retired and deleted characters from the order."""
    character_ids = fight.order.character_ids
    living_characters = await party_lookup.get_living_characters(context, character_ids)
    order = fight.order.remove_combatants(
        [character_id for character_id in character_ids if character_id not in living_characters]
    )
    turn_changed = order.position != fight.order.position
    return FightViewModel(
        replace(fight, order=order), living_characters, context.table, context.is_gm, turn_changed
    )
