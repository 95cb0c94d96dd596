"""The dice language: parse notation into a syntax tree, then bind, roll or format the tree.

`rules.dice.odds` computes exact odds. It is not re-exported because it is slow to import.
"""

from rules.dice.arithmetic import evaluate_formula
from rules.dice.binding import bind_line, bind_names, substitute_names
from rules.dice.errors import DiceError
from rules.dice.intervals import compute_bounds, count_dice
from rules.dice.names import NO_NAMES, NameIndex, is_usable_name
from rules.dice.nodes import Expr, RollLine, RollStatement, collect_names, has_dice
from rules.dice.printer import NOTATION_VERSION, format_line_notation, format_notation
from rules.dice.results import Die, RollResult
from rules.dice.roller import DiceSource, roll_expression, roll_line
lazy from rules.dice.parser import parse_formula, parse_line

__all__ = [
    "NOTATION_VERSION",
    "NO_NAMES",
    "DiceError",
    "DiceSource",
    "Die",
    "Expr",
    "NameIndex",
    "RollLine",
    "RollResult",
    "RollStatement",
    "bind_line",
    "bind_names",
    "collect_names",
    "compute_bounds",
    "count_dice",
    "evaluate_formula",
    "format_line_notation",
    "format_notation",
    "has_dice",
    "is_usable_name",
    "parse_formula",
    "parse_line",
    "roll_expression",
    "roll_line",
    "substitute_names",
]
