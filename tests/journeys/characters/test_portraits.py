"""A portrait on cards, in exports and in erasure."""

import json
from io import BytesIO
from zipfile import ZipFile

import pytest
from PIL import Image
from pypdf import PdfReader

from tests.support.archives import edit_json_file, import_archive, upload_archive
from tests.support.cards import walk_components
from tests.support.characters import ask_gm, post_eightfold
from tests.support.images import encode_image
from tests.support.sql import dump_database


@pytest.fixture(autouse=True)
async def portrait_card(environment, alice):
    await post_eightfold(environment, alice)
    return await alice.run_command("/character portrait", image=("mira.png", encode_image()))


def get_thumbnail_url(card):
    components = walk_components(card.payload["components"])
    return next((item["media"]["url"] for item in components if item["type"] == 11), None)


async def export_character(player, export_format):
    [data] = (await player.run_command("/character export", format=export_format)).files.values()
    return data


async def test_roll_is_never_sent_with_an_upload(environment, alice):
    environment.simulator.sign_attachment_urls()
    request_count = len(environment.request_bodies)
    first_roll = await alice.run_command("/check", name="str")
    second_roll = await alice.run_command("/roll", dice="d20+str")

    first_response, edit, second_response = environment.request_bodies[request_count:]
    assert not first_response["data"].get("attachments")
    assert edit["attachments"]
    assert not second_response["data"].get("attachments")
    assert get_thumbnail_url(second_roll) == first_roll.payload["attachments"][0]["url"]


async def test_url_is_not_reused_after_expiry_or_replacement(environment, alice):
    environment.simulator.sign_attachment_urls()
    await alice.run_command("/check", name="str")
    await environment.advance_time(days=1)
    expired_files = (await alice.run_command("/check", name="str")).files
    blue_image = encode_image(Image.new("RGB", (9, 9), "blue"))
    await alice.run_command("/character portrait", image=("new.png", blue_image))
    replaced_files = (await alice.run_command("/check", name="str")).files
    assert expired_files["portrait.webp"] != replaced_files["portrait.webp"]


async def test_unsigned_url_is_not_reused(alice):
    await alice.run_command("/check", name="str")
    assert "portrait.webp" in (await alice.run_command("/check", name="str")).files


async def test_roll_stands_if_the_upload_fails(environment, alice):
    environment.inject_error("PATCH", "/webhooks/*", 403, 50013)
    roll = await alice.run_command("/check", name="str")
    assert "Strength" in roll
    assert not get_thumbnail_url(roll)


async def test_sheet_and_pdf_show_portrait_until_removal(environment, alice, bob, portrait_card):
    assert get_thumbnail_url(await bob.run_command("/sheet", character="Mira"))
    assert len(PdfReader(BytesIO(await export_character(alice, "pdf"))).pages[0].images) == 1

    await alice.click_button(portrait_card, "Remove portrait")

    assert not get_thumbnail_url(await alice.run_command("/sheet"))
    assert not PdfReader(BytesIO(await export_character(alice, "pdf"))).pages[0].images
    assert not dump_database(environment.database_url)["portraits"]


async def test_portrait_is_exported_and_imported(gm, alice, bob):
    data = await export_character(alice, "json")
    draft = await bob.run_command("/character import", file=("mira.json", data))
    await gm.click_button(await ask_gm(bob, draft), "Approve")
    assert get_thumbnail_url(await bob.run_command("/sheet"))


async def test_import_with_damaged_portrait_is_rejected(alice, bob):
    document = json.loads(await export_character(alice, "json")) | {"portrait": "AAAA"}
    response = await bob.run_command(
        "/character import", file=("mira.json", json.dumps(document).encode())
    )
    assert "portrait" in response
    assert "no character" in await bob.run_command("/sheet")


async def test_portrait_is_downloaded_and_erased(environment, alice):
    overview = await alice.run_command("/privacy")
    [data] = (await alice.click_button(overview, "Download my data")).files.values()
    assert any(name.endswith(".webp") for name in ZipFile(BytesIO(data)).namelist())

    await alice.click_button(await alice.click_button(overview, "Erase my data"), "Erase")
    assert not dump_database(environment.database_url)["portraits"]


async def test_portrait_is_deleted_with_the_character(environment, alice):
    await alice.click_button(await alice.run_command("/character delete"), "Delete")
    assert not dump_database(environment.database_url)["portraits"]


async def test_portrait_moves_with_the_character_to_a_new_table(environment, gm):
    offer = await gm.run_command("/table create", name="Side")
    await gm.click_button(offer, "Bring them")
    database = dump_database(environment.database_url)
    assert database["portraits"][0]["table_id"] == database["characters"][0]["table_id"]
    assert database["portraits"][0]["table_id"] != environment.id


async def test_table_archive_carries_only_a_valid_portrait(environment, gm):
    [data] = (await gm.run_command("/table export")).files.values()
    archive = ZipFile(BytesIO(data))
    files = {path: archive.read(path) for path in archive.namelist()}
    [path] = [path for path in files if path.startswith("records/portraits/")]
    edited_files = edit_json_file(
        files, path, lambda document: document["records"][0].update(image=encode_image().hex())
    )
    other_gm = environment.add_server().add_member("Other GM", can_manage=True)

    assert "portrait is damaged" in await upload_archive(other_gm, edited_files)

    await import_archive(other_gm, files)
    assert get_thumbnail_url(await other_gm.run_command("/sheet", character="Mira"))
