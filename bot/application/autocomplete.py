"""Read autocomplete data from a sheet. Earlier rolls are never used."""

from bot.application import character_lookup
from bot.application.table_context import TableContext
from bot.application.transactions import read_transaction
from rules import dice
from rules.checks.lookup import list_check_names
from rules.common.text import normalize_name
from rules.dice.autocomplete import get_completions
from rules.sheet.evaluator import SheetEvaluator


@read_transaction
async def get_sheet_evaluator(context: TableContext, character_name: str | None) -> SheetEvaluator:
    return (await character_lookup.resolve_character(context, character_name)).evaluator


@read_transaction
async def list_expression_completions(context: TableContext, input_text: str) -> list[str]:
    character = context.active_character
    roll_names = character.evaluator.roll_names if character else dice.NO_NAMES
    return get_completions(input_text, roll_names)


@read_transaction
async def list_check_completions(context: TableContext, input_text: str) -> list[str]:
    character, prefix = context.active_character, normalize_name(input_text)
    names = list_check_names(character.evaluator) if character and prefix else []
    return [name for name in names if normalize_name(name).startswith(prefix)]
