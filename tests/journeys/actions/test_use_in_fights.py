"""What an action does to the turn, who can act, and how long its conditions last."""

import pytest

from tests.support.actions import build_fifth, set_up_fight
from tests.support.characters import post_eightfold
from tests.support.personal import open_direct_message

PALADIN = build_fifth("Ada", "Paladin", 5, items=["Longsword"], spells=["Bless"], STR=16)
WIZARD = build_fifth("Wren", "Wizard", 5, spells=["Fly", "Hold Person", "Cure Wounds"], INT=16)


@pytest.fixture
async def fight_card(environment, gm, alice, bob):
    card = await set_up_fight(environment, gm, {alice: PALADIN, bob: WIZARD}, "Giant Spider")
    for player in (alice, bob):
        environment.dice.queue_faces(1)
        await player.click_button(card, "Join")
    await gm.click_button(card, "Start")
    return card


@pytest.mark.parametrize(("save_face", "expected_text"), [(1, "HP 34 → 22"), (20, "HP 34 → 26")])
@pytest.mark.usefixtures("fight_card")
async def test_save_after_a_hit_halves_only_save_damage(environment, gm, save_face, expected_text):
    assert "2d8 poison on a failed save" in gm.latest_card
    environment.dice.queue_faces(15, save_face, 1, 4, 4)
    await gm.click_button(gm.latest_card, "Ada")
    assert expected_text in gm.followups[0]


async def test_foe_keeps_its_turn_on_request(gm, fight_card):
    picker = gm.latest_card
    await gm.click_button(picker, "✓ Then next turn")
    await gm.click_button(picker, "No target")
    assert "**Giant Spider 1** is up" in fight_card


async def test_foe_turn_ends_after_the_ruling_on_its_hit(environment, gm, alice):
    await post_eightfold(environment, alice)
    card = await gm.run_command("/initiative")
    await gm.submit_modal(
        await gm.click_button(card, "Add foes"), {"Name": "Rat", "Initiative bonus": "=99"}
    )
    await gm.run_command("/action add", name="Bite", attack="1", damage="1", character="Rat")
    await alice.click_button(card, "Join")
    await gm.click_button(card, "Start")
    await gm.click_button(gm.latest_card, "Mira")
    assert "**Rat** is up" in card
    await gm.click_button(gm.followups[0], "Miss")
    assert "**Mira** is up" in card


async def test_incapacitated_foe_is_offered_no_action(environment, gm, fight_card):
    await gm.run_command("/condition add", name="Paralyzed", target="Giant Spider 2")
    await gm.click_button(fight_card, "Next turn")
    assert gm.latest_card.button_labels == ["Next turn", "Show fight"]
    assert gm.latest_card == environment.find_card("is up")


@pytest.mark.usefixtures("fight_card")
async def test_dying_player_cannot_heal_itself(bob):
    await bob.run_command("/track", resource="HP", change="=0")
    assert "nothing was spent" in await bob.run_command("/use", action="Cure Wounds", target="Wren")


@pytest.mark.usefixtures("fight_card")
async def test_extra_after_apply_needs_apply_again(environment, alice, bob):
    environment.dice.queue_faces(15, 1)
    card = await alice.run_command("/use", action="Longsword", target="Wren")
    await bob.click_button(card, "Apply")
    environment.dice.queue_faces(8, 8)
    await alice.click_button(card, "Divine Smite 1")
    assert "20 damage · waits for Apply" in card
    await bob.click_button(card, "Apply")
    assert "HP 22 → 2" in card


async def test_end_removes_short_conditions_and_resume_restores_them(
    environment, gm, alice, bob, fight_card
):
    await alice.run_command("/use", action="Bless", target="Ada")
    assert "Fly (100 rounds)" in await bob.run_command("/use", action="Fly")
    await gm.run_command("/condition add", name="Poisoned", target="Ada")
    await gm.click_button(fight_card, "End")
    assert "Bless ends" in environment.find_card("took 1 round")
    sheet_card = await alice.run_command("/sheet")
    assert "Bless" not in sheet_card
    assert "Poisoned" in sheet_card
    assert "Fly" in await bob.run_command("/sheet")
    await gm.click_button(fight_card, "Resume")
    assert "Bless (10 rounds)" in fight_card.text.replace("\xa0", " ")


async def test_target_that_left_spends_nothing(environment, gm, bob, fight_card):
    for _ in range(3):
        await gm.click_button(fight_card, "Next turn")
    picker = await bob.click_button(environment.find_card("is up"), "Cure Wounds")
    await gm.run_command("/foe remove", name="Giant Spider 1")
    assert "nothing was spent" in await bob.click_button(picker, "Giant Spider 1")


@pytest.mark.usefixtures("fight_card")
async def test_rest_ends_timed_conditions_with_undo(gm, bob):
    await gm.run_command("/condition add", name="Poisoned", target="Wren")
    await bob.run_command("/use", action="Fly")
    card = await gm.run_command("/gm rest", kind="Short rest")
    assert "Concentration on Fly ends" in card.text.replace("\xa0", " ")
    assert "Poisoned" in await bob.run_command("/sheet")
    assert "Concentrating" not in await bob.run_command("/sheet")
    await gm.click_button(card, "Undo")
    assert "Concentrating" in await bob.run_command("/sheet")


async def test_use_works_at_a_personal_table(environment, alice):
    user = open_direct_message(environment, alice)
    await post_eightfold(environment, user)
    await user.run_command("/action add", name="Stumble", damage="1")
    card = await user.run_command("/use", action="Stumble", target="Mira")
    assert "**Mira**: 1 damage" in card
    await user.click_button(card, "Undo")
    assert "Undone" in card


async def test_dragon_breathes_on_the_party_in_two_taps(environment, gm, alice, bob):
    card = await set_up_fight(environment, gm, {alice: PALADIN, bob: WIZARD}, "Adult Red Dragon", 1)
    for player in (alice, bob):
        environment.dice.queue_faces(2)
        await player.click_button(card, "Join")
    await gm.click_button(card, "Start")
    await gm.click_button(card, "Next turn")
    await gm.click_button(card, "Next turn")
    picker = gm.latest_card
    await gm.click_button(picker, "Fire Breath")
    environment.dice.queue_faces(1, 1, *[1] * 18)
    await gm.click_button(picker, "All enemies (2)")
    assert gm.followups[0].text.count("18 damage") == 2
    assert "Round 2" in card
