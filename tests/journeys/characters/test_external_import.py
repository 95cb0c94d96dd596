"""Journeys for importing a character from another tool, and for updating it from a newer file."""

from tests.support.external_characters import (
    PDF_FIELDS,
    build_dndbeyond_character,
    build_dndbeyond_item,
    build_pdf,
    encode_json,
)


async def import_character(player, character):
    document = {"success": True, "data": character}
    return await player.run_command("/character import", file=("file.txt", encode_json(document)))


async def post_imported_character(environment, gm, player):
    await player.click_button(await import_character(player, build_dndbeyond_character()), "Ask GM")
    await gm.click_button(environment.find_card("asks for approval"), "Approve")


def build_newer_character():
    character = build_dndbeyond_character(baseHitPoints=38, removedHitPoints=0)
    character["classes"][0]["level"] = 4
    character["inventory"].append(build_dndbeyond_item("Marsh Lantern"))
    return character


async def test_preview_and_request_name_the_source_and_omissions(environment, gm, alice):
    preview = await import_character(alice, build_dndbeyond_character())
    assert "Imported from D&D Beyond" in preview
    assert "by name only: Fen Fog" in preview
    assert "Post to table" not in preview.button_labels
    await alice.click_button(preview, "Ask GM")
    request = environment.find_card("asks for approval")
    assert "Differs from the SRD: HP +2" in request
    await gm.click_button(request, "Approve")
    assert "imported from D&D Beyond" in await alice.run_command("/sheet")


async def test_newer_file_updates_the_sheet_after_approval(environment, gm, alice):
    await post_imported_character(environment, gm, alice)
    await alice.run_command("/counter add", name="Debts", maximum="5")
    card = await import_character(alice, build_newer_character())
    assert "Updating Ysolde Marsh" in card
    await alice.click_button(card, "Ask GM")
    assert "38/43" in await alice.run_command("/sheet")
    await environment.restart_bot()
    request = environment.find_card("to change a sheet")
    for expected_text in ("Level 5 → 6", "HP 38/43 → 50/50", "Marsh Lantern"):
        assert expected_text in request
    await gm.click_button(request, "Approve")
    sheet = await alice.run_command("/sheet")
    assert "50/50" in sheet
    assert "Debts" in sheet
    assert "nothing changed" in await import_character(alice, build_newer_character())


async def test_dropped_update_leaves_the_sheet(environment, gm, alice):
    await post_imported_character(environment, gm, alice)
    card = await import_character(alice, build_newer_character())
    assert "Editing Ysolde Marsh" in await alice.click_button(card, "Drop change")
    assert "38/43" in await alice.run_command("/sheet")


async def test_newer_file_replaces_an_open_draft_of_the_same_name_only(alice):
    await import_character(alice, build_dndbeyond_character())
    assert "50/50" in await import_character(alice, build_newer_character())
    other_character = build_dndbeyond_character(name="Another")
    assert "You have a draft open" in await import_character(alice, other_character)


async def test_pdf_is_imported_and_a_printed_copy_is_refused(alice):
    card = await alice.run_command("/character import", file=("print.pdf", build_pdf({})))
    assert "printed copy" in card
    card = await alice.run_command("/character import", file=("bram.pdf", build_pdf(PDF_FIELDS)))
    assert "Imported from a fillable PDF" in card
    assert "30/35" in card
