"""Syntax tree nodes of the dice language."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

RELATIONS: dict[str, Callable[[int, int], bool]] = {
    "=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
FUDGE_FACES = range(-1, 2)


@dataclass(frozen=True, slots=True)
class Condition:
    """A predicate that selects the die values to which an operator applies."""

    relation: str
    number: int

    def matches_value(self, value: int) -> bool:
        return RELATIONS[self.relation](value, self.number)

    def filter_faces(self, faces: range) -> range:
        low, high = faces.start, faces.stop - 1
        if self.relation not in ("<", "<="):
            low = max(low, self.number + (self.relation == ">"))
        if self.relation not in (">", ">="):
            high = min(high, self.number - (self.relation == "<"))
        return range(low, high + 1)


@dataclass(frozen=True, slots=True)
class Reroll:
    condition: Condition
    once: bool


@dataclass(frozen=True, slots=True)
class Explode:
    condition: Condition | None  # None means the highest face.
    once: bool = False
    compound: bool = False

    def get_trigger(self, faces: range) -> Condition:
        return self.condition or Condition("=", faces[-1])


@dataclass(frozen=True, slots=True)
class Clamp:
    kind: Literal["mi", "ma"]
    limit: int

    def apply_limit(self, value: int) -> int:
        return max(value, self.limit) if self.kind == "mi" else min(value, self.limit)


@dataclass(frozen=True, slots=True)
class Keep:
    kind: Literal["kh", "kl", "dh", "dl"]
    count: int

    @property
    def kept_slice(self) -> slice:
        """The slice that selects the kept dice from a pool sorted in ascending order."""
        match self.kind:
            case "kh":
                return slice(-self.count, None)
            case "kl":
                return slice(self.count)
            case "dh":
                return slice(-self.count)
            case "dl":
                return slice(self.count, None)


@dataclass(frozen=True, slots=True)
class CountSuccesses:
    """Totals a pool as successes minus failures, instead of summing its dice."""

    success: Condition
    failure: Condition | None = None

    def score_value(self, value: int) -> int:
        return self.success.matches_value(value) - (
            self.failure is not None and self.failure.matches_value(value)
        )


Operator = Reroll | Explode | Clamp | Keep | CountSuccesses


@dataclass(frozen=True, slots=True)
class Number:
    value: int


@dataclass(frozen=True, slots=True)
class Name:
    name: str


@dataclass(frozen=True, slots=True)
class Dice:
    """A dice term, such as `4d6kh3`.

    In `operators`, re-rolls and at most one explosion precede any `Keep`, and `CountSuccesses` is
    last.
    """

    count: int | Expr
    sides: int | Expr
    operators: tuple[Operator, ...] = ()
    fudge: bool = False

    def get_faces(self, sides: int) -> range:
        return FUDGE_FACES if self.fudge else range(1, sides + 1)

    def count_kept_dice(self, count: int) -> int:
        """Return how many of `count` dice remain after the keep and drop operators."""
        pool = range(count)
        for keep_operator in self.operators:
            if isinstance(keep_operator, Keep):
                pool = pool[keep_operator.kept_slice]
        return len(pool)


@dataclass(frozen=True, slots=True)
class Negation:
    """Unary minus. Construct it with `negate_expression`, which keeps the tree canonical."""

    operand: Expr


@dataclass(frozen=True, slots=True)
class Chain:
    """Left-associative operations of one precedence level: `+` and `-`, or `*` and `/`."""

    first: Expr
    rest: tuple[tuple[str, Expr], ...]

    @property
    def is_sum(self) -> bool:
        return self.rest[0][0] in "+-"


@dataclass(frozen=True, slots=True)
class FunctionCall:
    function: str
    arguments: tuple[Expr, ...]

    @property
    def is_rounding(self) -> bool:
        return self.function in ("floor", "ceil")


@dataclass(frozen=True, slots=True)
class Labelled:
    operand: Expr
    label: str


@dataclass(frozen=True, slots=True)
class Comparison:
    """A comparison of two totals. It occurs only at the root of a tree."""

    left: Expr
    relation: str
    right: Expr


Expr = Number | Name | Dice | Negation | Chain | FunctionCall | Labelled | Comparison
_LEAF_TYPES = (Number, Name)


@dataclass(frozen=True, slots=True)
class RollStatement:
    """One semicolon-separated part of a line: an expression, its repeat count and its label."""

    expr: Expr
    repeat_count: int = 1
    label: str = ""


@dataclass(frozen=True, slots=True)
class RollLine:
    """The parsed input of one roll command."""

    statements: tuple[RollStatement, ...]


def negate_expression(expr: Expr) -> Expr:
    match expr:
        case Number():
            return Number(-expr.value)
        case Negation():
            return expr.operand
        case Labelled():
            return Labelled(negate_expression(expr.operand), expr.label)
    return Negation(expr)


def split_sum(expr: Expr) -> tuple[Expr, tuple[tuple[str, Expr], ...]]:
    """Return the first term of `expr` and its other (sign, operand) pairs, if it is a sum."""
    return (expr.first, expr.rest) if isinstance(expr, Chain) and expr.is_sum else (expr, ())


def list_terms(expr: Expr) -> list[tuple[str, Expr]]:
    """Return the (sign, operand) pairs whose sum is `expr`."""
    first_term, other_terms = split_sum(expr)
    return [("+", first_term), *other_terms]


def strip_labels(expr: Expr) -> Expr:
    while isinstance(expr, Labelled):
        expr = expr.operand
    return expr


def walk_tree(expr: Expr) -> list[Expr]:
    """Return every node of `expr` in pre-order, left to right."""
    nodes = [expr]
    if isinstance(expr, _LEAF_TYPES):
        return nodes
    if isinstance(expr, Chain):
        children = [expr.first, *[operand for _, operand in expr.rest]]
    elif isinstance(expr, Dice):
        children = [size for size in (expr.count, expr.sides) if not isinstance(size, int)]
    elif isinstance(expr, FunctionCall):
        children = list(expr.arguments)
    else:
        children = [expr.left, expr.right] if isinstance(expr, Comparison) else [expr.operand]
    for child in children:
        nodes += walk_tree(child)
    return nodes


def has_dice(expr: Expr) -> bool:
    return Dice in map(type, walk_tree(expr))


def collect_names(expr: Expr) -> frozenset[str]:
    return frozenset([node.name for node in walk_tree(expr) if isinstance(node, Name)])
