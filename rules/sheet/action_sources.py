"""Find the options, conditions and items that give or modify actions, and match their tags."""

from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

from rules.common.text import (
    index_spellings,
    normalize_name,
)
from rules.game_system.action_schema import ActionSource
from rules.sheet.conditions import collect_active_conditions
from rules.sheet.equipment import iter_equipped_items
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.selections import iter_selections


def matches_tags(tags: Iterable[str], selectors: Collection[str]) -> bool:
    """Return whether one of `selectors` is a tag, or consists of tags, as `ranged weapon` does."""
    if not selectors:
        return False
    spellings = index_spellings(tags).keys()
    return any(
        selector in spellings or set(selector.split()) <= spellings
        for selector in map(normalize_name, selectors)
    )


def iter_active_sources(
    evaluator: SheetEvaluator, creature: ActionSource | None = None
) -> Iterator[ActionSource]:
    """Yield the entries whose actions, training and resistances apply to the sheet."""
    yield from filter(None, [creature])
    yield from _list_sheet_sources(evaluator)


@lru_cache(256)
def _list_sheet_sources(evaluator: SheetEvaluator) -> tuple[ActionSource, ...]:
    """Cached because the summary of each action reads the sources several times."""
    system, sheet = evaluator.system, evaluator.sheet
    return (
        *(entry.option for entry in iter_selections(system, sheet.profile, sheet.level)),
        *collect_active_conditions(evaluator).values(),
        *(item for _, item in iter_equipped_items(system, sheet)),
    )
