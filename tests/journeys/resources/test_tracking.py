"""Journey tests of `/track`."""

import pytest

from tests.support.characters import post_eightfold, post_runic
from tests.support.sheets import build_eightfold, build_small_character
from tests.support.stored_characters import insert_character


@pytest.fixture
async def mira(environment, alice):
    await insert_character(environment, alice, build_eightfold(CON=16))


async def test_damage_is_posted_and_updates_sheet(environment, alice):
    await post_eightfold(environment, alice)
    card = await alice.run_command("/track", resource=" hp", change="−4")
    assert not card.is_ephemeral
    assert "**Mira** · HP 16 → 12 (−4)" in card
    assert "MP 15 → 10" in await alice.run_command("/track", resource="MP", change="= 10")
    assert "HP 12/16 · MP 10/15" in await alice.run_command("/party")


async def test_each_runic_resource_is_tracked(environment, alice):
    await post_runic(environment, alice)
    suggestions = await alice.get_suggestion_values("/track", "resource")
    assert suggestions == {"Vitality 5/5": "Vitality", "Soul 4/4": "Soul", "Power 9/9": "Power"}
    for resource, expected_value in (("Vitality", 4), ("Soul", 3), ("Power", 8)):
        assert f"→ {expected_value} (−1)" in await alice.run_command(
            "/track", resource=resource, change="-1"
        )


@pytest.mark.usefixtures("mira")
async def test_dice_in_change_are_logged_as_one_roll(environment, alice):
    environment.dice.queue_faces(5, 4)
    card = await alice.run_command("/track", resource="hp", change="-(2d6+con)")
    assert "HP 16 → 4" in card
    assert "**12** · 2d6 (5, 4) + 3" in card
    assert "Roll 1 ·" in card
    await alice.redeliver_interaction()
    assert "Roll 2 ·" in await alice.run_command("/roll", dice="d6")
    assert "HP 4/16" in await alice.run_command("/party")


@pytest.mark.usefixtures("mira")
async def test_unsigned_amount_prompts_for_direction_and_applies_once(environment, alice):
    prompt = await alice.run_command("/track", resource="hp", change="4")
    assert prompt.is_ephemeral
    assert prompt.button_labels == ["Lose 4", "Gain 4", "Set to 4"]
    assert not environment.public_cards
    stale_card = prompt.take_snapshot()
    await alice.click_button(prompt, "Lose 4")
    assert "HP 16 → 12" in environment.latest_card
    assert "already made" in await alice.click_button(stale_card, "Lose 4")
    assert "Undone: HP 12 → 16" in await alice.click_button(environment.latest_card, "Undo")


@pytest.mark.usefixtures("mira")
async def test_undo_reverts_change_once_and_preserves_later_changes(environment, alice, bob, gm):
    first_change = await alice.run_command("/track", resource="hp", change="-4")
    stale_card = first_change.take_snapshot()
    await gm.run_command("/track", resource="hp", change="-7", character="Mira")
    await environment.restart_bot()
    assert "or a GM, can undo" in await bob.click_button(first_change, "Undo")
    await gm.click_button(first_change, "Undo")
    await alice.click_button(stale_card, "Undo")
    assert "Undone: HP 5 → 9" in first_change
    assert first_change.button_labels == []
    assert "HP 9/16" in await alice.run_command("/party")


@pytest.mark.usefixtures("mira")
async def test_change_is_clamped_to_limit_with_notice(alice):
    healing_card = await alice.run_command("/track", resource="hp", change="+3")
    assert "HP stays at 16" in healing_card
    assert healing_card.button_labels == []
    damage_card = await alice.run_command("/track", resource="hp", change="-20")
    assert "HP can't go below 0. That was 4 too far." in damage_card
    assert "Undone: HP 0 → 16" in await alice.click_button(damage_card, "Undo")


async def test_resource_can_be_negative_if_system_allows(environment, alice):
    await insert_character(
        environment, alice, build_small_character('resources.Blood = { formula = "5", min = -10 }')
    )
    assert "Blood 5 → −3" in await alice.run_command("/track", resource="blood", change="-8")


@pytest.mark.usefixtures("mira")
async def test_invalid_change_gets_ephemeral_error(environment, alice, bob):
    assert "Mira has no MP" in await alice.run_command("/track", resource="mp", change="-1")
    assert "no resource called" in await alice.run_command("/track", resource="luck", change="-1")
    assert "read two ways" in await alice.run_command("/track", resource="hp", change="-1d6+2")
    assert "player or a GM" in await bob.run_command(
        "/track", resource="hp", change="-1", character="Mira"
    )
    assert not environment.public_cards


@pytest.mark.usefixtures("mira")
async def test_change_and_undo_are_recorded_in_history(alice, gm):
    await gm.click_button(await alice.run_command("/track", resource="hp", change="-4"), "Undo")
    history = await gm.run_command("/gm history", character="Mira")
    assert f"{alice.mention} tracked HP 16 → 12" in history
    assert f"{gm.mention} undid “HP 16 → 12”: HP 12 → 16" in history
