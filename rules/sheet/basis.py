"""The results that all sheets share if they differ only in their play state.

One change of hit points evaluates several such sheets, and the next command loads another.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import fields
from functools import cached_property
from operator import attrgetter
from typing import Any
from weakref import WeakValueDictionary

from rules import dice
from rules.game_system.reserved_names import LEVEL_VARIABLE
from rules.game_system.schema import Resource
from rules.game_system.system import GameSystem
from rules.sheet.equipment import collect_replacement_formulas, iter_item_terms
from rules.sheet.model import Sheet
from rules.sheet.terms import INITIAL_PREFIX, Term, build_terms, get_trained_traits
from rules.sheet.training import index_training_formulas

_PLAY_STATE_FIELDS = ("spent", "current", "overrides", "override_count", "death_saves")
_get_basis_fields = attrgetter(
    *(field.name for field in fields(Sheet) if field.name not in _PLAY_STATE_FIELDS)
)


class SheetBasis:
    """Holds nothing that depends on `_PLAY_STATE_FIELDS`."""

    def __init__(self, system: GameSystem, sheet: Sheet) -> None:
        self._system = system
        self._sheet = sheet
        self._pending_dice_flags: dict[str, bool] = {}
        self.results: dict[object, Any] = {LEVEL_VARIABLE: sheet.level}
        """The results that evaluators computed without reading a current value."""

    def get_terms(self, target: str) -> Sequence[Term]:
        return self.terms_by_target.get(target, ())

    def may_have_pending_dice(self, name: str) -> bool:
        """Return whether `name` or its initial value has a dice term that is not yet rolled."""
        terms_by_target = self.terms_by_target
        if name not in terms_by_target and INITIAL_PREFIX + name not in terms_by_target:
            return False
        if name not in self._pending_dice_flags:
            self._pending_dice_flags[name] = any(
                dice.has_dice(term.parse_formula(self._system))
                for term in (*self.get_terms(name), *self.get_terms(INITIAL_PREFIX + name))
                if term.key not in self._sheet.fixed
            )
        return self._pending_dice_flags[name]

    @cached_property
    def resource_rules(self) -> frozendict[str, Resource]:
        return self._system.resource_rules | {
            name: Resource(
                initial="" if counter.initial is None else str(counter.initial),
                unlimited=not counter.maximum,
            )
            for name, counter in self._sheet.counters.items()
        }

    @cached_property
    def terms_by_target(self) -> defaultdict[str, list[Term]]:
        system, sheet = self._system, self._sheet
        terms_by_target: defaultdict[str, list[Term]] = defaultdict(list)
        for term in build_terms(system, sheet.profile, sheet.level):
            terms_by_target[term.target].append(term)
        for term in iter_item_terms(system, sheet):
            terms_by_target[term.target].append(term)
        return terms_by_target

    @cached_property
    def replacement_formulas(self) -> dict[str, list[str]]:
        return collect_replacement_formulas(self._system, self._sheet)

    @cached_property
    def training_formulas(self) -> dict[str, list[str]]:
        return index_training_formulas(self._system, self._sheet)

    @cached_property
    def trained_traits(self) -> frozenset[str]:
        sheet = self._sheet
        return frozenset(
            get_trained_traits(self._system, sheet.profile, sheet.level) | sheet.ranks.keys()
        )


_BASES: WeakValueDictionary[object, SheetBasis] = WeakValueDictionary()


def get_shared_basis(system: GameSystem, sheet: Sheet) -> SheetBasis:
    """Return the basis of `sheet`, which is kept for as long as an evaluator uses it."""
    key = (system.digest, _get_basis_fields(sheet))
    # Storing the newest key lets the sheets derived from `sheet` match it by identity.
    shared_basis = _BASES.pop(key, None)
    basis = _BASES[key] = shared_basis or SheetBasis(system, sheet)
    return basis
