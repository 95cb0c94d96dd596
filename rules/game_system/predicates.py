"""Predicates: comparisons of formulas joined by `and` and `or`, such as `Strength >= 13`."""

import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from rules import dice
from rules.common.errors import UserError
from rules.common.line_parsing import normalize_symbols
from rules.dice.nodes import RELATIONS, Comparison
from rules.game_system.caching import cache_per_system
from rules.game_system.system import GameSystem

TOTAL_VARIABLE = "total"
TARGET_VARIABLE = "target"
DICE_VARIABLES = ("natural", "highest", "lowest", "matching")

_COUNT_PATTERN = re.compile(r"\bcount ?\( *(\d{1,6}) *\)", re.IGNORECASE)
_RELATION_PATTERN = re.compile(r"([<>!]=|[<>=])")
_CONJUNCTION_PATTERN = re.compile(r" (and|or) ", re.IGNORECASE)
_COMPARATORS = RELATIONS | {"!=": operator.ne}
_RELATION_SPELLINGS = {"≥": ">=", "≤": "<=", "≠": "!=", "==": "=", "=>": ">=", "=<": "<="}


@dataclass(frozen=True, slots=True)
class _Clause:
    comparison: Comparison
    names: frozenset[str]

    def is_satisfied(self, get_value: Callable[[str], int | None]) -> bool:
        values = {name: value for name in self.names if (value := get_value(name)) is not None}
        return len(values) == len(self.names) and _COMPARATORS[self.comparison.relation](
            dice.evaluate_formula(self.comparison.left, values.__getitem__),
            dice.evaluate_formula(self.comparison.right, values.__getitem__),
        )


@dataclass(frozen=True, slots=True)
class Predicate:
    """True if all the comparisons of any one alternative are true."""

    alternatives: tuple[tuple[_Clause, ...], ...]
    names: frozenset[str]

    @property
    def operands(self) -> list[dice.Expr]:
        return [
            operand
            for alternative in self.alternatives
            for clause in alternative
            for operand in (clause.comparison.left, clause.comparison.right)
        ]

    def is_satisfied(self, get_value: Callable[[str], int | None]) -> bool:
        """Return the truth value. A comparison is false if `get_value` returns None for a name."""
        return any(
            all(clause.is_satisfied(get_value) for clause in alternative)
            for alternative in self.alternatives
        )


def get_counted_face(name: str) -> int | None:
    """Return N if `name` is `count(N)`, otherwise None."""
    match = _COUNT_PATTERN.fullmatch(name)
    return int(match[1]) if match else None


def is_dice_variable(name: str) -> bool:
    return name in DICE_VARIABLES or get_counted_face(name) is not None


def is_roll_variable(name: str) -> bool:
    return name in (TOTAL_VARIABLE, TARGET_VARIABLE) or is_dice_variable(name)


@cache_per_system
def parse_roll_formula(system: GameSystem, text: str) -> dice.Expr:
    """Parse `text` as a formula that can also read a finished roll, as in `total + count(10)`."""
    counts = [f"count({face})" for face in _COUNT_PATTERN.findall(text)]
    variables = {name: name for name in (TOTAL_VARIABLE, TARGET_VARIABLE, *DICE_VARIABLES, *counts)}
    expr = dice.parse_formula(text, system.formula_names.merge_aliases(variables))
    system.require_numeric(dice.collect_names(expr))
    return expr


@cache_per_system
def parse_predicate(system: GameSystem, text: str, *, reads_roll: bool = False) -> Predicate:
    """Parse `text`, or raise `UserError`. `reads_roll` adds the variables of a finished roll."""
    alternatives: list[list[_Clause]] = []
    for conjunction, clause in _split_clauses(text):
        parts = _RELATION_PATTERN.split(clause)
        if len(parts) != 3 or not all(map(str.strip, parts)):
            example = "total >= 10" if reads_roll else f"{next(iter(system.file.stats))} >= 13"
            raise UserError(
                f"“{clause.strip()}” must be one comparison, as in {example}. Join several with"
                " “and” or “or”."
            )
        left, right = (
            parse_roll_formula(system, side) if reads_roll else system.parse_formula(side)
            for side in parts[::2]
        )
        names = dice.collect_names(left) | dice.collect_names(right)
        system.require_numeric(names)
        if conjunction == "or":
            alternatives.append([])
        alternatives[-1].append(_Clause(Comparison(left, parts[1], right), names))
    all_names = frozenset(
        name for clauses in alternatives for clause in clauses for name in clause.names
    )
    return Predicate(tuple(map(tuple, alternatives)), all_names)


def _split_clauses(text: str) -> Iterator[tuple[str, str]]:
    """Yield (conjunction, clause). An "and" before a clause's relation is part of a name."""
    for spelling, relation in _RELATION_SPELLINGS.items():
        text = text.replace(spelling, relation)
    text = normalize_symbols(text)
    conjunction, start = "or", 0
    for match in _CONJUNCTION_PATTERN.finditer(text):
        if _RELATION_PATTERN.search(text, start, match.start()):
            yield conjunction, text[start : match.start()]
            conjunction, start = match[1].lower(), match.end()
    yield conjunction, text[start:]
