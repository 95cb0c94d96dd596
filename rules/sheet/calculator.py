"""Compute the numbers of a sheet from its stored data and its system's formulas."""

from collections.abc import Callable, Mapping
from copy import replace
from functools import cached_property
from typing import Any

from rules import dice
from rules.common.errors import UserError
from rules.common.text import normalize_name
from rules.game_system.field_types import MAX_NUMBER
from rules.game_system.predicates import parse_predicate
from rules.game_system.reserved_names import CURRENT_PREFIX, MODIFIER_SUFFIX
from rules.game_system.schema import DerivedValue, Resource, Trait, Value
from rules.game_system.system import GameSystem
from rules.sheet.basis import SheetBasis, get_shared_basis
from rules.sheet.custom_names import build_roll_names
from rules.sheet.equipment import (
    iter_condition_bonuses,
)
from rules.sheet.model import Sheet
from rules.sheet.option_levels import get_option_levels
from rules.sheet.terms import INITIAL_PREFIX

_FORMULA_KEY = object()


class UnknownValueError(UserError):
    """Raised when `name` is defined by neither the sheet's system nor its bonuses."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.name = name

    def __str__(self) -> str:
        return f"There is no number called “{self.name}” on this sheet. /sheet shows what it has."


class SheetCalculator:
    """Computes each number of a sheet on first use, and caches it.

    `term_results` replaces `sheet.fixed` for a caller that adds results during evaluation.
    """

    def __init__(
        self, system: GameSystem, sheet: Sheet, *, term_results: Mapping[str, int] | None = None
    ) -> None:
        self.system = system
        self.sheet = sheet
        self._term_results = sheet.fixed if term_results is None else term_results
        self._basis = (
            get_shared_basis(system, sheet) if term_results is None else SheetBasis(system, sheet)
        )
        self._play_state_results: dict[object, Any] = {}
        self._play_state_read_count = 0

    def get_value(self, name: str) -> int:
        """Return the score, modifier, trait, value, resource maximum or earned points of `name`.

        A damaged stat has its reduced score, and an unlimited resource the total granted to it.
        """
        value: int | None = self._basis.results.get(name)
        return self._get_result(name, self._compute_bounded_value) if value is None else value

    def get_formula_value(self, formula: str) -> int:
        """Return the cached value of a dice-free `formula` from the system file."""
        return self._get_result((_FORMULA_KEY, formula), lambda key: self._evaluate_formula(key[1]))

    def get_modifier(self, stat: str) -> int:
        return self.get_value(stat + MODIFIER_SUFFIX)

    def get_check_value(self, name: str) -> int:
        """Return a stat's modifier, a resource's current value, or else the value of `name`."""
        if name in self.system.file.resources:
            return self.get_current_value(name)
        self.system.require_numeric((name,))
        return self.get_modifier(name) if name in self.system.file.stats else self.get_value(name)

    def get_maximum(self, resource: str) -> int:
        """Return the upper limit of `resource`, which is `MAX_NUMBER` if it is unlimited."""
        if resource in self.system.file.stats:
            return self._compute_score(resource)
        return MAX_NUMBER if self.resource_rules[resource].unlimited else self.get_value(resource)

    def get_initial_value(self, resource: str) -> int:
        rule = self.resource_rules[resource]
        if rule.starts_full:
            return self.get_maximum(resource)
        granted_amount = self.get_value(resource) if rule.unlimited else 0
        if self._basis.get_terms(INITIAL_PREFIX + resource):
            return self._sum_additions(INITIAL_PREFIX + resource) + granted_amount
        return self._evaluate_formula(rule.initial) + granted_amount

    def get_current_value(self, resource: str) -> int:
        self._play_state_read_count += 1
        value = self.sheet.current.get(resource)
        if value is None:
            value = self.get_initial_value(resource) - self.sheet.spent.get(resource, 0)
        return min(max(value, self.resource_rules[resource].min), self.get_maximum(resource))

    @cached_property
    def resource_rules(self) -> frozendict[str, Resource]:
        """The rules of the system's resources, its stats that take damage, and the counters."""
        return self._basis.resource_rules

    def get_remaining_points(self, point_type: str) -> int:
        allocation = self.sheet.placed.get(point_type, frozendict())
        return self.get_value(point_type) - sum(allocation.values())

    def get_uncapped_score(self, name: str) -> int:
        return self.sheet.scores.get(name, 0) + self._sum_additions(name)

    @cached_property
    def traits(self) -> frozendict[str, Trait]:
        """The system's traits, and any that the player's bonuses add."""
        return self.system.file.traits | self._added_traits

    @cached_property
    def option_levels(self) -> dict[str, int]:
        """The character's level in each option of the multiclass detail."""
        return get_option_levels(self.system, self.sheet.profile, self.sheet.level)

    @cached_property
    def formula_names(self) -> dice.NameIndex:
        """The names of `roll_names` that a stored formula may use: all but the counters."""
        return build_roll_names(self.system, tuple(self._added_traits), ())

    @cached_property
    def _added_traits(self) -> dict[str, Trait]:
        return {
            bonus.target: Trait(stat=bonus.stat or None)
            for bonus in self.sheet.profile.bonuses
            if normalize_name(bonus.target) not in self.system.spellings
        }

    def _get_result[K, T](self, key: K, compute: Callable[[K], T]) -> T:
        """Return `compute(key)`, cached in the shared basis unless it read the play state."""
        result: T
        if key in self._basis.results:
            result = self._basis.results[key]
        elif key in self._play_state_results:
            self._play_state_read_count += 1
            result = self._play_state_results[key]
        else:
            read_count = self._play_state_read_count
            result = compute(key)
            is_shared = read_count == self._play_state_read_count
            (self._basis.results if is_shared else self._play_state_results)[key] = result
        return result

    def _compute_bounded_value(self, name: str) -> int:
        return max(-MAX_NUMBER, min(self._compute_value(name), MAX_NUMBER))

    def _compute_value(self, name: str) -> int:
        file = self.system.file
        if name in file.stats:
            self._play_state_read_count += file.stats[name].takes_damage
            is_damaged = file.stats[name].takes_damage and name in self.sheet.current
            return self.get_current_value(name) if is_damaged else self._compute_score(name)
        if name in self.sheet.set_values:
            return self.sheet.set_values[name] + self._sum_adjustments(name)
        if name in self.traits:
            return self._compute_trait(name) + self._sum_additions(name)
        if formulas := self._basis.replacement_formulas.get(name):
            return max(map(self._evaluate_formula, formulas)) + self._sum_additions(name)
        if name in file.values:
            value = file.values[name]
            if name in self.system.dice_values:
                return self._sum_additions(name)
            key = self._evaluate_formula(self._select_formula(value))
            return self.system.apply_lookup(value.lookup, key) + self._sum_additions(name)
        if name in self.resource_rules:
            return max(0, self._compute_resource_base(name) + self._sum_additions(name))
        if name in file.points:
            return self._sum_additions(name)
        if option := self.system.level_variables.get(name):
            return self.option_levels.get(option, 0)
        return self._compute_qualified_value(name)

    def _compute_qualified_value(self, name: str) -> int:
        """Return a current value such as "current HP", or a modifier such as "Strength mod"."""
        if name.removeprefix(CURRENT_PREFIX) in self.resource_rules:
            return self.get_current_value(name.removeprefix(CURRENT_PREFIX))
        if not name.endswith(MODIFIER_SUFFIX):
            raise UnknownValueError(name)
        return self.system.get_modifier(self.get_value(name.removesuffix(MODIFIER_SUFFIX)))

    def _compute_score(self, stat: str) -> int:
        if stat in self.sheet.set_values:
            return self.sheet.set_values[stat] + self._sum_adjustments(stat)
        cap, score = self.system.file.scores.first_level_max, self.get_uncapped_score(stat)
        return min(score, cap) if cap is not None and self.sheet.level == 1 else score

    def _compute_resource_base(self, name: str) -> int:
        if counter := self.sheet.counters.get(name):
            return self._evaluate_stored_formula(counter.maximum) if counter.maximum else 0
        rule = self.resource_rules[name]
        return self.system.apply_lookup(rule.lookup, self.get_formula_value(rule.formula))

    def _evaluate_stored_formula(self, formula: str) -> int:
        """Evaluate a user's formula. It is 0 if a change to the sheet has made it invalid."""
        try:
            expr = dice.parse_formula(formula, self.formula_names)
            return 0 if dice.has_dice(expr) else dice.evaluate_formula(expr, self.get_check_value)
        except UserError:
            return 0

    def _sum_adjustments(self, name: str) -> int:
        """Sum the GM's adjustments and the conditions' bonuses. Both also change a set value."""
        total = self.sheet.adjusted.get(name, 0)
        if self.sheet.conditions and name in self.system.file.values:
            bonuses = iter_condition_bonuses(self.system, self.sheet, name)
            total += sum(map(self._evaluate_formula, bonuses))
        if formulas := self.sheet.adjustment_formulas.get(name):
            calculator = self._calculator_without_formulas
            for formula, count in formulas.items():
                total += count * calculator._evaluate_stored_formula(formula)
            self._play_state_read_count += calculator._play_state_read_count
        return total

    @cached_property
    def _calculator_without_formulas(self) -> SheetCalculator:
        """Supplies the names in adjustment formulas, so that these cannot form a cycle."""
        sheet = replace(self.sheet, adjustment_formulas=frozendict())
        return SheetCalculator(self.system, sheet, term_results=self._term_results)

    def _compute_trait(self, name: str) -> int:
        trait = self.traits[name]
        if trait.stat and not trait.formula:
            stat = self.system.resolve_name(trait.stat)
            base = (
                self.system.apply_lookup(trait.lookup, self.get_value(stat))
                if trait.lookup
                else self.get_modifier(stat)
            )
        else:
            base = self._compute_derived_value(trait)
        formulas = self._basis.training_formulas.get(name, ())
        if name not in self.sheet.ranks:
            return base + max(map(self.get_formula_value, formulas)) if formulas else base
        calculator = self._calculator_without_ranks
        bonus = max(map(calculator._evaluate_formula, formulas))
        self._play_state_read_count += calculator._play_state_read_count
        return base + bonus

    @cached_property
    def _calculator_without_ranks(self) -> SheetCalculator:
        """Evaluates the bonuses of `Sheet.ranks`, which validation cannot check for cycles."""
        sheet = replace(self.sheet, ranks=frozendict())
        return SheetCalculator(self.system, sheet, term_results=self._term_results)

    def _compute_derived_value(self, entry: DerivedValue) -> int:
        return self.system.apply_lookup(entry.lookup, self._evaluate_formula(entry.formula))

    def _select_formula(self, value: Value) -> str:
        for predicate, formula in value.cases.items():
            if parse_predicate(self.system, predicate).is_satisfied(self.get_value):
                return formula
        return value.formula

    def _evaluate_formula(self, formula: str) -> int:
        return (
            dice.evaluate_formula(self.system.parse_formula(formula), self.get_value)
            if formula
            else 0
        )

    def _sum_additions(self, name: str) -> int:
        sheet = self.sheet
        has_adjustments = sheet.adjusted or sheet.conditions or sheet.adjustment_formulas
        total = self._sum_adjustments(name) if has_adjustments else 0
        for point_type, allocation in sheet.placed.items():
            if name in allocation:
                points = self.system.file.points.get(point_type)
                total += allocation[name] * (points.step if points else 1)
        for term in self._basis.terms_by_target.get(name, ()):
            if (stored_result := self._term_results.get(term.key)) is not None:
                total += stored_result
            elif not dice.has_dice(expr := term.parse_formula(self.system)):
                total += dice.evaluate_formula(expr, self.get_value)
        return total
