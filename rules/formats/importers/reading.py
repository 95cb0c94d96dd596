"""Identify a character file's format from its content, and read it."""

from collections.abc import Iterator
from itertools import islice

from pydantic_core import from_json

from rules.common.errors import UserError
from rules.common.uploads import decode_upload, require_size_within_limit
from rules.formats.character_file import CHARACTER_FILE_KIND
lazy from rules.formats.importers import dndbeyond, foundry
lazy from rules.formats.importers.pdf_form import read_pdf_form
lazy from rules.formats.importers.record import CharacterRecord

MAX_IMPORT_BYTES = 10_000_000
IMPORT_DESCRIPTION = "a character file"

_PDF_HEADER_LENGTH = 1024
_MAX_WRAPPER_DEPTH = 2
_MAX_WRAPPER_ENTRIES = 100


def read_external_file(data: bytes) -> CharacterRecord | None:
    """Return the character in `data`, or None if `data` is Statwright's own character file."""
    require_size_within_limit(len(data), MAX_IMPORT_BYTES, IMPORT_DESCRIPTION)
    if b"%PDF-" in data[:_PDF_HEADER_LENGTH]:
        return read_pdf_form(data)
    try:
        document = from_json(decode_upload(data, MAX_IMPORT_BYTES, IMPORT_DESCRIPTION))
    except UserError as error:
        raise UserError(f"{error}\n{_format_advice()}") from None
    except ValueError as error:
        raise UserError(
            f"That file isn't JSON, or was cut short ({error}). {_format_advice()}"
        ) from None
    if isinstance(document, dict) and document.get("kind") == CHARACTER_FILE_KIND:
        return None
    if isinstance(document, dict) and document.get("success") is False:
        raise UserError(
            "That file is D&D Beyond's refusal: the character is private, or its number is wrong."
            f" {dndbeyond.ADVICE}"
        )
    characters = list(_find_characters(document, _MAX_WRAPPER_DEPTH))
    if not characters:
        raise UserError(f"That file isn't a character in a format that I know. {_format_advice()}")
    if len(characters) > 1:
        raise UserError("That file holds several characters. Export only one, and send that.")
    if dndbeyond.is_dndbeyond_character(characters[0]):
        return dndbeyond.read_dndbeyond_character(characters[0])
    return foundry.read_foundry_actor(characters[0])


def _format_advice() -> str:
    return (
        "Send a fillable 5e PDF, or JSON from one of these.\n"
        f"From Statwright: use /character export, as JSON.\n{dndbeyond.ADVICE}\n{foundry.ADVICE}"
    )


def _find_characters(value: object, depth: int) -> Iterator[dict[str, object]]:
    """Yield the characters in `value`, which an API or another tool may have wrapped."""
    if isinstance(value, dict) and (
        dndbeyond.is_dndbeyond_character(value) or foundry.is_foundry_actor(value)
    ):
        yield value
    elif depth and isinstance(value, dict | list):
        children = value.values() if isinstance(value, dict) else value
        for child in islice(children, _MAX_WRAPPER_ENTRIES):
            yield from _find_characters(child, depth - 1)
