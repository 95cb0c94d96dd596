"""Turn an archive's untrusted record files into valid rows. Run these in a `WorkerPool`."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import replace
from dataclasses import dataclass, field
from functools import cache
from hashlib import sha256
from typing import Any

import sqlalchemy as sa
from pydantic import ValidationError

from bot.workers.portraits import validate_stored_image
from rules.character.model import Character
from rules.common.errors import UserError
from rules.formats import archive_validation as validation
from rules.formats.archive_layout import (
    MANIFEST_PATH,
    DamagedArchiveError,
    Manifest,
    parse_document,
)
from rules.formats.archive_unpacking import PackedFile
from rules.game_system.loader import load_system
from rules.rolls.hash_chain import Period
from rules.table.model import Table
from rules.table.settings_changes import validate_table_name
from rules.validation.validator import parse_system_file
from storage import codecs, records, schema
from storage.records import Record

type Row = dict[str, Any]

_MAX_PAGE_RECORDS = 2_000
_MAX_RECORD_CPU_SECONDS = 1.0
"""Stored records are later evaluated on the event loop, where a real one takes milliseconds."""
_MIN_SNOWFLAKE = 2**32
_MESSAGE_REFERENCE_KEYS = {"channel_id", "message_id"}


@dataclass(frozen=True, slots=True)
class ImportTarget:
    """The values that replace an archive's ids."""

    table_id: int
    channel_hierarchy_ids: tuple[int, ...]
    export_id: int
    source_table_id: int
    character_ids: Mapping[int, int]
    """The new id of each character, by its id in the archive."""
    system_sources: Mapping[str, str]
    """The archive's validated systems, by digest."""
    state_types: Mapping[str, type]
    """The type of each kind of card state that is imported."""
    default_expires_at: int


@dataclass(slots=True)
class DecodedPage:
    rows: list[Row] = field(default_factory=list)
    roll_links: list[validation.RollLink] = field(default_factory=list)


@contextmanager
def translate_errors(get_path: Callable[[], str]) -> Iterator[None]:
    """Report any error that a malformed file causes as a `DamagedArchiveError`."""
    try:
        yield
    except DamagedArchiveError, MemoryError:
        raise
    except ValidationError as error:
        details = error.errors(include_url=False)[0]
        location = ".".join(map(str, details["loc"]))
        raise DamagedArchiveError(get_path(), f"“{location}”: {details['msg']}") from None
    except KeyError as error:
        raise DamagedArchiveError(get_path(), f"{error} is missing or unknown") from None
    except (UserError, ValueError) as error:
        raise DamagedArchiveError(get_path(), str(error)) from None
    except Exception:  # noqa: BLE001 - the rules assume valid data, and fail in many ways without it
        raise DamagedArchiveError(get_path(), "a value in it has the wrong form") from None


def parse_manifest(file: PackedFile) -> Manifest:
    with translate_errors(lambda: file.path):
        manifest = Manifest.model_validate(parse_document(file.path, file.read_data()))
        if unknown_names := manifest.page_counts.keys() - {
            sql_table.name for sql_table in records.RECORD_TABLES
        }:
            raise ValueError(f"this Statwright doesn't know “{min(unknown_names)}”")
    return manifest


def decode_table(manifest: Manifest, current_table: Table, upload_source: str | None) -> Table:
    """Return the archive's table, with the ids and the period of `current_table`."""
    with translate_errors(lambda: MANIFEST_PATH):
        own_record = records.encode_record(codecs.encode_table(current_table))
        imported_record = {name: manifest.table[name] for name in select_table_fields(own_record)}
        row = records.decode_record(schema.tables, own_record | imported_record)
        if row["upload"] and not upload_source:
            raise ValueError("the table's system is missing")
        table = codecs.decode_table(row, load_system(upload_source) if upload_source else None)
        validation.validate_settings(table)
        name = validate_table_name(table.settings.name, [])
    # A `GameSystem` is loaded again by the caller, instead of being pickled.
    return replace(table, settings=replace(table.settings, name=name), upload=None)


def select_table_fields(record: Record) -> Record:
    """Return the fields of a table's record that an archive carries. Its seeds are not."""
    excluded_names = {"id", "scope_id", *codecs.encode_period(Period(1, b""))}
    return {name: value for name, value in record.items() if name not in excluded_names}


