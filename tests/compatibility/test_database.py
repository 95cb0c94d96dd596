"""A released database migrates and loses no value, on SQLite and on PostgreSQL."""

import json
from collections import Counter

import pytest
import sqlalchemy as sa
from alembic import command

from bot.application.table_factory import generate_seed
from rules.fairness.verification import verify_log
from rules.rolls.replay import replay_roll
from storage import backups
from storage.batch import JobScope
from storage.codecs import EVENT_CODEC, ROLL_CODEC
from storage.engines import parse_database_url
from storage.migrate import create_alembic_config
from storage.queries import card_states, characters, events
from storage.store import Store
from tests.compatibility.observations import CARD_STATE_TYPES
from tests.compatibility.releases import assert_values_preserved, connect_sqlite, for_each_release
from tests.support.loopback.guilds import LoopbackServer
from tests.support.roll_history import read_exported_lines
from tests.support.sql import dump_database, execute_sql, open_connection

pytestmark = for_each_release

JSON_COLUMNS = {"body", "settings"}
RENAMED_COLUMNS = {("tables", "guild_id"): "scope_id"}
"""Maps a released table and column name to the current column name."""


def read_dump(path, directory):
    """Load a dump into `directory`/released.db. Return its revision and its rows by table."""
    url = f"sqlite:///{directory / 'released.db'}"
    with connect_sqlite(url) as connection:
        connection.executescript(path.read_text("utf-8"))
    metadata = sa.MetaData()
    with open_connection(url) as connection:
        metadata.reflect(connection)
        rows = {
            table: [row._asdict() for row in connection.execute(table.select())]
            for table in metadata.sorted_tables
        }
    [version] = rows.pop(metadata.tables["alembic_version"])
    return version["version_num"], rows


def install_dump(path, database_url, directory):
    """Fill `database_url` at the dump's own revision, so that later migrations run on its rows."""
    revision, rows = read_dump(path, directory)
    if database_url.startswith("sqlite"):
        with connect_sqlite(database_url) as connection:
            connection.executescript(path.read_text("utf-8"))
        return rows
    with open_connection(database_url) as connection:
        config = create_alembic_config()
        config.attributes["connection"] = connection
        command.upgrade(config, revision)
        for table, table_rows in rows.items():
            if table_rows:
                connection.execute(table.insert(), table_rows)
    return rows


def index_rows(table, rows):
    """Map the released primary key to the row, with current column names and parsed JSON."""
    return {
        tuple(row[column.name] for column in table.primary_key): {
            RENAMED_COLUMNS.get((table.name, name), name): (
                json.loads(value) if name in JSON_COLUMNS else value
            )
            for name, value in row.items()
        }
        for row in rows
    }


def assert_rows_preserved(released_rows, current_rows):
    released = {table.name: index_rows(table, rows) for table, rows in released_rows.items()}
    current = {table.name: index_rows(table, current_rows[table.name]) for table in released_rows}
    assert_values_preserved(released, current)


@pytest.mark.parametrize("dump", ["all-fields.sql", "campaign.sql"])
async def test_every_value_survives_loading_and_saving(release, dump, database_url, tmp_path):
    released_rows = install_dump(release / dump, database_url, tmp_path)
    store = Store(database_url)
    await store.open_database()
    migrated = dump_database(database_url)

    async def save_all_rows(tx):
        for table in tx.tables:
            tx.save_table(table)
            ids = [row["id"] for row in migrated["characters"]]
            for character in await characters.list_by_ids(tx, table.id, ids):
                tx.save_character(character)
            logged = await events.get_event_page(tx, table.id, None, 0, newer=True, limit=1000)
            assert len(logged) == table.event_count
            for row in migrated["card_states"]:
                cls = CARD_STATE_TYPES[row["kind"]]
                if state := await card_states.get_state(tx, table.id, cls, row["id"]):
                    card_states.save_state(tx, table.id, state)
        return Counter(characters=len(tx.changes.characters), card_states=len(tx.changes.rows))

    saved = Counter()
    try:
        assert_rows_preserved(released_rows, migrated)
        for scope_id in {row["scope_id"] for row in migrated["tables"]}:
            saved += await store.run_write_job(JobScope(scope_id), save_all_rows)
    finally:
        await store.close_database()

    assert saved == {name: len(migrated[name]) for name in ("characters", "card_states")}
    current = dump_database(database_url)
    # The logs are append-only, so they are re-encoded without a write.
    current["rolls"] = [ROLL_CODEC.to_row(ROLL_CODEC.from_row(row)) for row in current["rolls"]]
    current["events"] = [EVENT_CODEC.to_row(EVENT_CODEC.from_row(row)) for row in current["events"]]
    # `owner_id` and `expires_at` are arguments of `save`, not fields of the state.
    for row, original in zip(current["card_states"], migrated["card_states"], strict=True):
        row.update(owner_id=original["owner_id"], expires_at=original["expires_at"])
    assert_rows_preserved(released_rows, current)
    assert current["revealed_periods"]
    assert current["systems"]


