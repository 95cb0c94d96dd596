"""Add characters and companions to a fight, and remove combatants."""

from copy import replace
from dataclasses import dataclass

from bot.application import party_lookup
from bot.application.authorization import require_gm
from bot.application.event_recording import record_event
from bot.application.roll_recording import record_roll
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write, read_transaction
from bot.features.combat.service.fights import (
    FightViewModel,
    load_fight,
    update_fight,
)
from bot.features.combat.service.turns import change_turn
from rules.character.model import Character
from rules.checks import resolution
from rules.combat import foes, turn_order
from rules.combat.initiative import Combatant, Foe, InitiativeOrder
from rules.combat.participants import Participant
from rules.common.errors import UserError
from rules.common.text import normalize_whitespace
from rules.rolls.model import AdvantageMode, RollMetadata

MAX_COMPANIONS = 8


@dataclass(frozen=True, slots=True)
class JoinInput:
    bonus: str = ""
    advantage_mode: AdvantageMode | None = None
    companion: foes.FoeInput | None = None


@deduplicated_write
async def join_fight(
    context: TableContext, fight_key: int, join_input: JoinInput
) -> FightViewModel:
    """Roll initiative for the caller's active character and add it to the fight."""
    view, character = await _load_for_player(context, fight_key)
    is_in_fight = character.id in view.characters
    if is_in_fight and (join_input.bonus or join_input.advantage_mode or not join_input.companion):
        raise UserError(f"{character.name} is already in the fight. The first roll stands.")
    return _roll_initiative_and_add(context, view, [] if is_in_fight else [character], join_input)


@read_transaction
async def has_joined(context: TableContext, fight_key: int) -> bool:
    view, character = await _load_for_player(context, fight_key)
    return character.id in view.characters


async def _load_for_player(
    context: TableContext, fight_key: int
) -> tuple[FightViewModel, Character]:
    view = await load_fight(context, fight_key)
    character = context.active_character
    if character is None:
        advice = (
            "To add foes or players' characters, press Add foes or Manage"
            if context.is_gm
            else "Make one with /roll-stats, then join"
        )
        raise UserError(f"You have no character at this table. {advice}.")
    return view, character


@read_transaction
async def list_absent_characters(context: TableContext, fight_key: int) -> list[Character]:
    """Return the party's characters outside the fight, or raise `UserError` if there are none."""
    require_gm(context, "roll for a player")
    view = await load_fight(context, fight_key)
    absent_characters = [
        character
        for character in await party_lookup.require_party(context)
        if character.id not in view.characters
    ]
    if not absent_characters:
        raise UserError("The whole party is already in the fight.")
    return absent_characters


@deduplicated_write
async def add_characters(
    context: TableContext, fight_key: int, character_ids: list[int]
) -> FightViewModel:
    """Roll initiative for the living characters in `character_ids` that are not in the fight."""
    require_gm(context, "roll for a player")
    view = await load_fight(context, fight_key)
    selected_characters = await party_lookup.get_living_characters(
        context,
        (character_id for character_id in character_ids if character_id not in view.characters),
    )
    if not selected_characters:
        raise UserError("Choose a character who is not in the fight yet.")
    return _roll_initiative_and_add(context, view, list(selected_characters.values()), JoinInput())


@deduplicated_write
async def remove_combatants(
    context: TableContext, fight_key: int, combatant_ids: list[int]
) -> FightViewModel:
    require_gm(context, "remove a combatant")
    view = await load_fight(context, fight_key)
    if not combatant_ids:
        raise UserError("Choose whom to remove.")
    for character in filter(None, map(view.characters.get, combatant_ids)):
        record_event(context, "took the character out of the fight", character)
    return await change_turn(context, view, view.order.remove_combatants(combatant_ids))


def _roll_initiative_and_add(
    context: TableContext,
    view: FightViewModel,
    selected_characters: list[Character],
    join_input: JoinInput,
) -> FightViewModel:
    """Add `selected_characters`, then the companion in `join_input`, as one roll."""
    recorder, order = context.roll_recorder, view.order
    for character in selected_characters:
        order = turn_order.apply_initiative_rules(character.system, order)
        combatant = Combatant(
            character.id, 0, None, normalize_whitespace(join_input.bonus), join_input.advantage_mode
        )
        turn_order.require_side_unrolled(order, combatant)
        with recorder.attribute_to_character(character.id):
            combatant = turn_order.roll_combatant(
                order, combatant, Participant.from_character(character), recorder, order.combatants
            )
        order = order.add_combatants([combatant])
        if combatant.modifier_text:
            record_event(context, f"joined the fight with {combatant.modifier_text}", character)
    if join_input.companion and context.active_character:
        order = _add_companion(context, order, context.active_character, join_input.companion)
    characters = view.characters | {character.id: character for character in selected_characters}
    view = replace(view, characters=characters)
    if context.has_unrecorded_roll:
        is_single = len(selected_characters) == 1 and not join_input.companion
        metadata = RollMetadata(resolution.INITIATIVE_LABEL)
        roll = record_roll(context, metadata, selected_characters[0] if is_single else None)
        view = replace(view, roll=roll)
    return update_fight(context, view, order)


def _add_companion(
    context: TableContext, order: InitiativeOrder, owner: Character, foe_input: foes.FoeInput
) -> InitiativeOrder:
    """Add a companion with only the numbers typed, since a creature's are for GMs."""
    if (
        sum(foe.added_by == foe.owner_id == owner.player_id for foe in order.foes.values())
        >= MAX_COMPANIONS
    ):
        raise UserError(f"You can bring {MAX_COMPANIONS} companions. A GM can add more.")
    name = foes.parse_name(foe_input.name)
    record_event(context, f"brought the companion {name}", owner)
    template = Foe(name, owner.player_id, game=owner.system.id, owner_id=owner.player_id)
    return foes.add_foes(order, owner.system, template, foe_input, context.roll_recorder)
