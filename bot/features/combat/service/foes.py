"""Add foes and change their hit points, and store the table's saved creatures."""

from copy import replace
from dataclasses import dataclass

from bot.application import character_lookup
from bot.application.authorization import require_gm, require_living_character
from bot.application.event_recording import record_event
from bot.application.roll_recording import record_roll
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write, read_transaction
from bot.features.combat.service import fights
from bot.features.combat.service.fights import FightViewModel
from bot.features.combat.service.turns import change_turn
from bot.features.participants.service.creatures import load_saved_creatures
from bot.features.participants.service.saving import SheetChange, save_changes
from bot.features.participants.state import SavedCreature
from rules.combat import foes, tracking
from rules.combat.foe_sheets import get_foe_health_resource
from rules.combat.foes import FoeInput
from rules.combat.initiative import Foe
from rules.common.errors import UserError
from rules.common.text import (
    find_closest_name,
    index_spellings,
    normalize_name,
    normalize_whitespace,
    resolve_name,
)
from rules.rolls.model import RollMetadata, Visibility
from rules.sheet import resources
from storage.queries import card_states

MAX_SAVED_CREATURES = 200
_SAVED_SUFFIX = " (saved)"


@dataclass(frozen=True, slots=True)
class FoeListViewModel:
    fight_view: FightViewModel | None
    saved_foes: list[Foe]


@deduplicated_write
async def add_foes(
    context: TableContext, fight_key: int | None, foe_input: FoeInput, companion_of: str = ""
) -> FightViewModel:
    """Add foes to the fight `fight_key`, or if that is None, to the channel's or a new one."""
    require_gm(context, "add foes")
    view = await (
        fights.load_fight(context, fight_key) if fight_key else fights.load_or_start_fight(context)
    )
    system, saved_creatures = (
        await fights.get_foe_system(context, view),
        await load_saved_creatures(context),
    )
    saved = saved_creatures.get(normalize_name(foe_input.name))
    template = saved.foe if saved else foes.find_creature_foe(system, foe_input.name)
    if template is None:
        template = Foe(foes.parse_name(foe_input.name), context.user_id, game=system.id)
        spellings = system.creatures.spellings | index_spellings(
            entry.foe.name for entry in saved_creatures.values()
        )
        if not foe_input.hit_points and (
            closest_name := find_closest_name(template.name, spellings, cutoff=0.8)
        ):
            note = f"{template.name} is not a listed creature, so it has no numbers."
            view = replace(view, note=f"{note} Did you mean {closest_name}?")
    owner_id = None
    if normalize_whitespace(companion_of):
        owner = await character_lookup.resolve_character(context, companion_of)
        require_living_character(owner)
        owner_id = owner.player_id
    visibility = Visibility.BLIND if foes.has_hit_point_dice(foe_input) else Visibility.PUBLIC
    context.set_roll_visibility(visibility)
    order = foes.add_foes(
        view.order,
        context.table.available_systems.get(template.game, system),
        replace(template, added_by=context.user_id, owner_id=owner_id),
        foe_input,
        context.roll_recorder,
    )
    return fights.update_fight(context, _record_foe_roll(context, view, visibility), order)


@deduplicated_write
async def change_hit_points(
    context: TableContext, fight_key: int, foe_ids: list[int], change_text: str
) -> FightViewModel:
    """Apply `change_text` to each of `foe_ids`. Dice are rolled once, as for an area attack."""
    require_gm(context, "change a foe's hit points")
    view = await fights.load_fight(context, fight_key)
    targets = [view.participants[key] for key in dict.fromkeys(foe_ids) if key in view.order.foes]
    if not targets:
        raise UserError("Choose a foe that is still in the fight.")
    context.set_roll_visibility(Visibility.BLIND)
    recorder, changes = context.roll_recorder, []
    change = tracking.roll_amount(
        resources.parse_change(None, change_text), recorder, foes.HIT_POINTS_LABEL
    )
    for target in targets:
        update = tracking.apply_change(
            target, get_foe_health_resource(target.system), change, recorder
        )
        event_text = f"tracked {', '.join(map(str, update.changes))}"
        damage = tracking.compute_damage(target, update)
        changes.append(SheetChange(target, update.sheet, event_text, damage))
    view = fights.update_fight(context, _record_foe_roll(context, view, Visibility.BLIND))
    saved = await save_changes(context, changes, f"Hit points {normalize_whitespace(change_text)}")
    return replace(
        await fights.load_fight(context, fight_key),
        turn_changed=view.turn_changed,
        roll=view.roll,
        undo_id=saved.undo_id,
    )


