"""Catalogue entries for /random."""

from tests.support.catalogue.entries import AutocompleteEntry, CommandEntry
from tests.support.catalogue.scenario import ANYONE
from tests.support.system_files import SMALL_SYSTEM_SOURCE, upload_system


async def upload_random_table(scenario):
    table_source = '[random.Weather]\ndice = "d6"\nrows = { "1-6" = "Rain" }\n'
    await upload_system(scenario.gm, SMALL_SYSTEM_SOURCE + table_source)


ENTRIES = [
    CommandEntry("/random", ANYONE, upload_random_table, {"table": "weather"}),
    AutocompleteEntry("/random", ANYONE, upload_random_table, "table", "Weather"),
]
