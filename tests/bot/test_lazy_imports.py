"""A running bot imports only what it needs, because each library costs resident memory."""

import subprocess
import sys

from storage.store import Store
from tests.support.loopback.process import PROJECT_ROOT

STARTUP_SCRIPT = """
import asyncio, sys
import bot.cli.run
from bot.client import Statwright
from bot.workers.compendium import preload_compendium
from rules.game_system.loader import load_bundled_systems

async def open_database():
    store = Statwright(sys.argv[1]).app.store
    await store.open_database()
    await store.close_database()
    await preload_compendium()
    fifth = load_bundled_systems()["fifth"]
    for catalogue in (fifth.items, fifth.spells, fifth.creatures, fifth.conditions, fifth.features):
        assert catalogue.entries

asyncio.run(open_database())
print(*sys.modules)
"""
LAZY_MODULES = {
    *("alembic", "dnd5e_db", "icepool", "PIL", "psycopg", "typst"),
    *("rules.formats.importers.dndbeyond", "sqlalchemy.dialects.postgresql", "sqlalchemy.orm"),
}


async def test_startup_with_current_sqlite_database_imports_no_optional_library(sqlite_url):
    store = Store(sqlite_url)
    await store.open_database()
    await store.close_database()
    assert not LAZY_MODULES & list_startup_modules(sqlite_url)


def list_startup_modules(database_url):
    command = [sys.executable, "-c", STARTUP_SCRIPT, database_url]
    return set(subprocess.check_output(command, cwd=PROJECT_ROOT, text=True).split())