@read_transaction
async def list_foes(context: TableContext) -> FoeListViewModel:
    require_gm(context, "list the foes")
    saved_foes = [saved.foe for saved in (await load_saved_creatures(context)).values()]
    return FoeListViewModel(await fights.find_active_view(context), saved_foes)


@deduplicated_write
async def save_creature(context: TableContext, name: str) -> tuple[Foe, bool]:
    """Save the foe called `name`. Return the creature, and whether it replaced one."""
    require_gm(context, "save a foe")
    view = await fights.find_active_view(context)
    if view is None or not view.order.foes:
        raise UserError("There is no foe in a fight here. Add one with /foe add, then save it.")
    foes_by_name = {str(foe): foe for foe in view.order.foes.values()}
    # The name without a number selects the first foe of its kind.
    foes_by_name |= {
        foe.name: foe for _, foe in sorted(view.order.foes.items()) if foe.name not in foes_by_name
    }
    foe = foes_by_name[resolve_name(name, index_spellings(foes_by_name), "foe")]
    saved_creatures = await load_saved_creatures(context)
    previous = saved_creatures.get(normalize_name(foe.name))
    if previous is None and len(saved_creatures) >= MAX_SAVED_CREATURES:
        raise UserError(
            f"A table keeps {MAX_SAVED_CREATURES} creatures at most. Use /foe remove first."
        )
    saved = SavedCreature(
        previous.id if previous else context.caller.interaction_id,
        foes.reset_foe(replace(foe, added_by=context.user_id)),
    )
    card_states.save_state(context.tx, context.table.id, saved, owner_id=context.user_id)
    record_event(context, f"saved the creature {foe.name}")
    return saved.foe, previous is not None


@deduplicated_write
async def remove_foe(context: TableContext, name: str) -> tuple[Foe, FightViewModel | None]:
    """Remove the foe or saved creature called `name`. Return it, and the fight if it was in one."""
    require_gm(context, "remove a foe")
    view = await fights.find_active_view(context)
    foe_ids = {str(foe): foe_id for foe_id, foe in view.order.foes.items()} if view else {}
    saved_creatures = {
        saved.foe.name + _SAVED_SUFFIX: saved
        for saved in (await load_saved_creatures(context)).values()
    }
    label = resolve_name(name, index_spellings([*saved_creatures, *foe_ids]), "foe")
    if view and label in foe_ids:
        record_event(context, f"took {label} out of the fight")
        order = view.order.remove_combatants([foe_ids[label]])
        return view.order.foes[foe_ids[label]], await change_turn(context, view, order)
    saved = saved_creatures[label]
    if normalize_name(name) != normalize_name(label):
        raise UserError(f"To delete that saved creature for good, choose “{label}” from the list.")
    card_states.delete_state(context.tx, context.table.id, saved)
    record_event(context, f"deleted the saved creature {saved.foe.name}")
    return saved.foe, None


@read_transaction
async def list_creature_names(context: TableContext) -> list[str]:
    """Return the creature names that /foe add accepts. A player gets none."""
    if not context.is_gm:
        return []
    system = await fights.get_foe_system(context, await fights.find_active_view(context))
    saved_creatures = await load_saved_creatures(context)
    return [
        *(saved.foe.name for saved in saved_creatures.values()),
        *(name for key, name in system.creatures.spellings.items() if key not in saved_creatures),
    ]


@read_transaction
async def list_foe_names(context: TableContext, *, include_saved: bool) -> list[str]:
    if not context.is_gm:
        return []
    view = await fights.find_active_view(context)
    names = [str(foe) for _, foe in sorted(view.order.foes.items(), reverse=True)] if view else []
    saved_creatures = await load_saved_creatures(context) if include_saved else {}
    return [*names, *(saved.foe.name + _SAVED_SUFFIX for saved in saved_creatures.values())]


def _record_foe_roll(
    context: TableContext, view: FightViewModel, visibility: Visibility
) -> FightViewModel:
    if not context.has_unrecorded_roll:
        return view
    return replace(view, roll=record_roll(context, RollMetadata("Foes"), visibility=visibility))
