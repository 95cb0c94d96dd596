"""Lookup tables: rows such as `"4 to 5" = -3` and `"18 or more" = 4`."""

import re
from bisect import bisect_left
from collections.abc import Mapping
from itertools import pairwise
from math import inf

from rules.common.errors import UserError
from rules.common.text import normalize_name

_ROW_KEY_PATTERN = re.compile(
    r"(?P<low>-?\d{1,9}) ?"
    r"(?:(?:to|-|\.\.) ?(?P<high>-?\d{1,9})|(?P<up>or more|\+)|(?P<down>or less|-))?"
)


class LookupTable[T]:
    """Maps integer ranges to values. A number outside every range gets the nearest row."""

    def __init__(self, rows: Mapping[str, T], *, allows_gaps: bool = False) -> None:
        ranges = sorted((*_parse_range(key), key) for key in rows)
        for (_, high, key), (low, _, next_key) in pairwise(ranges):
            if low <= high:
                raise UserError(f"The rows “{key}” and “{next_key}” overlap. Give each number one.")
            if low > high + 1 and not allows_gaps:
                gap = f"{high + 1}" if low == high + 2 else f"{high + 1} to {low - 1}"
                raise UserError(f"The table has a hole. Add a row for “{gap}”.")
        self._lower_bounds = [low for low, _, _ in ranges]
        self._upper_bounds = [high for _, high, _ in ranges]
        self._values = [rows[key] for _, _, key in ranges]

    def has_row(self, number: int) -> bool:
        index = bisect_left(self._upper_bounds, number)
        return index < len(self._values) and self._lower_bounds[index] <= number

    def __call__(self, number: int) -> T:
        return self._values[min(bisect_left(self._upper_bounds, number), len(self._values) - 1)]


def _parse_range(key: str) -> tuple[float, float]:
    match = _ROW_KEY_PATTERN.fullmatch(normalize_name(key).replace("−", "-").replace("–", "-"))
    if match is None:
        raise UserError(
            f"“{key}” is not a row. Write a row as “7”, “4 to 6”, “3 or less” or “18 or more”."
        )
    low = int(match["low"])
    if match["down"]:
        return -inf, low
    high = inf if match["up"] else int(match["high"] or low)
    if high < low:
        raise UserError(f"The row “{key}” runs backwards. Write “{high} to {low}”.")
    return low, high
