"""Extract the importable files from one untrusted ZIP part of a table archive."""

import re
import zlib
from base64 import b64decode, b64encode
from hashlib import sha256
from io import BytesIO
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from rules.common.errors import UserError
from rules.formats import archive_layout as layout
from rules.formats.archive_layout import EXPORT_ADVICE, HEADER_PATH, DamagedArchiveError
from rules.formats.table_archive import ARCHIVE_KIND, ARCHIVE_VERSION

# The optional prefix is the directory that an archive gains if it is unzipped and zipped again.
_PATH_PATTERN = re.compile(
    r"(?:(?!records/|__MACOSX/)[^/]+/)??(table\.json|system\.toml|rolls[\w-]*\.jsonl(?:\.gz)?"
    r"|(?:characters|sheets|log|hidden-rolls|cards|records(?:/\w{1,40})?)/[^/.][^/]{0,200}\.json)"
)


class PackedFile(NamedTuple):
    """A file that is compressed by itself, so that it can be stored and read without the rest."""

    path: str
    size_bytes: int
    content: str

    @classmethod
    def from_data(cls, path: str, data: bytes) -> PackedFile:
        return cls(path, len(data), b64encode(zlib.compress(data, 1)).decode())

    def read_data(self) -> bytes:
        return zlib.decompress(b64decode(self.content))


class ArchiveHeader(NamedTuple):
    version: int
    digest: str
    """The digest of table.json, which differs between exports."""


class UnpackedPart(NamedTuple):
    header: ArchiveHeader | None
    """None unless this is the first part."""
    files: list[PackedFile]


def unpack_part(data: bytes, known_version: int | None) -> UnpackedPart:
    """Return the files of the ZIP `data` that an import needs.

    `known_version` is the archive's version, if its first part was already read.
    """
    try:
        with ZipFile(BytesIO(data)) as archive:
            entries = _index_entries(archive.infolist())
            header = None
            if HEADER_PATH in entries:
                header = _parse_header(archive.read(entries[HEADER_PATH]))
            version = header.version if header else known_version
            has_records = any(path.startswith("records/") for path in entries)
            needs_only_records = has_records or version not in (None, 1)
            files = [
                PackedFile.from_data(path, archive.read(entry))
                for path, entry in entries.items()
                if path.startswith("records/") or not needs_only_records
            ]
    except BadZipFile, EOFError, NotImplementedError, ValueError, zlib.error:
        cause = "is damaged or was cut short" if data.startswith(b"PK") else "isn't a ZIP file"
        raise UserError(f"That file {cause}. {EXPORT_ADVICE}") from None
    return UnpackedPart(header, files)


def require_unpacked_size_within_limit(size_bytes: int, entry_count: int) -> None:
    if size_bytes > layout.MAX_UNPACKED_BYTES or entry_count > layout.MAX_ENTRY_COUNT:
        raise UserError(
            f"That archive unpacks to over {layout.MAX_UNPACKED_BYTES // 10**6} MB or"
            f" {layout.MAX_ENTRY_COUNT:,} files, the limit for a table. Nothing was imported."
        )


def _index_entries(entries: list[ZipInfo]) -> dict[str, ZipInfo]:
    """Return the known `entries` by path. `ZipFile` never reads past their declared sizes."""
    require_unpacked_size_within_limit(sum(entry.file_size for entry in entries), len(entries))
    entries_by_path = {
        match[1]: entry for entry in entries if (match := _PATH_PATTERN.fullmatch(entry.filename))
    }
    if not entries_by_path:
        raise UserError(f"That ZIP file holds no Statwright table. {EXPORT_ADVICE}")
    for path, entry in entries_by_path.items():
        if entry.file_size > layout.MAX_ENTRY_BYTES:
            raise DamagedArchiveError(
                path, f"it unpacks to over {layout.MAX_ENTRY_BYTES // 10**6} MB"
            )
        is_encrypted = entry.flag_bits & 1
        if is_encrypted or entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise DamagedArchiveError(path, "it is encrypted, or not compressed with Deflate")
    return entries_by_path


def _parse_header(data: bytes) -> ArchiveHeader:
    document = layout.parse_document(HEADER_PATH, data)
    version = document.get("version")
    if document.get("kind") != ARCHIVE_KIND:
        raise UserError(f"That ZIP file holds no Statwright table. {EXPORT_ADVICE}")
    if not isinstance(version, int) or version < 1:
        raise DamagedArchiveError(HEADER_PATH, "“version” is not a whole number above 0")
    if version > ARCHIVE_VERSION:
        raise UserError("That archive is from a newer Statwright. Ask the host to upgrade.")
    return ArchiveHeader(version, sha256(data).hexdigest())
