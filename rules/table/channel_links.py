"""Map channels to a server's tables, and select the characters that move to a new table."""

from collections.abc import Collection, Iterable
from copy import replace

from rules.character.model import Character, CharacterStatus
from rules.common.errors import UserError
from rules.table.model import Table
from rules.table.settings_changes import NamedId, SettingsChange

MAX_TABLES = 25
"""Per server, including the default table."""
MAX_CHANNELS = 25
"""Linked channels and categories per table."""


def find_linked_table(tables: Collection[Table], *channel_ids: int) -> Table | None:
    """Return the table of the first linked channel or category in `channel_ids`, or None."""
    linked_tables = (
        table
        for channel_id in channel_ids
        for table in tables
        if channel_id in table.settings.channels
    )
    return next(linked_tables, None)


def resolve_channel_table(tables: Collection[Table], channel_ids: Iterable[int]) -> Table:
    """Return the table of the first linked ID in `channel_ids`, or otherwise the default table."""
    return find_linked_table(tables, *channel_ids) or next(
        table for table in tables if table.is_default
    )


def depends_on_category(tables: Collection[Table], channel_ids: Iterable[int]) -> bool:
    """Return whether a link to the category of `channel_ids` could select a non-default table."""
    return find_linked_table(tables, *channel_ids) is None and any(
        table.settings.channels for table in tables if not table.is_default
    )


def require_can_create_table(tables: list[Table], channel: NamedId) -> None:
    linked_table = find_linked_table(tables, channel.id)
    if linked_table and not linked_table.is_default:
        raise UserError(
            f"#{channel.name} already belongs to {linked_table.settings.name}."
            " Use /table unlink first."
        )
    if len(tables) >= MAX_TABLES:
        raise UserError(
            f"A server holds {MAX_TABLES} tables. Delete an old one with /table delete."
        )


def add_channel_link(
    table: Table, channel: NamedId, deleted_channel_ids: Collection[int]
) -> SettingsChange:
    """Link `channel` to `table`, and drop its links to `deleted_channel_ids`."""
    channels = tuple(
        channel_id
        for channel_id in table.settings.channels
        if channel_id not in deleted_channel_ids
    )
    if len(channels) >= MAX_CHANNELS:
        raise UserError(
            f"A table takes {MAX_CHANNELS} channels and categories. Put some in a category and"
            " link that, or free one with /table unlink."
        )
    return SettingsChange(
        replace(table.settings, channels=(*channels, channel.id)), f"linked <#{channel.id}>"
    )


def remove_channel_link(table: Table, channel: NamedId) -> SettingsChange:
    channels = tuple(
        channel_id for channel_id in table.settings.channels if channel_id != channel.id
    )
    return SettingsChange(replace(table.settings, channels=channels), f"unlinked <#{channel.id}>")


def filter_by_creation_channel(characters: Iterable[Character], channel_id: int) -> list[Character]:
    """Return the characters created in `channel_id`.

    Deleted ones are included, because their dice still count toward the character limit.
    """
    return [character for character in characters if channel_id in character.origin_channel_ids]


def assign_active_characters(characters: list[Character]) -> list[Character]:
    """Activate the newest living character of each player who has no active one in `characters`."""
    active_player_ids = {character.player_id for character in characters if character.active}
    newest_id_by_player = {
        character.player_id: character.id
        for character in characters
        if character.status is CharacterStatus.LIVING
    }
    activated_ids = {
        newest_id_by_player[player_id]
        for player_id in newest_id_by_player
        if player_id not in active_player_ids
    }
    return [
        replace(character, active=True) if character.id in activated_ids else character
        for character in characters
    ]
