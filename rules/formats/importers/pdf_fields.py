"""Extract a PDF's form fields, and access their values by name."""

import logging
import re
from collections.abc import Iterator, Mapping
from io import BytesIO
from typing import NamedTuple

lazy import pypdf

from rules.common.errors import UserError
from rules.common.line_parsing import normalize_symbols
from rules.formats.importers.record import clean_name

ADVICE = (
    "Send the fillable 5e character sheet, saved with Save rather than Print, or a PDF that D&D"
    " Beyond exported. /character enter takes any other sheet."
)

_MAX_PAGES = 50
_MAX_FIELDS = 20_000
_MAX_VALUE_LENGTH = 20_000
_NUMBER_PATTERN = re.compile(r"([-+]?) ?(\d{1,3}(?:[, .]\d{3}){1,2}(?!\d)|\d{1,9})")


class Field(NamedTuple):
    text: str
    """Empty for an unchecked box."""
    page: int
    left: float
    bottom: float


def get_field_key(name: str) -> str:
    """Return `name` without the spaces and letter case that vary between copies of a form."""
    return re.sub(r"\s+", "", name).lower()


def extract_fields(data: bytes) -> dict[str, Field]:
    """Return the fields by `get_field_key`."""
    # Common editors write files that pypdf repairs, with a warning for each object.
    logging.getLogger("pypdf").setLevel(logging.ERROR)
    try:
        return _read_widgets(pypdf.PdfReader(BytesIO(data)))
    except UserError, MemoryError:
        raise
    except pypdf.errors.FileNotDecryptedError, pypdf.errors.DependencyError:
        raise UserError(
            f"That PDF is encrypted. Save a copy without a password. {ADVICE}"
        ) from None
    except Exception:  # noqa: BLE001  # pypdf raises arbitrary types for a malformed file.
        raise UserError(f"That PDF is damaged or was cut short. {ADVICE}") from None


def _read_widgets(reader: pypdf.PdfReader) -> dict[str, Field]:
    """Read each page's annotations, because some files have no AcroForm."""
    if len(reader.pages) > _MAX_PAGES:
        raise UserError(f"That PDF has over {_MAX_PAGES} pages. {ADVICE}")
    references = [
        (number, reference)
        for number, page in enumerate(reader.pages)
        for reference in page.annotations or ()
    ]
    if len(references) > _MAX_FIELDS:
        raise UserError(f"That PDF has over {_MAX_FIELDS:,} fields. {ADVICE}")
    fields: dict[str, Field] = {}
    for page_number, reference in references:
        widget = reference.get_object()
        if not isinstance(widget, pypdf.generic.DictionaryObject):
            continue
        name, value = widget.get_inherited("/T"), widget.get_inherited("/V")
        if isinstance(value, pypdf.generic.StreamObject):
            value = pypdf.generic.create_string_object(value.get_data())
        if not isinstance(name, str):
            continue
        is_filled = isinstance(value, str | int) and value != "/Off"
        text = str(value)[:_MAX_VALUE_LENGTH].strip() if is_filled else ""
        left, bottom, *_ = map(float, widget.get_inherited("/Rect") or (0, 0))
        if (key := get_field_key(name)) not in fields or not fields[key].text:
            fields[key] = Field(text, page_number, left, bottom)
    return fields


class PdfForm:
    def __init__(self, fields: Mapping[str, Field]) -> None:
        self.widgets = fields
        self.fields = {key: field.text for key, field in fields.items()}
        self.unreadable_names: list[str] = []

    def get_text(self, *names: str) -> str:
        """Return the first non-empty value among the fields `names`."""
        return next(filter(None, (self.fields.get(get_field_key(name)) for name in names)), "")

    def find_number(self, *names: str) -> int | None:
        """Return the number that starts a field, as in "25ft" or "1,200 XP"."""
        text = normalize_symbols(self.get_text(*names)[:100])
        if match := _NUMBER_PATTERN.match(text):
            return int(match[1] + re.sub(r"\D", "", match[2]))
        if text.strip("- ") and "milestone" not in text.lower():
            self.unreadable_names.append(f"{names[0]} “{clean_name(text)[:20]}”")
        return None

    def iter_numbered_fields(self, prefix: str) -> Iterator[tuple[str, str]]:
        """Yield the number and the text of each filled field that is named `prefix` + a number."""
        for key, text in self.fields.items():
            if text and key.startswith(prefix) and key.removeprefix(prefix).isdecimal():
                yield key.removeprefix(prefix), text
