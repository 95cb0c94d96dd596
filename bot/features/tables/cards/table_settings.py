"""The settings panel. Each component shows the current value of the house rule that it changes."""

from discord import ButtonStyle, ComponentType

from bot.features.tables import routes
from bot.features.tables.service.table_settings import SettingsViewModel
from bot.ui.components import (
    AccentColor,
    Card,
    CardItem,
    Component,
    build_button,
    build_button_rows,
    build_card,
    build_entity_select,
    build_separator,
    format_subtext,
)
from bot.ui.text import escape_markdown, format_mention, format_mentions, truncate_text
from rules.common.text import format_list
from rules.table.model import Settings
from rules.table.settings_changes import MAX_GMS, SETTING_TITLES, BooleanSetting, IntegerSetting

_REQUEST_CHANNEL_TYPES = [0, 5]
"""Discord's text and announcement channel types."""


def build_settings_card(view: SettingsViewModel) -> Card:
    if view.viewer_is_gm:
        return build_card(
            escape_markdown(view.notice),
            "## Table settings",
            format_subtext(
                "This table was imported from a file." * view.table.settings.is_imported
            ),
            *(() if view.is_personal else _build_gm_section(view)),
            *_build_house_rules_section(view),
        )
    if not view.viewer_manages_server:
        return build_card("You are no longer a GM at this table.", accent=AccentColor.MUTED)
    gm_only_note = format_subtext("The house rules are for the GMs to see and change.")
    return build_card(
        escape_markdown(view.notice), "## Table settings", *_build_gm_section(view), gm_only_note
    )


def build_gm_announcement(actor_id: int, before: Settings, after: Settings) -> Card:
    """Build the announcement of a GM change. It pings the members who were added or removed."""
    current_mentions = format_mentions(after.gm_users, after.gm_roles) or [
        "anyone with Manage Server"
    ]
    former_mentions = format_mentions(
        (user for user in before.gm_users if user not in after.gm_users),
        (role for role in before.gm_roles if role not in after.gm_roles),
    )
    subject_text = "GMs are" if current_mentions[1:] else "GM is"
    return build_card(
        f"### This table's {subject_text} now {format_list(current_mentions)}",
        f"No longer GM: {format_list(former_mentions)}" if former_mentions else "",
        format_subtext(f"Changed by {format_mention(actor_id)}"),
        pings=sorted({*before.gm_users} ^ {*after.gm_users}),
    )


def _build_gm_section(view: SettingsViewModel) -> list[CardItem]:
    settings = view.table.settings
    default_values = _build_default_values("user", *settings.gm_users) + _build_default_values(
        "role", *settings.gm_roles
    )
    hint = "A change is announced." if default_values else "Until then, anyone with Manage Server."
    gm_select = build_entity_select(
        ComponentType.mentionable_select,
        "Name the GMs",
        routes.SET_GMS(view.table_revision),
        min_values=0,
        max_values=MAX_GMS,
        default_values=default_values,
    )
    return ["### GMs", format_subtext(f"Members or roles. {hint}"), gm_select]


def _build_house_rules_section(view: SettingsViewModel) -> list[CardItem]:
    table, house = view.table, view.table.house_rules
    role_select = build_entity_select(
        ComponentType.role_select,
        "Player role: none",
        routes.SET_PLAYER_ROLE(view.table_revision),
        min_values=0,
        default_values=_build_default_values("role", house.player_role),
    )
    channel_select = build_entity_select(
        ComponentType.channel_select,
        "Request channel: none",
        routes.SET_REQUEST_CHANNEL(view.table_revision),
        min_values=0,
        channel_types=_REQUEST_CHANNEL_TYPES,
        default_values=_build_default_values("channel", house.request_channel),
    )
    server_items: list[CardItem] = [
        role_select,
        "### Requests",
        format_subtext("They go to this channel, or else to where the player asks."),
        channel_select,
    ]
    role_hint = "" if view.is_personal else " With a role, only its members play."
    second_chance_settings = (
        IntegerSetting.SWAPS,
        IntegerSetting.REROLL_UNDER,
        BooleanSetting.AUTOMATIC_D6,
    )
    character_settings = (
        BooleanSetting.SIGN_OFF,
        IntegerSetting.CHARACTERS,
        IntegerSetting.STARTING_LEVEL,
    )
    return [
        "### Game",
        _format_game_summary(view),
        build_button_rows(build_button("Game and methods", routes.SHOW_METHODS(table.id))),
        "### Second chances",
        format_subtext("Automatic ones need no request. The d6 gives re-rolls of a rolled pool."),
        build_button_rows(
            *(_build_setting_button(view, setting) for setting in second_chance_settings)
        ),
        "### New characters",
        format_subtext(f"With sign-off, a GM approves every sheet.{role_hint}"),
        build_button_rows(
            *(_build_setting_button(view, setting) for setting in character_settings)
        ),
        *(() if view.is_personal else server_items),
        build_separator(),
        build_button_rows(build_button("Rename the table", routes.RENAME_TABLE(table.id))),
    ]


def _format_game_summary(view: SettingsViewModel) -> str:
    system = view.table.fixed_game
    if system is None:
        return "Players choose their game."
    methods = ", ".join(method.name for method in view.table.get_allowed_methods(system).values())
    return escape_markdown(truncate_text(f"{system.name}: {methods}", 150))


def _build_setting_button(
    view: SettingsViewModel, setting: IntegerSetting | BooleanSetting
) -> Component:
    """Build a button whose label includes the current value of `setting`."""
    title, value = SETTING_TITLES[setting], getattr(view.table.house_rules, setting)
    style = ButtonStyle.success if value else ButtonStyle.secondary
    if isinstance(setting, BooleanSetting):
        label = f"{title}: {'on' if value else 'off'}"
        return build_button(
            label, routes.SET_BOOLEAN_SETTING(view.table_revision, setting, not value), style=style
        )
    if setting is IntegerSetting.REROLL_UNDER:
        label = f"{title}: under {value}" if value else f"{title}: off"
        return build_button(label, routes.SET_INTEGER_SETTING(view.table.id, setting), style=style)
    return build_button(f"{title}: {value}", routes.SET_INTEGER_SETTING(view.table.id, setting))


def _build_default_values(entity_type: str, *entity_ids: int | None) -> list[dict[str, str]]:
    return [{"id": str(entity_id), "type": entity_type} for entity_id in entity_ids if entity_id]
