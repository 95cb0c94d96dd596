"""A field that is added to a stored dataclass changes no export format."""

from dataclasses import dataclass
from datetime import UTC, datetime

from rules.character.draft import Draft
from rules.character.grant import Grant
from rules.character.model import Character
from rules.formats.character_file import serialize_character
from rules.formats.export_models import ExportedDraft, export_value
from rules.formats.table_archive import serialize_characters, serialize_events, serialize_table
from rules.game_system.ruling import Ruling
from rules.rolls.hash_chain import Period
from rules.sheet.model import Profile, Sheet
from rules.table.model import Event, Settings, Table
from tests.support.sheets import RUNIC

TIMESTAMP = datetime(2026, 1, 1, tzinfo=UTC)


def add_field(base_class):
    @dataclass(frozen=True)
    class Extended(base_class):
        new_field: str = "new value"

    return Extended


def serialize_samples(transform_class):
    sheet = transform_class(Sheet)(Profile("Mira"), dict.fromkeys(RUNIC.file.stats, 10))
    grant = transform_class(Grant)(1, Ruling.RESTART, 2)
    character = Character(1, 2, 3, "Alice", 4, 1, RUNIC, transform_class(Draft)(), restart=grant)
    table = Table(2, 2, Period(1, b"seed"), transform_class(Settings)())
    return [
        serialize_character(RUNIC, sheet),
        *serialize_characters([character]),
        *serialize_table(table, TIMESTAMP),
        *serialize_events([transform_class(Event)(2, 1, None, None, TIMESTAMP, "text")]),
    ]


def test_new_dataclass_field_changes_no_exported_file():
    assert serialize_samples(add_field) == serialize_samples(lambda base_class: base_class)


def test_undeclared_nested_key_is_not_exported():
    expected = export_value(ExportedDraft, Draft())
    stored = expected | {"profile": expected["profile"] | {"new_field": "new value"}}
    assert export_value(ExportedDraft, stored) == expected
