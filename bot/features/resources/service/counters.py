"""Add and remove a character's counters."""

from copy import replace
from dataclasses import dataclass

from bot.application import character_lookup
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write
from bot.features.characters.service import CharacterViewModel, save_character_change
from bot.features.characters.undo.service import record_undo
from rules.character.model import Character
from rules.sheet import counters
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import Sheet
from rules.sheet.printout import Resource


@dataclass(frozen=True, slots=True)
class CounterViewModel:
    character_view: CharacterViewModel
    resource: Resource
    undo_id: int | None


@deduplicated_write
async def add_counter(
    context: TableContext,
    character_name: str | None,
    input_name: str,
    maximum: str,
    initial: int | None,
    reset: str,
) -> CounterViewModel:
    character = await character_lookup.resolve_playable_character(context, character_name)
    name, sheet = counters.add_counter(character.evaluator, input_name, maximum, initial, reset)
    resource = SheetEvaluator(character.system, sheet).get_resource(name)
    return await _save_change(context, character, sheet, resource, "added")


@deduplicated_write
async def remove_counter(
    context: TableContext, character_name: str | None, input_name: str
) -> CounterViewModel:
    character = await character_lookup.resolve_playable_character(context, character_name)
    name, sheet = counters.remove_counter(character.evaluator, input_name)
    resource = character.evaluator.get_resource(name)
    return await _save_change(context, character, sheet, resource, "removed")


async def _save_change(
    context: TableContext, character: Character, sheet: Sheet, resource: Resource, verb: str
) -> CounterViewModel:
    description = f"{verb} the counter {resource}"
    character_view = await save_character_change(
        context, character, replace(character, posted_sheet=sheet), description
    )
    undo_id = record_undo(context, description, [(character, character_view.character)])
    return CounterViewModel(character_view, resource, undo_id)
