"""Autocomplete partially entered dice notation."""

import re

from rules.dice.errors import DiceError
from rules.dice.names import NameIndex
from rules.dice.parser import parse_line
from rules.dice.tokens import normalize_symbols

_EXAMPLES = ["d20", "d20+5 adv", "2d6+3", "4d6kh3", "d100"]
_LAST_OPERAND_PATTERN = re.compile(r"(.*[-+*/(,;<>=] *)(.*)")


def get_completions(input_text: str, names: NameIndex) -> list[str]:
    """Return autocomplete choices for `input_text`.

    Valid `input_text` is the first choice, so that pressing Enter never rolls something else.
    """
    if not input_text.strip():
        return _EXAMPLES
    match = _LAST_OPERAND_PATTERN.fullmatch(normalize_symbols(input_text))
    matching_names = names.find_by_prefix(match[2]) if match else []
    suggestions = [input_text[: match.end(1)] + name for name in matching_names if match]
    return (
        suggestions
        if suggestions and not _is_valid_notation(input_text, names)
        else [input_text, *suggestions]
    )


def _is_valid_notation(input_text: str, names: NameIndex) -> bool:
    try:
        parse_line(input_text, names)
    except DiceError:
        return False
    return True
