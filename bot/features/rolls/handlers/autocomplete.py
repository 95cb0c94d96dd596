"""Autocomplete (label, value) pairs for dice expressions and checks."""

from bot.application import autocomplete
from bot.application.caller import Caller
from bot.features.rolls import service
from bot.ui.text import get_utf16_length
from rules.checks.lookup import format_check_value, list_check_names

_MAX_CHOICE_LENGTH = 100


async def get_expression_choices(caller: Caller, input_text: str) -> list[tuple[str, str]]:
    completions = await autocomplete.list_expression_completions(caller, input_text)
    # A truncated choice would be a different expression.
    if any(get_utf16_length(completion) > _MAX_CHOICE_LENGTH for completion in completions):
        return []
    return [(completion, completion) for completion in completions]


async def get_expression_or_check_choices(caller: Caller, input_text: str) -> list[tuple[str, str]]:
    choices = await get_expression_choices(caller, input_text)
    choices += [
        (name, name) for name in await autocomplete.list_check_completions(caller, input_text)
    ]
    return list(dict.fromkeys(choices))


async def get_check_choices(caller: Caller, character_name: str | None) -> list[tuple[str, str]]:
    evaluator = await autocomplete.get_sheet_evaluator(caller, character_name)
    stats, choices = evaluator.system.file.stats, []
    for name in list_check_names(evaluator):
        label = f"{name} ({stats[name].short})" if name in stats and stats[name].short else name
        choices.append((f"{label} {format_check_value(evaluator, name)}".rstrip(), name))
    return choices


async def get_random_table_choices(caller: Caller) -> list[tuple[str, str]]:
    return await service.list_random_table_choices(caller)
