"""Handlers that set the table's game, and allow, add and remove its methods."""

from functools import partial

from bot.features.tables import routes
from bot.features.tables.cards.methods import METHOD_TYPE_LABELS, build_methods_card
from bot.features.tables.service import table_settings as settings_service
from bot.features.tables.state import MethodType, TableRevision
from bot.ui.components import Component, build_option, build_text_display
from bot.ui.interaction_context import InteractionContext
from bot.ui.modals import Modal, build_choice_field, build_text_field
from bot.ui.router import handle_component, handle_modal
from rules.game_system.methods import AnyMethod
from rules.game_system.methods.manual import ManualMethod
from rules.game_system.system import GameSystem
from rules.table import house_methods
from rules.table.model import Table
from rules.table.settings_changes import SettingsChange


@handle_component(routes.SHOW_METHODS)
async def show_methods(context: InteractionContext, table_id: int) -> None:
    view = await settings_service.get_settings_for_gm(context.caller, table_id)
    await context.update_or_send_ephemeral(build_methods_card(view))


@handle_component(routes.SET_GAME)
async def handle_game_select(context: InteractionContext, table_revision: TableRevision) -> None:
    game = (
        None if context.selected_values[0] == routes.ANY_GAME_VALUE else context.selected_values[0]
    )
    build_change = partial(house_methods.set_game, game=game)
    await _update_and_show_methods(context, table_revision, build_change)


@handle_component(routes.SET_ALLOWED_METHODS)
async def handle_allowed_methods_select(
    context: InteractionContext, table_revision: TableRevision
) -> None:
    build_change = partial(house_methods.set_allowed_methods, keys=context.selected_values)
    await _update_and_show_methods(context, table_revision, build_change)


@handle_component(routes.REMOVE_METHOD)
async def handle_remove_method_select(
    context: InteractionContext, table_revision: TableRevision
) -> None:
    build_change = partial(house_methods.remove_method, key=context.selected_values[0])
    await _update_and_show_methods(context, table_revision, build_change)


@handle_component(routes.ADD_METHOD)
async def open_add_method_modal(
    context: InteractionContext, table_id: int, method_type: MethodType
) -> None:
    view = await settings_service.get_settings_for_gm(context.caller, table_id)
    system = house_methods.require_method_capacity(view.table)
    name_field = build_text_field(
        "Name", key=routes.NAME_KEY, required=False, description="What players see on its button."
    )
    title = f"Add a method: {METHOD_TYPE_LABELS[method_type].lower()}"
    await context.open_modal(Modal(title, [*_build_method_fields(method_type, system), name_field]))


@handle_modal(routes.ADD_METHOD)
async def submit_add_method_modal(
    context: InteractionContext, table_id: int, method_type: MethodType
) -> None:
    def build_change(table: Table) -> SettingsChange:
        return house_methods.add_method(
            table, _read_method(method_type, context), context.get_modal_value(routes.NAME_KEY)
        )

    view = await settings_service.update_settings_from_modal(context.caller, table_id, build_change)
    await context.update_or_send_ephemeral(build_methods_card(view))


async def _update_and_show_methods(
    context: InteractionContext,
    table_revision: TableRevision,
    build_change: settings_service.ChangeBuilder,
) -> None:
    view = await settings_service.update_settings(context.caller, table_revision, build_change)
    await context.update_or_send_ephemeral(build_methods_card(view))


def _build_method_fields(method_type: MethodType, system: GameSystem) -> list[Component]:
    match method_type:
        case MethodType.DICE:
            order_options = [
                build_option("In order", routes.IN_ORDER_VALUE, selected=True),
                build_option("Assigned freely", routes.ASSIGNED_VALUE),
            ]
            return [
                build_text_field(
                    "Dice for each score", key=routes.DICE_KEY, placeholder="4d6kh3, or 2d6+6"
                ),
                build_choice_field("Order", order_options, key=routes.ORDER_KEY),
            ]
        case MethodType.ARRAY:
            hint = (
                f"{len(system.score_constraints.stats)} numbers, which players assign as they like."
            )
            return [build_text_field("Scores", key=routes.SCORES_KEY, description=hint)]
        case MethodType.POINT_BUY:
            hint = "The total cost of each score, from the lowest up."
            return [
                build_text_field(
                    "Points",
                    key=routes.POINTS_KEY,
                    description="How many each player spends.",
                    placeholder="27",
                ),
                build_text_field(
                    "Lowest score",
                    key=routes.LOWEST_SCORE_KEY,
                    description="Every stat starts here.",
                    placeholder="8",
                ),
                build_text_field(
                    "Costs",
                    key=routes.COSTS_KEY,
                    description=hint,
                    placeholder="0, 1, 2, 3, 4, 5, 7, 9",
                ),
            ]
        case MethodType.MANUAL:
            return [
                build_text_display(
                    "Players type their scores, and a GM approves them with the sheet."
                )
            ]


def _read_method(method_type: MethodType, context: InteractionContext) -> AnyMethod:
    match method_type:
        case MethodType.DICE:
            return house_methods.parse_dice_method(
                context.get_modal_value(routes.DICE_KEY),
                assign=context.get_modal_value(routes.ORDER_KEY) == routes.ASSIGNED_VALUE,
            )
        case MethodType.ARRAY:
            return house_methods.parse_array_method(context.get_modal_value(routes.SCORES_KEY))
        case MethodType.POINT_BUY:
            keys = (routes.POINTS_KEY, routes.LOWEST_SCORE_KEY, routes.COSTS_KEY)
            return house_methods.parse_point_buy_method(*map(context.get_modal_value, keys))
        case MethodType.MANUAL:
            return ManualMethod(name=METHOD_TYPE_LABELS[method_type])
