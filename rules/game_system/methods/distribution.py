"""The probability distribution of a method's total, used to rank a set of rolled scores."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from rules import dice
from rules.common.errors import UserError
from rules.dice.cost import check_cost
from rules.dice.odds import compute_odds

_MAX_STEPS = 40_000
_MAX_PRODUCT_BYTES = 40_000
_COST_LIMIT_MESSAGE = (
    "Working out how lucky a roll of those dice is would take too long. Use fewer or smaller dice,"
    " or fewer explosions."
)


@dataclass(frozen=True, slots=True)
class TotalDistribution:
    """The distribution of a method's total."""

    mean: float
    standard_deviation: float
    totals: tuple[int, ...]
    cumulative_probabilities: tuple[float, ...]

    def get_probability_below(self, total: int) -> float:
        return self.cumulative_probabilities[bisect_left(self.totals, total)]

    def get_probability_above(self, total: int) -> float:
        return 1 - self.get_probability_below(total + 1)


@lru_cache(maxsize=1024)
def compute_total_distribution(formulas: tuple[str, ...]) -> TotalDistribution:
    """Return the distribution of the sum of `formulas`.

    Cards call this while rendering, so expensive dice raise `UserError`.
    """
    expressions = {formula: dice.parse_formula(formula) for formula in formulas}
    try:
        is_within_limit = sum(map(check_cost, expressions.values())) <= _MAX_STEPS
    except dice.DiceError:
        is_within_limit = False
    if not is_within_limit:
        raise UserError(_COST_LIMIT_MESSAGE)
    distribution_by_formula = {formula: compute_odds(expr) for formula, expr in expressions.items()}
    distributions = [distribution_by_formula[formula] for formula in formulas]
    weights = _convolve_weights([distribution.weights for distribution in distributions])
    cumulative_weights = list(accumulate(weights.values(), initial=0))
    return TotalDistribution(
        mean=float(sum(distribution.mean for distribution in distributions)),
        standard_deviation=math.hypot(
            *(distribution.standard_deviation for distribution in distributions)
        ),
        totals=tuple(weights),
        cumulative_probabilities=tuple(
            weight / cumulative_weights[-1] for weight in cumulative_weights
        ),
    )


def _convolve_weights(weight_maps: list[dict[int, int]]) -> dict[int, int]:
    """Return the weight of each possible sum of `weight_maps`.

    Each map is packed into one large integer with a slot per total. Multiplying the integers is
    equivalent to a pairwise convolution, and many times faster.
    """
    slot_bytes = math.prod(sum(weights.values()) for weights in weight_maps).bit_length() // 8 + 1
    totals = range(sum(map(min, weight_maps)), sum(map(max, weight_maps)) + 1)
    if slot_bytes * len(totals) > _MAX_PRODUCT_BYTES:
        raise UserError(_COST_LIMIT_MESSAGE)
    product = math.prod(_pack_weights(weights, slot_bytes) for weights in weight_maps).to_bytes(
        slot_bytes * len(totals), "little"
    )
    return {
        total: int.from_bytes(product[index * slot_bytes : (index + 1) * slot_bytes], "little")
        for index, total in enumerate(totals)
    }


def _pack_weights(weights: dict[int, int], slot_bytes: int) -> int:
    totals = range(min(weights), max(weights) + 1)
    slots = (weights.get(total, 0).to_bytes(slot_bytes, "little") for total in totals)
    return int.from_bytes(b"".join(slots), "little")
