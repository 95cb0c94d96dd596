"""Release 0.1.0 stored the periods that a backup ended like those that a GM revealed."""

import pytest

from rules.rolls.hash_chain import Disclosure
from storage.engines import create_engine, parse_database_url
from storage.migrate import create_alembic_config, migrate_database
from tests.support.sql import execute_sql, load_fixture


@pytest.mark.parametrize(
    ("has_reveal_event", "expected"), [(True, Disclosure.SEED), (False, Disclosure.FINGERPRINT)]
)
async def test_seed_is_published_only_if_gm_revealed_it(
    sqlite_url, tmp_path, has_reveal_event, expected
):
    load_fixture("0.1.0", tmp_path / "statwright.db")
    if not has_reveal_event:
        execute_sql(sqlite_url, "DELETE FROM events WHERE body LIKE '%revealed the seed%'")
    await migrate_database(create_engine(parse_database_url(sqlite_url)), create_alembic_config())
    assert execute_sql(sqlite_url, "SELECT DISTINCT disclosure FROM revealed_periods") == [
        (expected,)
    ]
