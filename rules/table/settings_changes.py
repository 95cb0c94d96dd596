"""Validate changes to a table's settings, and describe each for the event log."""

from copy import replace
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from rules.common.errors import UserError
from rules.common.line_parsing import parse_integer
from rules.common.text import format_count, format_list, normalize_name, normalize_whitespace
from rules.table.model import Settings, Table

MAX_GMS = 20
MAX_TABLE_NAME_LENGTH = 40


class SettingsChange(NamedTuple):
    settings: Settings
    description: str
    """The text that follows the GM's name in the event log."""


class NamedId(NamedTuple):
    """The ID and name of a role or channel."""

    id: int
    name: str


class BooleanSetting(StrEnum):
    """A boolean house rule. Each value is a field name in `HouseRules`."""

    AUTOMATIC_D6 = "automatic_d6"
    SIGN_OFF = "sign_off"


class IntegerSetting(StrEnum):
    """An integer house rule. Each value is a field name in `HouseRules`."""

    SWAPS = "swaps"
    REROLL_UNDER = "reroll_under"
    CHARACTERS = "characters"
    STARTING_LEVEL = "starting_level"


SETTING_TITLES = {
    BooleanSetting.AUTOMATIC_D6: "Automatic d6",
    BooleanSetting.SIGN_OFF: "Sign-off",
    IntegerSetting.SWAPS: "Swaps per grant",
    IntegerSetting.REROLL_UNDER: "Automatic re-roll",
    IntegerSetting.CHARACTERS: "Living characters",
    IntegerSetting.STARTING_LEVEL: "Starting level",
}
_MAX_VALUES = {
    IntegerSetting.SWAPS: 20,
    IntegerSetting.REROLL_UNDER: 99_999,
    IntegerSetting.CHARACTERS: 25,
}


@dataclass(frozen=True, slots=True)
class GmSelection:
    user_ids: tuple[int, ...]
    role_ids: tuple[int, ...]


def build_house_rules_change(table: Table, description: str, **overrides: Any) -> SettingsChange:  # noqa: ANN401
    return SettingsChange(
        replace(table.settings, house=replace(table.house_rules, **overrides)), description
    )


def set_gms(table: Table, gms: GmSelection, actor_id: int) -> SettingsChange:
    """Replace the GMs.

    The description gives only counts, so the log stores no user's data except the actor's.
    """
    if len(gms.user_ids) + len(gms.role_ids) > MAX_GMS:
        raise UserError(f"A table names at most {MAX_GMS} GMs. Give them a role, and name that.")
    groups = (("member", gms.user_ids), ("role", gms.role_ids))
    count_phrases = [format_count(len(ids), noun) for noun, ids in groups if ids]
    description = (
        f"named {format_list(count_phrases)} as GM"
        if count_phrases
        else "made everyone with Manage Server a GM"
    )
    settings = replace(table.settings, gm_users=gms.user_ids, gm_roles=gms.role_ids)
    return SettingsChange(
        settings, description + ", themselves included" * (actor_id in gms.user_ids)
    )


def set_boolean_setting(table: Table, setting: BooleanSetting, *, enabled: bool) -> SettingsChange:
    return build_house_rules_change(
        table,
        f"turned {SETTING_TITLES[setting].lower()} {'on' if enabled else 'off'}",
        **{setting: enabled},
    )


def get_max_value(table: Table, setting: IntegerSetting) -> int:
    if setting is IntegerSetting.STARTING_LEVEL:
        return max(system.max_level for system in table.allowed_games.values())
    return _MAX_VALUES[setting]


def set_integer_setting(table: Table, setting: IntegerSetting, input_text: str) -> SettingsChange:
    title = SETTING_TITLES[setting]
    if setting is IntegerSetting.REROLL_UNDER and normalize_name(input_text) in ("", "0", "off"):
        return build_house_rules_change(table, f"turned {title.lower()} off", reroll_under=None)
    value, max_value = parse_integer(input_text, title), get_max_value(table, setting)
    if not 1 <= value <= max_value:
        raise UserError(f"{title} can't be {value} here. Choose from 1 to {max_value:,}.")
    value_prefix = "totals under " * (setting is IntegerSetting.REROLL_UNDER)
    return build_house_rules_change(
        table, f"set {title.lower()} to {value_prefix}{value}", **{setting: value}
    )


def set_player_role(table: Table, role: NamedId | None) -> SettingsChange:
    if role is None:
        return build_house_rules_change(table, "let anyone make a character", player_role=None)
    return build_house_rules_change(
        table, f"set the player role to {role.name}", player_role=role.id
    )


def set_request_channel(table: Table, channel: NamedId | None) -> SettingsChange:
    if channel is None:
        return build_house_rules_change(
            table, "sent requests to where they are asked", request_channel=None
        )
    return build_house_rules_change(
        table, f"sent requests to <#{channel.id}>", request_channel=channel.id
    )


def validate_table_name(input_text: str, other_tables: list[Table]) -> str:
    """Return `input_text` with normalized whitespace.

    Raise `UserError` if its length is invalid or one of `other_tables` has that name.
    """
    name = normalize_whitespace(input_text)
    if not 1 <= len(name) <= MAX_TABLE_NAME_LENGTH:
        raise UserError(
            f"A table's name takes 1 to {MAX_TABLE_NAME_LENGTH} characters,"
            f" and that is {len(name):,}."
        )
    if any(
        normalize_name(other_table.settings.name) == normalize_name(name)
        for other_table in other_tables
    ):
        raise UserError(f"This server already has a table called {name}. Choose another name.")
    return name


def rename_table(table: Table, input_text: str, tables: list[Table]) -> SettingsChange:
    name = validate_table_name(
        input_text, [other_table for other_table in tables if other_table.id != table.id]
    )
    return SettingsChange(replace(table.settings, name=name), f"renamed the table to {name}")
