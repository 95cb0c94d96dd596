"""Translate a change that is typed in words, such as "3 damage" or "full", to its signed form."""

import re

from rules.common.text import normalize_name
from rules.sheet.evaluator import SheetEvaluator

_MAXIMUM_PATTERN = re.compile(r"[=+]? ?(?:full|max|maximum)")
# Names are excluded from the amount, because "Rage damage" is one name.
_AMOUNT = r"[0-9]*d?[0-9]+(?: ?[+-] ?[0-9]*d?[0-9]+)*"
_HEALTH_PATTERNS = (
    ("-", re.compile(rf"-?({_AMOUNT}) ?(?:damage|dmg)|(?:damage|dmg|take) ({_AMOUNT})")),
    ("+", re.compile(rf"\+?({_AMOUNT}) ?heal(?:ing)?|heal(?:ing)? ({_AMOUNT})")),
)


def translate_change_words(evaluator: SheetEvaluator, resource: str, input_text: str) -> str:
    """Return the signed form of `input_text` for `resource`, or `input_text` if it has none."""
    text = normalize_name(input_text)
    has_maximum = not evaluator.resource_rules[resource].unlimited
    if has_maximum and _MAXIMUM_PATTERN.fullmatch(text) and text not in evaluator.spellings:
        return f"={evaluator.get_maximum(resource)}"
    if resource == evaluator.system.health_resource:
        for sign, pattern in _HEALTH_PATTERNS:
            if match := pattern.fullmatch(text):
                amount = match[1] or match[2]
                is_sum = "+" in amount or "-" in amount
                return f"{sign}({amount})" if is_sum else sign + amount
    return input_text
