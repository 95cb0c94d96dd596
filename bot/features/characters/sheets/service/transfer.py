"""Export a character to a file and import one from a file."""

from copy import replace

from bot.application import authorization, character_lookup, portraits
from bot.application.caller import Caller
from bot.application.system_loading import load_system_in_thread
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write, read_transaction
from bot.features.characters.creation.service.draft_start import (
    create_character,
    load_characters_for_import,
)
from bot.features.characters.service import (
    CharacterViewModel,
    build_view_model,
    save_character_change,
)
from bot.features.characters.sheets.state import ExportFormat
from bot.workers.sheets import (
    encode_printout,
    find_font_warning,
    render_sheet_pdf,
    render_sheet_png,
)
from rules.character import editing
from rules.character.imported_update import ImportedSheet
from rules.character.model import Character, CharacterStatus
from rules.character.portrait import Portrait
from rules.common.text import normalize_name
from rules.creation.sheet_import import build_converted_draft, build_imported_draft
from rules.formats.character_file import serialize_character
from rules.game_system.redaction import get_public_source
from rules.game_system.system import GameSystem
from rules.sheet.model import Sheet
from rules.sheet.printout_builder import build_printout
from storage.queries import characters, systems
lazy from bot.workers.character_files import parse_upload
lazy from rules.formats.importers.conversion import load_target_system


@read_transaction
async def get_exportable_character(context: TableContext, character_id: int) -> Character:
    character = await character_lookup.get_posted_character(context, character_id)
    authorization.require_owner_or_gm(context, character)
    return character


async def render_export(
    caller: Caller, character: Character, export_format: ExportFormat, provenance: str
) -> tuple[bytes, str]:
    """Return `character` in `export_format`, and a warning if the host lacks a font.

    `provenance` describes how the sheet was created.
    """
    image = await portraits.get_image(caller, character.id) if character.portrait_digest else None
    if export_format is ExportFormat.JSON:
        return serialize_character(character.system, character.sheet, image), ""
    printout = encode_printout(
        build_printout(character.evaluator, character.player_name, provenance)
    )
    workers = caller.app.workers
    with workers.reserve_user_slot(caller.user_id):
        if font_warning := await workers.run_job(find_font_warning, printout):
            printout["notes"].insert(0, font_warning)
        if export_format is ExportFormat.PNG:
            return await workers.run_job(render_sheet_png, printout, image), font_warning
        data = await workers.run_job(
            render_sheet_pdf,
            printout,
            "a4" if export_format is ExportFormat.A4 else "letter",
            image,
        )
        return data, font_warning


@read_transaction
async def require_import_allowed(context: TableContext) -> None:
    """Refuse before the download, unless the file may update one of the caller's characters."""
    authorization.require_player(context)
    if not await _list_updatable_characters(context):
        await load_characters_for_import(context)


async def import_file(caller: Caller, data: bytes) -> CharacterViewModel:
    """Parse `data` in a worker process, and save it as a draft or as a proposed update."""
    with caller.app.workers.reserve_user_slot(caller.user_id):
        upload = await caller.app.workers.run_job(parse_upload, data)
        if isinstance(upload, ImportedSheet):
            return await _import_converted_sheet(caller, upload)
        system = await load_system_in_thread(upload.system_source)
    return await _import_exported_sheet(caller, system, upload.sheet, upload.portrait)


async def _list_updatable_characters(context: TableContext) -> list[Character]:
    """Return the caller's imported or entered characters in the game that outside files use."""
    return [
        character
        for character in await characters.list_by_player(
            context.tx, context.table.id, context.user_id
        )
        if character.draft.imported_sheet
        and character.system.id == load_target_system().id
        and character.status in (CharacterStatus.DRAFT, CharacterStatus.LIVING)
    ]


@deduplicated_write
async def _import_converted_sheet(
    context: TableContext, converted: ImportedSheet
) -> CharacterViewModel:
    """Update the caller's character of the same name, because no id is kept, or start a draft."""
    authorization.require_player(context)
    name, system = normalize_name(converted.sheet.profile.name), load_target_system()
    candidates = await _list_updatable_characters(context)
    character = next((entry for entry in candidates if normalize_name(entry.name) == name), None)
    if character and character.status is CharacterStatus.LIVING:
        after = editing.propose_update(character, converted)
        if not editing.describe_proposal(after):
            notice = f"That file matches {character.name}'s sheet, so nothing changed."
            return await build_view_model(context, character, notice)
        return await save_character_change(context, character, after)
    character = character or await _get_empty_draft(context, system)
    draft = build_converted_draft(context.table, character.draft, system, converted)
    return await _save_imported_draft(
        context, character, replace(character, system=system, draft=draft)
    )


@deduplicated_write
async def _import_exported_sheet(
    context: TableContext, system: GameSystem, sheet: Sheet, portrait: Portrait | None
) -> CharacterViewModel:
    character = await _get_empty_draft(context, system)
    draft = build_imported_draft(context.table, character.draft, system, sheet)
    after = replace(character, system=system, draft=draft)
    return await _save_imported_draft(
        context, character, portraits.replace_portrait(context.tx, after, portrait)
    )


async def _get_empty_draft(context: TableContext, system: GameSystem) -> Character:
    player_characters = await load_characters_for_import(context)
    upload = context.table.upload
    if upload and upload.file.creatures and system.source == get_public_source(upload):
        system = upload  # The export removed only the creatures.
    return context.draft_character or await create_character(context, system, player_characters)


async def _save_imported_draft(
    context: TableContext, before: Character, after: Character
) -> CharacterViewModel:
    """Save `after` as a completed draft that can be posted only by a GM's approval."""
    context.tx.save_system(context.table.id, after.system)
    systems.delete_unused_systems(context.tx, context.table.id)
    return await save_character_change(
        context, before, after, f"imported a sheet: {after.system.name}"
    )
