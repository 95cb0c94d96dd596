"""Journey tests of erasing portraits, fight states and the contents of imported tables."""

import json

import pytest

from bot.features.privacy.service import erasure
from bot.job_scheduler import JobScheduler
from storage.errors import DatabaseUnavailableError
from tests.journeys.privacy.test_privacy import download_data, erase_data, find_stored_traces
from tests.support.actions import build_fifth, set_up_fight
from tests.support.archives import import_archive
from tests.support.characters import post_eightfold
from tests.support.images import encode_image
from tests.support.personal import open_direct_message
from tests.support.sql import dump_database
from tests.support.tables import export_table


async def test_tombstone_retains_no_portrait(environment, alice):
    await post_eightfold(environment, alice)
    await alice.run_command("/character portrait", image=("mira.png", encode_image()))
    environment.inject_error("POST", "/channels/*", 403, 50013)

    assert "Almost erased" in await erase_data(open_direct_message(environment, alice))

    database = dump_database(environment.database_url)
    assert len(database["characters"]) == 1
    assert not database["portraits"]


async def test_erasure_completes_at_another_users_personal_table(environment, gm, alice):
    await post_eightfold(environment, alice)
    await import_archive(open_direct_message(environment, gm), await export_table(gm))

    assert "Your data is erased" in await erase_data(alice)
    assert find_stored_traces(environment, alice, ["Mira"]) == []


async def test_erasure_removes_character_from_fight_states_of_other_users(
    environment, gm, alice, bob
):
    characters = {alice: build_fifth("Zelmira", "Fighter"), bob: build_fifth("Kael", "Fighter")}
    fight_card = await set_up_fight(environment, gm, characters)
    await alice.run_command("/item add", name="Heirloom spoon")
    await alice.run_command("/action add", name="Spoon jab", damage="1")
    await gm.run_command("/use", action="Spoon jab", character="Zelmira", target="Goblin 1")
    for player, face in ((alice, 20), (bob, 15)):
        environment.dice.queue_faces(face)
        await player.click_button(fight_card, "Join")
    await gm.click_button(fight_card, "Start")
    await gm.run_command("/condition add", name="Poisoned", target="Zelmira", rounds=1)
    for _ in range(5):
        await gm.click_button(fight_card, "Next turn")

    def find_state_traces():
        states_text = str(dump_database(environment.database_url)["card_states"])
        return [marker for marker in ("Spoon jab", "Poisoned") if marker in states_text]

    assert find_state_traces() == ["Spoon jab", "Poisoned"]

    assert "Your data is erased" in await erase_data(alice)

    assert find_state_traces() == []
    assert find_stored_traces(environment, alice, ["Zelmira", "Heirloom spoon"]) == []
    assert "Kael" in await gm.run_command("/initiative")


async def test_saved_creature_is_downloaded_and_erased(environment, gm):
    await set_up_fight(environment, gm, {}, foe_count=1)
    await gm.run_command("/foe save", name="Goblin")

    [creatures_text] = (
        text for path, text in (await download_data(gm)).items() if "saved-creatures" in path
    )
    assert "Goblin" in creatures_text

    await erase_data(gm)
    assert "Goblin" not in str(dump_database(environment.database_url)["card_states"])
    assert find_stored_traces(environment, gm, []) == []


async def test_erasure_removes_every_character_from_one_shared_state(environment, gm, alice, bob):
    await post_eightfold(environment, bob, "Kael")
    await post_eightfold(environment, alice)
    call_card = await gm.run_command("/gm call", name="STR")
    await alice.click_button(call_card, "Roll")
    await bob.click_button(call_card, "Roll")
    await gm.run_command("/character transfer", character="Kael", player=alice)

    def count_responses():
        states = dump_database(environment.database_url)["card_states"]
        [body] = (state["body"] for state in states if state["kind"] == "call")
        return len(json.loads(body)["answers"])

    assert count_responses() == 2
    await erase_data(alice)
    assert count_responses() == 0


@pytest.mark.parametrize("failing_step", ["_erase_records", "delete_retained_characters"])
async def test_interrupted_erasure_completes_without_the_user(
    environment, gm, alice, monkeypatch, failing_step
):
    async def raise_outage(*_):
        raise DatabaseUnavailableError

    await post_eightfold(environment, alice)
    with monkeypatch.context() as patch:
        patch.setattr(erasure, failing_step, raise_outage)
        assert "can't use my database" in await erase_data(alice)
    assert find_stored_traces(environment, alice, []) == [str(alice.id)]

    await JobScheduler(environment.bot).run_maintenance()

    assert find_stored_traces(environment, alice, ["Mira"]) == []
    assert not dump_database(environment.database_url)["characters"]
    assert "Players erased 1 character here" in await gm.run_command("/party")
