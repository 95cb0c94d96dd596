"""The additive terms of a sheet's values: starting values, bonuses and per-level gains."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rules import dice
from rules.game_system.reserved_names import CUSTOM_TERM_SOURCE, SYSTEM_TERM_SOURCE
from rules.game_system.schema import Growth, Option, Pick
from rules.game_system.system import GameSystem
from rules.sheet.model import Profile, Sheet
from rules.sheet.selections import iter_selection_picks, iter_selections

# These are part of `Term.key`, so their values must not change.
_START_SOURCE_SUFFIX = " start"
_GAIN_SOURCE_SUFFIX = " gain"
_INITIAL_SOURCE = f"{SYSTEM_TERM_SOURCE} initial"
INITIAL_PREFIX = "initial: "
"""Prefixes a resource's name in the `Term.target` of its rolled `initial`."""


class Term(NamedTuple):
    target: str
    formula: str
    source: str
    level: int = 1
    is_start: bool = False
    is_custom: bool = False

    @property
    def key(self) -> str:
        """The key of the term's result in `Sheet.fixed`. A format change loses stored results."""
        return f"{self.level}|{self.source}|{self.target}|{self.formula}"

    def parse_formula(self, system: GameSystem) -> dice.Expr:
        return (
            dice.parse_formula(self.formula)
            if self.is_custom
            else system.parse_formula(self.formula)
        )


def iter_selected_options(
    system: GameSystem, profile: Profile
) -> Iterator[tuple[str, str, Option]]:
    """Yield (detail label, option name, option) for the first listed option of each detail."""
    for label, detail in system.file.details.items():
        name = profile.details.get(label, "")
        if name in detail.options:
            yield label, name, detail.options[name]


def iter_available_picks(
    system: GameSystem, profile: Profile, level: int
) -> Iterator[tuple[str, Pick]]:
    """Yield each pick that is offered by `level`, with its stored key in `Profile.picks`."""
    for selection in iter_selections(system, profile, level):
        yield from iter_selection_picks(selection)
    yield from (item for item in system.file.creation.picks.items() if item[1].level <= level)


def get_trained_traits(system: GameSystem, profile: Profile, level: int) -> set[str]:
    names = {
        system.resolve_name(name)
        for selection in iter_selections(system, profile, level)
        if selection.is_first
        for name in selection.option.trained
    }
    for key, pick in iter_available_picks(system, profile, level):
        if pick.gives_training:
            names.update(profile.picks.get(key, ()))
    return names


def build_terms(system: GameSystem, profile: Profile, level: int) -> list[Term]:
    """Return every term up to `level`. In each level, bonuses precede gains, which use them."""
    terms = list(_iter_bonus_terms(system, profile, level))
    for target, source, growth, is_custom, levels in iter_growths(system, profile, level):
        for gain_level in levels:
            is_start = gain_level == 1
            if formula := growth.start if is_start else growth.per_level:
                suffix = _START_SOURCE_SUFFIX if is_start else _GAIN_SOURCE_SUFFIX
                terms.append(
                    Term(target, formula, source + suffix, gain_level, is_start, is_custom)
                )
    terms += [
        Term(INITIAL_PREFIX + name, resource.initial, _INITIAL_SOURCE)
        for name, resource in system.file.resources.items()
        if resource.initial and dice.has_dice(system.parse_formula(resource.initial))
    ]
    return sorted(terms, key=lambda term: term.level)


def list_dice_terms(system: GameSystem, sheet: Sheet) -> list[Term]:
    """Return the terms of `sheet` whose formula has dice."""
    terms = build_terms(system, sheet.profile, sheet.level)
    return [term for term in terms if dice.has_dice(term.parse_formula(system))]


def iter_growths(
    system: GameSystem, profile: Profile, level: int
) -> Iterator[tuple[str, str, Growth, bool, Sequence[int]]]:
    """Yield (target, source, growth, is_custom, levels) for each source of a resource or points."""
    all_levels = range(1, level + 1)
    for source, _, option, levels, _ in iter_selections(system, profile, level):
        for resource, growth in option.resources.items():
            yield system.resolve_name(resource), source, growth, False, levels
    for bonus in profile.bonuses:
        if bonus.per_level:
            growth = Growth(start=bonus.amount, per_level=bonus.per_level)
            yield bonus.target, CUSTOM_TERM_SOURCE, growth, True, all_levels
    for section in (system.file.resources, system.file.points):
        for name, growth in section.items():
            yield name, SYSTEM_TERM_SOURCE, growth, False, all_levels


def _iter_bonus_terms(system: GameSystem, profile: Profile, level: int) -> Iterator[Term]:
    for source, _, option, levels, _ in iter_selections(system, profile, level):
        for option_level, bonuses in {1: option.bonuses, **option.at_level}.items():
            if option_level <= len(levels):
                # `bonuses` follow the sheet, whichever level the option was taken at.
                gain_level = 1 if option_level == 1 else levels[option_level - 1]
                for target, formula in bonuses.items():
                    yield Term(system.resolve_name(target), formula, source, gain_level)
    for key, pick in iter_available_picks(system, profile, level):
        if pick.bonus is not None:
            yield from (
                Term(name, str(pick.bonus), key, pick.level) for name in profile.picks.get(key, ())
            )
    for bonus in profile.bonuses:
        if not bonus.per_level:
            yield Term(bonus.target, bonus.amount, CUSTOM_TERM_SOURCE, is_custom=True)
