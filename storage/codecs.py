"""Convert between domain values and database rows."""

from collections import namedtuple
from collections.abc import Mapping
from dataclasses import fields
from datetime import datetime
from functools import lru_cache
from typing import Any

import orjson
import sqlalchemy as sa
from pydantic import TypeAdapter

from rules.character.model import Character
from rules.game_system.system import GameSystem
from rules.rolls.hash_chain import Disclosure, Period
from rules.rolls.model import Roll
from rules.table.model import Event, Settings, Table
from storage import schema

type Row = Mapping[Any, Any]


class Codec[T]:
    """Maps each dataclass field to the column of the same name, or else into the JSON `body`."""

    def __init__(self, value_type: type[T], table: sa.Table, *, omit: str = "") -> None:
        self._adapter = TypeAdapter(value_type)
        self._column_names = [field.name for field in fields(value_type) if field.name in table.c]  # type: ignore[arg-type]
        self._excluded_from_body = {*self._column_names, omit}

    def to_row(self, value: T) -> dict[str, Any]:
        row = {name: getattr(value, name) for name in self._column_names}
        row["body"] = self._adapter.dump_json(
            value, by_alias=True, exclude=self._excluded_from_body
        ).decode()
        return row

    def from_row(self, row: Row, **omitted_fields: object) -> T:
        columns = {name: row[name] for name in self._column_names}
        return self._adapter.validate_python(orjson.loads(row["body"]) | columns | omitted_fields)


ROLL_CODEC = Codec(Roll, schema.rolls)
EVENT_CODEC = Codec(Event, schema.events)
_CHARACTER_CODEC = Codec(Character, schema.characters, omit="system")
_SETTINGS_ADAPTER = TypeAdapter(Settings)
CharacterRow = namedtuple("CharacterRow", schema.characters.c.keys())  # type: ignore[misc]


def encode_character(character: Character) -> dict[str, Any]:
    return _CHARACTER_CODEC.to_row(character) | {
        "name": character.name,
        "game": character.system.id,
        "waiting": character.open_request is not None,
        "system_digest": character.system.digest,
    }


@lru_cache(maxsize=512)
def decode_character(row: CharacterRow, system: GameSystem) -> Character:
    """Decode `row`. An unchanged row returns the cached object, with its computed values."""
    return _CHARACTER_CODEC.from_row(row._asdict(), system=system)


def encode_period(period: Period) -> dict[str, Any]:
    return {
        "period": period.number,
        "seed": period.seed,
        "first_roll": period.first_roll,
        "roll_count": period.roll_count,
        "digest": period.digest,
        "secret_seed": period.secret_seed,
        "disclosure": period.disclosure.value,
        "unproven_fingerprint": period.unproven_fingerprint,
    }


def decode_period(row: Row) -> Period:
    return Period(
        row["period"],
        row["seed"],
        row["first_roll"],
        row["roll_count"],
        row["digest"],
        row["secret_seed"],
        Disclosure(row["disclosure"]),
        row["unproven_fingerprint"],
    )


def encode_table(table: Table) -> dict[str, Any]:
    return encode_period(table.period) | {
        "id": table.id,
        "scope_id": table.scope_id,
        "settings": _SETTINGS_ADAPTER.dump_json(table.settings, by_alias=True).decode(),
        "upload": table.upload.digest if table.upload else None,
        "event_count": table.event_count,
    }


def decode_table(row: Row, uploaded_system: GameSystem | None) -> Table:
    period, settings = decode_period(row), _decode_settings(row["settings"])
    return Table(row["id"], row["scope_id"], period, settings, uploaded_system, row["event_count"])


@lru_cache(maxsize=1024)
def _decode_settings(text: str) -> Settings:
    return _SETTINGS_ADAPTER.validate_json(text)


def to_unix_seconds(timestamp: datetime) -> int:
    return int(timestamp.timestamp())
