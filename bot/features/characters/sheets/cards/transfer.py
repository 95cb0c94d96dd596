"""The card for an exported sheet, with buttons for the other formats."""

import re
import unicodedata

from bot.features.characters.sheets import routes
from bot.features.characters.sheets.state import ExportFormat
from bot.ui.components import (
    Card,
    File,
    build_button,
    build_button_rows,
    build_card,
    build_file_component,
    build_image,
    format_subtext,
)
from rules.character.model import Character

FORMAT_LABELS = {
    ExportFormat.A4: "PDF (A4)",
    ExportFormat.LETTER: "PDF (Letter)",
    ExportFormat.PNG: "PNG",
    ExportFormat.JSON: "JSON",
}
_MAX_FILE_STEM_LENGTH = 40


def build_export_card(
    character: Character, export_format: ExportFormat, data: bytes, warning: str
) -> Card:
    suffix = ExportFormat.A4 if export_format is ExportFormat.LETTER else export_format
    file = File(f"{_build_file_stem(character.name)}.{suffix}", data)
    format_buttons = (
        build_button(label, routes.EXPORT_CHARACTER(character.id, other_format))
        for other_format, label in FORMAT_LABELS.items()
        if other_format is not export_format
    )
    advice = (
        "`/character import` takes this file to any table, for its GM to approve."
        if export_format is ExportFormat.JSON
        else "To take this character to another table, export it as JSON."
    )
    return build_card(
        t"### {character.name} · {FORMAT_LABELS[export_format]:md}",
        build_image(file, f"The sheet of {character.name}")
        if export_format is ExportFormat.PNG
        else build_file_component(file),
        t"⚠️ {warning}" if warning else "",
        format_subtext(advice),
        build_button_rows(*format_buttons),
        files=[file],
    )


def _build_file_stem(character_name: str) -> str:
    """Convert `character_name` to a slug. A card can reference only an ASCII file name."""
    ascii_name = (
        unicodedata.normalize("NFKD", character_name).encode("ascii", "ignore").decode().lower()
    )
    return "-".join(re.findall("[a-z0-9]+", ascii_name[:_MAX_FILE_STEM_LENGTH])) or "character"
