"""Journey tests of downloading and erasing a member's data."""

import io
import json
import zipfile

import pytest

from rules.fairness.verification import verify_log
from tests.support.campaign import ALICE_MARKER_WORDS, GM_MARKER_WORDS, play_campaign
from tests.support.characters import ask_gm, post_eightfold, roll_eightfold
from tests.support.roll_history import insert_rolls, read_exported_lines
from tests.support.sql import dump_database, execute_sql
from tests.support.system_files import PROJECT_ROOT
from tests.support.tables import set_gms


async def erase_data(member):
    confirmation = await member.click_button(await member.run_command("/privacy"), "Erase my data")
    return await member.click_button(confirmation, "Erase")


async def download_data(member):
    card = await member.click_button(await member.run_command("/privacy"), "Download my data")
    assert card.is_ephemeral
    with zipfile.ZipFile(io.BytesIO(card.files["my-data.zip"])) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def find_stored_traces(environment, member, words):
    """Return those of `member`'s ID and `words` that occur anywhere in the database."""
    database_text = str(dump_database(environment.database_url))
    return [marker for marker in (str(member.id), *words) if marker in database_text]


async def verify_periods(member, server):
    report = verify_log(
        read_exported_lines(await member.send_component(f"dice.export:{server.id}:0"))
    )
    return [
        (period.roll_count, period.digest, period.hidden_roll_numbers) for period in report.periods
    ]


async def test_erasure_removes_data_from_all_servers_and_log_still_verifies(
    environment, gm, alice, bob
):
    other_server = await play_campaign(environment)
    original_periods, sheet_text = (
        await verify_periods(bob, environment),
        (await bob.run_command("/sheet")).text,
    )
    assert find_stored_traces(environment, alice, ALICE_MARKER_WORDS) == [
        str(alice.id),
        *ALICE_MARKER_WORDS,
    ]

    assert "Your data is erased" in await erase_data(alice)
    assert find_stored_traces(environment, alice, ALICE_MARKER_WORDS) == []
    # A turn card follows the notice if it was the erased character's turn.
    notice = environment.find_card(f"{alice.mention} erased their data.\nA rolled character went")
    assert notice.pinged_ids == {gm.id}
    assert "A rolled character went with it" in other_server.latest_card
    assert "Someone erased their data" in await gm.run_command("/gm history")
    assert (await bob.run_command("/sheet")).text == sheet_text
    assert "Kael" in await gm.run_command("/initiative")

    assert find_stored_traces(environment, gm, GM_MARKER_WORDS) == [str(gm.id), "Plague", "Goblin"]
    await erase_data(gm)
    assert find_stored_traces(environment, gm, GM_MARKER_WORDS) == []
    assert environment.find_card("no longer a named GM. Anyone with Manage Server")
    assert await verify_periods(bob, environment) == original_periods
    assert "Kael" in await bob.run_command("/dice log")


async def test_download_contains_own_data_and_no_secrets(environment, alice):
    await play_campaign(environment)
    files = await download_data(alice)
    combined_text = "".join(files.values())
    assert [word for word in ALICE_MARKER_WORDS if word not in combined_text] == []
    seeds = [
        seed.hex() for (seed,) in execute_sql(environment.database_url, "SELECT seed FROM tables")
    ]
    assert [word for word in ("Kael", "Carol", "Plague", *seeds) if word in combined_text] == []
    [rolls_text] = [text for name, text in files.items() if f"{environment.id}/rolls" in name]
    [blind_roll] = [
        roll for roll in map(json.loads, rolls_text.splitlines()) if "Hunch" in str(roll)
    ]
    assert blind_roll.keys() == {"number", "at", "visibility", "typed"}


async def test_member_without_data_can_download_and_erase(environment, alice):
    assert list(await download_data(alice)) == ["about.json"]
    assert "Your data is erased" in await erase_data(alice)
    assert not any(dump_database(environment.database_url).values())
    assert not environment.public_cards


async def test_erasure_requires_confirmation(environment, alice):
    await post_eightfold(environment, alice)
    confirmation = await alice.click_button(await alice.run_command("/privacy"), "Erase my data")
    assert "a public notice" in confirmation
    await alice.click_button(confirmation, "Cancel")
    assert "Mira" in await alice.run_command("/sheet")


async def test_long_history_is_fully_downloaded_and_erased(environment, alice, bob):
    await alice.run_command("/roll", dice="d20")
    insert_rolls(environment.database_url, environment.id, 600, player_id=alice.id)
    files = await download_data(alice)
    assert sum(text.count("\n") for name, text in files.items() if "rolls" in name) == 601
    original_periods = await verify_periods(bob, environment)
    await erase_data(alice)
    assert find_stored_traces(environment, alice, ["Alice"]) == []
    assert await verify_periods(bob, environment) == original_periods


async def test_erasure_removes_imported_character_and_its_system(environment, alice):
    file_content = (PROJECT_ROOT / "tests/compatibility/fixtures/0.1.0/character.json").read_bytes()
    await alice.run_command("/character import", file=("zoe.json", file_content))
    words = ["Skylark", "Airship"]
    assert find_stored_traces(environment, alice, words) == [str(alice.id), *words]
    await erase_data(alice)
    assert find_stored_traces(environment, alice, words) == []


