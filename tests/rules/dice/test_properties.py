"""Property-based tests for the parser, printer and roller."""

from contextlib import suppress
from unittest.mock import patch

from hypothesis import given, reject
from hypothesis import strategies as st

from rules.dice import (
    DiceError,
    bind_line,
    compute_bounds,
    format_line_notation,
    format_notation,
    parse_line,
    roll_expression,
    roll_line,
)
from tests.rules.dice.helpers import (
    FINITE_OPERATORS,
    NAMES,
    SHEET,
    UNBOUNDED_OPERATORS,
    SeededDice,
    build_expression_strategy,
    build_term_strategy,
    parse_and_bind,
    parse_expression,
    use_deterministic_settings,
)
from tests.support.d20_reference import d20
from tests.support.dice import ScriptedDice

EXPRESSIONS = build_expression_strategy(
    build_term_strategy(FINITE_OPERATORS + UNBOUNDED_OPERATORS), max_leaves=5
)
FRAGMENTS = st.sampled_from(
    [
        *"d 1 20 999 +-*/()[],;#!<>=%−",
        *("d20", "4d6", "dF", "kh", "ro1", "rr", "t3", "f1", "mi2", "adv", "max(", "str", "fire"),
    ]
)


@use_deterministic_settings(300)
@given(st.lists(FRAGMENTS | st.characters(), max_size=6).map("".join), st.sampled_from(["", "4d6"]))
def test_any_text_produces_result_or_dice_error(text, prefix):
    source = SeededDice(0)
    with suppress(DiceError):
        line = parse_line(prefix + text, NAMES)
        assert parse_line(format_line_notation(line), NAMES) == line
        results = roll_line(bind_line(line, SHEET.__getitem__), source)
        assert all(
            abs(result.total) <= 10**15
            for statement_results in results
            for result in statement_results
        )
    assert len(source.drawn_faces) <= 1000


@use_deterministic_settings(150)
@given(EXPRESSIONS)
def test_printed_notation_parses_back_to_the_same_tree(text):
    for expr in (parse_expression(text), parse_and_bind(text)):
        assert parse_line(format_notation(expr), NAMES, trusted=True).statements[0].expr == expr


@use_deterministic_settings(150)
@given(EXPRESSIONS, st.integers(0, 99))
def test_roll_is_within_bounds_and_replays_from_unlabelled_notation(text, seed):
    expr, source = parse_and_bind(text), SeededDice(seed)
    try:
        result = roll_expression(expr, source)
    except DiceError:
        reject()
    logged_expr = (
        parse_line(format_notation(expr, include_labels=False), trusted=True).statements[0].expr
    )
    replayed_result = roll_expression(logged_expr, ScriptedDice(*source.drawn_faces))
    assert (replayed_result.total, replayed_result.passed) == (result.total, result.passed)
    if bounds_pair := compute_bounds(expr):
        assert bounds_pair[0] <= result.total <= bounds_pair[1]


D20_COMPATIBLE_EXPRESSIONS = st.recursive(
    st.integers(0, 9).map(str)
    | st.builds(
        "{}d{}{}{}".format,
        st.integers(2, 6),
        st.sampled_from([4, 6, 20]),
        st.sampled_from(["", "ro1", "ro<3", "rr1", "rr>3", "mi2", "ma3"]),
        st.sampled_from(["", "kh1", "kh2", "kl1"]),
    ),
    lambda inner: st.builds(
        str.format, st.sampled_from(["{}+{}", "{}-{}", "{}*{}", "({})*({})"]), inner, inner
    ),
    max_leaves=5,
)


@use_deterministic_settings(150)
@given(D20_COMPATIBLE_EXPRESSIONS, st.integers(0, 999))
def test_totals_match_d20_library(text, seed):
    reference_source = SeededDice(seed)
    # d20 has no parameter for a dice source.
    with patch("d20.expression.random") as mock_random:
        mock_random.randrange = lambda sides: reference_source.draw_face(sides) - 1
        expected = d20.roll(text).total
    assert roll_expression(parse_expression(text), SeededDice(seed)).total == expected
