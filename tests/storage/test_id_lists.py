"""A filter on a list of ids matches exactly, and uses the column's index."""

import pytest
import sqlalchemy as sa

from storage import schema
from storage.connections import open_connection
from storage.engines import create_engine
from storage.id_lists import build_id_filter
from tests.support.store_jobs import increment_event_count

LARGEST_ID = 2**63 - 1
QUERY = sa.select(schema.tables.c.id).where(build_id_filter(schema.tables.c.id, "ids"))


@pytest.mark.parametrize(
    ("ids", "expected_ids"),
    [([], []), ([7, 7, 8], [7]), ([LARGEST_ID - 1], []), ([7, LARGEST_ID], [7, LARGEST_ID])],
)
async def test_filter_matches_listed_ids(store_factory, database_url, ids, expected_ids):
    store = await store_factory(database_url)
    for table_id in (7, LARGEST_ID):
        await increment_event_count(store, table_id)

    engine = create_engine(store.url)
    connection = await open_connection(engine)
    rows = await connection.fetch_rows(QUERY, ids=ids)
    await connection.return_to_pool()
    await engine.dispose()

    assert sorted(row[0] for row in rows) == expected_ids


def test_sqlite_searches_the_index():
    engine = sa.create_engine("sqlite://")
    with engine.connect() as connection:
        schema.tables.create(connection)
        plan = connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {QUERY.compile(engine)}", ("[7]",))
        assert plan.first().detail.startswith("SEARCH tables")
    engine.dispose()
