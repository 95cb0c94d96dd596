"""List the features that a character's options grant."""

from functools import lru_cache
from textwrap import shorten

from rules.common.text import normalize_name
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.printout import Listing, ListingGroup, ListingRow
from rules.sheet.selections import iter_selections

_MAX_EXCERPT_LENGTH = 140


def list_features(evaluator: SheetEvaluator) -> list[tuple[str, list[str]]]:
    """Return each option that grants features, with their names in the order gained."""
    system, sheet = evaluator.system, evaluator.sheet
    groups = []
    for selection in iter_selections(system, sheet.profile, sheet.level):
        grants = system.features_by_option.get(normalize_name(selection.name), ())
        if names := [name for level, name in grants if level <= len(selection.levels)]:
            groups.append((selection.name, names))
    return groups


def build_feature_listing(evaluator: SheetEvaluator) -> Listing:
    groups = tuple(
        ListingGroup(
            option_name,
            tuple(
                ListingRow(name, _format_excerpt(evaluator, name), is_active=True) for name in names
            ),
        )
        for option_name, names in list_features(evaluator)
    )
    return Listing("Features", "/lookup has the full text.", groups)


def list_new_features(before: SheetEvaluator, after: SheetEvaluator) -> list[str]:
    old_names, new_names = (
        [name for _, names in list_features(evaluator) for name in names]
        for evaluator in (before, after)
    )
    return [name for name in new_names if name not in old_names]


def _format_excerpt(evaluator: SheetEvaluator, name: str) -> str:
    feature = evaluator.system.features.entries[name]
    return feature.hint or _shorten_text(feature.text)


@lru_cache(512)
def _shorten_text(text: str) -> str:
    return shorten(text, _MAX_EXCERPT_LENGTH, placeholder="…").replace(".…", ".")
