"""Journeys for /dice log and its export."""

import gzip
import json
import re

from bot.features.fairness.service import roll_export as roll_export_service
from rules.fairness.verification import verify_log
from tests.support.characters import EIGHTFOLD_FACES, post_eightfold
from tests.support.roll_history import insert_rolls


def get_roll_numbers(card):
    return [int(number) for number in re.findall(r"Roll (\d+)", card.text)]


async def test_pagination_is_bidirectional_and_stable_after_new_rolls(environment, alice, bob):
    await alice.run_command("/roll", dice="d20")
    insert_rolls(environment.database_url, environment.id, 19)
    log = await bob.run_command("/dice log")
    assert log.is_ephemeral
    assert get_roll_numbers(log) == list(range(20, 12, -1))
    assert log.disabled_button_labels == ["Newer"]

    await alice.run_command("/roll", dice="d20")
    assert get_roll_numbers(await bob.click_button(log, "Older")) == list(range(12, 4, -1))
    assert get_roll_numbers(await bob.click_button(log, "Older")) == [4, 3, 2, 1]
    assert log.disabled_button_labels == ["Older"]
    assert get_roll_numbers(await bob.click_button(log, "Newer")) == list(range(12, 4, -1))

    assert get_roll_numbers(await bob.run_command("/dice log", number=3)) == [3, 2, 1]
    assert "no roll 22" in await bob.run_command("/dice log", number=22)


async def test_log_filters_by_player_or_character(environment, alice, bob):
    await post_eightfold(environment, alice)
    environment.dice.queue_faces(13, 5, 2)
    await alice.run_command("/check", name="str")
    await bob.run_command("/roll", dice="d6 @everyone *fire*")
    await alice.run_command("/roll", dice="d4")

    character_log = await bob.run_command("/dice log", character=" MIRA ")
    assert get_roll_numbers(character_log) == [2, 1]
    assert "**15**" in character_log
    assert get_roll_numbers(await bob.run_command("/dice log", player=alice)) == [4, 2, 1]
    assert "(6, 5, 5)" in await bob.select_options(character_log, "See every die", "Roll 1")
    log = await alice.run_command("/dice log", player=bob)
    assert get_roll_numbers(log) == [3]
    assert "\\*fire\\*" in log
    assert not log.pinged_ids
    assert "no rolls to show" in await alice.run_command("/dice log", player=environment.gm)


async def test_log_enforces_roll_visibility_per_viewer(environment, gm, alice, bob):
    environment.dice.queue_faces(701, 702, *EIGHTFOLD_FACES)
    await alice.run_command("/roll", dice="d1000 sneak", visibility="private")
    await alice.run_command("/roll", dice="d1000 spot", visibility="blind")
    await alice.run_command("/roll-stats", system="eightfold", method="roll")

    log = await bob.run_command("/dice log")
    assert log.text.splitlines()[1:4] == [
        f"-# Roll {roll_number} · hidden" for roll_number in (3, 2, 1)
    ]
    assert not log.select_placeholders
    assert "no rolls to show" in await bob.run_command("/dice log", player=alice)

    log = await alice.run_command("/dice log")
    assert "**701**" in log
    assert "Roll 2 · hidden" in log
    assert get_roll_numbers(await alice.run_command("/dice log", player=alice)) == [3, 1]

    log = await gm.run_command("/dice log", player=alice)
    assert all(
        expected_text in log for expected_text in ("**701**", "**702**", "Making a character")
    )
    for choice in log.get_select("See every die")["options"]:
        assert "can see that roll" in await bob.send_component(
            "dice.open", values=[choice["value"]]
        )


async def test_export_redacts_hidden_and_draft_rolls_even_for_gm(gm, alice):
    await alice.run_command("/roll", dice="d20 sneak", visibility="private")
    await alice.run_command("/roll", dice="d20 spot", visibility="blind")
    await alice.run_command("/roll-stats", system="eightfold", method="roll")
    export = await gm.click_button(await gm.run_command("/dice log"), "Export")
    assert export.is_ephemeral
    (data,) = export.files.values()
    _, period, *rolls = map(json.loads, data.splitlines())
    assert period["seed"] is None
    assert [sorted(roll) for roll in rolls] == [["hash", "number", "type"]] * 3


async def test_large_export_is_gzipped_and_split_into_parts(environment, gm, monkeypatch):
    await gm.run_command("/roll", dice="d20")
    insert_rolls(environment.database_url, environment.id, 1999)
    await gm.run_command("/dice reveal")
    insert_rolls(environment.database_url, environment.id, 2000)
    await gm.run_command("/dice reveal")
    log = await gm.run_command("/dice log")
    full_export = gzip.decompress((await gm.click_button(log, "Export")).files["rolls.jsonl.gz"])
    assert verify_log(full_export.decode().splitlines()).recomputed_count == 4000

    monkeypatch.setattr(roll_export_service, "MAX_PART_BYTES", 200_000)
    card_count = len(gm.cards)
    await gm.click_button(log, "Export")
    parts = {name: data for card in gm.cards[card_count:] for name, data in card.files.items()}
    assert list(parts) == ["rolls-part-001.jsonl.gz", "rolls-part-002.jsonl.gz"]
    assert all(len(data) <= 200_000 for data in parts.values())
    assert gzip.decompress(b"".join(parts.values())) == full_export
    assert "verify rolls-part-*.jsonl.gz" in gm.latest_card


async def test_log_is_inaccessible_from_another_guild(environment, alice):
    await alice.run_command("/roll", dice="d20")
    other_guild_member = alice.copy_for_channel(environment.add_server().channel)
    for custom_id_template in (
        "dice.export:{}:0",
        "dice.log:{}:0:0:1:0",
        "dice.luck:{}:0",
        "dice.reveal:{}:1",
    ):
        assert "no longer at this table" in await other_guild_member.send_component(
            custom_id_template.format(environment.id)
        )
