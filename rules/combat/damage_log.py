"""The damage dealt in a fight, for its summary."""

from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import dataclass

MAX_RECENT_ENTRIES = 300


@dataclass(frozen=True, slots=True)
class DamageEntry:
    undo_id: int
    """The operation whose Undo cancels the entry, or 0."""
    source_id: int
    target_id: int
    amount: int
    is_target_down: bool = False


def append_entries(
    log: tuple[DamageEntry, ...], entries: Iterable[DamageEntry]
) -> tuple[DamageEntry, ...]:
    """Return `log` with `entries`. Older entries are merged, so that its size stays bounded."""
    log = (*log, *entries)
    totals: Counter[tuple[int, int, bool]] = Counter()
    for entry in log[:-MAX_RECENT_ENTRIES]:
        totals[entry.source_id, entry.target_id, entry.is_target_down] += entry.amount
    merged_entries = (
        DamageEntry(0, source_id, target_id, amount, is_target_down)
        for (source_id, target_id, is_target_down), amount in totals.items()
    )
    return (*merged_entries, *log[-MAX_RECENT_ENTRIES:])


@dataclass(frozen=True, slots=True)
class DamageSummary:
    dealt: Counter[int]
    taken: Counter[int]
    fallen_ids: frozenset[int]


def summarize_damage(log: Iterable[DamageEntry], undone_ids: Container[int]) -> DamageSummary:
    """Total `log` by participant, without the operations in `undone_ids`."""
    dealt: Counter[int] = Counter()
    taken: Counter[int] = Counter()
    entries = [entry for entry in log if entry.undo_id not in undone_ids]
    for entry in entries:
        dealt[entry.source_id] += entry.amount
        taken[entry.target_id] += entry.amount
    fallen_ids = frozenset(entry.target_id for entry in entries if entry.is_target_down)
    return DamageSummary(dealt, taken, fallen_ids)
