"""Convert stored rows to and from the JSON records of a table archive.

Both directions follow `storage.schema`, so a new column, body field or SQL table is carried.
"""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any

import orjson
import sqlalchemy as sa
from pydantic import BeforeValidator, Field, TypeAdapter

from storage import schema

type Record = dict[str, Any]

MAX_VALUE_LENGTH = 1_000_000

UNARCHIVED_TABLES = (schema.installation, schema.interactions, schema.jobs, schema.servers)
"""These describe the host, not the campaign."""
RECORD_TABLES = tuple(
    sql_table
    for sql_table in schema.metadata.sorted_tables
    if sql_table not in (*UNARCHIVED_TABLES, schema.tables)
)
"""In dependency order. Each has a `table_id` column."""

_JSON_COLUMN_NAMES = frozenset({"body", "settings"})
_COLUMN_ANNOTATIONS: dict[type, Any] = {
    sa.BigInteger: Annotated[int, Field(ge=0, lt=2**63)],
    sa.Integer: Annotated[int, Field(ge=0, lt=2**30)],
    sa.Boolean: bool,
    sa.Text: Annotated[str, Field(max_length=MAX_VALUE_LENGTH, pattern=r"^[^\x00]*$")],
    sa.LargeBinary: Annotated[
        bytes, Field(max_length=MAX_VALUE_LENGTH), BeforeValidator(bytes.fromhex)
    ],
}


def encode_record(row: Mapping[str, Any]) -> Record:
    """Return `row` without `table_id`, with JSON columns parsed and binary columns in hex."""
    # orjson rejects the `str` subclass that SQLAlchemy uses for column names.
    record = {str(name): value for name, value in row.items() if name != "table_id"}
    for name, value in record.items():
        if name in _JSON_COLUMN_NAMES:
            record[name] = orjson.loads(value)
        elif isinstance(value, bytes):
            record[name] = value.hex()
    return record


def decode_record(sql_table: sa.Table, record: Record) -> dict[str, Any]:
    """Return the row for `record`. Raise `ValueError` if a value does not fit its column."""
    row = {}
    for name, adapter in _get_column_adapters(sql_table).items():
        value = record.get(name)
        if name in _JSON_COLUMN_NAMES:
            value = orjson.dumps(value).decode()
        try:
            row[name] = adapter.validate_python(value)
        except ValueError, TypeError:
            raise ValueError(f"“{name}” is missing or invalid") from None
    return row


@cache
def _get_column_adapters(sql_table: sa.Table) -> dict[str, TypeAdapter[Any]]:
    adapters: dict[str, TypeAdapter[Any]] = {}
    for column in sql_table.c:
        annotation = _COLUMN_ANNOTATIONS[type(column.type)]
        adapters[str(column.name)] = TypeAdapter(
            annotation | None if column.nullable else annotation
        )
    return adapters
