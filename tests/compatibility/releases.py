"""Loading the fixtures in `fixtures/<version>/`, which hold only stored and wire names."""

import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from storage.store import Store

FIXTURE_DIRECTORY = Path(__file__).with_name("fixtures")
RELEASES = sorted(path for path in FIXTURE_DIRECTORY.glob("*") if path.is_dir())

for_each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def read_json(path):
    return json.loads(path.read_text("utf-8"))


def flatten_json(value, path=()):
    """Return a (path, value) pair for every scalar in `value`, other than null."""
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return {pair for key, item in items for pair in flatten_json(item, (*path, key))}
    return set() if value is None else {(path, value)}


def find_lost_values(released, current):
    """Return the (path, value) pairs of `released` that `current` lacks. New keys are allowed."""
    return sorted(flatten_json(released) - flatten_json(current), key=str)


def assert_values_preserved(released, current):
    __tracebackhide__ = True
    lost = [f"{path} = {value!r:.200}" for path, value in find_lost_values(released, current)]
    assert not lost, "Released values are missing or changed:\n" + "\n".join(lost)


def replace_ids(text, id_map):
    """Replace each Discord id in `text` that is a key of `id_map`."""
    return re.sub(r"\d{17,}", lambda match: str(id_map.get(int(match[0]), match[0])), text)


def connect_sqlite(database_url):
    return closing(sqlite3.connect(database_url.removeprefix("sqlite:///")))


def dump_database(database_url):
    with connect_sqlite(database_url) as connection:
        return list(connection.iterdump())


async def replace_database(environment, sql, temporary_path):
    """Migrate the SQLite dump `sql` at `temporary_path`, then copy it over the bot's database."""
    temporary_url = f"sqlite:///{temporary_path}"
    with connect_sqlite(temporary_url) as connection:
        connection.execute("PRAGMA synchronous = OFF")
        connection.executescript(sql)
    store = Store(temporary_url)
    await store.open_database()
    await store.close_database()
    with (
        connect_sqlite(temporary_url) as source,
        connect_sqlite(environment.database_url) as target,
    ):
        source.backup(target)
