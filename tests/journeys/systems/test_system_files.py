"""Journey tests of viewing, exporting and uploading systems, and migrating sheets to them."""

import pytest

from tests.support.characters import post_eightfold, post_runic
from tests.support.sheets import EIGHTFOLD, RUNIC
from tests.support.sql import execute_sql
from tests.support.system_files import (
    SMALL_SYSTEM_SOURCE,
    encode_windows_text,
    read_example_source,
    to_attachment,
    upload_system,
)

EXTRA_HP_SOURCE = EIGHTFOLD.source.replace('start = "CON"', 'start = "CON + 4"')


async def test_anyone_can_view_system_with_house_values_and_download_it(alice):
    system_card = await alice.run_command("/system show", system=" RUNIC ")
    assert system_card.is_ephemeral
    assert "not official" in system_card
    assert "Focus, Mental Balance: Placed under Intellect." in system_card
    assert system_card.button_labels == ["Download the file"]
    download_card = await alice.click_button(system_card, "Download the file")
    assert download_card.files == {"runic.toml": RUNIC.source.encode()}
    fifth_card = await alice.select_options(system_card, "Another game", "Fifth edition")
    while "Creative Commons" not in fifth_card:
        fifth_card = await alice.click_button(fifth_card, "Next")
    assert "House values" not in fifth_card


async def test_uploaded_race_is_selectable_by_players(environment, gm, alice):
    [source] = (await gm.run_command("/system export", system="runic")).files.values()
    edited_source = source.decode() + "\n[details.Race.options.Sprite]\nbonuses = { Speed = 4 }\n"
    confirmation = await gm.run_command(
        "/system upload", file=("runic.toml", encode_windows_text(edited_source))
    )
    assert "Adds details › Race › options › Sprite" in confirmation
    assert "Runic becomes the game for new characters" in confirmation
    assert "Sprite" not in await alice.run_command("/system show", system="runic")

    await environment.restart_bot()
    await gm.click_button(confirmation, "Apply")
    assert "uploaded new rules" in environment.latest_card
    assert "Sprite" in (await alice.run_command("/roll-stats")).get_option_labels("Race")
    assert (await alice.run_command("/system export")).files == {
        "runic.toml": edited_source.encode()
    }


async def test_cancelled_upload_changes_nothing_and_cannot_be_applied(environment, gm):
    confirmation = await gm.run_command("/system upload", file=to_attachment(SMALL_SYSTEM_SOURCE))
    stale_card = confirmation.take_snapshot()
    await gm.click_button(confirmation, "Cancel")
    assert "no longer waiting" in await gm.click_button(stale_card, "Apply")
    assert "Small" not in await gm.get_suggestions("/system show", "system")
    assert environment.public_cards == []


async def test_only_gm_of_same_table_can_upload_or_confirm(environment, gm, alice):
    assert "Only a GM" in await alice.run_command(
        "/system upload", file=to_attachment(SMALL_SYSTEM_SOURCE)
    )
    confirmation = await gm.run_command("/system upload", file=to_attachment(SMALL_SYSTEM_SOURCE))
    apply_custom_id = confirmation.get_button("Apply")["custom_id"]
    assert "Only a GM" in await alice.send_component(apply_custom_id)
    other_server_gm = environment.add_server().add_member("Stranger", can_manage=True)
    assert "no longer waiting" in await other_server_gm.send_component(apply_custom_id)
    await gm.click_button(confirmation, "Apply")
    assert "Small" not in await other_server_gm.get_suggestions("/system show", "system")
    for custom_id in (await gm.run_command("/system show")).custom_ids:
        assert "no longer at this table" in await other_server_gm.send_component(
            custom_id, values=["small"]
        )


async def test_upload_requires_reconfirmation_after_concurrent_change(gm):
    confirmation = await gm.run_command("/system upload", file=to_attachment(EXTRA_HP_SOURCE))
    await upload_system(gm, SMALL_SYSTEM_SOURCE)
    refreshed_card = await gm.click_button(confirmation, "Apply")
    assert "changed meanwhile" in refreshed_card
    assert "The uploaded file for Small is removed" in refreshed_card
    assert "The rules are changed" in await gm.click_button(refreshed_card, "Apply")


async def test_invalid_file_is_rejected_and_changes_nothing(environment, gm):
    for data, expected_error in {
        b"": "is empty",
        b"\x89PNG\r\n\x1a\n\0": "isn't UTF-8 text",
        SMALL_SYSTEM_SOURCE.encode()[:-4]: "cut short",
        b"#" * 200_001: "over 200 kB",
        SMALL_SYSTEM_SOURCE.replace("dice", "dise").encode(): "Line 10, methods.roll.dise",
        EIGHTFOLD.source.encode(): "nothing to change",
    }.items():
        error_card = await gm.run_command("/system upload", file=("game.toml", data))
        assert expected_error in error_card
        assert error_card.button_labels == []
    assert environment.public_cards == []


async def test_sheets_keep_old_system_until_gm_migrates_each(environment, gm, alice, bob):
    await post_eightfold(environment, alice, "Mira")
    await post_eightfold(environment, bob, "Tam")
    result_card = await upload_system(gm, EXTRA_HP_SOURCE)
    assert "16/16" in await alice.run_command("/sheet")

    review = await gm.click_button(result_card, "Review 2 sheets")
    assert "Move Mira" in review
    assert "HP 16/16 → 16/20" in review
    assert "Only a GM" in await alice.send_component(review.get_button("Move")["custom_id"])
    review = await gm.click_button(review, "Move")
    assert "HP 16/16 → 16/20" in environment.find_card("moved **Mira**")
    assert "Move Tam" in review
    assert "No more sheets" in await gm.click_button(review, "Leave as it is")

    assert "16/20" in await alice.run_command("/sheet")
    assert "16/16" in await bob.run_command("/sheet")
    assert "Review 1 sheet" in (await gm.run_command("/system show")).button_labels


