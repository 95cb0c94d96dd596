"""Export a table's rolls as verifiable files.

The log is read in chunks and serialized by a worker, so the bot holds at most one file in memory
regardless of the log's length.
"""

import asyncio
import gzip
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass

from bot.application.caller import Caller
from bot.application.errors import NotFoundError
from bot.application.file_limits import MAX_PART_BYTES
from bot.application.table_context import TableContext
from bot.application.transactions import unbatched_read
from bot.workers.roll_logs import JOB_TIMEOUT_SECONDS, ExportChunk, build_export_chunk
from rules.fairness.log_export import ExportAudience, format_header_line
from rules.rolls.hash_chain import Disclosure, Period
from storage.queries import periods, rolls

ROLLS_PER_CHUNK = 1000
MAX_UNCOMPRESSED_BYTES = 2**20
"""A log up to this size is not compressed, so that any editor can open it."""


@dataclass(frozen=True, slots=True)
class ExportRange:
    """The periods in an export. They are fixed at the start, so later rolls are excluded."""

    table_id: int
    periods: list[Period]
    audience: ExportAudience

    @property
    def roll_numbers(self) -> range:
        return range(self.periods[0].first_roll, self.periods[-1].next_roll_number)


@dataclass(frozen=True, slots=True)
class LogFile:
    name: str
    data: bytes
    part_number: int
    """1-based, or 0 if this file is the whole log."""
    is_last: bool


@unbatched_read
async def get_export_range(
    context: TableContext, table_id: int, period_number: int = 0, *, is_channel_scoped: bool = False
) -> ExportRange:
    """Return the range of the period `period_number`, or of the whole log if it is 0.

    If `is_channel_scoped`, other users' rolls from other channels are exported as hidden.
    """
    context.select_table(table_id, "log")
    current_number = context.table.period.number
    selected_periods = await periods.list_in_range(
        context.tx, context.table, period_number or 1, period_number or current_number
    )
    if not selected_periods:
        raise NotFoundError("period")
    audience = ExportAudience(
        context.caller.channel_hierarchy_ids if is_channel_scoped else None,
        context.user_id,
        {
            period.number
            for period in selected_periods
            if period.disclosure is Disclosure.SECRET_SEED
        },
    )
    return ExportRange(table_id, selected_periods, audience)


async def generate_log_files(
    caller: Caller, export_range: ExportRange, max_bytes: int
) -> AsyncGenerator[LogFile]:
    """Yield the log as one file, or as parts that can be concatenated.

    Hidden rolls contain only a hash.
    """
    first_period, *other_periods = export_range.periods
    name = "rolls" if other_periods else f"rolls-period-{first_period.number}"
    max_part_bytes = min(max_bytes, MAX_PART_BYTES)
    buffer, uncompressed_size, part_count = bytearray(), 0, 0
    async with aclosing(_generate_chunks(caller, export_range)) as chunks:
        async for chunk in chunks:
            if buffer and len(buffer) + len(chunk.gzipped) > max_part_bytes:
                part_count += 1
                yield _build_part(name, buffer, part_count, is_last=False)
                buffer.clear()
            buffer += chunk.gzipped
            uncompressed_size += chunk.uncompressed_size
    if part_count:
        yield _build_part(name, buffer, part_count + 1, is_last=True)
    elif uncompressed_size <= min(max_part_bytes, MAX_UNCOMPRESSED_BYTES):
        yield LogFile(f"{name}.jsonl", gzip.decompress(buffer), 0, is_last=True)
    else:
        yield LogFile(f"{name}.jsonl.gz", bytes(buffer), 0, is_last=True)


def _build_part(name: str, data: bytearray, part_number: int, *, is_last: bool) -> LogFile:
    return LogFile(f"{name}-part-{part_number:03}.jsonl.gz", bytes(data), part_number, is_last)


async def _generate_chunks(
    caller: Caller, export_range: ExportRange
) -> AsyncGenerator[ExportChunk]:
    first, stop = export_range.roll_numbers.start, export_range.roll_numbers.stop

    async def read_chunk(start: int) -> rolls.EncodedRolls:
        roll_numbers = range(start, min(start + ROLLS_PER_CHUNK, stop))
        return await _read_rolls(caller, export_range.table_id, roll_numbers)

    encoded_rolls = await read_chunk(first)
    # `stop` is included because an empty last period starts there.
    for start in range(first, stop + 1, ROLLS_PER_CHUNK):
        end = start + ROLLS_PER_CHUNK
        header = format_header_line(export_range.periods) if start == first else ""
        starting_periods = [
            period for period in export_range.periods if start <= period.first_roll < end
        ]
        serialization = caller.app.workers.run_job_with_timeout(
            JOB_TIMEOUT_SECONDS,
            build_export_chunk,
            header,
            starting_periods,
            rolls.COLUMN_NAMES,
            encoded_rolls.get_masked_rows(),
            export_range.audience,
        )
        # Read the next chunk while the worker serializes this one.
        chunk, encoded_rolls = await asyncio.gather(serialization, read_chunk(end))
        yield chunk


@unbatched_read
async def _read_rolls(
    context: TableContext, table_id: int, roll_numbers: range
) -> rolls.EncodedRolls:
    context.select_table(table_id, "log")
    encoded_rolls = await rolls.get_in_range(context.tx, table_id, roll_numbers)
    if len(encoded_rolls) != len(roll_numbers):
        raise NotFoundError("log")
    return encoded_rolls
