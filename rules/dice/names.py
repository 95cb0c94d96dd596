"""The names that an expression can reference, such as a character's stats."""

import difflib
import unicodedata
from collections.abc import Mapping

from rules.dice import tokens
from rules.dice.tokens import (
    ADVANTAGE,
    DIE,
    SHORT_OPERATOR,
    WORD_CHARACTER,
    WORD_END,
    compile_pattern,
    normalize_symbols,
)

# A hyphen or slash with a space on either side is always an operator.
_TOKEN_PATTERN = compile_pattern(f" *(?:{WORD_CHARACTER}+|[()&])|[-/](?={tokens.LETTER})|[.]")
_PUNCTUATION_PATTERN = compile_pattern("[-/()&.]")
_SPACED_OPERATOR_PATTERN = compile_pattern(" [-/.]|[-/] ")
_SEGMENT_SEPARATOR_PATTERN = compile_pattern(" [-/&.] ")
_NAME_PATTERN = compile_pattern(r"([^()]+?)(?: \( ([^()]+) \))?")
_DIE_PATTERN = compile_pattern(DIE + WORD_END)
_NOTATION_PATTERN = compile_pattern(
    f"{ADVANTAGE}|(?:{DIE}{SHORT_OPERATOR}*+|{SHORT_OPERATOR}++){WORD_END}"
)


def _normalize_key(text: str) -> str:
    """Return the case-folded words and punctuation of `text`, separated by single spaces."""
    folded_text = unicodedata.normalize("NFC", normalize_symbols(text).casefold())
    return " ".join(_PUNCTUATION_PATTERN.sub(r" \g<0> ", folded_text).split())


class NameIndex:
    """An immutable mapping from each alias of a name to its canonical form."""

    __slots__ = ("_canonical_names", "_hash", "_prefixes")

    def __init__(self, mapping: Mapping[str, str]) -> None:
        self._canonical_names = {_normalize_key(alias): name for alias, name in mapping.items()}
        self._prefixes = frozenset(
            key[:index]
            for key in self._canonical_names
            for index, character in enumerate(key)
            if character == " "
        )
        self._hash = hash(frozenset(self._canonical_names.items()))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, NameIndex) and self._canonical_names == other._canonical_names

    def __bool__(self) -> bool:
        return bool(self._canonical_names)

    def merge_aliases(self, mapping: Mapping[str, str]) -> NameIndex:
        """Return a new index with the aliases in `mapping`, which take precedence."""
        return NameIndex({**self._canonical_names, **mapping})

    def match_name(self, normalized_text: str, start: int) -> tuple[str, int] | None:
        """Return the longest name at index `start` and its end index, or None."""
        longest_match = None
        key = ""
        while token_match := _TOKEN_PATTERN.match(normalized_text, start):
            key += _normalize_key(token_match[0])
            start = token_match.end()
            if key in self._canonical_names:
                longest_match = self._canonical_names[key], start
            if key not in self._prefixes:
                break
            key += " "
        return longest_match

    def find_by_prefix(self, prefix: str) -> list[str]:
        """Return the canonical names that have an alias starting with `prefix`."""
        key = _normalize_key(prefix)
        matches = (name for alias, name in self._canonical_names.items() if alias.startswith(key))
        return list(dict.fromkeys(matches))

    def find_closest(self, text: str) -> str | None:
        """Return the name most similar to `text`, falling back to its first word, or None."""
        key = _normalize_key(text)
        for candidate in (key, key.partition(" ")[0]):
            for close_match in difflib.get_close_matches(candidate, self._canonical_names, n=1):
                return self._canonical_names[close_match]
        return None


NO_NAMES = NameIndex({})


def is_usable_name(text: str) -> bool:
    """Return whether an expression can reference the name `text` without ambiguity."""
    match = _NAME_PATTERN.fullmatch(_normalize_key(text))
    if match is None or _SPACED_OPERATOR_PATTERN.search(text):
        return False
    base, qualifier = match.groups()
    first_segment, *other_segments = _split_segments(base)
    later_segments = [*other_segments, *(_split_segments(qualifier) if qualifier else ())]
    return (
        all(map(_is_words, (first_segment, *later_segments)))
        and base not in tokens.FUNCTION_NAMES
        and not _NOTATION_PATTERN.match(first_segment)
        and not any(map(_DIE_PATTERN.match, later_segments))
    )


def _split_segments(key: str) -> list[str]:
    return _SEGMENT_SEPARATOR_PATTERN.split(key.removesuffix(" ."))


def _is_words(text: str) -> bool:
    return text[:1].isalpha() and all(
        character in " '0123456789" or unicodedata.category(character)[0] in "LM"
        for character in text
    )
