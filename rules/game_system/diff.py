"""Compare two versions of a system file key by key."""

from collections.abc import Iterator, Mapping

from pydantic import BaseModel

from rules.common.text import normalize_whitespace
from rules.game_system.field_types import KeyPath
from rules.game_system.system import GameSystem

_MAX_OLD_VALUE_LENGTH = 80


def diff_systems(old: GameSystem, new: GameSystem) -> list[str]:
    """Describe each change from `old` to `new`, ignoring comments and formatting."""
    changes = list(_diff_values(old.file, new.file, ()))
    old_stats, new_stats = old.score_constraints.stats, new.score_constraints.stats
    if old_stats != new_stats and set(old_stats) == set(new_stats):
        changes.append("The stats are in a new order")
    return changes


def diff_public_rules(old: GameSystem, new: GameSystem) -> list[str]:
    """Like `diff_systems`, without the creatures, which only GMs may read."""
    return diff_systems(_remove_creatures(old), _remove_creatures(new))


def _remove_creatures(system: GameSystem) -> GameSystem:
    return GameSystem(system.source, system.file.model_copy(update={"creatures": frozendict()}))


def _diff_values(old: object, new: object, path: KeyPath) -> Iterator[str]:
    old_entries, new_entries = _get_entries(old), _get_entries(new)
    if old_entries is not None and new_entries is not None:
        for key in {**old_entries, **new_entries}:
            yield from _diff_values(old_entries.get(key), new_entries.get(key), (*path, str(key)))
    elif old != new:
        path_text = " › ".join(path)
        if new in (None, ""):
            yield f"Removes {path_text}"
        elif old in (None, ""):
            yield (
                f"Adds {path_text}"
                if new_entries is not None
                else f"Adds {path_text}: {_format_value(new)}"
            )
        elif len(_format_value(old)) > _MAX_OLD_VALUE_LENGTH:
            yield f"Changes {path_text} to: {_format_value(new)}"
        else:
            yield f"Changes {path_text}: {_format_value(old)} → {_format_value(new)}"


def _get_entries(value: object) -> Mapping[str, object] | None:
    if isinstance(value, BaseModel):
        return vars(value)
    return value if isinstance(value, Mapping) else None


def _format_value(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return (
        normalize_whitespace(", ".join(map(str, value)) if isinstance(value, tuple) else str(value))
        or "none"
    )
