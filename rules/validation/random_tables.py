"""Validate random tables, and the details that are rolled from them."""

from collections.abc import Iterator

from rules import dice
from rules.common.errors import UserError
from rules.common.text import index_spellings, normalize_name
from rules.dice.cost import check_cost
from rules.dice.odds import compute_odds
from rules.game_system.lookup import LookupTable
from rules.game_system.random_tables import INLINE_ROLL_PATTERN, RandomTable, parse_table_dice
from rules.game_system.system import GameSystem
from rules.validation.problems import ValidationProblem, format_unknown_name
from rules.validation.range_analysis import require_evaluable_formula

MAX_INLINE_ROLLS = 5
_MAX_ODDS_STEPS = 20_000
_MAX_SHORT_ROW_LENGTH = 100


def find_random_table_problems(system: GameSystem) -> Iterator[ValidationProblem]:
    for name, table in system.file.random.items():
        path = ("random", name, "dice")
        try:
            totals = _list_totals(table.dice)
            path = ("random", name, "rows")
            _validate_rows(table, totals)
        except UserError as error:
            yield ValidationProblem(path, str(error))
        for key, text in table.rows.items():
            try:
                _validate_row_text(text)
            except UserError as error:
                yield ValidationProblem(("random", name, "rows", key), str(error))
    yield from _find_detail_problems(system)


def _list_totals(formula: str) -> list[int]:
    expr = parse_table_dice(formula)
    require_evaluable_formula(expr, is_mandatory_roll=True)
    if (
        not dice.has_dice(expr)
        or not dice.compute_bounds(expr)
        or check_cost(expr) > _MAX_ODDS_STEPS
    ):
        raise UserError("Use a few dice that don't explode, such as d100, 2d6 or d66.")
    return list(compute_odds(expr).weights)


def _validate_rows(table: RandomTable, totals: list[int]) -> None:
    rows = LookupTable({key: key for key in table.rows}, allows_gaps=True)
    for total in totals:
        if not rows.has_row(total):
            raise UserError(f"{table.dice} can give {total}, which has no row. Add one.")
    if unreachable_keys := table.rows.keys() - set(map(rows, totals)):
        raise UserError(
            f"{table.dice} never gives “{min(unreachable_keys)}”. Remove that row, or change the"
            " dice."
        )


def _validate_row_text(text: str) -> None:
    formulas = INLINE_ROLL_PATTERN.findall(text)
    if not text:
        raise UserError("This row is empty. Give it some text.")
    if len(formulas) != text.count("[["):
        raise UserError("Close each [[ with ]], as in [[2d6]] wolves.")
    if len(formulas) > MAX_INLINE_ROLLS:
        raise UserError(f"A row takes at most {MAX_INLINE_ROLLS} rolls. Remove some.")
    for formula in formulas:
        require_evaluable_formula(parse_table_dice(formula), is_mandatory_roll=True)


def _find_detail_problems(system: GameSystem) -> Iterator[ValidationProblem]:
    spellings = index_spellings(system.file.random)
    for label, detail in system.file.details.items():
        if detail.random is None:
            continue
        path = ("details", label, "random")
        if (name := spellings.get(normalize_name(detail.random))) is None:
            yield ValidationProblem(
                path, format_unknown_name("random table", detail.random, spellings)
            )
            continue
        options = index_spellings(detail.options)
        for text in system.file.random[name].rows.values():
            if options and normalize_name(text) not in options:
                yield ValidationProblem(path, format_unknown_name("option", text, options))
            elif len(text) > _MAX_SHORT_ROW_LENGTH and not detail.long:
                advice = f"A row is over {_MAX_SHORT_ROW_LENGTH} characters. Add long = true."
                yield ValidationProblem(path, advice)
