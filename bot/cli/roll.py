"""The `statwright roll` subcommand."""

import json
import secrets
import sys

import click

from bot.ui.widgets.dice_text import StatementResults, format_line_results
from rules import dice

MAX_ROLL_COUNT = 1_000_000


class _SystemDiceSource:
    def draw_face(self, sides: int) -> int:
        return secrets.randbelow(sides) + 1


# An expression may start with a minus sign, which must not be parsed as an option.
@click.command("roll", context_settings={"ignore_unknown_options": True})
@click.argument("expr")
@click.option("--times", type=click.IntRange(1, MAX_ROLL_COUNT), default=1, help="Separate rolls.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each roll.")
def command(expr: str, times: int, as_json: bool) -> None:
    """Roll dice, such as '4d6kh3' or 'd20+5 adv'."""
    line, source = dice.parse_line(expr), _SystemDiceSource()
    for _ in range(times):
        results = dice.roll_line(line, source)
        if as_json:
            text = json.dumps(_serialize_line(line, results))
        else:
            text = format_line_results(line, results, max_length=sys.maxsize, markdown=False)
        sys.stdout.buffer.write(f"{text}\n".encode())
    sys.stdout.flush()


def _serialize_line(
    line: dice.RollLine, results: tuple[StatementResults, ...]
) -> dict[str, object]:
    statement_result_pairs = [
        (statement, result)
        for statement, statement_results in zip(line.statements, results, strict=True)
        for result in statement_results
    ]
    return {
        "total": sum(result.total for _, result in statement_result_pairs),
        "rolls": [
            _serialize_result(statement, result) for statement, result in statement_result_pairs
        ],
    }


def _serialize_result(statement: dice.RollStatement, result: dice.RollResult) -> dict[str, object]:
    return {
        "notation": dice.format_notation(statement.expr),
        "label": statement.label,
        "total": result.total,
        "passed": result.passed,
        "natural": result.natural_d20,
        "dice": [{"sides": die.sides, "value": die.value, "kept": die.kept} for die in result.dice],
    }
