"""Populate a large database in seconds by copying one table's rows."""

import sqlalchemy as sa

from storage import schema
from tests.support.sql import open_connection, update_statistics

OTHER_TABLE_COUNT, CHARACTERS_PER_TABLE, ROLLS_PER_TABLE = 1000, 100, 900
RETIRED_CHARACTER_COUNT, SOURCE_TABLE_ROLL_COUNT = 450, 100_000
"""Rows added to the source table, which also gets one event per added roll."""


def populate_database(database_url, table_id):
    with open_connection(database_url) as connection:
        _copy_rows(
            connection,
            schema.tables,
            table_id,
            OTHER_TABLE_COUNT,
            lambda row_number: _build_id_overrides(row_number, "id", "scope_id"),
        )
        _copy_rows(
            connection,
            schema.systems,
            table_id,
            OTHER_TABLE_COUNT,
            lambda row_number: _build_id_overrides(row_number, "table_id"),
        )
        for table, count, get_overrides in (
            (
                schema.characters,
                OTHER_TABLE_COUNT * CHARACTERS_PER_TABLE,
                _build_character_overrides,
            ),
            (schema.rolls, OTHER_TABLE_COUNT * ROLLS_PER_TABLE, _build_roll_overrides),
        ):
            _copy_rows(connection, table, table_id, count, get_overrides)
        _add_history(connection, table_id)
        update_statistics(connection)


def _add_history(connection, table_id):
    table_filter = schema.tables.c.id == table_id
    row = connection.execute(schema.tables.select().where(table_filter)).one()
    for table, count, get_overrides in (
        (schema.characters, RETIRED_CHARACTER_COUNT, _build_retired_overrides),
        (
            schema.rolls,
            SOURCE_TABLE_ROLL_COUNT,
            lambda row_number: {
                "number": row_number + row.roll_count,
                "interaction_id": -row_number,
            },
        ),
        (
            schema.events,
            SOURCE_TABLE_ROLL_COUNT,
            lambda row_number: {"number": row_number + row.event_count},
        ),
    ):
        _copy_rows(connection, table, table_id, count, get_overrides)
    counts = {
        "roll_count": row.roll_count + SOURCE_TABLE_ROLL_COUNT,
        "event_count": row.event_count + SOURCE_TABLE_ROLL_COUNT,
    }
    connection.execute(schema.tables.update().where(table_filter).values(counts))


def _build_id_overrides(row_number, *columns):
    return dict.fromkeys(columns, row_number + 1)


def _build_character_overrides(row_number):
    return {
        "id": row_number,
        "table_id": row_number % OTHER_TABLE_COUNT + 2,
        "player_id": row_number,
    }


def _build_roll_overrides(row_number):
    character_id = row_number % (OTHER_TABLE_COUNT * CHARACTERS_PER_TABLE) + 1
    return _build_character_overrides(character_id) | {
        "number": row_number,
        "interaction_id": row_number,
        "character_id": character_id,
    }


def _build_retired_overrides(row_number):
    name = sa.literal("Veteran ") + sa.cast(row_number, sa.Text)
    retired_columns = {"status": sa.literal("retired"), "active": sa.false()}
    return {"id": -row_number, "player_id": row_number % 30 + 1, "name": name} | retired_columns


def _copy_rows(connection, table, table_id, count, get_overrides):
    """Insert `count` copies of one row of `table` that belongs to `table_id`.

    `get_overrides` maps the 1-based row number to the column values to replace.
    """
    anchor = sa.select(sa.cast(sa.literal(1), sa.BigInteger).label("n")).cte(recursive=True)
    row_numbers = anchor.union_all(sa.select(anchor.c.n + 1).where(anchor.c.n < count))
    id_column = table.c.get("table_id", table.c.get("id"))
    template_row = table.select().where(id_column == table_id).limit(1).subquery()
    overrides = get_overrides(row_numbers.c.n)
    rows = sa.select(*(overrides.get(name, column) for name, column in template_row.c.items()))
    rows = rows.select_from(template_row.join(row_numbers, sa.true()))
    connection.execute(table.insert().from_select(table.c.keys(), rows))
