"""Conditions and death saves as a fight's turns pass."""

import pytest

from tests.support.actions import build_fifth, set_up_fight
from tests.support.fifth import post_wizard


@pytest.fixture
async def fight_card(environment, gm, alice):
    """A started fight in which Mira goes before a zombie."""
    await post_wizard(alice)
    card = await gm.run_command("/initiative")
    environment.dice.queue_faces(20, 5)
    await alice.click_button(card, "Join")
    await gm.run_command("/foe add", name="Zombie")
    card = environment.find_card("Roll for initiative")
    await gm.click_button(card, "Start")
    return card


async def test_condition_ends_on_its_turn_and_back_restores_it(environment, gm, alice, fight_card):
    await alice.run_command("/condition add", name="Prone", target="zombie", rounds=1)
    await gm.click_button(fight_card, "Next turn")
    assert "Prone (1 round)" in fight_card.text
    await gm.click_button(fight_card, "Next turn")
    assert "Prone (1 round)" not in fight_card.text
    assert "Prone ends" in environment.find_card("round 2").text
    await gm.click_button(fight_card, "Back")
    assert "Prone (1 round)" in fight_card.text
    assert "Prone ends" not in fight_card.text
    await gm.click_button(fight_card, "Next turn")
    assert "Prone ends" in fight_card.text


async def test_undo_removes_condition_that_has_counted_down(gm, fight_card):
    card = await gm.run_command("/condition add", name="Blinded", target="Mira, Zombie", rounds=3)
    for _ in range(2):
        await gm.click_button(fight_card, "Next turn")
    assert fight_card.text.count("Blinded (2 rounds)") == 2
    await gm.click_button(card, "Undo")
    assert "Blinded" not in fight_card.text


async def test_player_cannot_give_foe_condition_that_it_is_immune_to(alice, fight_card):
    reply = await alice.run_command("/condition add", name="Poisoned", target="Zombie")
    assert "no effect on Zombie" in reply.text
    assert "Poisoned" not in fight_card.text


async def test_dying_character_gets_one_save_on_its_turn(environment, gm, alice, fight_card):
    await gm.click_button(fight_card, "Next turn")
    await alice.run_command("/track", resource="hp", change="=0")
    await gm.click_button(fight_card, "Next turn")
    notice = environment.find_card("round 2")
    environment.dice.queue_faces(1)
    await alice.click_button(notice, "Death save")
    assert "✓ 0/3, ✗ 2/3" in fight_card.text
    assert "Death save" not in repr(notice)


async def test_ended_concentration_releases_conditions_until_undone(environment, gm, alice):
    wizard = build_fifth("Mira", "Wizard", 5, spells=["Hold Person", "Blur"])
    card = await set_up_fight(environment, gm, {alice: wizard})
    environment.dice.queue_faces(1)
    await alice.run_command("/use", action="Hold Person", target="Goblin 1")
    assert "Paralyzed" in card.text
    await alice.run_command("/track", resource="hp", change="-1")
    environment.dice.queue_faces(1)
    prompt = environment.find_card("keep concentrating on Hold Person")
    await alice.click_button(prompt, "Concentration save")
    assert "Paralyzed ends" in prompt.text
    assert "Paralyzed" not in card.text
    await gm.click_button(prompt, "Undo")
    assert "Paralyzed" in card.text
    await alice.run_command("/use", action="Blur")
    assert "Paralyzed" not in card.text
    assert "Concentrating on Blur (10 rounds)" in (await alice.run_command("/sheet")).text


async def test_back_skips_condition_that_was_removed_since(gm, fight_card):
    await gm.run_command("/condition add", name="Blinded", target="Zombie", rounds=3)
    await gm.run_command("/condition add", name="Prone", target="Zombie", rounds=1)
    for _ in range(2):
        await gm.click_button(fight_card, "Next turn")
    await gm.run_command("/condition remove", name="Blinded", target="Zombie")
    await gm.click_button(fight_card, "Back")
    assert "Round 1" in fight_card
    assert "Prone (1 round)" in fight_card
    assert "Blinded" not in fight_card
