"""Detect text that no installed font can display. Use only in a worker process."""

import unicodedata

lazy import typst

_PROBE_SOURCE = b"#sys.inputs.text"
_MISSING_GLYPH_MESSAGE = "could not be displayed"
_EMBEDDED_CHARACTERS = frozenset("·×−–—‘’“”…")
"""Punctuation of every sheet, which typst's embedded fonts have."""


def has_missing_glyphs(text: str) -> bool:
    """Return whether typst would draw a placeholder box for a character of `text`."""
    characters = [
        character
        for character in set(text) - _EMBEDDED_CHARACTERS
        if not character.isascii() and unicodedata.category(character)[0] in "LNPS"
    ]
    if not characters:
        return False
    try:
        # Typst draws a box silently, except under PDF/A, which forbids it.
        typst.compile(
            _PROBE_SOURCE, sys_inputs={"text": " ".join(characters)}, pdf_standards=["a-2b"]
        )
    except typst.TypstError as error:
        return _MISSING_GLYPH_MESSAGE in str(error)
    return False
