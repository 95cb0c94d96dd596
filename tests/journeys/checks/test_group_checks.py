"""Journeys for /gm call."""

import json
import re

from tests.support.characters import post_eightfold, post_runic
from tests.support.sheets import build_runic, build_small_character, resolve_sheet
from tests.support.stored_characters import insert_character

SECRET_DIFFICULTY = 987_654


async def test_card_collects_results_using_each_systems_check_rule(environment, gm, alice, bob):
    await post_eightfold(environment, alice)
    await post_runic(environment, bob)
    assert "Only a GM" in await alice.run_command("/gm call", name="Strength")
    assert await gm.get_suggestions("/gm call", "name", "str") == ["Strength (STR)"]

    check_card = await gm.run_command("/gm call", name=" str", difficulty=15)
    assert "Strength check" in check_card
    assert check_card.pinged_ids == {alice.id, bob.id}
    environment.dice.queue_faces(13)
    assert await alice.click_button(check_card, "Roll") == check_card
    assert "Mira: **15** · ✓ Pass" in check_card
    assert "1 of 2 rolled" in check_card

    await environment.restart_bot()
    environment.dice.queue_faces(13)
    await bob.click_button(check_card, "Roll")
    await alice.click_button(check_card, "Roll")
    assert "already rolled" in alice.latest_card
    assert "Kael: **15** · ✗ Fail" in check_card
    assert "must beat 15" in check_card
    assert "needs 15" not in check_card
    assert "2 of 2 rolled · 1 passed" in check_card
    assert "no character" in await gm.click_button(check_card, "Roll")


async def test_check_name_accepts_check_suffix_and_suggests_corrections(environment, gm, alice):
    await post_eightfold(environment, alice)
    assert "## Perception check\n" in await gm.run_command("/gm call", name="perception check")
    assert "Did you mean Perception?" in await gm.run_command("/gm call", name="perseption")


async def test_secret_difficulty_is_hidden_from_players_until_revealed(environment, gm, alice):
    await post_eightfold(environment, alice)
    assert "no difficulty to keep secret" in await gm.run_command(
        "/gm call", name="PER", secret=True
    )
    preview = await gm.run_command(
        "/gm call", name="PER", difficulty=SECRET_DIFFICULTY, secret=True
    )
    assert preview.is_ephemeral
    check_card = environment.latest_card
    assert not check_card.payload.get("interaction_metadata")
    assert check_card.pinged_ids == {alice.id}

    environment.dice.queue_faces(12)
    await alice.click_button(check_card, "Roll")
    assert "Mira: **12**" in check_card
    assert "Only a GM" in await alice.click_button(check_card, "View")
    assert "Only a GM" in await alice.click_button(check_card, "Reveal")
    assert "Perception check" in await alice.run_command("/dice log")
    assert not re.search(
        rf"\b{SECRET_DIFFICULTY}\b|Fail|Pass", json.dumps([card.payload for card in alice.cards])
    )
    assert f"{SECRET_DIFFICULTY}" not in (await gm.run_command("/gm history")).text

    view = await gm.click_button(check_card, "View")
    assert view.is_ephemeral
    assert "✗ Fail" in view
    await gm.click_button(check_card, "Reveal")
    assert f"Difficulty **{SECRET_DIFFICULTY}**" in check_card
    assert "✗ Fail" in check_card


async def test_roll_is_rejected_if_sheet_lacks_check_or_call_is_closed(environment, gm, alice, bob):
    await post_eightfold(environment, alice)
    await post_runic(environment, bob)
    assert "Did you mean Athletics?" in await gm.run_command("/gm call", name="athletcs")
    check_card = await gm.run_command("/gm call", name="Athletics", edge="advantage")
    assert check_card.pinged_ids == {bob.id}
    assert "Mira has no Athletics" in await alice.click_button(check_card, "Roll")

    open_snapshot = check_card.take_snapshot()
    assert "Only a GM" in await bob.click_button(check_card, "Close")
    await gm.click_button(check_card, "Close")
    assert "Kael: didn't roll" in check_card
    await bob.click_button(open_snapshot, "Roll")
    assert "closed that call" in bob.latest_card

    await gm.click_button(check_card, "Reopen")
    environment.dice.queue_faces(3, 20)
    await bob.click_button(check_card, "Roll")
    assert "**25** · Natural 20" in check_card


async def test_roll_that_would_leak_secret_difficulty_is_blind(environment, gm, alice):
    rule = 'check = { roll = "1d20 + value - difficulty", target = "0" }'
    await insert_character(environment, alice, build_small_character(rule))
    await gm.run_command("/gm call", name="Body", difficulty=SECRET_DIFFICULTY, secret=True)
    check_card = environment.latest_card
    environment.dice.queue_faces(4)
    assert "Ada: rolled blind" in await alice.click_button(check_card, "Roll")
    await alice.run_command("/dice log")
    assert not re.search(r"\b9876\d\d\b", json.dumps([card.payload for card in alice.cards]))
    assert "987650" in await gm.click_button(check_card, "Reveal")


async def test_switching_characters_does_not_allow_second_roll(environment, gm, alice):
    await insert_character(environment, alice, resolve_sheet(build_runic(), 4, 4, 4, 4))
    check_card = await gm.run_command("/gm call", name="Strength")
    await alice.click_button(check_card, "Roll")
    await gm.click_button(await gm.run_command("/character retire", character="Kael"), "Retire")
    await post_eightfold(environment, alice)
    await alice.click_button(check_card, "Roll")
    assert "already rolled" in alice.latest_card
    assert "Mira" not in check_card


async def test_secret_call_is_posted_by_button_without_send_permission(environment, gm, alice):
    await insert_character(environment, alice, build_small_character(""))
    environment.deny_permissions("send_messages")
    await gm.run_command("/gm call", name="Body", difficulty=SECRET_DIFFICULTY, secret=True)
    assert not environment.public_cards
    await gm.click_button(gm.latest_card, "Ask the party")
    assert "Difficulty **secret**" in environment.latest_card
