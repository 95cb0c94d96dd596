"""Release 0.1.0 marked an erased character only with the player name "A player"."""

import json

import pytest
import sqlalchemy as sa

from storage.batch import JobScope
from storage.queries import characters
from storage.store import Store
from tests.compatibility.releases import FIXTURE_DIRECTORY
from tests.compatibility.test_database import install_dump
from tests.support.sql import execute_sql, open_connection


@pytest.mark.parametrize("was_erased", [True, False], ids=["erased", "deleted by a namesake"])
async def test_migration_flags_only_erased_characters(was_erased, database_url, tmp_path):
    install_dump(FIXTURE_DIRECTORY / "0.1.0" / "campaign.sql", database_url, tmp_path)
    [(character_id, table_id, body_text)] = execute_sql(
        database_url, "SELECT id, table_id, body FROM characters WHERE name = 'Mira'"
    )
    body = json.loads(body_text) | {"posted": None}
    if was_erased:
        body["draft"] = {key: body["draft"][key] for key in ("method", "scores")}
    update = sa.text(
        "UPDATE characters SET status = 'deleted', player_name = 'A player', body = :body"
        " WHERE id = :id"
    )
    with open_connection(database_url) as connection:
        connection.execute(update, {"id": character_id, "body": json.dumps(body)})

    store = Store(database_url)
    await store.open_database()
    try:
        [character] = await store.run_read_job(
            JobScope(table_id), lambda tx: characters.list_by_ids(tx, table_id, [character_id])
        )
    finally:
        await store.close_database()

    assert character.is_erased is was_erased
    assert character.was_rolled
