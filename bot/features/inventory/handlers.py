"""Handlers for /item and /spell."""

from collections.abc import Awaitable, Callable

from bot.application import autocomplete
from bot.application.caller import Caller
from bot.features.characters.handlers import (
    build_character_card,
    show_character,
    update_request_cards,
)
from bot.features.characters.sheets.cards.sheet_text import find_page_index
from bot.features.characters.sheets.service import display as display_service
from bot.features.inventory.cards import build_change_card
from bot.features.inventory.service import spells as spell_service
from bot.features.inventory.service.changes import ChangeViewModel
from bot.ui.interaction_context import InteractionContext
from rules.common.errors import UserError
from rules.game_system.entry_schema import format_quantity
from rules.sheet import inventory
from rules.sheet.equipment import list_equipped_names
from rules.sheet.printout import SheetPage

type Choices = list[tuple[str, str]]


async def handle_change_command[*Arguments](
    context: InteractionContext,
    apply_change: Callable[[Caller, *Arguments], Awaitable[ChangeViewModel]],
    *arguments: *Arguments,
) -> None:
    view = await apply_change(context.caller, *arguments)
    await context.send_public(build_change_card(view), failure_advice="/sheet shows the change.")
    for character_view in view.character_views:
        await update_request_cards(context, character_view)


async def show_items(context: InteractionContext, character_name: str | None) -> None:
    view_model = await display_service.find_sheet(context.caller, character_name, None)
    page_index = find_page_index(view_model.character, SheetPage.ITEMS)
    if page_index is None:
        name = view_model.character.name or "That character"
        raise UserError(f"{name} has no items. Add one with /item add.")
    await show_character(context, view_model, build_character_card(view_model, page_index))


async def get_new_item_choices(caller: Caller, character_name: str | None) -> Choices:
    evaluator = await autocomplete.get_sheet_evaluator(caller, character_name)
    names = (*inventory.get_carried_items(evaluator.sheet), *evaluator.system.items.entries)
    return [(name, name) for name in dict.fromkeys(names)]


async def get_carried_item_choices(caller: Caller, character_name: str | None) -> Choices:
    sheet = (await autocomplete.get_sheet_evaluator(caller, character_name)).sheet
    equipped_names = set(list_equipped_names(sheet))
    return [
        (format_quantity(name, quantity) + " (equipped)" * (name in equipped_names), name)
        for name, quantity in inventory.get_carried_items(sheet).items()
    ]


async def get_new_spell_choices(caller: Caller, character_name: str | None) -> Choices:
    return [
        (name if level is None else f"{name} (level {level})", name)
        for name, level in await spell_service.list_learnable_spells(caller, character_name)
    ]


async def get_known_spell_choices(caller: Caller, character_name: str | None) -> Choices:
    sheet = (await autocomplete.get_sheet_evaluator(caller, character_name)).sheet
    return [
        (name + " (prepared)" * is_prepared, name)
        for name, is_prepared in sorted(sheet.spells.items())
    ]
