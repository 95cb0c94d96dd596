"""Hypothesis strategies for dice notation, and helpers that parse and roll it."""

import random

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from rules.dice import DiceError, NameIndex, bind_names, parse_line, roll_expression
from tests.support.dice import ScriptedDice

SHEET = {"Strength": 3, "Dexterity": -2, "Breath": 1, "Breath Holding": 4}
NAMES = NameIndex({"STR": "Strength", "DEX": "Dexterity", **{name: name for name in SHEET}})

FINITE_OPERATORS = ("ro1", "ro>=2", "!o", "!o<2", "mi2", "ma1")
UNBOUNDED_OPERATORS = ("rr1", "ir0", "!", "!!", "!!1", "ie3")
KEEP_OPERATORS = ("kh", "kh2", "kl1", "kl2", "dl1", "dh1", "dl1dh1", "kh2dl1", "kh2mi2")
COUNT_OPERATORS = ("t2", "t<2", "t2f1", "t=1f>1")


def use_deterministic_settings(max_examples):
    return settings(
        max_examples=max_examples,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


class SeededDice:
    def __init__(self, seed):
        self._random = random.Random(seed)
        self.drawn_faces = []

    def draw_face(self, sides):
        self.drawn_faces.append(self._random.randint(1, sides))
        return self.drawn_faces[-1]


def parse_expression(text):
    (statement,) = parse_line(text, NAMES).statements
    return statement.expr


def parse_and_bind(text):
    return bind_names(parse_expression(text), SHEET.__getitem__)


def roll_with_faces(text, *faces):
    source = ScriptedDice(*faces)
    result = roll_expression(parse_and_bind(text), source)
    assert source.remaining_count == 0
    return result


def is_valid_notation(text):
    try:
        parse_line(text, NAMES)
    except DiceError:
        return False
    return True


def build_term_strategy(operators):
    return st.builds(
        lambda count, sides, modifiers, keep, counter: (
            f"{count}d{sides}{''.join(modifiers)}{keep}{counter}"
        ),
        st.sampled_from(["", "2", "3", "(str-1)", "(dex)"]),
        st.sampled_from(["2", "3", "F", "(str)"]),
        st.lists(st.sampled_from(operators), max_size=2),
        st.just("") | st.sampled_from(KEEP_OPERATORS),
        st.just("") | st.sampled_from(COUNT_OPERATORS),
    ).filter(is_valid_notation)


def build_expression_strategy(leaves, max_leaves):
    unary_templates = ("-{}", "({})[a label]", "floor({}/2)", "ceil({}/3)", "abs({})")
    binary_templates = (
        "{} + {}",
        "{}-({})",
        "({})*{}",
        "({})/({})",
        "min({}, {})",
        "max({}, 1, {})",
    )
    sums = st.recursive(
        leaves | st.sampled_from(["2", "7", "str", "DEX"]),
        lambda inner: (
            st.builds(str.format, st.sampled_from(unary_templates), inner)
            | st.builds(str.format, st.sampled_from(binary_templates), inner, inner)
        ),
        max_leaves=max_leaves,
    )
    comparisons = st.sampled_from(["", "", " >= 3", " < d2", " = 2", " > dex", " <= 1"])
    return st.builds("({}){}".format, sums, comparisons)
