"""Change the current combatant, and rearrange the order."""

from copy import replace

from bot.application.authorization import require_gm
from bot.application.errors import StaleStateError
from bot.application.event_recording import record_event
from bot.application.roll_recording import record_roll
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write, idempotent_write, read_transaction
from bot.features.combat.service.fights import (
    FightViewModel,
    find_active_view,
    load_fight,
    update_fight,
)
from bot.features.participants.service import countdown
from bot.features.participants.state import TurnStart
from rules.checks.resolution import INITIATIVE_LABEL
from rules.checks.survival_saves import find_due_death_save
from rules.combat import foes, turn_order
from rules.combat.initiative import InitiativeOrder, TurnPosition
from rules.rolls.model import RollMetadata


@deduplicated_write
async def advance_turn(
    context: TableContext, fight_key: int, expected_position: TurnPosition
) -> FightViewModel:
    """Advance to the next turn, as a GM or as the current combatant's player."""
    view = await _load_at_position(context, fight_key, expected_position)
    if view.turn_changed:
        return update_fight(context, view)  # Removing the current character advanced the turn.
    if view.current_player_id != context.user_id:
        require_gm(
            context, "end someone else's turn" if expected_position.round else "start the fight"
        )
    return await change_turn(context, view, view.order.advance_turn())


@read_transaction
async def require_active_fight(context: TableContext, fight_key: int) -> None:
    await load_fight(context, fight_key)


@idempotent_write
async def end_foe_turn(context: TableContext, foe_id: int) -> FightViewModel | None:
    """Advance past `foe_id`, which a GM has just acted for. Return None if it is not current."""
    view = await find_active_view(context)
    if view is None or not turn_order.can_end_with_action(view.order, foe_id):
        return None
    return await change_turn(context, view, view.order.advance_turn())


@deduplicated_write
async def rewind_turn(
    context: TableContext, fight_key: int, expected_position: TurnPosition
) -> FightViewModel:
    require_gm(context, "step back a turn")
    view = await _load_at_position(context, fight_key, expected_position)
    return await change_turn(context, view, view.order.rewind_turn(), is_rewind=True)


@deduplicated_write
async def set_initiative(
    context: TableContext, fight_key: int, combatant_id: int, input_text: str
) -> FightViewModel:
    require_gm(context, "change an initiative")
    view = await load_fight(context, fight_key)
    initiative = foes.parse_initiative(input_text)
    order = turn_order.set_initiative(view.order, combatant_id, initiative)
    name = view.participants[combatant_id].name
    event_text = f"set the initiative of {name} to {initiative}"
    record_event(context, event_text, view.characters.get(combatant_id))
    return await change_turn(context, view, order)


@deduplicated_write
async def move_combatant(
    context: TableContext, fight_key: int, combatant_id: int, other_id: int, *, is_later: bool
) -> FightViewModel:
    """Move `combatant_id` to just after `other_id`, or just before it. A repeat changes nothing."""
    require_gm(context, "change the order")
    view = await load_fight(context, fight_key)
    index, other_index = (
        view.order.combatants.index(view.order.get_combatant(key))
        for key in (combatant_id, other_id)
    )
    if index == other_index or (index < other_index) != is_later:
        return view
    name, other_name = view.participants[combatant_id].name, view.participants[other_id].name
    event_text = f"moved the turn of {name} {'after' if is_later else 'before'} {other_name}"
    record_event(context, event_text, view.characters.get(combatant_id))
    return await change_turn(
        context, view, turn_order.move_past_combatant(view.order, combatant_id, other_id)
    )


async def change_turn(
    context: TableContext, view: FightViewModel, order: InitiativeOrder, *, is_rewind: bool = False
) -> FightViewModel:
    """Save the fight with `order`, whose turn may differ. A new round may roll initiative."""
    order = turn_order.change_round(view.order, order, view.participants, context.roll_recorder)
    if context.has_unrecorded_roll:
        view = replace(view, roll=record_roll(context, RollMetadata(INITIATIVE_LABEL)))
    previous = view.order.position
    removed_foes = [view.participants[key] for key in view.order.foes.keys() - order.foes.keys()]
    view = update_fight(context, view, order)
    if await countdown.release_concentration(context, removed_foes):
        view = await _reload_sheets(context, view)
    if order.position == previous:
        return view
    return await _start_turn(context, view, previous, is_rewind=is_rewind)


async def _start_turn(
    context: TableContext, view: FightViewModel, previous: TurnPosition, *, is_rewind: bool
) -> FightViewModel:
    """Count the conditions down, or restore them, and store what the turn's cards report."""
    ended_conditions = {}
    if is_rewind:
        await countdown.rewind_conditions(context, view.fight, previous)
    else:
        ended_conditions = await countdown.advance_conditions(context, view.fight, previous)
    view = await _reload_sheets(context, view)
    participant = view.current_participant
    tally = (
        participant.sheet.death_saves
        if participant and find_due_death_save(participant.evaluator)
        else None
    )
    turn_start = TurnStart(view.order.position, frozendict(ended_conditions), tally)
    return update_fight(context, replace(view, fight=replace(view.fight, turn_start=turn_start)))


async def _reload_sheets(context: TableContext, view: FightViewModel) -> FightViewModel:
    reloaded_view = await load_fight(context, view.fight.key)
    return replace(view, fight=reloaded_view.fight, characters=reloaded_view.characters)


async def _load_at_position(
    context: TableContext, fight_key: int, expected_position: TurnPosition
) -> FightViewModel:
    """Load the fight. Raise `StaleStateError` if its turn has changed, as in a double click."""
    view = await load_fight(context, fight_key)
    if view.order.position != expected_position and not view.turn_changed:
        raise StaleStateError("That turn was already over, so your click did nothing.", view)
    return view
