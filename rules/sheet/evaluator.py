"""List, name and format the values that a sheet has."""

from collections import Counter
from collections.abc import Set
from copy import replace
from functools import cached_property

from rules import dice
from rules.common.text import format_number, format_signed_number, index_spellings, normalize_name
from rules.dice.nodes import Chain, Number
from rules.game_system.predicates import parse_predicate
from rules.sheet import printout
from rules.sheet.calculator import SheetCalculator
from rules.sheet.custom_names import build_roll_names
from rules.sheet.dice_values import format_dice_value
from rules.sheet.terms import INITIAL_PREFIX

_RESOURCES_KEY = object()
_TRACKABLE_KEY = object()
_LIMITS_KEY = object()


class SheetEvaluator(SheetCalculator):
    """The interface to a sheet under its system: its numbers, their names and their notation."""

    def get_roll_operand(self, name: str) -> int | dice.Expr:
        """Return `get_check_value`, or the bound dice of `name`, for a player's expression."""
        is_dice = name in self.system.dice_values
        return self._build_dice_value(name) if is_dice else self.get_check_value(name)

    def get_formula_operand(self, name: str) -> int | dice.Expr:
        """Return `get_value`, or the bound dice of `name`, for a formula of the system file."""
        is_dice = name in self.system.dice_values
        return self._build_dice_value(name) if is_dice else self.get_value(name)

    def get_resource(self, name: str) -> printout.Resource:
        rule = self.resource_rules[name]
        maximum = None if rule.unlimited else self.get_maximum(name)
        return printout.Resource(
            name, self.get_current_value(name), maximum, rule.group or "", rule.short
        )

    def list_displayed_resources(self) -> list[printout.Resource]:
        """Return the resources to show, omitting undamaged stats and exhausted temporary pools."""
        return [
            resource
            for resource in map(self.get_resource, self.trackable_names)
            if (resource.current != resource.maximum or resource.name not in self.system.file.stats)
            and (resource.current or not self.resource_rules[resource.name].keep_highest)
        ]

    @cached_property
    def trackable_names(self) -> list[str]:
        return self._get_result(_TRACKABLE_KEY, lambda _: self._list_trackable_names())

    def _list_trackable_names(self) -> list[str]:
        # Not `resources`, whose cache would hide from `_get_result` that it read the play state.
        resources = self._get_result(_RESOURCES_KEY, lambda _: self._list_resources())
        stats = self.system.file.stats
        return [*resources, *(name for name, stat in stats.items() if stat.takes_damage)]

    @cached_property
    def current_values(self) -> frozendict[str, int]:
        """The current value of each resource that the character has, or once had."""
        stored_values = self.sheet.current
        limits = self._get_result(_LIMITS_KEY, lambda _: self._index_limits())
        if stored_values.keys() == limits.keys() and all(
            minimum <= stored_values[name] <= maximum for name, (minimum, maximum) in limits.items()
        ):
            return stored_values  # As every save leaves them.
        return frozendict(
            {
                name: self.get_current_value(name)
                for name in self.resource_rules
                if name in stored_values or name in limits
            }
        )

    def _index_limits(self) -> dict[str, tuple[int, int]]:
        """Return the minimum and maximum of each of `trackable_names`."""
        return {
            name: (self.resource_rules[name].min, self.get_maximum(name))
            for name in self._list_trackable_names()
        }

    def list_pending_dice(self, name: str) -> list[str]:
        """Return the dice formulas that will be added to `name` when the sheet is posted."""
        if not self._basis.may_have_pending_dice(name):
            return []
        terms = (*self._basis.get_terms(name), *self._basis.get_terms(INITIAL_PREFIX + name))
        counts = Counter(
            term.formula
            for term in terms
            if term.key not in self._term_results and dice.has_dice(term.parse_formula(self.system))
        )
        return [
            formula if count == 1 else f"({formula}, {count} times)"
            for formula, count in counts.items()
        ]

    def format_value(self, name: str) -> str:
        """Format the value of `name` for display, with its pending dice and unit."""
        rule = self.resource_rules.get(name)
        if rule and not rule.starts_full and not self.list_pending_dice(name):
            return self.get_resource(name).value_text
        if rule and self.list_pending_dice(INITIAL_PREFIX + name):
            return rule.initial
        if name in self.system.dice_values:
            dice_text = format_dice_value(self._build_dice_value(name))
            return f"{dice_text} {self.system.file.values[name].unit}".rstrip()
        value, entry = self.get_value(name), self.system.file.values.get(name)
        if entry is None:
            is_signed = name in self.traits and self.system.has_modifiers
        else:
            lacks_base = not self._basis.get_terms(name) and name not in self.sheet.adjusted
            is_signed = entry.show == "signed" or (entry.show == "adjustment" and lacks_base)
        text = format_signed_number(value) if is_signed else format_number(value)
        if pending_dice := self.list_pending_dice(name):
            text = " + ".join(pending_dice + [text] * bool(value))
            text = text.replace("+ +", "+ ").replace("+ −", "− ")
        return f"{text} {entry.unit}" if entry and entry.unit else text

    @property
    def trained_traits(self) -> frozenset[str]:
        return self._basis.trained_traits

    @property
    def ranked_traits(self) -> Set[str]:
        """The traits that have training or any rank."""
        return self._basis.training_formulas.keys()

    @cached_property
    def resources(self) -> list[str]:
        """The character's resources and counters, without any whose maximum is 0."""
        return self._get_result(_RESOURCES_KEY, lambda _: self._list_resources())

    def _list_resources(self) -> list[str]:
        return [
            *(
                name
                for name, rule in self.system.file.resources.items()
                if rule.unlimited
                or self.get_value(name)
                or self.list_pending_dice(name)
                or (rule.min and rule.formula)
            ),
            *self.sheet.counters,
        ]

    @cached_property
    def visible_values(self) -> list[str]:
        return [
            name
            for name, value in self.system.file.values.items()
            if value.show != "hidden"
            and (
                not value.show_when
                or parse_predicate(self.system, value.show_when).is_satisfied(self.get_value)
            )
        ]

    def isolate_option(self, name: str) -> SheetEvaluator:
        """Return an evaluator without the effects of the multiclass options other than `name`."""
        return self if len(self.option_levels) < 2 else self._isolated_evaluators[name]

    @cached_property
    def _isolated_evaluators(self) -> dict[str, SheetEvaluator]:
        """Cached because each of a caster's spells needs one."""
        return {name: self._build_isolated_evaluator(name) for name in self.option_levels}

    def _build_isolated_evaluator(self, name: str) -> SheetEvaluator:
        profile, label = self.sheet.profile, self.system.multiclass_label or ""
        picks = profile.picks
        if name != profile.details[label]:
            picks = frozendict(
                {
                    key.replace(f"{name}: ", f"{label}: ", 1): answers
                    for key, answers in picks.items()
                    if not key.startswith(f"{label}: ")
                }
            )
        details = profile.details | {label: name}
        profile = replace(profile, details=details, picks=picks, level_options=frozendict())
        # `term_results` gives it a basis of its own, whose values are then overridden.
        evaluator = SheetEvaluator(
            self.system, replace(self.sheet, profile=profile), term_results=self.sheet.fixed
        )
        evaluator.option_levels = {name: self.option_levels[name]}
        evaluator._basis.results.update(
            (stat, self.get_value(stat)) for stat in self.system.file.stats
        )
        return evaluator

    @cached_property
    def spellings(self) -> frozendict[str, str]:
        return self.system.spellings | index_spellings((*self._added_traits, *self.sheet.counters))

    def filter_spellings(self, *names: str) -> dict[str, str]:
        name_set = set(names)
        return {spelling: name for spelling, name in self.spellings.items() if name in name_set}

    @cached_property
    def checkable_spellings(self) -> dict[str, str]:
        return self.filter_spellings(
            *self.system.file.stats, *self.traits, *self.checkable_resources
        )

    @cached_property
    def checkable_resources(self) -> list[str]:
        rules = self.system.file.resources
        return [name for name, rule in rules.items() if rule.checkable and name in self.resources]

    @cached_property
    def roll_names(self) -> dice.NameIndex:
        """The names that a player's dice expression may reference."""
        return build_roll_names(self.system, tuple(self._added_traits), tuple(self.sheet.counters))

    def _build_dice_value(self, name: str) -> dice.Expr:
        """Return the bound dice of the value `name`, plus its bonuses and adjustments."""
        system, constant = self.system, self.get_value(name)
        if name in self.sheet.set_values or self._basis.replacement_formulas.get(name):
            return Number(constant)
        value = system.file.values[name]
        formula = self._select_formula(value) or "0"
        if value.lookup:
            lookup = system.lookups[normalize_name(value.lookup)]
            formula = str(lookup(self._evaluate_formula(formula)))
        expr = dice.bind_names(system.parse_formula(formula), self.get_value)
        return Chain(expr, (("+", Number(constant)),)) if constant else expr
