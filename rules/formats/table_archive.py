"""Serialize a table into the files of its archive. docs/tables.md lists them."""

import json
import re
from copy import replace
from datetime import datetime
from typing import Any, NamedTuple

from rules.character.model import Character
from rules.common.serialization import to_json_value
from rules.fairness.log_export import format_entry_lines
from rules.formats.character_file import serialize_character
from rules.formats.export_models import (
    ExportedCharacter,
    ExportedEvent,
    ExportedTable,
    export_value,
)
from rules.rolls.model import Roll, Visibility
from rules.table.model import Event, Table

ARCHIVE_KIND = "statwright table"
ARCHIVE_VERSION = 2

_MAX_EXACT_INTEGER = 2**53
"""Many JSON parsers round integers above this value, which includes every Discord ID."""


class ArchiveEntry(NamedTuple):
    path: str
    data: bytes


def serialize_table(table: Table, exported_at: datetime) -> list[ArchiveEntry]:
    """Return the table's metadata and uploaded system.

    Include the open period's roll count, but never its seed.
    """
    summary = {
        "id": table.id,
        "server": table.scope_id,
        "exported_at": exported_at,
        "settings": table.settings,
        "rolls": table.period.next_roll_number - 1,
    }
    upload_entries = (
        [ArchiveEntry("system.toml", table.upload.source.encode())] if table.upload else []
    )
    return [
        _build_json_entry("table.json", "table", export_value(ExportedTable, summary)),
        *upload_entries,
    ]


def serialize_characters(characters: list[Character]) -> list[ArchiveEntry]:
    """Return each character's record, and its sheet in the `/character import` format."""
    entries = []
    for character in characters:
        slug = "-".join([*re.findall(r"\w+", character.name[:30]), str(character.id)])
        record = _export_character(character)
        entries.append(_build_json_entry(f"characters/{slug}.json", "character", record))
        if character.posted_sheet:
            data = serialize_character(character.system, character.posted_sheet)
            entries.append(ArchiveEntry(f"sheets/{slug}.json", data))
    return entries


def serialize_events(events: list[Event]) -> list[ArchiveEntry]:
    records = [export_value(ExportedEvent, event) for event in events]
    return [_build_json_entry(f"log/{events[0].number:08}.json", "events", records)]


def serialize_hidden_rolls(rolls: list[Roll]) -> list[ArchiveEntry]:
    """Serialize `rolls` in full, as the verifiable log would show them once revealed."""
    revealed_rolls = (replace(roll, visibility=Visibility.PUBLIC) for roll in rolls)
    lines = format_entry_lines((), revealed_rolls)
    records = [
        json.loads(line) | {"visibility": roll.visibility}
        for roll, line in zip(rolls, lines, strict=True)
    ]
    return [_build_json_entry(f"hidden-rolls/{rolls[0].number:08}.json", "rolls", records)]


def serialize_card_states(states: list[dict[str, Any]]) -> list[ArchiveEntry]:
    records = [state | {"body": json.loads(state["body"])} for state in states]
    return [
        _build_json_entry(f"cards/{states[0]['kind']}-{states[0]['id']}.json", "cards", records)
    ]


def _export_character(character: Character) -> dict[str, Any]:
    record = {
        "id": character.id,
        "name": character.name,
        "player_id": character.player_id,
        "player_name": character.player_name,
        "ordinal": character.ordinal,
        "status": character.status,
        "active": character.active,
        "draft": character.draft,
        "proposal": character.proposal,
        "restart": character.restart,
        "requests": character.requests,
        "game": character.system.id,
    }
    return export_value(ExportedCharacter, record)


def _build_json_entry(path: str, key: str, content: object) -> ArchiveEntry:
    document = {
        "kind": ARCHIVE_KIND,
        "version": ARCHIVE_VERSION,
        key: stringify_large_integers(to_json_value(content)),
    }
    return ArchiveEntry(path, (json.dumps(document, ensure_ascii=False, indent=1) + "\n").encode())


def stringify_large_integers(value: object) -> object:
    if isinstance(value, dict):
        return {key: stringify_large_integers(item) for key, item in value.items()}
    if isinstance(value, list):
        return [stringify_large_integers(item) for item in value]
    return str(value) if isinstance(value, int) and value > _MAX_EXACT_INTEGER else value
