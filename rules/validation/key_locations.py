"""Find the line number of each key in a TOML file, which `tomllib` does not report."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from rules.common.errors import UserError
from rules.game_system.field_types import KeyPath

MAX_NESTING_DEPTH = 16

_TOKEN_PATTERN = re.compile(
    r'''"""(?:\\.|[^\\])*?(?:"{3,5}|\Z)|\'\'\'.*?(?:\'{3,5}|\Z)'''
    r"""|"(?:\\[^\n]|[^"\\\n])*"?|'[^'\n]*'?|#[^\n]*|[\w-]+|[\[\]{}=,\n]""",
    re.DOTALL,
)


class _ScannerState(Enum):
    KEY = auto()
    HEADING = auto()
    VALUE = auto()


def locate_keys(source: str) -> dict[KeyPath, int]:
    """Return the first line number of each key path in `source`, and reject deep nesting.

    This runs before `tomllib`, which is slow on long dotted keys and recurses into brackets.
    """
    line_by_path: dict[KeyPath, int] = {}
    for path, depth, line_number in _KeyScanner().scan_tokens(source):
        if max(len(path), depth) > MAX_NESTING_DEPTH:
            raise UserError(
                f"Line {line_number}: this is nested more than {MAX_NESTING_DEPTH} deep. Look for a"
                " bracket that is not closed, or a key with too many dots."
            )
        line_by_path.setdefault(path, line_number)
    return line_by_path


def find_unclosed_brace_line(source: str) -> int | None:
    """Return the line number of the innermost { that is still open at the end of `source`."""
    open_brace_lines: list[int] = []
    line_number = 1
    for token in _TOKEN_PATTERN.findall(source):
        if token == "{":
            open_brace_lines.append(line_number)
        elif token == "}" and open_brace_lines:
            open_brace_lines.pop()
        line_number += token.count("\n")
    return open_brace_lines[-1] if open_brace_lines else None


class _KeyScanner:
    def __init__(self) -> None:
        self._state = _ScannerState.KEY
        self._heading: KeyPath = ()
        self._path: KeyPath = ()
        self._bracket_stack: list[tuple[str, KeyPath]] = []

    def scan_tokens(self, source: str) -> Iterator[tuple[KeyPath, int, int]]:
        """Yield the key path, bracket depth and line number after each token of `source`."""
        line_number = 1
        for match in _TOKEN_PATTERN.finditer(source):
            token = match[0]
            if token in "[]{},=\n":
                self._handle_punctuation(token)
            elif self._state is not _ScannerState.VALUE and not token.startswith("#"):
                self._path += (token.strip("\"'"),)
            yield self._path, len(self._bracket_stack), line_number
            line_number += token.count("\n")

    def _handle_punctuation(self, token: str) -> None:
        if token == "\n" and not self._bracket_stack:
            self._state, self._path = _ScannerState.KEY, self._heading
        elif token == "[" and self._state is not _ScannerState.VALUE and not self._bracket_stack:
            self._state, self._path = _ScannerState.HEADING, ()
        elif token == "]" and self._state is _ScannerState.HEADING:
            self._state, self._heading = _ScannerState.VALUE, self._path
        elif token in "[{":
            self._bracket_stack.append((token, self._path))
            self._state = _ScannerState.KEY if token == "{" else _ScannerState.VALUE
        elif token in "]}" and self._bracket_stack:
            self._state, self._path = _ScannerState.VALUE, self._bracket_stack.pop()[1]
        elif token == "," and self._bracket_stack and self._bracket_stack[-1][0] == "{":
            self._state, self._path = _ScannerState.KEY, self._bracket_stack[-1][1]
        elif token == "=":
            self._state = _ScannerState.VALUE
