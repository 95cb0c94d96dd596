"""The paths, limits and errors of the importable files in a table archive."""

from typing import Annotated, Any

import orjson
from pydantic import BaseModel, Field

from rules.common.errors import UserError
from rules.common.text import normalize_whitespace

HEADER_PATH = "table.json"
MANIFEST_PATH = "records/manifest.json"

MAX_PART_FILE_BYTES = 25_000_000
MAX_ENTRY_BYTES = 16_000_000
MAX_UNPACKED_BYTES = 500_000_000
MAX_ENTRY_COUNT = 20_000
MAX_CHARACTER_COUNT = 5_000
"""Includes deleted characters, which do not count toward a table's limit."""
MAX_PERIOD_COUNT = 2_000

EXPORT_ADVICE = "Send the ZIP files of /table export, unchanged."


class DamagedArchiveError(UserError):
    def __init__(self, path: str, cause: str) -> None:
        super().__init__(
            f"In that archive, {normalize_whitespace(path)[:80]} can't be used:"
            f" {normalize_whitespace(cause)[:300].rstrip('.')}. Nothing was imported."
            f" {EXPORT_ADVICE}"
        )


class Manifest(BaseModel):
    """The last record file of an export, which shows whether all the others are present."""

    export_id: int
    table_id: int
    table: dict[str, Any]
    """The table's record, without its ids and its open period."""
    character_ids: Annotated[list[int], Field(max_length=MAX_CHARACTER_COUNT)]
    page_counts: dict[str, Annotated[int, Field(ge=0, le=MAX_ENTRY_COUNT)]]
    """The number of files for each SQL table."""

    def list_page_paths(self, sql_table_name: str) -> list[str]:
        page_count = self.page_counts.get(sql_table_name, 0)
        return [format_page_path(sql_table_name, index) for index in range(page_count)]


def format_page_path(sql_table_name: str, index: int) -> str:
    return f"records/{sql_table_name}/{index + 1:05}.json"


def parse_document(path: str, data: bytes) -> dict[str, Any]:
    try:
        document = orjson.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise DamagedArchiveError(path, "it is not UTF-8 text") from None
    except ValueError as error:
        raise DamagedArchiveError(path, f"it is not JSON, or was cut short ({error})") from None
    if not isinstance(document, dict):
        raise DamagedArchiveError(path, "it is not a JSON object")
    return document
