"""Compare computed odds with known values and with exhaustive enumeration."""

import pickle
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import assume, given
from icepool import Die

from rules.dice import DiceError, count_dice, parse_line, roll_expression
from rules.dice.cost import check_cost
from rules.dice.odds import Odds, compute_line_odds, compute_odds
from tests.rules.dice.helpers import (
    COUNT_OPERATORS,
    FINITE_OPERATORS,
    KEEP_OPERATORS,
    build_expression_strategy,
    build_term_strategy,
    parse_and_bind,
    use_deterministic_settings,
)


class FacesExhaustedError(Exception):
    pass


class PrefixDiceSource:
    def __init__(self, faces):
        self._faces = iter(faces)

    def draw_face(self, sides):
        return next(self._faces, None) or self._raise_exhausted_error(sides)

    def _raise_exhausted_error(self, sides):
        raise FacesExhaustedError(sides)


def enumerate_outcomes(expr, max_denominator=None):
    """Roll every face sequence whose probability is at least 1 / `max_denominator`."""
    totals, pass_probability = Counter(), Fraction(0)
    pending_prefixes = [((), 1)]
    while pending_prefixes:
        faces, denominator = pending_prefixes.pop()
        try:
            result = roll_expression(expr, PrefixDiceSource(faces))
        except FacesExhaustedError as error:
            (sides,) = error.args
            if max_denominator is None or denominator * sides <= max_denominator:
                pending_prefixes += [
                    ((*faces, face), denominator * sides) for face in range(1, sides + 1)
                ]
        else:
            totals[result.total] += Fraction(1, denominator)
            pass_probability += Fraction(bool(result.passed), denominator)
    return dict(totals), pass_probability


def test_known_values_are_exact():
    assert compute_odds(parse_and_bind("4d6kh3")).mean == Fraction(15869, 1296)
    assert compute_odds(parse_and_bind("2d20kh1")).get_probability_at_least(15) == Fraction(51, 100)
    assert compute_odds(parse_and_bind("d20 adv >= 15")).pass_probability == Fraction(51, 100)
    assert compute_odds(parse_and_bind("d6")).standard_deviation == pytest.approx((35 / 12) ** 0.5)
    assert compute_odds(parse_and_bind("d6rr<3")).probabilities == dict.fromkeys(
        [3, 4, 5, 6], Fraction(1, 4)
    )


@use_deterministic_settings(100)
@given(build_expression_strategy(build_term_strategy(FINITE_OPERATORS), max_leaves=3))
def test_odds_match_exhaustive_enumeration(text):
    expr = parse_and_bind(text)
    assume(count_dice(expr) <= 3)
    try:
        totals, pass_probability = enumerate_outcomes(expr)
    except DiceError:
        with pytest.raises(DiceError):
            compute_odds(expr)
        return
    exact_odds = compute_odds(expr)
    assert list(exact_odds.probabilities.items()) == sorted(totals.items())
    assert (exact_odds.pass_probability or 0) == pass_probability


@pytest.mark.parametrize("keep", ["", *KEEP_OPERATORS])
@pytest.mark.parametrize("modifiers", ["", "ro1", "!o", "mi2!o<3", "!oro2"])
def test_keep_odds_match_enumeration_after_each_modifier(modifiers, keep):
    for counter in ("", COUNT_OPERATORS[2]):
        expr = parse_and_bind(f"3d{2 if 'r' in modifiers else 3}{modifiers}{keep}{counter}")
        assert compute_odds(expr).probabilities == enumerate_outcomes(expr)[0]


@pytest.mark.parametrize(
    "text",
    [
        *("2d3rr1", "2d3ro2rr1kh1", "2d3!", "2d3!!", "2d3!kh2", "2d3!dl1", "2d3!dh1t2", "2d3!!kl1"),
        *("d3ro1!", "d3!!ro1", "2d3!!t4f1", "2dF!", "d4ie3ma3", "2d3!kh3dl1"),
    ],
)
def test_unbounded_odds_match_enumeration_up_to_truncation(text):
    totals, _ = enumerate_outcomes(parse_and_bind(text), max_denominator=20_000)
    exact_odds = compute_odds(parse_and_bind(text)).probabilities
    assert sum(totals.values()) > 0.98
    assert sum(exact_odds.values()) == 1
    assert all(exact_odds[total] >= probability - 1e-5 for total, probability in totals.items())


def test_explosion_depth_is_set_only_when_truncated():
    assert [
        compute_odds(parse_and_bind(text)).explosion_depth for text in ("d6", "d6!o", "d6!")
    ] == [None, None, 8]
    assert compute_odds(parse_and_bind("d6!")).mean == pytest.approx(4.2, abs=1e-5)


def sum_distributions(distributions):
    total = sum((Die(distribution.weights) for distribution in distributions), Die([0]))
    return Odds(dict(total.simplify().items()))


def test_repeats_produce_odds_of_their_sum():
    assert (
        compute_line_odds(parse_line("8#3d6"))
        == sum_distributions([compute_odds(parse_and_bind("3d6"))] * 8)
        == compute_odds(parse_and_bind("24d6"))
    )


@pytest.mark.parametrize("text", ["d6; d8", "3#d20 > 10", "d6/(d2-1)"])
def test_line_without_single_distribution_is_rejected(text):
    with pytest.raises(DiceError):
        compute_line_odds(parse_line(text))


@pytest.mark.parametrize("text", ["1000d6", "d1000000", "3d1000kh2", "d1000*d1000", "d100!>1"])
def test_expensive_odds_are_rejected_before_computation(text):
    with pytest.raises(DiceError, match="too long"):
        check_cost(parse_and_bind(text))


@pytest.mark.parametrize("text", ["100d6", "10d100", "20d6!", "10d10!!kh5", "7d10!kh4", "100d10t7"])
def test_realistic_large_rolls_are_within_cost_limit(text):
    assert sum(compute_odds(parse_and_bind(text)).probabilities.values()) == 1


def test_odds_can_be_pickled():
    exact_odds = compute_odds(parse_and_bind("d6! >= 4"))
    assert pickle.loads(pickle.dumps(exact_odds)) == exact_odds
