"""Add, remove, equip and give items."""

from collections.abc import Iterator
from copy import replace

from bot.application.authorization import require_living_character
from bot.application.character_lookup import resolve_character, resolve_playable_character
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write
from bot.features.inventory.service.changes import (
    ChangeViewModel,
    save_change,
)
from rules.character.model import Character
from rules.common.errors import UserError
from rules.common.text import find_closest_name, format_list, list_word_matches
from rules.game_system.entry_schema import format_quantity
from rules.sheet import inventory
from rules.sheet.equipment import list_equipped_names
from rules.sheet.item_input import split_quantity

_MAX_SUGGESTIONS = 3


@deduplicated_write
async def add_item(
    context: TableContext, character_name: str | None, input_name: str, quantity: int
) -> ChangeViewModel:
    character = await resolve_playable_character(context, character_name)
    system = character.system
    input_name, quantity = split_quantity(character.evaluator, input_name, quantity)
    name = inventory.resolve_new_item(system, character.sheet, input_name)
    quantities = inventory.unpack_item(system, name, quantity)
    sheet = inventory.add_items(character.sheet, quantities)
    view = await save_change(context, character, sheet, f"added {format_quantity(name, quantity)}")
    item = system.items.find_entry(name)
    note = ""
    if item and item.contents:
        note = f"Unpacked: {format_list(format_quantity(*part) for part in quantities.items())}."
    elif item and (item.bonuses or item.replaces) and name not in list_equipped_names(sheet):
        note = "It takes effect after /item equip."
    elif item is None and system.items.entries and name not in character.sheet.items:
        spellings = system.items.spellings
        word_matches = list_word_matches(name, spellings)[:_MAX_SUGGESTIONS]
        suggestion = "; ".join(word_matches) or find_closest_name(name, spellings, cutoff=0.75)
        note = "It isn't on the game's list, so it changes no numbers."
        note += f" The list has {suggestion}." if suggestion else ""
    return _add_notes(view, _format_remainder(view, name, quantity), note)


@deduplicated_write
async def remove_item(
    context: TableContext, character_name: str | None, input_name: str, quantity: int
) -> ChangeViewModel:
    character = await resolve_playable_character(context, character_name)
    input_name, quantity = split_quantity(character.evaluator, input_name, quantity)
    name = inventory.resolve_carried_item(character.sheet, input_name)
    sheet = inventory.remove_item(character.sheet, name, quantity)
    description = f"removed {format_quantity(name, quantity)}"
    view = await save_change(context, character, sheet, description)
    return _add_notes(view, _format_remainder(view, name))


@deduplicated_write
async def toggle_equipped_item(
    context: TableContext, character_name: str | None, input_name: str
) -> ChangeViewModel:
    """Equip the item, or unequip it if it is equipped."""
    character = await resolve_playable_character(context, character_name)
    name = inventory.resolve_carried_item(character.sheet, input_name)
    previous_names = list_equipped_names(character.sheet)
    if name in previous_names:
        sheet, description = inventory.unequip_item(character.sheet, name), f"unequipped {name}"
    else:
        sheet = inventory.equip_item(character.system, character.sheet, name)
        replaced_names = set(previous_names) - set(list_equipped_names(sheet))
        description = " instead of ".join([f"equipped {name}", *replaced_names])
    view = await save_change(context, character, sheet, description)
    return replace(view, notes=list(_iter_override_notes(character, name)))


@deduplicated_write
async def give_item(
    context: TableContext,
    character_name: str | None,
    input_name: str,
    recipient_name: str,
    quantity: int,
) -> ChangeViewModel:
    sender = await resolve_playable_character(context, character_name)
    recipient = await resolve_character(context, recipient_name)
    require_living_character(recipient)
    if recipient.id == sender.id:
        raise UserError(f"{sender.name} can't give to themselves. Name another character in “to”.")
    input_name, quantity = split_quantity(sender.evaluator, input_name, quantity)
    name = inventory.resolve_carried_item(sender.sheet, input_name)
    giver_sheet = inventory.remove_item(sender.sheet, name, quantity)
    received_name = recipient.system.items.get_canonical_name(name)
    recipient_sheet = inventory.add_items(recipient.sheet, {received_name: quantity})
    item_text = format_quantity(name, quantity)
    view = await save_change(
        context,
        sender,
        giver_sheet,
        f"gave away {item_text}",
        [(recipient, recipient_sheet, f"handed this character {item_text}")],
    )
    view = replace(view, description=f"gave {item_text} to {recipient.name}")
    return _add_notes(view, _format_remainder(view, name))


def _format_remainder(view: ChangeViewModel, name: str, added_quantity: int = 0) -> str:
    stack = view.character_views[0].character.sheet.items.get(name)
    return f"Now has {stack.quantity:,}." if stack and stack.quantity != added_quantity else ""


def _add_notes(view: ChangeViewModel, *notes: str) -> ChangeViewModel:
    """Return `view` with `notes`, followed by the load of each changed character."""
    load_notes = []
    for character_view in view.character_views:
        character = character_view.character
        if load := inventory.compute_load(character.evaluator):
            prefix = f"{character.name}: " if len(view.character_views) > 1 else ""
            load_notes.append(f"{prefix}{load}.")
    return replace(view, notes=list(filter(None, (*notes, *load_notes))))


def _iter_override_notes(character: Character, item_name: str) -> Iterator[str]:
    if item := character.system.items.find_entry(item_name):
        for spelling in item.replaces | item.bonuses:
            for name in character.system.expand_name(spelling):
                if name in character.sheet.set_values:
                    yield f"{name} is set by hand. Clear it in /character edit to use items."
