"""Render a character sheet as a PDF or PNG. Run the checks and renders in a `WorkerPool`."""

import json
from typing import Any, Literal

lazy import orjson

from bot.workers.fonts import has_missing_glyphs
from bot.workers.render import render_template
lazy from rules.sheet.printout import Printout

PaperSize = Literal["a4", "letter"]
type PrintoutData = dict[str, Any]

_TYPST_PAPER_NAMES = {"a4": "a4", "letter": "us-letter"}


def encode_printout(printout: Printout) -> PrintoutData:
    """Return `printout` as plain data, which spares a new worker the import of its classes."""
    data: PrintoutData = orjson.loads(orjson.dumps(printout))
    return data


def find_font_warning(printout: PrintoutData) -> str:
    """Return a warning if the host cannot display all text in `printout`, or an empty string."""
    if not has_missing_glyphs(json.dumps(printout, ensure_ascii=False)):
        return ""
    return (
        "Some characters print as boxes, because the bot's host has no font for them. The host can"
        " install the Noto fonts and restart the bot."
    )


def render_sheet_pdf(
    printout: PrintoutData, paper: PaperSize, portrait: bytes | None = None
) -> bytes:
    return render_template(
        "sheet.typ", _build_data(printout, _TYPST_PAPER_NAMES[paper], portrait), "pdf"
    )


def render_sheet_png(printout: PrintoutData, portrait: bytes | None = None) -> bytes:
    """Return one image whose height fits the content, without space for handwritten notes."""
    return render_template("sheet.typ", _build_data(printout, None, portrait), "png")


def _build_data(
    printout: PrintoutData, paper: str | None, portrait: bytes | None
) -> dict[str, object]:
    return printout | {"paper": paper, "portrait": list(portrait) if portrait else None}
