"""Assign each value in a set to one stat."""

from collections import Counter
from collections.abc import Iterable, Mapping

from rules.common.errors import UserError
from rules.common.text import format_list
from rules.game_system.methods.base import ScoreConstraints


def list_unassigned_values(values: Iterable[int], assigned: Mapping[str, int]) -> list[int]:
    return sorted((Counter(values) - Counter(assigned.values())).elements(), reverse=True)


def assign_values(
    constraints: ScoreConstraints,
    values: tuple[int, ...],
    assigned: Mapping[str, int],
    entries: Mapping[str, int],
) -> frozendict[str, int]:
    """Apply `entries` to `assigned`, unassigning any stat whose value an entry takes.

    If one stat remains, it receives the last of `values`.
    """
    available = Counter(values)
    for stat, value in entries.items():
        if not available[value]:
            cause = (
                "is used more often than you have it" if value in values else "isn't one of them"
            )
            value_list = format_list(sorted(values, reverse=True))
            raise UserError(f"Your numbers are {value_list}. The {value} for {stat} {cause}.")
        available[value] -= 1
    assignments = {}
    for stat, value in assigned.items():
        if stat not in entries and available[value]:
            assignments[stat] = value
            available[value] -= 1
    assignments.update(entries)
    unassigned_stats = [stat for stat in constraints.stats if stat not in assignments]
    if len(unassigned_stats) == 1:
        assignments[unassigned_stats[0]] = next(available.elements())
    return frozendict(assignments)
