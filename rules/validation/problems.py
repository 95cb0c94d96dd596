"""Validation problems in a system file, and their formatting for the GM."""

import re
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import NamedTuple

from rules.common.errors import UserError
from rules.common.text import find_closest_name, format_list, normalize_whitespace
from rules.game_system.field_types import KeyPath

MAX_REPORTED_PROBLEMS = 5
_MAX_SUGGESTIONS = 16
_BARE_KEY_PATTERN = re.compile(r"[A-Za-z0-9_-]+")


class ValidationProblem(NamedTuple):
    path: KeyPath
    message: str


def raise_for_problems(
    problems: Iterable[ValidationProblem], key_lines: Mapping[KeyPath, int]
) -> None:
    """Raise a `UserError` that lists `problems`, if there are any.

    Only `MAX_REPORTED_PROBLEMS` are consumed, because each suggestion requires a search.
    """
    if reported_problems := list(islice(problems, MAX_REPORTED_PROBLEMS)):
        raise UserError(
            "\n".join(
                dict.fromkeys(format_problem(problem, key_lines) for problem in reported_problems)
            )
        )


def format_problem(problem: ValidationProblem, key_lines: Mapping[KeyPath, int]) -> str:
    path = problem.path
    key = ".".join(
        part if _BARE_KEY_PATTERN.fullmatch(part) else f'"{part}"'
        for part in map(_truncate_name, path)
    )
    prefixes = (path[:length] for length in range(len(path), 0, -1))
    line_number = next((key_lines[prefix] for prefix in prefixes if prefix in key_lines), None)
    return (
        f"Line {line_number}, {key}: {problem.message}"
        if line_number
        else f"{key}: {problem.message}"
    )


def _truncate_name(text: str) -> str:
    return normalize_whitespace(text[:40])


def format_unknown_name(noun: str, input_name: str, spellings: Mapping[str, str]) -> str:
    names = list(dict.fromkeys(spellings.values()))
    if suggestion := find_closest_name(_truncate_name(input_name), spellings):
        advice = f"Did you mean {suggestion}?"
    elif not names:
        advice = "The file has none, so add it first."
    elif len(names) <= _MAX_SUGGESTIONS:
        advice = f"Use {format_list(names, 'or')}."
    else:
        advice = "Check its spelling, or add it to the file."
    return f"There is no {noun} called “{_truncate_name(input_name)}”. {advice}"
