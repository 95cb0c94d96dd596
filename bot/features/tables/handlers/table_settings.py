"""Handlers for the settings panel: GMs and house rules."""

from copy import replace
from functools import partial

from bot.features.characters.creation.cards.draft_start import format_method_lines
from bot.features.characters.requests.routes import NAME_GM
from bot.features.tables import routes
from bot.features.tables.cards.table_settings import build_gm_announcement, build_settings_card
from bot.features.tables.service import table_settings as settings_service
from bot.features.tables.state import TableRevision
from bot.ui import selected_entities
from bot.ui.components import build_text_display
from bot.ui.interaction_context import InteractionContext
from bot.ui.modals import Modal, build_text_field
from bot.ui.router import handle_component, handle_modal
from rules.common.text import format_list
from rules.game_system.ruling import Ruling
from rules.table import settings_changes
from rules.table.model import Table
from rules.table.settings_changes import SETTING_TITLES, BooleanSetting, IntegerSetting

_SETTING_HINTS = {
    IntegerSetting.SWAPS: "How many swaps Allow swaps gives",
    IntegerSetting.CHARACTERS: "How many each player may have",
    IntegerSetting.STARTING_LEVEL: "The level of new characters",
}


async def open_settings(context: InteractionContext) -> None:
    view = await settings_service.get_settings(context.caller)
    await context.update_or_send_ephemeral(build_settings_card(view))


@handle_component(routes.SHOW_SETTINGS)
async def return_to_settings(context: InteractionContext, table_id: int) -> None:
    view = await settings_service.get_settings(context.caller, table_id)
    await context.update_or_send_ephemeral(build_settings_card(view))


@handle_component(NAME_GM)
async def open_gm_selection(context: InteractionContext, table_id: int) -> None:
    view = await settings_service.get_settings(context.caller, table_id)
    await context.send_ephemeral(build_settings_card(view))


@handle_component(routes.SET_GMS)
async def handle_gm_select(context: InteractionContext, table_revision: TableRevision) -> None:
    previous_settings, view = await settings_service.update_gms(
        context.caller, table_revision, selected_entities.get_selected_gms(context)
    )
    await context.update_or_send_ephemeral(
        build_settings_card(replace(view, notice=view.notice or _format_ping_warning(context)))
    )
    if context.caller.has_saved:
        announcement = build_gm_announcement(
            context.caller.user_id, previous_settings, view.table.settings
        )
        await context.send_public(announcement, failure_advice="Please tell the table yourself.")
        # The change may have been made in a channel that the table's members do not read.
        if previous_settings.house.request_channel not in (None, context.channel_id):
            await context.send_public(announcement, previous_settings.house.request_channel)


@handle_component(routes.SET_BOOLEAN_SETTING)
async def handle_boolean_button(
    context: InteractionContext,
    table_revision: TableRevision,
    setting: BooleanSetting,
    enabled: bool,
) -> None:
    build_change = partial(settings_changes.set_boolean_setting, setting=setting, enabled=enabled)
    await _update_and_show_settings(context, table_revision, build_change)


@handle_component(routes.SET_PLAYER_ROLE)
async def handle_player_role_select(
    context: InteractionContext, table_revision: TableRevision
) -> None:
    build_change = partial(
        settings_changes.set_player_role, role=selected_entities.get_selected_role(context)
    )
    await _update_and_show_settings(context, table_revision, build_change)


@handle_component(routes.SET_REQUEST_CHANNEL)
async def handle_request_channel_select(
    context: InteractionContext, table_revision: TableRevision
) -> None:
    await settings_service.get_settings_for_gm(context.caller, table_revision.id)
    channel = await selected_entities.fetch_selected_writable_channel(context)
    build_change = partial(settings_changes.set_request_channel, channel=channel)
    await _update_and_show_settings(context, table_revision, build_change)


@handle_component(routes.SET_INTEGER_SETTING)
async def open_integer_modal(
    context: InteractionContext, table_id: int, setting: IntegerSetting
) -> None:
    table = (await settings_service.get_settings_for_gm(context.caller, table_id)).table
    value = str(getattr(table.house_rules, setting) or "")
    key = routes.INTEGER_SETTING_KEYS[setting]
    if setting is IntegerSetting.REROLL_UNDER:
        hint = "The total of all the rolled scores. Leave it empty to turn this off."
        components = [
            *map(build_text_display, _format_method_averages(table)),
            build_text_field(
                "When the total is under", value, key=key, required=False, description=hint
            ),
        ]
    else:
        max_value = settings_changes.get_max_value(table, setting)
        hint = f"{_SETTING_HINTS[setting]}, from 1 to {max_value}."
        components = [build_text_field(SETTING_TITLES[setting], value, key=key, description=hint)]
    await context.open_modal(Modal(SETTING_TITLES[setting], components))


@handle_modal(routes.SET_INTEGER_SETTING)
async def submit_integer_modal(
    context: InteractionContext, table_id: int, setting: IntegerSetting
) -> None:
    input_text = context.get_modal_value(routes.INTEGER_SETTING_KEYS[setting])
    build_change = partial(
        settings_changes.set_integer_setting, setting=setting, input_text=input_text
    )
    view = await settings_service.update_settings_from_modal(context.caller, table_id, build_change)
    await context.update_or_send_ephemeral(build_settings_card(view))


@handle_component(routes.RENAME_TABLE)
async def open_rename_modal(context: InteractionContext, table_id: int) -> None:
    table = (await settings_service.get_settings_for_gm(context.caller, table_id)).table
    hint = "Cards show it where a server has several tables."
    field = build_text_field("Name", table.settings.name, key=routes.NAME_KEY, description=hint)
    await context.open_modal(Modal("Rename the table", [field]))


@handle_modal(routes.RENAME_TABLE)
async def submit_rename_modal(context: InteractionContext, table_id: int) -> None:
    view = await settings_service.update_table_name(
        context.caller, table_id, context.get_modal_value(routes.NAME_KEY)
    )
    await context.update_or_send_ephemeral(build_settings_card(view))


async def _update_and_show_settings(
    context: InteractionContext,
    table_revision: TableRevision,
    build_change: settings_service.ChangeBuilder,
) -> None:
    view = await settings_service.update_settings(context.caller, table_revision, build_change)
    await context.update_or_send_ephemeral(build_settings_card(view))


def _format_ping_warning(context: InteractionContext) -> str:
    if not (roles := selected_entities.get_unmentionable_role_names(context)):
        return ""
    return (
        f"Saved, but Discord won't let me ping {format_list(roles, 'or')} about requests. In the"
        " server's role settings, allow anyone to mention the role, or name its members here too."
    )


def _format_method_averages(table: Table) -> list[str]:
    """Describe the typical results of the table's dice methods, to help a GM choose a threshold."""
    system = table.fixed_game
    if system is None:
        return []
    rolled_methods = [
        method
        for method in table.get_allowed_methods(system).values()
        if Ruling.REROLL in method.allowed_grants
    ]
    return (
        ["\n".join(format_method_lines(system, rolled_methods, method_count=len(rolled_methods)))]
        if rolled_methods
        else []
    )
