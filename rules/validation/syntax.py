"""Parse TOML, and translate syntax errors into messages that suggest a fix."""

import re
import tomllib
from typing import Any

from rules.common.errors import UserError
from rules.common.text import normalize_whitespace
from rules.validation.key_locations import find_unclosed_brace_line

_DUPLICATE_KEY_ADVICE = "This is already set higher up. Keep one of the two."
_UNCLOSED_DELIMITER_ADVICE = "Close every quote and bracket that you open."
_QUOTING_ADVICE = 'Put text and formulas in straight quotes, as in dice = "3d6".'
_ADVICE_BY_ERROR_PREFIX = {
    "Cannot": _DUPLICATE_KEY_ADVICE,
    "Duplicate": _DUPLICATE_KEY_ADVICE,
    "Invalid value": _QUOTING_ADVICE,
    "Expected newline": 'Put one key on a line, and text in straight quotes, as in dice = "3d6".',
    "Expected '='": 'Write key = value, and quote a key that has spaces, as in "Hit die" = 8.',
    "Expected ']'": 'End a heading with ], and quote a name with spaces: [rests."Full rest"].',
    "Invalid initial": "Quote a name that has symbols in it.",
    "Unclosed": "Put commas between entries, and close the bracket.",
    "Invalid statement": "Start a line with a key, a [heading], or # for a comment.",
    "Unescaped": "Write a backslash twice, as \\\\.",
}
_ADVICE_BY_LINE_PATTERN = {
    r"^\{\\rtf": "This is rich text. Save the file as plain text.",
    r"^```": "This marks an example in a message or a page. Remove each line of ``` marks.",
    r"= ?(True|TRUE|False|FALSE|[Yy]es|[Nn]o)\b": "Write true or false, in small letters.",
    r"= ?\+?\d+[dD]\d": _QUOTING_ADVICE,
    r"^\w+( ?=)?$": "Give it a value after =. A stat or an option with nothing to add takes = {}.",
}
"""Mistakes for which the parser's error message suggests the wrong fix."""
_QUOTED_STRING_PATTERN = re.compile(r'"[^"]*"')
_MAX_INSPECTED_LENGTH = 500


def parse_toml(source: str) -> dict[str, Any]:
    try:
        return tomllib.loads(source)
    except tomllib.TOMLDecodeError as error:
        raise UserError(_format_syntax_error(error)) from None
    except ValueError:
        raise UserError("A number in the file has thousands of digits. Shorten it.") from None


def _format_syntax_error(error: tomllib.TOMLDecodeError) -> str:
    lines = error.doc.rstrip().split("\n")
    line_number = min(error.lineno, len(lines))
    line = normalize_whitespace(lines[line_number - 1][:_MAX_INSPECTED_LENGTH])
    stripped_line = _QUOTED_STRING_PATTERN.sub("text", line).partition("#")[0].strip()
    line_advice = next(
        (
            message
            for pattern, message in _ADVICE_BY_LINE_PATTERN.items()
            if re.search(pattern, stripped_line)
        ),
        None,
    )
    advice = _get_parser_advice(error)
    if not line_advice and error.pos >= len(error.doc):
        return f"Line {line_number}: the file stops partway. Was it cut short? {advice}"
    return f"Line {line_number}: I can't read “{line[:60]}”. {line_advice or advice}"


def _get_parser_advice(error: tomllib.TOMLDecodeError) -> str:
    # An inline table can span lines, so tomllib reports a missing } after the line that lacks it.
    if error.msg.startswith(("Unclosed inline table", "Invalid initial")):
        brace_line = find_unclosed_brace_line(error.doc[: error.pos])
        is_line_start = not error.doc[error.pos - error.colno + 1 : error.pos].strip()
        if brace_line and (is_line_start or error.msg.startswith("Unclosed")):
            return f"Put commas between entries, and close the {{ on line {brace_line} with }}."
    return next(
        (
            advice
            for prefix, advice in _ADVICE_BY_ERROR_PREFIX.items()
            if error.msg.startswith(prefix)
        ),
        _UNCLOSED_DELIMITER_ADVICE,
    )
