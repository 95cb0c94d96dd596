"""Read a quantity that is typed in an item's name, as in "2 daggers" or "torch x5"."""

import re

from rules.common.errors import UserError
from rules.common.text import format_number, normalize_name, normalize_whitespace
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.inventory import find_item_name

_QUANTITY_PATTERNS = (
    re.compile(r"(?P<count>[0-9]{1,9}) ?(?P<times>x |× ?)(?P<name>.+)", re.IGNORECASE),
    re.compile(r"(?P<name>.+?)(?P<times> x| ?×) ?(?P<count>[0-9]{1,9})", re.IGNORECASE),
    re.compile(r"(?P<count>[0-9]{1,9})(?P<times>) ?(?P<name>[^0-9].*)"),
)


def split_quantity(evaluator: SheetEvaluator, input_text: str, quantity: int) -> tuple[str, int]:
    """Return the name and the quantity that `input_text` and the option `quantity` give.

    A bare number counts only a known item, so that "10 foot pole" stays a name. An amount of a
    resource, such as "10 gp", raises `UserError`.
    """
    system, sheet, text = evaluator.system, evaluator.sheet, normalize_whitespace(input_text)
    if find_item_name(system, sheet, text):
        return text, quantity
    match = next(filter(None, (pattern.fullmatch(text) for pattern in _QUANTITY_PATTERNS)), None)
    if match is None:
        if quantity > 1:
            _reject_resource(evaluator, text, quantity)
        return text, quantity
    name, count = match["name"], int(match["count"])
    if not find_item_name(system, sheet, name):
        _reject_resource(evaluator, name, count)
        if not match["times"]:
            return text, quantity
    if quantity not in (1, count):
        raise UserError(f"The name says {count:,} and the quantity says {quantity:,}. Give one.")
    return name, count


def _reject_resource(evaluator: SheetEvaluator, name: str, count: int) -> None:
    resource = evaluator.spellings.get(normalize_name(name))
    if resource in evaluator.trackable_names:
        amount = format_number(count)
        raise UserError(
            f"{resource} is a number on the sheet, not an item. Use /track {resource} with"
            f" +{amount} or -{amount}."
        )
