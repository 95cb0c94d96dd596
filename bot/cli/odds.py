"""The `statwright odds` subcommand."""

import json
from collections.abc import Iterator
from fractions import Fraction

import click

from rules import dice
from rules.dice.odds import Odds, compute_line_odds
from rules.dice.odds_formatting import format_decimal, format_probability, format_truncation_note

_MAX_BAR_WIDTH = 30


# An expression may start with a minus sign, which must not be parsed as an option.
@click.command("odds", context_settings={"ignore_unknown_options": True})
@click.argument("expr")
@click.option("--json", "as_json", is_flag=True, help="Print exact fractions, as JSON.")
def command(expr: str, as_json: bool) -> None:
    """The exact odds of an expression, such as '4d6kh3' or 'd20+5 >= 15'."""
    odds = compute_line_odds(dice.parse_line(expr))
    click.echo(
        json.dumps(_serialize_odds(odds))
        if as_json
        else "\n".join(_format_odds_table(odds)).replace("−", "-")
    )


def _serialize_odds(odds: Odds) -> dict[str, object]:
    return {
        "mean": str(odds.mean),
        "outcomes": {total: str(probability) for total, probability in odds.probabilities.items()},
        "passing": None if odds.pass_probability is None else str(odds.pass_probability),
        "explosion_depth": odds.explosion_depth,
    }


def _format_odds_table(odds: Odds) -> Iterator[str]:
    total_width = max(len(str(total)) for total in ("Total", *odds.weights))
    max_probability = max(odds.probabilities.values())
    yield f"{'Total':>{total_width}}   Chance  Or more"
    tail_probability = Fraction(1)
    for total, probability in odds.probabilities.items():
        bar = "#" * round(_MAX_BAR_WIDTH * probability / max_probability)
        cells = " ".join(map(_format_probability_cell, (probability, tail_probability)))
        yield f"{total:>{total_width}} {cells}  {bar}".rstrip()
        tail_probability -= probability
    mean, deviation = format_decimal(odds.mean), format_decimal(odds.standard_deviation)
    yield f"Mean {mean}, standard deviation {deviation}"
    if odds.pass_probability is not None:
        yield f"Passes: {format_probability(odds.pass_probability)}"
    if odds.explosion_depth is not None:
        yield format_truncation_note(odds.explosion_depth)


def _format_probability_cell(probability: Fraction) -> str:
    text = f"{float(probability):.2%}"
    if text == "0.00%":
        text = "<0.01%"
    elif text == "100.00%" and probability < 1:
        text = ">99.99%"
    return f"{text:>8}"