@pytest.mark.parametrize("delete_new_table", [False, True])
async def test_erasure_removes_moved_character_from_previous_table(environment, delete_new_table):
    side_channel = environment.add_channel("side")
    gm, alice = (
        environment.gm.copy_for_channel(side_channel),
        environment.alice.copy_for_channel(side_channel),
    )
    await post_eightfold(environment, alice)
    await gm.run_command("/check", name="Strength", character="Mira")
    await gm.click_button(await gm.run_command("/table create", name="Vale"), "Bring them")
    if delete_new_table:
        modal = await gm.click_button(await gm.run_command("/table delete"), "Delete")
        await gm.submit_modal(modal, {"The table's name": "Vale"})
    assert find_stored_traces(environment, alice, ["Mira"]) == [str(alice.id), "Mira"]
    await erase_data(alice)
    assert find_stored_traces(environment, alice, ["Alice", "Mira"]) == []


async def test_rulings_remain_after_gm_erasure(environment, gm, alice):
    await roll_eightfold(environment, alice)
    await gm.run_command("/gm grant", player=alice, grant="reroll")
    await erase_data(gm)
    assert find_stored_traces(environment, gm, []) == []
    assert "Re-roll" in (await alice.run_command("/roll-stats")).button_labels


async def test_party_card_shows_gms_erased_count_from_all_channels(environment, gm, alice):
    alice_in_other_channel = alice.copy_for_channel(environment.add_channel("quiet"))
    for _ in range(2):
        await roll_eightfold(environment, alice_in_other_channel)
        await erase_data(alice_in_other_channel)
    assert "Players erased 2 characters here" in await gm.run_command("/party")
    assert "erased" not in await environment.bob.run_command("/party")


@pytest.mark.parametrize("display_name", ["Alice", "A player"])
async def test_erasure_of_deleted_character_is_recorded_for_any_name(environment, gm, display_name):
    member = environment.add_member(display_name)
    await post_eightfold(environment, member)
    await member.click_button(await member.run_command("/character delete"), "Delete")
    await erase_data(member)
    assert "Players erased 1 character here" in await gm.run_command("/party")
    assert "Someone erased their data" in await gm.run_command("/gm history")


async def test_retried_erasure_counts_character_once(environment, gm, alice):
    await roll_eightfold(environment, alice)
    environment.deny_permissions("send_messages")
    assert "Almost erased" in await erase_data(
        alice.copy_for_channel(environment.add_server().channel)
    )
    await erase_data(alice)
    assert "Players erased 1 character here" in await gm.run_command("/party")


async def test_erasure_notice_for_thread_is_posted_in_parent_channel(environment, alice):
    thread = environment.add_thread("mine")
    await roll_eightfold(environment, alice.copy_for_channel(thread))
    await erase_data(alice.copy_for_channel(thread))
    assert "A rolled character went with it" in environment.latest_card


async def test_erasure_notice_skips_channel_linked_to_another_table(environment, gm, alice):
    side_channel = environment.add_channel("side")
    await roll_eightfold(environment, alice.copy_for_channel(side_channel))
    await gm.copy_for_channel(side_channel).click_button(
        await gm.copy_for_channel(side_channel).run_command("/table create"), "Start empty"
    )
    assert "in a channel of Main table" in await erase_data(alice.copy_for_channel(side_channel))
    assert not any("erased" in card for card in environment.get_public_cards(side_channel))
    await erase_data(alice)
    assert "A rolled character went with it" in environment.latest_card


@pytest.mark.parametrize("create_character", [roll_eightfold, post_eightfold])
async def test_erasure_from_another_server_does_not_allow_unreported_reroll(
    environment, gm, alice, create_character
):
    await set_gms(gm, gm)
    await create_character(environment, alice)
    environment.deny_permissions("send_messages")
    other_server = environment.add_server()
    result = await erase_data(alice.copy_for_channel(other_server.channel))
    assert f"To finish, run `/privacy` in <#{environment.channel.id}>" in result
    assert not other_server.public_cards
    assert find_stored_traces(environment, alice, ["Alice", "Mira"]) == [str(alice.id)]
    assert (
        "Ask GM"
        in (await alice.run_command("/roll-stats", system="eightfold", method="roll")).button_labels
    )
    assert execute_sql(environment.database_url, "SELECT count(*) FROM rolls") == [(1,)]
    await ask_gm(alice, alice.latest_card)
    await ask_gm(environment.bob, await roll_eightfold(environment, environment.bob))
    assert (await gm.run_command("/gm queue")).get_option_labels() == ["A player", "Bob"]

    await erase_data(alice)
    assert environment.find_card("A rolled character went with it").pinged_ids == {gm.id}
    assert find_stored_traces(environment, alice, []) == []
    assert "Keep these scores" in (await roll_eightfold(environment, alice)).button_labels


async def test_erasure_completes_for_table_without_channels(environment, gm, alice):
    side_channel = environment.add_channel("side")
    await gm.copy_for_channel(side_channel).run_command("/table create")
    await post_eightfold(environment, alice.copy_for_channel(side_channel))
    await gm.copy_for_channel(side_channel).run_command("/table unlink")
    await erase_data(alice)
    assert str(alice.id) not in str(dump_database(environment.database_url))