async def test_a_released_backup_restores(release, database_url, tmp_path):
    _, released_rows = read_dump(release / "all-fields.sql", tmp_path)

    await backups.restore_backup(tmp_path / "released.db", parse_database_url(database_url), None)

    assert_rows_preserved(released_rows, dump_database(database_url))


async def test_released_database_is_backed_up_without_migrating_it(release, database_url, tmp_path):
    released_rows = install_dump(release / "all-fields.sql", database_url, tmp_path)
    revision = execute_sql(database_url, "SELECT * FROM alembic_version")
    backup_path, restored_url = tmp_path / "backup.db", f"sqlite:///{tmp_path / 'restored.db'}"

    await backups.create_backup(parse_database_url(database_url), backup_path, generate_seed)
    await backups.restore_backup(backup_path, parse_database_url(restored_url), None)

    assert execute_sql(database_url, "SELECT * FROM alembic_version") == revision
    restored_rows = dump_database(restored_url)
    # A backup ends each open period, which moves it from `tables` to `revealed_periods`.
    ended_periods = {
        (row["table_id"], row["period"]): row for row in restored_rows["revealed_periods"]
    }
    for row in restored_rows["tables"]:
        row.update(ended_periods[row["id"], row["period"] - 1])
    assert_rows_preserved(released_rows, restored_rows)


@pytest.mark.parametrize("dump", ["all-fields.sql", "campaign.sql"])
async def test_every_stored_roll_replays_to_its_totals(release, dump, sqlite_url, tmp_path):
    install_dump(release / dump, sqlite_url, tmp_path)
    store = Store(sqlite_url)
    await store.open_database()
    await store.close_database()

    rows = dump_database(sqlite_url)["rolls"]
    assert rows
    for row in rows:
        results = replay_roll(ROLL_CODEC.from_row(row)).results
        totals = [result.total for repeats in results for result in repeats]
        assert totals == [part["total"] for part in json.loads(row["body"])["parts"]]


async def test_the_campaign_continues(release, database_url, loopback, tmp_path):
    install_dump(release / "campaign.sql", database_url, tmp_path)
    [(guild_id, player_id)] = execute_sql(
        database_url, "SELECT table_id, player_id FROM characters WHERE name = 'Kael'"
    )
    server = LoopbackServer(loopback, guild_id, "The Guild")
    loopback.servers.append(server)
    bob = server.add_member("Bob", user_id=player_id)
    await loopback.start_bot(database_url)

    assert "1 re-roll from" in await bob.run_command("/sheet", character="Mira")
    assert "level 2" in await bob.run_command("/sheet")
    [(count,)] = execute_sql(
        database_url, f"SELECT count(*) FROM rolls WHERE table_id = {guild_id}"
    )
    assert f"Roll {count + 1} ·" in await bob.run_command("/check", name="Speed")
    report = verify_log(read_exported_lines(await bob.send_component(f"dice.export:{guild_id}:0")))
    assert [period.is_revealed for period in report.periods] == [True, False]
    assert sum(period.roll_count for period in report.periods) == count + 1
