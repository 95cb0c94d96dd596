"""Tests for rendering sheets as PDF and PNG."""

import io
import struct
import subprocess
import sys
from copy import replace

import pytest
from pypdf import PdfReader

from bot.workers.pool import WorkerPool
from bot.workers.sheets import encode_printout, render_sheet_pdf, render_sheet_png
from rules.sheet.printout import Detail, Printout, Stat
from tests.bot.workers.printouts import LARGEST_PRINTOUT, SAMPLE_TEXT, TYPICAL_PRINTOUT


def read_pdf_pages(pdf):
    return PdfReader(io.BytesIO(pdf)).pages


def extract_pdf_text(pdf):
    """Return the text of `pdf` without whitespace, because line breaks can occur anywhere."""
    text = "".join(page.extract_text() for page in read_pdf_pages(pdf))
    return "".join(text.replace("\u200b", "").split())


def get_png_size(png):
    return struct.unpack(">II", png[16:24])


@pytest.mark.parametrize(("paper", "expected_size"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_typical_sheet_is_one_page_of_requested_size(paper, expected_size):
    (page,) = read_pdf_pages(render_sheet_pdf(encode_printout(TYPICAL_PRINTOUT), paper))
    assert (round(page.mediabox.width), round(page.mediabox.height)) == expected_size
    for expected_text in ("Maren of the Salt Road", "Constitution", "Hedge wizard", "House values"):
        assert expected_text in page.extract_text()


def test_typst_markup_is_rendered_literally():
    markup = '#panic("x") *b* _i_ $x$ <l> @r \\ ] // `c`'
    printout = replace(TYPICAL_PRINTOUT, name=markup, details=(Detail("Notes", markup * 2),))
    assert (
        extract_pdf_text(render_sheet_pdf(encode_printout(printout), "a4")).count(
            "".join(markup.split())
        )
        == 3
    )


def test_single_stat_sheet_renders():
    assert "Grit" in extract_pdf_text(
        render_sheet_pdf(encode_printout(Printout("", "", (Stat("Grit", "G", 0),))), "a4")
    )


async def test_largest_sheet_paginates_within_worker_limits():
    workers = WorkerPool(timeout_seconds=60)
    try:
        pdf = await workers.run_job(render_sheet_pdf, encode_printout(LARGEST_PRINTOUT), "letter")
        png = await workers.run_job(render_sheet_png, encode_printout(LARGEST_PRINTOUT))
    finally:
        await workers.close_pool()
    text = extract_pdf_text(pdf)
    assert len(read_pdf_pages(pdf)) > 1
    assert all(trait.name.replace(" ", "") in text for trait in LARGEST_PRINTOUT.traits)
    assert "Thelastline." in text
    assert len(png) < 10 * 2**20


def test_png_height_grows_with_content():
    width, height = get_png_size(render_sheet_png(encode_printout(TYPICAL_PRINTOUT)))
    longer_size = get_png_size(
        render_sheet_png(
            encode_printout(
                replace(TYPICAL_PRINTOUT, details=(Detail("Story", SAMPLE_TEXT * 12),) * 3)
            )
        )
    )
    assert longer_size[0] == width
    assert longer_size[1] > height


def test_importing_renderers_does_not_import_typst():
    script = "import sys, bot.workers.charts, bot.workers.sheets; print('typst' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
