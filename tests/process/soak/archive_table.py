"""A table whose GM alternately imports an archive and deletes the table."""

from storage import schema
from tests.process.soak.table import SoakTable
from tests.support.catalogue.scenario import create_eightfold_preview
from tests.support.loopback import NoResponseError
from tests.support.roll_history import insert_rolls

_ROLL_COUNT = 1200
"""Enough for several batches, so that a kill can interrupt an import or a deletion."""
_SQL_TABLES = (schema.characters, schema.rolls, schema.events)


class ArchiveTable(SoakTable):
    def __init__(self, server, rng):
        super().__init__(server, rng)
        self.archive_file = self.full_row_counts = self.preview = None
        self.is_full, self.is_unanswered = True, False

    async def set_up_table(self, database_url):
        await self.gm.click_button(await create_eightfold_preview(self.gm), "Post to table")
        insert_rolls(database_url, self.server.id, _ROLL_COUNT)
        [self.archive_file] = (await self.gm.run_command("/table export")).files.items()
        await self._toggle_table()
        await self._toggle_table()
        self.full_row_counts = self._count_rows(database_url)

    async def prepare_run(self):
        """Sometimes import before the kill, since an import outlasts most runs."""
        if not self.is_full and self.rng.random() < 0.3:
            await self._toggle_table()

    def list_actors(self):
        return [self._toggle_table]

    async def _toggle_table(self):
        gm = self.gm
        if self.is_full:
            modal = await gm.click_button(await gm.run_command("/table delete"), "Delete")
            self.is_unanswered = True
            response = await gm.submit_modal(modal, {"name": "Main table"})
        else:
            if self.preview is None:
                preview = await gm.run_command("/table import", file=self.archive_file)
                self.preview = _require_no_timeout(preview).take_snapshot()
            self.is_unanswered = True
            response = _require_no_timeout(await gm.click_button(self.preview, "Import"))
        assert ("is deleted" if self.is_full else "is imported") in response, response
        self.checked_counts["table deletions" if self.is_full else "table imports"] += 1
        self.is_full, self.is_unanswered, self.preview = not self.is_full, False, None

    def audit_state(self, database_url):
        row_counts = self._count_rows(database_url)
        is_full = row_counts == self.full_row_counts
        assert is_full or not any(row_counts), f"{row_counts} of {self.full_row_counts} rows remain"
        assert self.is_unanswered or is_full == self.is_full, "An import or a deletion was lost"
        if self.is_unanswered:
            job_name = "deletions" if self.is_full else "imports"
            outcome = "not committed" if is_full == self.is_full else "committed"
            self.checked_counts[f"unanswered table {job_name}, {outcome}"] += 1
        if is_full != self.is_full:
            self.preview = None
        self.is_full, self.is_unanswered = is_full, False

    def _count_rows(self, database_url):
        return [len(self.read_rows(database_url, sql_table)) for sql_table in _SQL_TABLES]


def _require_no_timeout(response):
    """Treat a worker's timeout on an overloaded machine like a kill, for the audit to check."""
    if "took too long" in response:
        raise NoResponseError(response.text)
    return response
