"""Journeys for exporting a character, and for importing one with GM approval."""

import io
import json

import pytest
from pypdf import PdfReader

from tests.support.characters import EIGHTFOLD_FACES, post_eightfold, post_runic
from tests.support.system_files import PROJECT_ROOT, encode_windows_text

COURIER_FILE = (
    "zoe.json",
    (PROJECT_ROOT / "tests/compatibility/fixtures/0.1.0/character.json").read_bytes(),
)


async def export_json_file(player):
    [file] = (await player.run_command("/character export", format="json")).files.items()
    return file


def read_first_pdf_page(card):
    [pdf] = card.files.values()
    return PdfReader(io.BytesIO(pdf)).pages[0]


async def test_sheet_exports_in_each_format_with_literal_markup(environment, alice):
    await post_eightfold(environment, alice, "*Zoë* #x $y$")
    export_card = await alice.run_command("/character export")
    assert export_card.is_ephemeral
    assert list(export_card.files) == ["zoe-x-y.pdf"]
    assert round(read_first_pdf_page(export_card).mediabox.width) == 595
    for expected_text in ("*Zoë* #x $y$", "played by Alice", "1 attempt", "House values"):
        assert expected_text in read_first_pdf_page(export_card).extract_text()
    letter_card = await alice.click_button(export_card, "PDF (Letter)")
    assert read_first_pdf_page(letter_card).mediabox.width == 612
    png_card = await alice.click_button(export_card, "PNG")
    assert png_card.files["zoe-x-y.png"].startswith(b"\x89PNG")
    json_card = await alice.click_button(export_card, "JSON")
    assert json.loads(json_card.files["zoe-x-y.json"])["version"] == 2


async def test_export_requires_owner_or_gm(environment, gm, alice, bob):
    await post_eightfold(environment, alice, "龍の娘")
    error_card = await bob.run_command("/character export", character="龍の娘")
    assert "Only that character's player" in error_card
    card = await gm.run_command("/character export", character="龍の娘", format="json")
    assert list(card.files) == ["character.json"]
    assert "Only that character's player" in await bob.send_component(card.custom_ids[0])
    other_guild_member = environment.add_server().add_member("Stranger", can_manage=True)
    assert "no longer at this table" in await other_guild_member.send_component(card.custom_ids[0])


async def test_approved_import_in_another_guild_reproduces_sheet(environment, alice):
    await post_runic(environment, alice)
    await alice.run_command("/track", resource="Vitality", change="-2")
    name, data = await export_json_file(alice)
    other_guild = environment.add_server()
    other_gm = other_guild.add_member("Kim", can_manage=True)
    importing_player = alice.copy_for_channel(other_guild.channel)

    preview = await importing_player.run_command(
        "/character import", file=(name, encode_windows_text(data.decode()))
    )
    assert "Post to table" not in preview.button_labels
    await importing_player.click_button(preview, "Ask GM")
    request = other_guild.find_card("asks for approval")
    assert "imported" in request
    assert "To check" not in request
    await other_gm.click_button(request, "Approve")

    card = await importing_player.run_command("/sheet")
    assert f"imported · approved by {other_gm.mention}" in card
    assert await export_json_file(importing_player) == (name, data)


async def test_import_cannot_be_posted_or_played_before_approval(environment, alice):
    preview = await alice.run_command("/character import", file=COURIER_FILE)
    route_arguments = preview.get_button("Ask GM")["custom_id"].removeprefix("ask:")
    assert "Ask GM" in (await alice.send_component(f"draft.post:{route_arguments}")).button_labels
    assert "no character" in await alice.run_command("/check", name="Flying")
    assert environment.public_cards == []


async def test_import_request_shows_modified_rules_and_values_and_offers_migration(
    environment, gm, alice, bob
):
    await post_eightfold(environment, alice)
    document = json.loads((await export_json_file(alice))[1])
    document["system"] = document["system"].replace("1d20 + value", "1d20 + value + 5")
    document["sheet"]["adjusted"] = {"HP": 30}
    preview = await bob.run_command(
        "/character import", file=("mira.json", json.dumps(document).encode())
    )
    await bob.click_button(preview, "Ask GM")
    request = environment.find_card("asks for approval")
    assert "its own version of Eightfold" in request
    assert "1d20 + value → 1d20 + value + 5" in request
    assert "HP adjusted by +30" in request
    await gm.click_button(request, "Approve")
    assert "Review 1 sheet" in (await gm.run_command("/system show")).button_labels


async def test_import_request_reports_unknown_system(environment, gm, alice):
    await alice.click_button(
        await alice.run_command("/character import", file=COURIER_FILE), "Ask GM"
    )
    assert "its own rules, for Sky Couriers" in environment.latest_card
    await environment.restart_bot()
    await gm.click_button(environment.latest_card, "Approve")
    environment.dice.queue_faces(3, 3)
    assert "Clear skies" in await alice.run_command("/check", name="Flying")


async def test_import_does_not_replace_rolled_draft_or_character(environment, gm, alice, bob):
    await post_eightfold(environment, alice)
    assert "no free place" in await alice.run_command("/character import", file=COURIER_FILE)

    environment.dice.queue_faces(*EIGHTFOLD_FACES)
    await bob.run_command("/roll-stats", system="eightfold", method="roll")
    assert "Ask GM for a restart" in await bob.run_command("/character import", file=COURIER_FILE)
    await gm.run_command("/gm grant", player=bob, grant="restart")
    await bob.click_button(await bob.run_command("/roll-stats"), "Start over")
    await bob.click_button(await bob.run_command("/character import", file=COURIER_FILE), "Ask GM")
    assert "Earlier: 14 12 13 16 15 8 10 7" in environment.find_card("asks for approval")


async def test_file_cannot_be_replaced_while_request_is_pending(environment, gm, alice):
    preview = await alice.click_button(
        await alice.run_command("/character import", file=COURIER_FILE), "Ask GM"
    )
    request = environment.latest_card.take_snapshot()
    assert "draft open" in await alice.run_command("/character import", file=COURIER_FILE)
    await alice.click_button(preview, "Start over")
    await alice.run_command("/character import", file=COURIER_FILE)
    await gm.click_button(request, "Approve")
    assert "no character" in await alice.run_command("/check", name="Flying")


@pytest.mark.parametrize(
    ("data", "cause"),
    [(COURIER_FILE[1][:500], "cut short"), (b" " * 10_000_001, "over 10,000 kB")],
    ids=["truncated", "oversized"],
)
async def test_invalid_file_creates_no_draft(alice, data, cause):
    assert cause in await alice.run_command("/character import", file=("sheet.json", data))
    assert "Nobody has a character yet" in await alice.run_command("/party")