def decode_page(sql_table_name: str, file: PackedFile, target: ImportTarget) -> DecodedPage:
    sql_table, page = schema.metadata.tables[sql_table_name], DecodedPage()
    with translate_errors(lambda: file.path):
        document = parse_document(file.path, file.read_data())
        if int(document["export_id"]) != target.export_id:
            raise ValueError("it is from another export than the other parts")
        if len(document["records"]) > _MAX_PAGE_RECORDS:
            raise ValueError(f"it has over {_MAX_PAGE_RECORDS:,} records")
        for record in document["records"]:
            start_seconds = time.process_time()
            if row := convert_record(sql_table, record, target):
                _validate_row(sql_table, row, target, page)
                page.rows.append(row)
            is_slow = time.process_time() - start_seconds > _MAX_RECORD_CPU_SECONDS
            if is_slow and sql_table is not schema.systems:
                raise ValueError("a record takes too long to work out")
    return page


def convert_record(sql_table: sa.Table, record: Record, target: ImportTarget) -> Row | None:
    """Return the row for `record` with the ids of `target`, or None if it is not imported."""
    if sql_table in (schema.characters, schema.card_states):
        record = record | {"body": _remap_value(record["body"], target)}
    row = records.decode_record(sql_table, record | {"table_id": target.table_id})
    character_id: Any = row.get("character_id")
    if character_id in target.character_ids:
        row["character_id"] = target.character_ids[character_id]
    elif character_id is not None and sql_table.c.character_id.foreign_keys:
        return None  # The character has moved to another table.
    if sql_table is schema.characters:
        character = replace(
            _decode_character(row, target),
            id=target.character_ids[row["id"]],
            channel_id=target.channel_hierarchy_ids[0],
            origin_channel_ids=target.channel_hierarchy_ids,
            is_from_archive=True,
        )
        return codecs.encode_character(character)
    if sql_table is schema.card_states:
        return _convert_card_state(row, target)
    if "body" in row:
        codec = _LOG_CODECS[sql_table]
        return codec.to_row(codec.from_row(row))
    return row


_LOG_CODECS: dict[sa.Table, codecs.Codec[Any]] = {
    schema.rolls: codecs.ROLL_CODEC,
    schema.events: codecs.EVENT_CODEC,
}


def _validate_row(sql_table: sa.Table, row: Row, target: ImportTarget, page: DecodedPage) -> None:
    """Decode `row` as the bot will once it is stored, and validate the result."""
    if sql_table is schema.rolls:
        roll = codecs.ROLL_CODEC.from_row(row)
        validation.validate_roll(roll)
        page.roll_links.append(validation.RollLink.from_roll(roll))
    elif sql_table is schema.characters:
        if "\0" in row["name"]:
            raise ValueError("a name contains a null character")
        validation.validate_character(_decode_character(row, target))
    elif sql_table is schema.card_states:
        codec = _get_state_codec(target.state_types[row["kind"]])
        validation.validate_card_state(codec.from_row(row))
    elif sql_table is schema.systems:
        if sha256(row["source"].encode()).hexdigest() != row["digest"]:
            raise ValueError("the system does not match its digest")
        parse_system_file(row["source"].encode())
    elif sql_table is schema.portraits:
        validate_stored_image(row["image"])
        validate_stored_image(row["thumbnail"])
    elif sql_table is schema.revealed_periods:
        validation.validate_period(codecs.decode_period(row))


def _decode_character(row: Row, target: ImportTarget) -> Character:
    system = load_system(target.system_sources[row["system_digest"]])
    return codecs.decode_character(codecs.CharacterRow(**row), system)


def _convert_card_state(row: Row, target: ImportTarget) -> Row | None:
    """Return the state's row, or None if its kind is not one that this release imports."""
    if row["kind"] not in target.state_types:
        return None
    codec = _get_state_codec(target.state_types[row["kind"]])
    # A personal table has its user's id, which also identifies the states that the user owns.
    is_table_state = row["id"] == target.source_table_id and row["owner_id"] is None
    state_id = target.table_id if is_table_state else target.character_ids.get(row["id"], row["id"])
    state = codec.from_row(row | {"id": state_id})
    if target.export_id == 0:  # Version 1 has no expiry times.
        row["expires_at"] = target.default_expires_at
    return row | codec.to_row(state)


@cache
def _get_state_codec(state_type: type) -> codecs.Codec[Any]:
    return codecs.Codec(state_type, schema.card_states)


def _remap_value(value: Any, target: ImportTarget) -> Any:  # noqa: ANN401
    """Replace the characters' ids anywhere in `value`.

    Message references are removed, or an edited file could direct the bot to any channel.
    """
    if isinstance(value, dict):
        if value.keys() >= _MESSAGE_REFERENCE_KEYS:
            return None
        return {
            str(_remap_value(key, target)): _remap_value(item, target)
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [_remap_value(item, target) for item in value]
    is_digits = isinstance(value, str) and value.isdecimal() and len(value) < 20
    if (is_digits or isinstance(value, int)) and int(value) >= _MIN_SNOWFLAKE:
        new_id = target.character_ids.get(int(value))
        return value if new_id is None else type(value)(new_id)
    return value
