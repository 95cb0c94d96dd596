"""Add, remove and prepare spells."""

from copy import replace

from bot.application.character_lookup import resolve_playable_character
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write, read_transaction
from bot.features.inventory.service.changes import (
    ChangeViewModel,
    save_change,
)
from rules.common.errors import UserError
from rules.sheet import spells


@deduplicated_write
async def add_spell(
    context: TableContext, character_name: str | None, input_name: str
) -> ChangeViewModel:
    """Add a spell. A GM may add one that the system does not list or would not allow."""
    character = await resolve_playable_character(context, character_name)
    name = spells.resolve_new_spell(character.system, input_name, allow_unlisted=context.is_gm)
    sheet = spells.add_spell(character.sheet, name)
    restriction = spells.find_restriction(character.evaluator, name)
    if restriction and not context.is_gm:
        raise UserError(f"{restriction} A GM can add it as an exception.")
    view = await save_change(context, character, sheet, f"learned {name}")
    notes = [f"A GM's exception: {restriction}"] if restriction else []
    if character.system.spells.entries and name not in character.system.spells.entries:
        notes.append("It isn't on the game's list.")
    if not spells.is_spell_ready(view.character_views[0].character.evaluator, name):
        notes.append("Prepare it with /spell prepare.")
    return replace(view, notes=notes)


@deduplicated_write
async def remove_spell(
    context: TableContext, character_name: str | None, input_name: str
) -> ChangeViewModel:
    character = await resolve_playable_character(context, character_name)
    name = spells.resolve_known_spell(character.sheet, input_name)
    sheet = spells.remove_spell(character.sheet, name)
    return await save_change(context, character, sheet, f"removed the spell {name}")


@deduplicated_write
async def toggle_prepared_spell(
    context: TableContext, character_name: str | None, input_name: str
) -> ChangeViewModel:
    character = await resolve_playable_character(context, character_name)
    name = spells.resolve_known_spell(character.sheet, input_name)
    sheet = spells.toggle_prepared_spell(character.evaluator, name)
    description = f"{'prepared' if sheet.spells[name] else 'unprepared'} {name}"
    view = await save_change(context, character, sheet, description)
    count_text = spells.format_prepared_count(view.character_views[0].character.evaluator)
    return replace(view, notes=[count_text] if count_text else [])


@read_transaction
async def list_learnable_spells(
    context: TableContext, character_name: str | None
) -> list[tuple[str, int | None]]:
    """Return the name and level of each spell that the caller may add, the allowed ones first."""
    character = await resolve_playable_character(context, character_name)
    entries = character.system.spells.entries
    candidates = sorted(
        (bool(spells.find_restriction(character.evaluator, name)), spell.level or 0, name)
        for name, spell in entries.items()
        if name not in character.sheet.spells
    )
    return [
        (name, entries[name].level)
        for is_restricted, _, name in candidates
        if context.is_gm or not is_restricted
    ]
