"""Handlers for the GM's foes panel, and the modals that change a fight's combatants."""

from copy import replace

from bot.features.combat import routes
from bot.features.combat.cards.foes import (
    ADD_FOES_MODAL,
    COMPANION_MODAL,
    JOIN_MODAL,
    build_add_characters_modal,
    build_foes_panel,
    build_hit_points_modal,
    build_removal_modal,
)
from bot.features.combat.handlers.fights import respond_with_fight
from bot.features.combat.service import combatants, fights
from bot.features.combat.service import foes as foe_service
from bot.features.combat.service.combatants import JoinInput
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import handle_component, handle_modal
from rules.combat.foes import FoeInput
from rules.common.errors import UserError
from rules.common.text import normalize_whitespace
from rules.rolls.model import AdvantageMode


@handle_component(routes.JOIN_FIGHT)
async def handle_join_button(context: InteractionContext, fight_key: int) -> None:
    view = await combatants.join_fight(context.caller, fight_key, JoinInput())
    await respond_with_fight(context, view)


@handle_component(routes.JOIN_WITH_OPTIONS)
async def open_join_modal(context: InteractionContext, fight_key: int) -> None:
    has_joined = await combatants.has_joined(context.caller, fight_key)
    await context.open_modal(COMPANION_MODAL if has_joined else JOIN_MODAL)


@handle_modal(routes.JOIN_WITH_OPTIONS)
async def submit_join_modal(context: InteractionContext, fight_key: int) -> None:
    companion, edge = _get_foe_input(context), context.get_modal_value(routes.EDGE_KEY)
    has_companion = normalize_whitespace(companion.name + companion.hit_points + companion.defence)
    join_input = JoinInput(
        normalize_whitespace(context.get_modal_value(routes.BONUS_KEY)),
        AdvantageMode(edge) if edge else None,
        replace(companion, count="", initiative="") if has_companion else None,
    )
    view = await combatants.join_fight(context.caller, fight_key, join_input)
    await respond_with_fight(context, view)


@handle_component(routes.MANAGE_FIGHT)
async def show_foes_panel(context: InteractionContext, fight_key: int) -> None:
    view = await fights.get_fight_for_gm(context.caller, fight_key, "manage the fight")
    await context.update_or_send_ephemeral(build_foes_panel(view))


@handle_component(routes.ADD_FOES)
async def open_add_foes_modal(context: InteractionContext, fight_key: int) -> None:
    await fights.get_fight_for_gm(context.caller, fight_key, "add foes")
    await context.open_modal(ADD_FOES_MODAL)


@handle_modal(routes.ADD_FOES)
async def submit_add_foes_modal(context: InteractionContext, fight_key: int) -> None:
    view = await foe_service.add_foes(context.caller, fight_key, _get_foe_input(context))
    await respond_with_fight(context, view)
    if view.note and not context.is_source_ephemeral:
        await context.send_ephemeral(view.note)


@handle_component(routes.CHANGE_HIT_POINTS)
async def open_hit_points_modal(context: InteractionContext, fight_key: int) -> None:
    view = await fights.get_fight_for_gm(context.caller, fight_key, "change a foe's hit points")
    if view.order.foes:
        await context.open_modal(build_hit_points_modal(view))
    else:
        await context.update_or_send_ephemeral(build_foes_panel(view))


@handle_modal(routes.CHANGE_HIT_POINTS)
async def submit_hit_points_modal(context: InteractionContext, fight_key: int) -> None:
    foe_ids, change_text = _get_selected_ids(context), context.get_modal_value(routes.CHANGE_KEY)
    view = await foe_service.change_hit_points(context.caller, fight_key, foe_ids, change_text)
    await respond_with_fight(context, view)


@handle_component(routes.ADD_CHARACTERS)
async def open_add_characters_modal(context: InteractionContext, fight_key: int) -> None:
    absent_characters = await combatants.list_absent_characters(context.caller, fight_key)
    await context.open_modal(build_add_characters_modal(absent_characters))


@handle_modal(routes.ADD_CHARACTERS)
async def submit_add_characters_modal(context: InteractionContext, fight_key: int) -> None:
    view = await combatants.add_characters(context.caller, fight_key, _get_selected_ids(context))
    await respond_with_fight(context, view)


@handle_component(routes.REMOVE_COMBATANTS)
async def open_removal_modal(context: InteractionContext, fight_key: int) -> None:
    view = await fights.get_fight_for_gm(context.caller, fight_key, "remove a combatant")
    if not view.order.combatants:
        raise UserError("Nobody is in the fight. Press Add foes or Add characters.")
    await context.open_modal(build_removal_modal(view))


@handle_modal(routes.REMOVE_COMBATANTS)
async def submit_removal_modal(context: InteractionContext, fight_key: int) -> None:
    combatant_ids = _get_selected_ids(context)
    view = await combatants.remove_combatants(context.caller, fight_key, combatant_ids)
    await respond_with_fight(context, view)


def _get_selected_ids(context: InteractionContext) -> list[int]:
    """Return the IDs selected across all of the modal's combatant selects."""
    return [
        int(value)
        for key, values in context.modal_values.items()
        if key.startswith(routes.COMBATANTS_KEY)
        for value in values
    ]


def _get_foe_input(context: InteractionContext) -> FoeInput:
    return FoeInput(
        name=context.get_modal_value(routes.FOE_NAME_KEY),
        count=context.get_modal_value(routes.FOE_COUNT_KEY),
        hit_points=context.get_modal_value(routes.HIT_POINTS_KEY),
        initiative=context.get_modal_value(routes.INITIATIVE_KEY),
        defence=context.get_modal_value(routes.DEFENCE_KEY),
    )
