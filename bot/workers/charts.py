"""Render bar charts as PNGs sized for a phone screen. Run these functions in a `WorkerPool`."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import accumulate, count

from bot.workers.render import render_template

MAX_ODDS_BARS = 60
MAX_LUCK_BARS = 20
MAX_TAIL_PROBABILITY = 0.0005
"""The probability that may be omitted from each end of a distribution too wide to plot."""

_AXIS_WIDTH_CHARACTERS = 46


@dataclass(frozen=True, slots=True)
class Bar:
    """A histogram bin for the values `low` to `high`, inclusive."""

    low: int
    high: int
    height: float
    is_highlighted: bool = True
    expected: float | None = None


@dataclass(frozen=True, slots=True)
class TargetRange:
    """The totals greater than or equal to `target`, or those less than it if `is_below` is set."""

    target: int
    is_below: bool = False

    def __contains__(self, total: int) -> bool:
        return (total < self.target) == self.is_below

    def __str__(self) -> str:
        if self.is_below:
            return f"{_format_number(self.target - 1)} or less"
        return f"{_format_number(self.target)} or more"


def render_odds_chart(
    outcomes: Mapping[int, float], target_range: TargetRange | None = None
) -> bytes:
    """Return a PNG of the probability of each total, highlighting the totals in `target_range`."""
    bars = compute_odds_bars(outcomes, target_range)
    is_unbinned = bars[0].low == bars[0].high
    title = (
        "Chance of each total" if is_unbinned else f"Chance in steps of {_get_bin_width(bars):,}"
    )
    if bars[0].low > min(outcomes) or bars[-1].high < max(outcomes):
        title += ", tails cut"
    return _render_chart(bars, title, str(target_range or ""), unit="%")


def render_luck_chart(counts: Sequence[int], sides: int | None = None) -> bytes:
    """Return a PNG of the observed face `counts` and the counts expected of a fair die.

    If `sides` is given, each count covers a range of faces.
    """
    sides = sides or len(counts)
    title = f"d{sides}: {sum(counts):,} rolled"
    return _render_chart(compute_luck_bars(counts, sides), title, "expected", unit="")


def compute_odds_bars(outcomes: Mapping[int, float], target_range: TargetRange | None) -> list[Bar]:
    values = sorted(outcomes)
    if values[-1] - values[0] >= MAX_ODDS_BARS:
        cumulative_probabilities = accumulate(outcomes[value] for value in values)
        values = [
            value
            for value, cumulative_probability in zip(values, cumulative_probabilities, strict=True)
            if cumulative_probability > MAX_TAIL_PROBABILITY
            and cumulative_probability - outcomes[value] < 1 - MAX_TAIL_PROBABILITY
        ]
    # Totals can be evenly spaced, as in 10*d20. Each bar must span the same number of them.
    spacing = math.gcd(*(value - values[0] for value in values)) or 1
    bin_width = spacing * math.ceil(((values[-1] - values[0]) // spacing + 1) / MAX_ODDS_BARS)
    # Align a bar with the first total that reaches the target, so that no bar spans the target.
    bin_boundary = (
        target_range.target + (values[0] - target_range.target) % spacing
        if target_range
        else values[0]
    )
    start = values[0] - (values[0] - bin_boundary) % bin_width
    heights = [0.0] * ((values[-1] - start) // bin_width + 1)
    for value, probability in outcomes.items():
        if 0 <= (index := (value - start) // bin_width) < len(heights):
            heights[index] += 100 * probability
    return [
        Bar(low, low + bin_width - spacing, height, target_range is None or low in target_range)
        for low, height in zip(count(start, bin_width), heights)
    ]


def compute_luck_bars(counts: Sequence[int], sides: int) -> list[Bar]:
    faces_per_count = math.ceil(sides / len(counts))
    counts_per_bar = math.ceil(len(counts) / MAX_LUCK_BARS)
    expected_per_face = sum(counts) / sides
    bars = []
    for index in range(0, len(counts), counts_per_bar):
        low = index * faces_per_count + 1
        high = min((index + counts_per_bar) * faces_per_count, sides)
        height = sum(counts[index : index + counts_per_bar])
        bars.append(Bar(low, high, height, expected=expected_per_face * (high - low + 1)))
    return bars


def _render_chart(bars: Sequence[Bar], title: str, legend: str, unit: str) -> bytes:
    max_height = max(max(bar.height, bar.expected or 0) for bar in bars)
    step = _round_up_step(max_height / 4 if unit else max(max_height / 4, 1))
    gridlines = [step * index for index in range(math.ceil(max_height / step - 1e-9) + 1)]
    data = {
        "title": title,
        "legend": legend,
        "bars": [asdict(bar) for bar in bars],
        "labels": _compute_axis_labels(bars),
        "gridlines": [
            {"at": gridline, "label": f"{gridline:,.10g}{unit}"} for gridline in gridlines
        ],
    }
    return render_template("chart.typ", data, "png", ppi=180)


def _compute_axis_labels(bars: Sequence[Bar]) -> list[dict[str, object]]:
    """Return as many round-valued x-axis labels as fit. Positions are in bar widths."""
    low, high = bars[0].low, bars[-1].high
    first_bar_center, bin_width = (low + bars[0].high) / 2, _get_bin_width(bars)
    max_label_count = _AXIS_WIDTH_CHARACTERS // (
        max(len(_format_number(low)), len(_format_number(high))) + 1
    )
    step = round(_round_up_step(max((high - low + 1) / max_label_count, 1)))
    values = range(-(-low // step) * step, high + 1, step) or [low]
    return [
        {"at": (value - first_bar_center) / bin_width + 0.5, "label": _format_number(value)}
        for value in values
    ]


def _get_bin_width(bars: Sequence[Bar]) -> int:
    return bars[1].low - bars[0].low if len(bars) > 1 else 1


def _round_up_step(value: float) -> float:
    """Round `value` up to 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(value))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= value * (1 - 1e-9))


def _format_number(value: int) -> str:
    return f"{value:,}".replace("-", "−")
