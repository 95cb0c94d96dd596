"""Pack files into ZIP archives that each fit in one attachment."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterable
from io import BytesIO
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

_FILE_OVERHEAD_BYTES = 1000
"""An upper bound on a file's two ZIP headers plus the growth of incompressible data."""


class ArchivePart(NamedTuple):
    """A complete ZIP archive that can be opened without the other parts."""

    data: bytes
    number: int
    is_last: bool


async def build_zip_parts(
    files: AsyncIterable[tuple[str, bytes]], max_part_bytes: int
) -> AsyncGenerator[ArchivePart]:
    """Yield archives of `files`, keeping one in memory at a time.

    No file may exceed `max_part_bytes`.
    """
    part_number, buffer = 1, BytesIO()
    archive = ZipFile(buffer, "w", ZIP_DEFLATED)
    try:
        async for path, data in files:
            overhead_bytes = _FILE_OVERHEAD_BYTES * (len(archive.filelist) + 1)
            if archive.filelist and buffer.tell() + len(data) + overhead_bytes > max_part_bytes:
                archive.close()
                yield ArchivePart(buffer.getvalue(), part_number, is_last=False)
                part_number, buffer = part_number + 1, BytesIO()
                archive = ZipFile(buffer, "w", ZIP_DEFLATED)
            await asyncio.to_thread(archive.writestr, path, data)
    finally:
        archive.close()
    yield ArchivePart(buffer.getvalue(), part_number, is_last=True)
