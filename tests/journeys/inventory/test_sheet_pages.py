"""A sheet's titled pages, and their content in the PDF."""

import io

from pypdf import PdfReader

from tests.support.cards import walk_components
from tests.support.characters import post_eightfold
from tests.support.sheets import EIGHTFOLD
from tests.support.system_files import upload_system


def list_button_labels(card):
    components = walk_components(card.payload["components"])
    return [component["label"] for component in components if "label" in component]


async def test_sheet_without_items_or_spells_has_one_page(environment, alice):
    await post_eightfold(environment, alice)
    assert list_button_labels(await alice.run_command("/sheet")) == ["Edit", "Post to table"]


async def test_long_details_move_to_the_story_page(environment, alice):
    await post_eightfold(environment, alice)
    editor = await alice.run_command("/character edit")
    modal = await alice.click_button(editor, "More")
    text = "A long tale. " * 70
    await alice.submit_modal(modal, dict.fromkeys(("Appearance", "Skills", "Equipment"), text))
    sheet = await alice.run_command("/sheet")
    assert "Arcane" in sheet.text
    assert "A long tale" not in sheet.text
    assert "A long tale" in (await alice.click_button(sheet, "Story")).text


async def test_long_kit_continues_on_further_pages_and_in_the_pdf(environment, gm, alice):
    names = [f"Item {index:02} ".ljust(60, "_") for index in range(25)]
    kit = ", ".join(f'"{name}" = 1000' for name in names)
    await upload_system(gm, f"{EIGHTFOLD.source}\n[inventory]\nkit = {{ {kit} }}\n")
    await post_eightfold(environment, alice)
    await alice.run_command("/spell add", name="Spark")
    page = await alice.run_command("/item list")
    assert list_button_labels(page) == ["Next", "Edit", "Post to table", "Stats", "Actions"]
    assert "Item 24" in (await alice.click_button(page, "Next")).text
    export = await alice.run_command("/character export", format="pdf")
    (data,) = export.files.values()
    pdf_text = "".join(page.extract_text() for page in PdfReader(io.BytesIO(data)).pages)
    for expected_text in ("Spark", "Item 00", "Item 24"):
        assert expected_text in pdf_text
