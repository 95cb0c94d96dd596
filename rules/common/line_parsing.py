"""Parse input lines of names and amounts, such as `str 14, con 13` or `Speed -5; Power +1d8`."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from rules.common.errors import UserError
from rules.common.text import format_count, normalize_whitespace, resolve_name

MAX_ENTRIES = 60

_DASH_TRANSLATION = str.maketrans("−–—‐‑", "-----")
_TERM_REGEX = r"(?:\d*d\d+|\d+)"
_SUM_REGEX = rf"[+-]? ?{_TERM_REGEX}(?: ?[+-] ?{_TERM_REGEX})*"
_AMOUNT_REGEX = rf"(?P<amount>{_SUM_REGEX}(?: ?/ ?{_SUM_REGEX})?)"
# Letters and non-ASCII non-word characters, which include the combining marks of many scripts.
_WORDS_REGEX = r"[^\W\d_](?:[^\W\d_]|[' ()]|[^\x00-\x7f\w])*?"
_SPECIAL_CHARACTER_PATTERN = re.compile(r"[\d/.&-]")
_LIST_MARKER_PATTERN = re.compile(r"\A(?:and |[•*] ?|- (?=[^\W\d_]{2}))", re.IGNORECASE)
_INTEGER_PATTERN = re.compile(r"[+-]?\d{1,9}")
_NUMBER_SPACE_PATTERN = re.compile(r"(?<=[+-]) | (?=\d{3}\b)")
"""A space after a sign or between thousands. Any other space separates two numbers."""
_SIGN_WORD_PATTERN = re.compile(r"\b(?:(plus)|minus) ?(?=d?\d)", re.IGNORECASE)


def normalize_symbols(text: str) -> str:
    """Replace the Unicode dashes and full-width characters of phone keyboards with ASCII."""
    return unicodedata.normalize("NFKC", text).translate(_DASH_TRANSLATION)


def _build_entry_regexes(known_names: Iterable[str]) -> tuple[str, str]:
    """Return the regexes of an entry that starts with its name, and with its amount.

    A digit or punctuation ends the name unless it is part of one of `known_names`.
    """
    special_names = sorted(filter(_SPECIAL_CHARACTER_PATTERN.search, known_names), key=len)
    alternatives = [rf"{re.escape(name)}(?!\d)" for name in reversed(special_names)]
    name = f"(?P<name>{'|'.join([*alternatives, _WORDS_REGEX])})"
    return (
        rf"{name} ?[:=]? ?{_AMOUNT_REGEX}(?:\.? |\.?$)(?:and |/ )?",
        rf"{_AMOUNT_REGEX} ?(?:(?:to|in|on) )?{name}(?: (?:and |/ )?(?=[+\d-])|\.?$)",
    )


def parse_entries(line: str, example: str, known_names: Iterable[str]) -> list[tuple[str, str]]:
    """Return the (unresolved name, amount) pairs in `line`. Commas between entries are optional.

    Error messages show `example` as a valid entry.
    """
    entries = []
    name_first, amount_first = _build_entry_regexes(known_names)
    for chunk in re.split(r"[,;|\r\n]", normalize_symbols(line)):
        remainder = _LIST_MARKER_PATTERN.sub("", normalize_whitespace(chunk))
        remainder = _SIGN_WORD_PATTERN.sub(
            lambda sign_match: "+" if sign_match[1] else "-", remainder
        )
        pattern = re.compile(name_first if remainder[:1].isalpha() else amount_first, re.IGNORECASE)
        while remainder:
            match = pattern.match(remainder)
            if match is None:
                raise UserError(
                    f"I can't read “{remainder[:60]}”. Give each name with its number,"
                    f" like {example}."
                )
            entries.append((match["name"].strip(), match["amount"].replace(" ", "").lower()))
            remainder = remainder[match.end() :]
    if len(entries) > MAX_ENTRIES:
        raise UserError(f"One line takes at most {MAX_ENTRIES} entries. Combine or remove some.")
    return entries


def parse_named_integers(line: str, spellings: Mapping[str, str], noun: str) -> dict[str, int]:
    """Parse `line` into an integer per name, resolving each name through `spellings`."""
    example = f"{next(iter(spellings.values()))} 3"
    values: dict[str, int] = {}
    for input_name, amount in parse_entries(line, example, spellings):
        name = resolve_name(input_name, spellings, noun)
        if name in values:
            raise UserError(f"{name} is in that line twice. Keep the one you meant.")
        values[name] = parse_integer(amount, name)
    if not values:
        raise UserError(f"That line is empty. Give each name with its number, like {example}.")
    return values


def parse_scores(line: str, stats: Sequence[str], spellings: Mapping[str, str]) -> dict[str, int]:
    """Parse `line` as named scores, or as one unnamed integer per stat in the order of `stats`."""
    tokens = (
        re.sub(r"[,;|/]", " ", normalize_symbols(normalize_whitespace(line)))
        .removesuffix(".")
        .split()
    )
    if not tokens or not all(map(_INTEGER_PATTERN.fullmatch, tokens)):
        return parse_named_integers(line, spellings, "stat")
    if len(tokens) != len(stats):
        raise UserError(
            f"That is {format_count(len(tokens), 'number')} for {format_count(len(stats), 'stat')}."
            " Give one for every stat, in order, or each name with its number, like"
            f" {stats[0]} {tokens[0]}."
        )
    return dict(zip(stats, map(int, tokens), strict=True))


def parse_integer(text: str, field_name: str) -> int:
    """Parse `text` as an integer of up to 9 digits, or raise a `UserError` naming `field_name`."""
    digits = _NUMBER_SPACE_PATTERN.sub("", normalize_whitespace(normalize_symbols(text)))
    if not _INTEGER_PATTERN.fullmatch(digits):
        limit_text = " of up to 9 digits" if digits.lstrip("+-").isdecimal() else ""
        raise UserError(
            f"“{field_name}” needs a whole number{limit_text}, not"
            f" “{normalize_whitespace(text)[:40]}”."
        )
    return int(digits)