async def test_migration_applies_only_previewed_changes(environment, gm, alice):
    await post_eightfold(environment, alice)
    review = await gm.click_button(await upload_system(gm, EXTRA_HP_SOURCE), "Review")
    await upload_system(gm, EXTRA_HP_SOURCE.replace("CON + 4", "CON + 9"))
    refreshed_card = await gm.click_button(review, "Move")
    assert "nothing was moved" in refreshed_card
    assert "HP 16/16 → 16/25" in refreshed_card
    assert "16/16" in await alice.run_command("/sheet")


async def test_migration_rolls_only_new_dice(environment, gm, alice):
    await post_runic(environment, alice)
    modified_source = RUNIC.source.replace("Water = {}", 'Water = { bonuses = { Soul = "1d4" } }')
    review = await gm.click_button(await upload_system(gm, modified_source), "Review")
    assert "Soul 4 → 1d4 + 4" in review
    environment.dice.queue_faces(3)
    await gm.click_button(review, "Move")
    assert "Soul 4/4 → 4/7" in environment.latest_card


async def test_sheet_migrated_to_new_stats_supports_checks_and_restart(environment, gm, alice):
    await post_eightfold(environment, alice)
    modified_source = EIGHTFOLD.source.replace("Charisma = {", "Luck = {}\nGrace = {").replace(
        "7]", "7, 6]"
    )
    review = await gm.click_button(await upload_system(gm, modified_source), "Review")
    assert "Luck none → 3" in review
    assert "Charisma 7 → none" in review
    await gm.click_button(review, "Move")
    assert "Luck" in await alice.run_command("/check", name="luck")
    await alice.click_button(await alice.run_command("/roll-stats"), "Ask GM")
    assert "Allow restart" in environment.latest_card.button_labels


async def test_unreferenced_system_file_is_deleted(environment, gm, alice):
    await upload_system(gm, EXTRA_HP_SOURCE)
    await post_eightfold(environment, alice)
    for version in ("# One", "# Two"):
        await upload_system(gm, SMALL_SYSTEM_SOURCE + version)
    stored_sources = {
        source for (source,) in execute_sql(environment.database_url, "SELECT source FROM systems")
    }
    assert stored_sources == {EXTRA_HP_SOURCE, SMALL_SYSTEM_SOURCE + "# Two"}


async def test_removing_upload_restores_bundled_system(environment, gm, alice):
    await upload_system(gm, EXTRA_HP_SOURCE)
    await post_eightfold(environment, alice)
    confirmation = await gm.click_button(await gm.run_command("/system show"), "Remove upload")
    assert "CON + 4 → CON" in confirmation
    result_card = await gm.click_button(confirmation, "Apply")
    await environment.restart_bot()
    assert "20/20" in await alice.run_command("/sheet")
    assert "HP 20 → 16" in await gm.click_button(result_card, "Review 1 sheet")


async def test_removing_uploaded_system_restores_system_choice(gm, alice):
    await upload_system(gm, SMALL_SYSTEM_SOURCE)
    await gm.click_button(
        await gm.click_button(await gm.run_command("/system show"), "Remove upload"), "Apply"
    )
    assert await alice.get_suggestions("/roll-stats", "system") == [
        "Eightfold",
        "Fifth edition",
        "Runic",
    ]


async def test_uploaded_percentile_system_is_playable(environment, gm, alice):
    await upload_system(gm, read_example_source("lantern-watch"))
    environment.dice.queue_faces(*[4] * 11)
    draft = await alice.run_command("/roll-stats", method="roll")
    modal = await alice.click_button(draft, "Keep these scores")
    await alice.click_button(
        await alice.submit_modal(modal, {"Name": "Ode", "Beat": "Docks"}), "Post to table"
    )
    environment.dice.queue_faces(75, 76)
    assert "Pass" in await alice.run_command("/check", name="brawling")
    assert "Fail" in await alice.run_command("/check", name="brawling")


@pytest.mark.parametrize(
    ("system_id", "method", "scores_text", "faces", "expected_result"),
    [
        ("sky-couriers", "array", "daring 11, craft 8", (2, 3), "It works, at a cost"),
        ("burrow-raid", "buy", "teeth 3, paws 4, whiskers 2", (1, 4, 2), "Fail"),
    ],
)
async def test_uploaded_2d6_and_pool_systems_are_playable(
    environment, gm, alice, system_id, method, scores_text, faces, expected_result
):
    await upload_system(gm, read_example_source(system_id))
    draft = await alice.run_command("/roll-stats", method=method)
    draft = await alice.submit_modal(
        await alice.click_button(draft, "Type them"), {"Scores": scores_text}
    )
    response = await alice.click_button(draft, "Keep these scores")
    if system_id == "sky-couriers":
        response = await alice.click_button(
            await alice.select_options(response, "Post", "Pilot"), "Name and details"
        )
    await alice.click_button(await alice.submit_modal(response, {"Name": "Pip"}), "Post to table")
    environment.dice.queue_faces(*faces)
    assert expected_result in await alice.run_command("/check", name=scores_text.split()[0])
