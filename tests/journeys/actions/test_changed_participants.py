"""An action whose participants change or leave between its roll and a later button."""

import pytest

from tests.support.actions import add_damage, build_fifth, set_up_fight

BARBARIAN = build_fifth("Ada", "Barbarian", 5, items=["Longsword"], STR=16, CON=16)
WIZARD = build_fifth("Wren", "Wizard", 7, spells=["Fireball", "Black Tentacles"], INT=16)


@pytest.fixture
async def fight_card(environment, gm, alice, bob):
    return await set_up_fight(environment, gm, {alice: BARBARIAN, bob: WIZARD}, "Ogre")


pytestmark = pytest.mark.usefixtures("fight_card")


async def test_picker_refuses_target_that_has_left(environment, gm, alice, fight_card):
    environment.dice.queue_faces(20)
    await alice.click_button(fight_card, "Join")
    await gm.click_button(fight_card, "Start")
    picker = await alice.click_button(environment.find_card("round 1"), "Longsword")
    await gm.run_command("/foe remove", name="Ogre 2")
    assert "has left, so nothing was spent" in await alice.click_button(picker, "Ogre 2")
    environment.dice.queue_faces(10, 4)
    await alice.click_button(picker, "Ogre 1")
    assert "7 damage" in alice.followups[0]


async def test_change_applies_to_remaining_targets(environment, gm, bob):
    environment.dice.queue_faces(1, 1, *[1] * 8)
    card = await bob.run_command("/use", action="Fireball", target="Ogre 1, Ogre 2")
    await gm.run_command("/foe remove", name="Ogre 2")
    await add_damage(gm, card, "2")
    assert "Someone who left" in card
    assert "49/59" in await gm.run_command("/foe list")


async def test_target_that_has_left_no_longer_waits_for_apply(environment, gm, alice, bob):
    await gm.run_command("/foe add", name="Wolf", companion_of="Ada")
    environment.dice.queue_faces(1, *[1] * 8)
    card = await bob.run_command("/use", action="Fireball", target="Wolf")
    await gm.run_command("/foe remove", name="Wolf")
    await alice.click_button(card, "Apply")
    assert "Apply" not in card.button_labels
    assert "waits for Apply" not in card


async def test_act_is_disabled_once_its_foe_has_left(environment, gm, fight_card):
    await gm.click_button(fight_card, "Start")
    notice = environment.find_card("round 1")
    environment.inject_error("PATCH", f"/channels/*/messages/{notice.id}", 403, 50001)
    await gm.run_command("/foe remove", name="Ogre 1")
    assert "no longer in play" in await gm.click_button(notice, "Act")
    assert notice.button_labels == ["Next turn", "Show fight"]


async def test_later_resistance_leaves_applied_damage_unchanged(environment, gm, alice, bob):
    environment.dice.queue_faces(1, 1, *[1] * 8)
    card = await bob.run_command("/use", action="Fireball", target="Ogre 1, Ada")
    await gm.run_command("/condition add", name="Petrified", target="Ogre 1")
    await alice.click_button(card, "Apply")
    assert "51/59" in await gm.run_command("/foe list")
    await add_damage(gm, card, "2")
    assert "49/59" in await gm.run_command("/foe list")


async def test_change_does_not_restore_ended_condition(environment, gm, bob, fight_card):
    environment.dice.queue_faces(1, 1, 1, 1)
    card = await bob.run_command("/use", action="Black Tentacles", target="Ogre 1")
    assert "Restrained" in fight_card
    await bob.run_command("/condition remove", name="Concentrating")
    await add_damage(gm, card, "2")
    assert "54/59" in await gm.run_command("/foe list")
    assert "Restrained" not in fight_card


async def test_waiting_condition_ends_with_its_concentration(environment, alice, bob):
    environment.dice.queue_faces(1, 1, 1, 1)
    card = await bob.run_command("/use", action="Black Tentacles", target="Ada")
    await bob.run_command("/condition remove", name="Concentrating")
    await alice.click_button(card, "Apply")
    assert "3 damage" in card
    assert "Restrained" not in await alice.run_command("/sheet")


async def test_number_in_target_list_is_not_an_id(bob):
    ada_id = (await bob.get_suggestion_values("/sheet", "character", "Ada")).popitem()[1]
    reply = await bob.run_command("/use", action="Fireball", target=f"Ogre 1, {ada_id}")
    assert f"no character or foe called “{ada_id}”" in reply


async def test_change_to_miss_closes_concentration_prompt(environment, gm, bob):
    await bob.run_command("/condition add", name="Concentrating")
    environment.dice.queue_faces(15, 1, 1)
    card = await gm.run_command("/use", action="Greatclub", target="Wren", character="Ogre 1")
    prompt = environment.find_card("must save")
    await gm.submit_modal(await gm.click_button(card, "Change"), {"Add to the attack": "-20"})
    assert "no longer due" in prompt
