"""Write the record files of a table archive. Run these functions in a `WorkerPool`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import orjson

from bot.workers.archive_reading import translate_errors
from rules.formats import archive_layout as layout
from rules.formats.archive_unpacking import PackedFile, require_unpacked_size_within_limit
from rules.formats.archive_upgrade import IncompleteArchiveError, ReleasedArchive
from rules.formats.table_archive import stringify_large_integers
from storage.records import Record, encode_record

_MAX_PAGE_BYTES = 200_000
"""A page ends at this size, so that importing it is a short write."""
_MAX_PAGE_RECORDS = {"characters": 10, "systems": 1}
"""Validating one of these takes much longer than its size suggests."""


def serialize_rows(sql_table_name: str, export_id: int, rows: list[dict[str, Any]]) -> list[bytes]:
    return list(_iter_pages(sql_table_name, export_id, map(encode_record, rows)))


def serialize_manifest(manifest: layout.Manifest) -> bytes:
    return orjson.dumps(stringify_large_integers(manifest.model_dump()), option=orjson.OPT_INDENT_2)


class UpgradedArchive(NamedTuple):
    files: list[PackedFile]
    notes: list[str]


def upgrade_archive(files: list[PackedFile]) -> UpgradedArchive | None:
    """Return the record files for the version 1 `files`, or None if a part is missing."""
    with translate_errors(lambda: layout.HEADER_PATH):
        archive = ReleasedArchive({file.path: file for file in files})
    upgraded_files: list[PackedFile] = []
    page_counts: Counter[str] = Counter()
    total_bytes = 0
    with translate_errors(lambda: archive.current_path):
        try:
            for name, records in archive.iter_sections():
                for page in _iter_pages(name, 0, records):
                    path = layout.format_page_path(name, page_counts[name])
                    upgraded_files.append(PackedFile.from_data(path, page))
                    page_counts[name] += 1
                    total_bytes += len(page)
                    require_unpacked_size_within_limit(total_bytes, len(upgraded_files))
        except IncompleteArchiveError:
            return None
        manifest = layout.Manifest(
            export_id=0,
            table_id=archive.table_id,
            table=archive.table_record,
            character_ids=archive.character_ids,
            page_counts=page_counts,
        )
    upgraded_files.append(PackedFile.from_data(layout.MANIFEST_PATH, serialize_manifest(manifest)))
    return UpgradedArchive(upgraded_files, archive.notes)


def _iter_pages(sql_table_name: str, export_id: int, records: Iterable[Record]) -> Iterator[bytes]:
    lines: list[bytes] = []
    size_bytes = 0
    for record in records:
        lines.append(orjson.dumps(stringify_large_integers(record)))
        size_bytes += len(lines[-1])
        if size_bytes >= _MAX_PAGE_BYTES or len(lines) == _MAX_PAGE_RECORDS.get(sql_table_name):
            yield _join_page(export_id, lines)
            lines, size_bytes = [], 0
    if lines:
        yield _join_page(export_id, lines)


def _join_page(export_id: int, lines: list[bytes]) -> bytes:
    return b'{"export_id":"%d","records":[\n%b\n]}\n' % (export_id, b",\n".join(lines))
