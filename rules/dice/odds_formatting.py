"""Format probabilities for cards and the command line."""

from fractions import Fraction

from rules.common.text import format_count

_MIN_PERCENTAGE_PROBABILITY = Fraction(1, 1000)
_MAX_ONE_IN_DENOMINATOR = 10**9


def format_probability(probability: Fraction) -> str:
    """Format `probability` as a percentage or "1 in N", never rounding it to 0% or 100%."""
    if 0 < probability < _MIN_PERCENTAGE_PROBABILITY:
        denominator = round(1 / probability)
        return (
            f"1 in {denominator:,}"
            if denominator <= _MAX_ONE_IN_DENOMINATOR
            else "under 1 in a billion"
        )
    if 1 - _MIN_PERCENTAGE_PROBABILITY < probability < 1:
        return "over 99.9%"
    return f"{format_decimal(100 * probability)}%"


def format_decimal(value: Fraction | float) -> str:
    """Format `value` with at most two decimal places."""
    hundredths = int(abs(Fraction(value)) * 100 + Fraction(1, 2))
    integer_part, fractional_part = divmod(hundredths, 100)
    return "−" * (value < 0 < hundredths) + f"{integer_part:,}.{fractional_part:02}".rstrip(
        "0"
    ).rstrip(".")


def format_truncation_note(explosion_depth: int | None) -> str:
    if explosion_depth is None:
        return ""
    return (
        f"Each die is followed through {format_count(explosion_depth, 'explosion')}, and cut there."
    )
