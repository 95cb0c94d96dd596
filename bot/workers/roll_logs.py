"""Export long sequences of rolls. Run these functions in a `WorkerPool`."""

import gzip
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import orjson

from rules.fairness.log_export import ExportAudience, format_record_lines
from rules.rolls.hash_chain import Period

JOB_TIMEOUT_SECONDS = 60
"""These jobs have bounded inputs, so they are slow only on a busy host."""


class ExportChunk(NamedTuple):
    """Consecutive lines of an export, as a gzip member that can be concatenated with others."""

    gzipped: bytes
    uncompressed_size: int


def build_export_chunk(
    header: str,
    periods: Iterable[Period],
    column_names: Sequence[str],
    rows: Iterable[tuple[Any, ...]],
    audience: ExportAudience,
) -> ExportChunk:
    """Serialize the stored roll `rows`, whose values are in the order of `column_names`."""
    columns = (dict(zip(column_names, row, strict=True)) for row in rows)
    records = (orjson.loads(values["body"]) | values for values in columns)
    text = (header + "".join(format_record_lines(periods, records, audience))).encode()
    return ExportChunk(gzip.compress(text, compresslevel=3, mtime=0), len(text))
