"""Parse an exported roll log, raising UserError if it is malformed."""

import zlib
from collections.abc import Iterable, Iterator
from gzip import BadGzipFile
from typing import Annotated

from pydantic import Field, TypeAdapter, ValidationError

from rules.common.errors import UserError
from rules.fairness.log_entries import FORMAT_VERSION, LogEntry, LogHeader

_EXPORT_AGAIN_HINT = "Export the log again from /dice log."
_NOT_A_LOG_MESSAGE = (
    f"This is not a Statwright roll log, or not its first part. {_EXPORT_AGAIN_HINT}"
)


def parse_log(lines: Iterable[str]) -> tuple[LogHeader, Iterator[LogEntry]]:
    """Return the header of the log in `lines` and a lazy iterator over its entries."""
    numbered_lines = _enumerate_lines(lines)
    for line_number, first_line in numbered_lines:
        return _parse_header(line_number, first_line), _parse_entries(numbered_lines)
    raise UserError(f"The file is empty. {_EXPORT_AGAIN_HINT}")


def _enumerate_lines(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    # Files are decompressed and decoded lazily, so those errors are raised during iteration.
    try:
        for line_number, line in enumerate(lines, start=1):
            if line.strip():
                yield line_number, line
    except UnicodeDecodeError:
        raise UserError(f"The file is not UTF-8 text. {_EXPORT_AGAIN_HINT}") from None
    except EOFError, BadGzipFile, zlib.error:
        raise UserError(
            f"The compressed file is damaged or cut short. {_EXPORT_AGAIN_HINT}"
        ) from None


def _parse_header(line_number: int, line: str) -> LogHeader:
    try:
        header = LogHeader.model_validate_json(line)
    except ValidationError as error:
        is_roll_log = error.errors()[0]["loc"] and "statwright-rolls" in line
        raise (
            _build_malformed_line_error(line_number, error)
            if is_roll_log
            else UserError(_NOT_A_LOG_MESSAGE)
        ) from None
    if not 1 <= header.version <= FORMAT_VERSION:
        raise UserError(
            f"This log has format version {header.version}, and this release reads versions "
            f"1 to {FORMAT_VERSION}. Upgrade Statwright to check it."
        )
    if header.first_period > header.last_period:
        raise UserError(_NOT_A_LOG_MESSAGE)
    return header


def _parse_entries(numbered_lines: Iterator[tuple[int, str]]) -> Iterator[LogEntry]:
    adapter: TypeAdapter[LogEntry] = TypeAdapter(Annotated[LogEntry, Field(discriminator="type")])
    for line_number, line in numbered_lines:
        try:
            yield adapter.validate_json(line)
        except ValidationError as error:
            raise _build_malformed_line_error(line_number, error) from None


def _build_malformed_line_error(line_number: int, error: ValidationError) -> UserError:
    first_error = error.errors()[0]
    field = "type" if first_error["type"].startswith("union_tag") else None
    # An entry's error location starts with its type, and a header's with the field name.
    if location := first_error["loc"][:2]:
        field = str(location[-1])
    detail = f': its "{field}" is missing or malformed' if field else " or cut short"
    return UserError(f"Line {line_number} is damaged{detail}. {_EXPORT_AGAIN_HINT}")
