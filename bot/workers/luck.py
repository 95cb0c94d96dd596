"""Count and analyze the dice of many rolls. Run these functions in a `WorkerPool`."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import orjson

from bot.workers.charts import render_luck_chart
from rules.fairness.dice_statistics import DieStatistics, compute_dice_statistics
from rules.rolls.hash_chain import DieRoll

MAX_DIE_SIZES = 25


class FaceCounts(NamedTuple):
    faces: Counter[DieRoll]
    roll_count: int
    last_roll_number: int


def count_faces(rolls: Iterable[tuple[int, str]], max_dice: int) -> FaceCounts:
    """Count the faces of whole rolls until `rolls` is exhausted or `max_dice` dice are counted.

    `rolls` holds numbers and stored JSON bodies, so that the worker need not import the codecs.
    """
    faces: Counter[DieRoll] = Counter()
    roll_count = dice_count = last_roll_number = 0
    for roll_number, body in rolls:
        dice = orjson.loads(body)["dice"]
        faces.update(map(tuple, dice))
        roll_count += 1
        dice_count += len(dice)
        last_roll_number = roll_number
        if dice_count >= max_dice:
            break
    return FaceCounts(faces, roll_count, last_roll_number)


class LuckAnalysis(NamedTuple):
    die_statistics: list[DieStatistics]
    """One entry per die size: unusual results first, then by descending number of dice."""
    charted_die: DieStatistics
    chart: bytes


def analyze_luck(faces: Mapping[DieRoll, int], sides: int) -> LuckAnalysis | None:
    """Return luck statistics for `faces`, or None if it is empty.

    The chart shows the die with `sides` if it is listed, otherwise the first die.
    """
    all_statistics = sorted(compute_dice_statistics(faces), key=lambda die: not die.is_unusual)
    die_statistics = all_statistics[:MAX_DIE_SIZES]
    if not die_statistics:
        return None
    charted_die = next((die for die in die_statistics if die.sides == sides), die_statistics[0])
    return LuckAnalysis(
        die_statistics, charted_die, render_luck_chart(charted_die.counts, charted_die.sides)
    )
