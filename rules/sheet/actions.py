"""Bind an action's formulas to the values of a sheet."""

from dataclasses import dataclass
from functools import cached_property

from rules import dice
from rules.common.errors import UserError
from rules.common.text import (
    index_spellings,
    normalize_name,
)
from rules.dice.nodes import Dice, Labelled, Number, list_terms
from rules.game_system import action_syntax
from rules.game_system.action_schema import MAX_STRIKES, Action
from rules.sheet.action_sources import iter_active_sources, matches_tags
from rules.sheet.dice_values import fold_constants
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import SavedAction


@dataclass(frozen=True)
class SheetAction:
    """An action together with the sheet that supplies its values."""

    evaluator: SheetEvaluator
    name: str
    entry: Action
    saved: SavedAction | None = None
    """Set if it came from /action add. Its names then mean what they do in /roll."""
    is_spell: bool = False
    caster: SheetEvaluator | None = None
    """Supplies the values of a multiclass character's spell."""
    inherited_tags: tuple[str, ...] = ()
    """The tags of a listed namesake. They enable its extras, but add no bonus to typed numbers."""

    def parse_formula(self, text: str) -> dice.Expr:
        if self.saved:
            return dice.parse_formula(text, self.evaluator.roll_names)
        return self.evaluator.system.parse_formula(text)

    def bind_names(self, expr: dice.Expr) -> dice.Expr:
        evaluator = self.caster or self.evaluator
        return dice.bind_names(
            expr, evaluator.get_roll_operand if self.saved else evaluator.get_formula_operand
        )

    def evaluate_formula(self, text: str) -> int:
        expr = self.bind_names(self.parse_formula(text))
        if dice.has_dice(expr):
            raise UserError(f"“{text}” must be a number, so it can't have dice in it.")
        return dice.evaluate_formula(expr, self.evaluator.get_value)

    def list_formulas(self, key: str, slot_level: int | None = None) -> list[str]:
        """Return the formulas whose sum is `key`: "damage", "healing" or "strikes"."""
        entry, base_level = self.entry, self.entry.level or 0
        slot_level, formula = slot_level or base_level, getattr(entry, key)
        tables = ((entry.at_level, self.evaluator.sheet.level), (entry.at_slot, slot_level))
        for table, level in tables:
            for row_level in sorted(table):
                if row_level <= level:
                    formula = getattr(table[row_level], key) or formula
        increments = [getattr(entry.per_slot, key)] * (slot_level - base_level)
        return list(filter(None, (formula, *increments)))

    def bind_amounts(self, key: str, slot_level: int | None = None) -> dict[str, dice.Expr]:
        """Return the bound dice of `key`, "damage" or "healing", by damage type."""
        if (key, slot_level) not in self._amounts:
            self._amounts[key, slot_level] = self._compute_amounts(key, slot_level)
        return self._amounts[key, slot_level]

    @cached_property
    def _amounts(self) -> dict[tuple[str, int | None], dict[str, dice.Expr]]:
        """Cached because an action's summary, its use and its odds bind the same amounts."""
        return {}

    def _compute_amounts(self, key: str, slot_level: int | None) -> dict[str, dice.Expr]:
        amounts: dict[str, list[dice.Expr]] = {}
        for formula in self.list_formulas(key, slot_level):
            groups = action_syntax.split_by_damage_type(self.parse_formula(formula))
            for damage_type, expr in groups.items():
                group_key = damage_type or next(iter(amounts), "")
                amounts.setdefault(group_key, []).append(self.bind_names(expr))
        if key == "damage" and amounts and (bonus := self._sum_bonuses("damage_bonuses")):
            next(iter(amounts.values())).append(Number(bonus))
        return {damage_type: _simplify_sum(exprs) for damage_type, exprs in amounts.items()}

    def count_strikes(self, slot_level: int | None = None) -> int:
        formulas = self.list_formulas("strikes", slot_level)
        return min(sum(map(self.evaluate_formula, formulas)), MAX_STRIKES) if formulas else 1

    @cached_property
    def attack_check(self) -> str | None:
        """The check that `attack` names, or None if it is a bonus."""
        spellings = action_syntax.index_check_spellings(self.evaluator.system)
        spelling = normalize_name(self.entry.attack)
        return spellings.get(spelling) or self.evaluator.checkable_spellings.get(spelling)

    @cached_property
    def attack_bonus(self) -> tuple[int, tuple[dice.Expr, ...]]:
        """The constant part of the attack bonus, and the parts that have dice."""
        bonus = self._sum_bonuses("attack_bonuses")
        if self.entry.needs_training and self._is_trained():
            bonus += self.evaluator.get_formula_value(self.evaluator.system.file.scores.trained)
        if self.attack_check:
            return bonus, ()
        expr = self.bind_names(self.parse_formula(self.entry.attack))
        if dice.has_dice(expr):
            return bonus, (expr,)
        return bonus + dice.evaluate_formula(expr, self.evaluator.get_value), ()

    @cached_property
    def save(self) -> action_syntax.Save | None:
        text = self.entry.save
        return action_syntax.parse_save(self.evaluator.system, text) if text else None

    def get_save_difficulty(self) -> int | None:
        formula = self.save.difficulty if self.save else ""
        return self.evaluate_formula(formula) if formula else None

    def get_cost(self) -> tuple[str, int] | None:
        """Return the resource or item that the action spends, and the amount."""
        if not self.entry.cost:
            return None
        evaluator = self.evaluator
        spellings = evaluator.system.items.spellings | index_spellings(evaluator.sheet.items)
        spellings |= evaluator.filter_spellings(*evaluator.resource_rules)
        cost = action_syntax.parse_cost(self.entry.cost, spellings)
        if cost is None:
            raise UserError(
                f"The cost “{self.entry.cost}” names no resource or item on this sheet. Write it"
                " like “Ki 1”, after /counter add or /item add."
            )
        amount = self.evaluate_formula(cost[1])
        if amount < 0:
            raise UserError(f"The cost “{self.entry.cost}” is negative. Write it like “Ki 1”.")
        return cost[0], amount

    @cached_property
    def tags(self) -> tuple[str, ...]:
        return (*self._own_tags, *self.inherited_tags)

    @property
    def _own_tags(self) -> tuple[str, ...]:
        implied_tags = ["attack"] * bool(self.entry.attack) + ["spell"] * self.is_spell
        return (self.name, *self.entry.tags, *implied_tags)

    def _sum_bonuses(self, key: str) -> int:
        """Return the total of the sheet's `attack_bonuses` or `damage_bonuses` for this action."""
        evaluator = self.evaluator
        return sum(
            evaluator.get_formula_value(formula)
            for source in iter_active_sources(evaluator)
            for selector, formula in getattr(source, key).items()
            if matches_tags(self._own_tags, [selector])
        )

    def _is_trained(self) -> bool:
        sources = iter_active_sources(self.evaluator)
        return any(matches_tags(self.tags, source.trained_actions) for source in sources)


def _simplify_sum(exprs: list[dice.Expr]) -> dice.Expr:
    """Add the bound `exprs`, merging plain dice of one size and computing each constant term."""
    terms = [term for expr in exprs for term in list_terms(expr)]
    merged_terms: list[tuple[str, dice.Expr]] = []
    for sign, term in terms:
        operand = term if isinstance(term, Labelled) else fold_constants(term)
        match merged_terms[:1], operand:
            case [("+", Dice(int(count), sides, (), False))], Dice(
                int(other_count), other_sides, (), False
            ) if sign == "+" and sides == other_sides:
                merged_terms[0] = ("+", Dice(count + other_count, sides))
            case _:
                merged_terms.append((sign, operand))
    return action_syntax.join_terms(merged_terms)
