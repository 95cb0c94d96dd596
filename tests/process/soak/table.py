"""The interface between the soak's runner and each kind of table."""

import json
from abc import ABC, abstractmethod
from collections import Counter

from tests.support.sql import open_connection


class SoakTable(ABC):
    """One server's members, and a record of every result that the bot confirmed to them."""

    def __init__(self, server, rng):
        self.server = server
        self.rng = rng
        self.gm = server.add_member("GM", can_manage=True)
        self.checked_counts = Counter()

    async def set_up_table(self, database_url):  # noqa: B027
        """Create the initial state, before the first kill."""

    async def prepare_run(self):  # noqa: B027
        """Send interactions that the next kill must not interrupt."""

    @abstractmethod
    def list_actors(self):
        """Return coroutine functions, which are each repeated concurrently until the next kill."""

    def audit_state(self, database_url):  # noqa: B027
        """Assert that the stored state is consistent. This runs after every restart."""

    def audit_history(self, database_url):  # noqa: B027
        """Assert that the logs have every confirmed result. This runs after the last restart."""

    def read_rows(self, database_url, sql_table):
        """Return this table's rows of `sql_table`, each merged with the fields of its `body`."""
        query = sql_table.select().where(sql_table.c.table_id == self.server.id)
        with open_connection(database_url) as connection:
            rows = connection.execute(query.order_by(*sql_table.primary_key)).mappings()
            return [dict(row) | json.loads(row.get("body", "{}")) for row in rows]
