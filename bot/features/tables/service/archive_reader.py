"""Read an uploaded archive page by page, checking the constraints that span its pages."""

import inspect
import secrets
from collections import Counter
from collections.abc import AsyncGenerator
from copy import replace
from functools import cache, partial
from typing import Any

import sqlalchemy as sa

from bot import features
from bot.application.caller import Caller
from bot.application.card_state import ONE_MONTH
from bot.application.rejected_submissions import RejectedSubmission
from bot.application.system_loading import load_system_in_thread
from bot.discovery import import_submodules
from bot.features.actions.state import ActionUse, TargetSelection
from bot.features.characters.undo.state import UndoRecord
from bot.features.conditions.state import SavePrompt
from bot.features.fairness.state import PendingReveal
from bot.features.participants.service.countdown import CountdownLog
from bot.features.rolls.state import RollPlaceholder
from bot.features.tables.service.archive_upload import JOB_TIMEOUT_SECONDS, read_file
from bot.features.tables.state import ArchiveFile, ImportSummary, PendingImport, PendingTable
from bot.workers import archive_reading
from bot.workers.archive_reading import DecodedPage, ImportTarget
from rules.formats import archive_layout as layout
from rules.formats.archive_validation import RollChainValidator
from rules.rolls.hash_chain import Period
from rules.table.model import Table
from storage import codecs, schema
from storage.records import RECORD_TABLES

PRIVATE_STATE_KINDS = (RejectedSubmission.KIND, PendingImport.KIND, ArchiveFile.KIND)
"""Input that only its sender has seen, which is never exported."""
UNIMPORTED_STATE_KINDS = (
    *PRIVATE_STATE_KINDS,
    ActionUse.KIND,
    CountdownLog.KIND,
    PendingReveal.KIND,
    PendingTable.KIND,
    RollPlaceholder.KIND,
    SavePrompt.KIND,
    TargetSelection.KIND,
    UndoRecord.KIND,
    "upload",
)
"""These serve only a posted card, and some would apply unvalidated data if it were clicked."""

_SEQUENCE_BITS = 22
"""The bits of a snowflake below its timestamp."""
_MAX_SYSTEM_SOURCE_LENGTH = 20_000_000


@cache
def discover_state_types() -> frozendict[str, type]:
    """Return the type of each kind of card state that an import carries."""
    members: list[Any] = [
        member
        for module in import_submodules(features)
        for _, member in inspect.getmembers(module, inspect.isclass)
    ]
    return frozendict(
        {
            member.KIND: member
            for member in members
            if isinstance(getattr(member, "KIND", None), str)
            and member.KIND not in UNIMPORTED_STATE_KINDS
        }
    )


