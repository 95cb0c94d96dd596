"""Handlers for allocating points with buttons, selects or text input."""

from bot.features.characters.handlers import show_character
from bot.features.characters.sheets import routes as sheet_routes
from bot.features.characters.sheets.service import display as display_service
from bot.features.progression import routes
from bot.features.progression.cards.points import build_points_card, build_points_modal
from bot.features.progression.service import points as points_service
from bot.features.progression.service.points import AllocationViewModel
from bot.features.progression.state import AllocationRevision
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import handle_component, handle_modal


@handle_component(sheet_routes.OPEN_POINT_ALLOCATION)
async def open_allocation(context: InteractionContext, character_id: int) -> None:
    view_model = await points_service.get_allocation_view(context.caller, character_id)
    await _show_allocation(context, view_model)


@handle_component(routes.OPEN_OWN_ALLOCATION)
async def open_own_point_allocation(context: InteractionContext) -> None:
    """Open the caller's point allocation.

    This button is used when the party is too large for one button per character.
    """
    character_view = await display_service.find_sheet(context.caller, None, None)
    view_model = await points_service.get_allocation_view(
        context.caller, character_view.character.id
    )
    await _show_allocation(context, view_model)


@handle_component(routes.SWITCH_POINT_TYPE)
async def switch_point_type(
    context: InteractionContext, character_id: int, point_type_index: int
) -> None:
    view_model = await points_service.get_allocation_view(
        context.caller, character_id, point_type_index
    )
    await _show_allocation(context, view_model)


@handle_component(routes.ADD_POINT)
async def add_point(
    context: InteractionContext, allocation_revision: AllocationRevision, target_index: int
) -> None:
    view_model = await points_service.add_point(context.caller, allocation_revision, target_index)
    await _show_allocation(context, view_model)


@handle_component(routes.ADD_SELECTED_POINT)
async def add_selected_point(
    context: InteractionContext, allocation_revision: AllocationRevision, _select_index: int
) -> None:
    view_model = await points_service.add_point(
        context.caller, allocation_revision, int(context.selected_values[0])
    )
    await _show_allocation(context, view_model)


@handle_component(routes.ENTER_POINTS)
async def open_points_modal(
    context: InteractionContext, allocation_revision: AllocationRevision
) -> None:
    view_model = await points_service.get_allocation_view(
        context.caller, allocation_revision.character_id, allocation_revision.point_type_index
    )
    if view_model.allocation_revision.point_type_index == allocation_revision.point_type_index:
        await context.open_modal(build_points_modal(view_model))
    else:
        await _show_allocation(context, view_model)


@handle_modal(routes.ENTER_POINTS)
async def submit_points(
    context: InteractionContext, allocation_revision: AllocationRevision
) -> None:
    view_model = await points_service.add_points_from_text(
        context.caller, allocation_revision, context.get_modal_value(routes.POINTS_KEY)
    )
    await _show_allocation(context, view_model)


@handle_component(routes.CLEAR_ALLOCATION)
async def clear_allocation(
    context: InteractionContext, allocation_revision: AllocationRevision
) -> None:
    view_model = await points_service.clear_allocation(context.caller, allocation_revision)
    await _show_allocation(context, view_model)


@handle_component(routes.APPLY_ALLOCATION)
async def apply_allocation(
    context: InteractionContext, allocation_revision: AllocationRevision
) -> None:
    view_model = await points_service.apply_allocation(context.caller, allocation_revision)
    await _show_allocation(context, view_model)


async def _show_allocation(context: InteractionContext, view_model: AllocationViewModel) -> None:
    """Show the allocation card, or the sheet if no points are unspent."""
    await show_character(
        context,
        view_model.character_view,
        build_points_card(view_model) if view_model.point_type else None,
    )
