"""Tests that a table archive carries every SQL table, column and stored field."""

import json
from copy import replace

import pytest
import sqlalchemy as sa

from bot.features.tables.service.archive_reader import discover_state_types
from bot.workers import archive_reading
from bot.workers.archive_writing import serialize_rows
from rules.character.model import Character
from rules.common.serialization import get_type_adapter
from rules.game_system.loader import load_bundled_systems
from rules.rolls.hash_chain import Period
from rules.rolls.model import Roll
from rules.table.model import Event, Settings, Table
from storage import codecs, records, schema
from tests.compatibility.samples import create_sample

TABLE_ID = 2**60
SYSTEM = load_bundled_systems()["fifth"]
SAMPLE_VALUES = {
    sa.BigInteger: 2**60 + 1,
    sa.Integer: 7,
    sa.Boolean: True,
    sa.Text: "Zoë",
    sa.LargeBinary: b"\0\xff",
}


def round_trip_row(sql_table, row, character_ids):
    target = archive_reading.ImportTarget(
        TABLE_ID, (5, 6), 1, 2, character_ids, {SYSTEM.digest: SYSTEM.source},
        discover_state_types(), 0,
    )  # fmt: skip
    [page] = serialize_rows(sql_table.name, 1, [row])
    return archive_reading.convert_record(sql_table, json.loads(page)["records"][0], target)


def remove_message_references(value):
    if isinstance(value, list):
        return list(map(remove_message_references, value))
    if not isinstance(value, dict):
        return value
    if "message_id" in value:
        return None
    return {key: remove_message_references(item) for key, item in value.items()}


@pytest.mark.parametrize("sql_table", records.RECORD_TABLES, ids=str)
def test_every_sql_table_is_carried(sql_table):
    """A new SQL table needs a `table_id`, a codec if it has a body, or `UNARCHIVED_TABLES`."""
    assert "table_id" in sql_table.c
    if "body" in sql_table.c:
        assert sql_table.name in ("card_states", "characters", "events", "rolls")
        return
    row = {column.name: SAMPLE_VALUES[type(column.type)] for column in sql_table.c}
    new_ids = {"table_id": TABLE_ID, "character_id": 9}
    expected_row = {name: new_ids.get(name, value) for name, value in row.items()}
    assert round_trip_row(sql_table, row, {2**60 + 1: 9}) == expected_row


@pytest.mark.parametrize(
    ("sql_table", "codec", "value_type"),
    [(schema.rolls, codecs.ROLL_CODEC, Roll), (schema.events, codecs.EVENT_CODEC, Event)],
)
def test_every_log_field_is_carried(sql_table, codec, value_type):
    value = create_sample(value_type, variant=1)
    row = round_trip_row(sql_table, codec.to_row(value), {value.character_id: 9})
    assert codec.from_row(row) == replace(value, table_id=TABLE_ID, character_id=9)


def test_every_character_field_is_carried(monkeypatch):
    # The sample's values fit no game, so its starting kit cannot be computed.
    monkeypatch.setattr(Character, "name", "Mira")
    character = create_sample(Character)
    row = round_trip_row(schema.characters, codecs.encode_character(character), {character.id: 9})
    expected_row = codecs.encode_character(
        replace(character, id=9, table_id=TABLE_ID, channel_id=5, origin_channel_ids=(5, 6))
    )
    assert json.loads(row.pop("body")) == remove_message_references(
        json.loads(expected_row.pop("body"))
    )
    assert row == expected_row


@pytest.mark.parametrize(
    "state_type", discover_state_types().values(), ids=lambda state_type: state_type.KIND
)
def test_every_card_state_field_is_carried(state_type):
    columns = {"table_id": TABLE_ID, "kind": state_type.KIND, "owner_id": 3, "expires_at": 4}
    row = codecs.Codec(state_type, schema.card_states).to_row(create_sample(state_type)) | columns
    carried_row = round_trip_row(schema.card_states, row, {})
    assert json.loads(carried_row.pop("body")) == remove_message_references(
        json.loads(row.pop("body"))
    )
    assert carried_row == row


def test_card_state_types_are_discovered():
    assert discover_state_types().keys() >= {"call", "erased", "fight", "points"}


def test_every_setting_is_carried_and_no_seed():
    settings = create_sample(Settings)
    table = Table(1, 1, Period.from_secret_seed(1, b"secret"), settings, SYSTEM, 3)
    record = archive_reading.select_table_fields(records.encode_record(codecs.encode_table(table)))
    assert record.keys() == {"settings", "upload", "event_count"}
    assert get_type_adapter(Settings).validate_python(record["settings"]) == settings