class ArchiveReader:
    """Converts an archive's pages into rows for `table`. Each reader allocates new ids."""

    def __init__(self, caller: Caller, table: Table, manifest: layout.Manifest) -> None:
        self._caller, self._manifest = caller, manifest
        self.table = table
        """The archive's table with the target's ids, once `iter_pages` is exhausted."""
        self.ended_periods: list[Period] = []
        self._system_sources: dict[str, str] = {}
        self._target = ImportTarget(
            table.id,
            caller.channel_hierarchy_ids,
            manifest.export_id,
            manifest.table_id,
            _allocate_ids(manifest.character_ids, caller.interaction_id),
            {},
            dict(discover_state_types()),
            codecs.to_unix_seconds(caller.created_at + ONE_MONTH),
        )
        self._chain = RollChainValidator([])
        self._unread_character_ids = set(self._target.character_ids.values())
        self._row_counts: Counter[str] = Counter()
        self._player_ids: set[int] = set()
        self._last_event_number = 0

    @property
    def summary(self) -> ImportSummary:
        counts = self._row_counts
        return ImportSummary(
            name=self.table.settings.name,
            system_name=self.table.upload.name if self.table.upload else "",
            character_count=counts["living"] + counts["retired"],
            draft_count=counts["draft"],
            player_count=len(self._player_ids),
            request_count=counts["requests"],
            event_count=counts["events"],
            roll_count=counts["rolls"],
            unproven_roll_count=sum(
                period.roll_count for period in self.ended_periods if not period.seed
            ),
        )

    async def iter_pages(self) -> AsyncGenerator[tuple[sa.Table, list[dict[str, Any]]]]:
        """Yield the rows to stage, in dependency order. Periods go to `ended_periods` instead."""
        async for page, path in self._iter_decoded_pages(schema.revealed_periods):
            self.ended_periods += map(codecs.decode_period, page.rows)
            if len(self.ended_periods) > layout.MAX_PERIOD_COUNT:
                raise layout.DamagedArchiveError(path, f"over {layout.MAX_PERIOD_COUNT:,} periods")
        with archive_reading.translate_errors(lambda: "records/revealed_periods"):
            self._chain = RollChainValidator(self.ended_periods)
        for sql_table in RECORD_TABLES:
            if sql_table is not schema.revealed_periods:
                async for page, path in self._iter_decoded_pages(sql_table):
                    with archive_reading.translate_errors(partial(str, path)):
                        self._check_page(sql_table, page)
                    yield sql_table, page.rows
        await self._read_table()

    async def _iter_decoded_pages(
        self, sql_table: sa.Table
    ) -> AsyncGenerator[tuple[DecodedPage, str]]:
        caller, target = self._caller, self._target
        if sql_table is schema.characters:
            target = replace(target, system_sources=self._system_sources)
        if sql_table is not schema.card_states:
            target = replace(target, state_types={})  # A worker imports the module of each type.
        for path in self._manifest.list_page_paths(sql_table.name):
            file = await read_file(caller.app.store, caller.scope_id, target.table_id, path)
            page = await caller.app.workers.run_job_with_timeout(
                JOB_TIMEOUT_SECONDS, archive_reading.decode_page, sql_table.name, file, target
            )
            yield page, path

    def _check_page(self, sql_table: sa.Table, page: DecodedPage) -> None:
        self._row_counts[sql_table.name] += len(page.rows)
        self._chain.add_rolls(page.roll_links)
        for row in page.rows:
            if sql_table is schema.systems:
                self._system_sources[row["digest"]] = row["source"]
                if sum(map(len, self._system_sources.values())) > _MAX_SYSTEM_SOURCE_LENGTH:
                    raise ValueError(f"its systems exceed {_MAX_SYSTEM_SOURCE_LENGTH // 10**6} MB")
            elif sql_table is schema.characters:
                if row["id"] not in self._unread_character_ids:
                    raise ValueError("a character appears twice")
                self._unread_character_ids.remove(row["id"])
                self._row_counts.update({row["status"]: 1, "requests": row["waiting"]})
                if row["status"] != "deleted":
                    self._player_ids.add(row["player_id"])
            elif sql_table is schema.events:
                if row["number"] <= self._last_event_number:
                    raise ValueError(f"event {row['number']} is out of order")
                self._last_event_number = row["number"]

    async def _read_table(self) -> None:
        upload_source = self._system_sources.get(str(self._manifest.table.get("upload")))
        table = await self._caller.app.workers.run_job_with_timeout(
            JOB_TIMEOUT_SECONDS,
            archive_reading.decode_table,
            self._manifest,
            replace(self.table, upload=None),
            upload_source,
        )
        with archive_reading.translate_errors(lambda: layout.MANIFEST_PATH):
            self._chain.require_complete()
            if self._unread_character_ids or table.event_count < self._last_event_number:
                raise ValueError("it does not match the archive's characters and events")
        upload = await load_system_in_thread(upload_source) if upload_source else None
        self.table = replace(table, upload=upload)


def _allocate_ids(old_ids: list[int], interaction_id: int) -> dict[int, int]:
    """Map `old_ids`, in order, to random consecutive snowflakes just before `interaction_id`."""
    previous_millisecond = ((interaction_id >> _SEQUENCE_BITS) - 1) << _SEQUENCE_BITS
    first_id = previous_millisecond + secrets.randbelow(2**_SEQUENCE_BITS - len(old_ids))
    return {old_id: first_id + index for index, old_id in enumerate(sorted(set(old_ids)))}
