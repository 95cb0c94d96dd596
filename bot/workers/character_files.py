"""Parse an uploaded character file. Run this function in a `WorkerPool`."""

from typing import NamedTuple

from bot.workers.portraits import build_imported_portrait
from rules.character.imported_update import ImportedSheet
from rules.character.portrait import Portrait
from rules.formats.character_file import parse_character_file
from rules.formats.importers.conversion import convert_record
from rules.formats.importers.reading import read_external_file
from rules.sheet.model import Sheet


class ExportedCharacter(NamedTuple):
    system_source: str
    sheet: Sheet
    portrait: Portrait | None


def parse_upload(data: bytes) -> ExportedCharacter | ImportedSheet:
    if record := read_external_file(data):
        return convert_record(record)
    return ExportedCharacter(*parse_character_file(data), build_imported_portrait(data))
