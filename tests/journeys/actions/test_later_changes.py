"""A Change, a rest or an Undo that comes after play has continued from an action."""

from copy import replace

import pytest

from rules.sheet.model import SavedAction
from tests.journeys.privacy.test_privacy import erase_data
from tests.support.actions import add_damage, build_fifth, set_up_fight
from tests.support.sheets import replace_sheet

_FIGHTER = build_fifth("Ada", "Fighter", 5)
_ACTIONS = frozendict(Trip=SavedAction(damage="1", condition="Prone", rounds=3))
FIGHTER = replace_sheet(_FIGHTER, replace(_FIGHTER.sheet, actions=_ACTIONS))
WIZARD = build_fifth("Wren", "Wizard", 7, spells=["Fireball", "Hold Person"], INT=16, CON=16)


@pytest.fixture
async def fight_card(environment, gm, alice, bob):
    return await set_up_fight(environment, gm, {alice: FIGHTER, bob: WIZARD}, "Ogre")


async def test_change_keeps_remaining_rounds(gm, alice, fight_card):
    await gm.click_button(fight_card, "Start")
    card = await alice.run_command("/use", action="Trip", target="Ogre 1")
    for _ in range(2):
        await gm.click_button(fight_card, "Next turn")
    assert "Prone (2 rounds)" in fight_card
    await add_damage(gm, card, "2")
    assert "56/59" in await gm.run_command("/foe list")
    assert "Prone (2 rounds)" in fight_card
    await gm.click_button(card, "Undo")
    assert "Prone" not in fight_card


@pytest.mark.usefixtures("fight_card")
async def test_change_does_not_repeat_concentration_save(environment, gm, bob):
    await bob.run_command("/condition add", name="Concentrating")
    environment.dice.queue_faces(15, 1, 1)
    card = await gm.run_command("/use", action="Greatclub", target="Wren", character="Ogre 1")
    await add_damage(gm, card, "18")
    prompt = environment.find_card("must save")
    assert "difficulty 12" in prompt
    environment.dice.queue_faces(20)
    await bob.click_button(prompt, "Concentration save")
    for _ in range(2):
        await add_damage(gm, card, "1")
        sheet = await bob.run_command("/sheet")
        assert "Concentrating" in sheet
        assert "Concentration save" not in sheet.button_labels


async def test_rest_of_caster_releases_held_conditions(environment, gm, alice, bob, fight_card):
    environment.dice.queue_faces(1, 1)
    card = await bob.run_command("/use", action="Hold Person", target="Ogre 1, Ada", slot=3)
    await alice.click_button(card, "Apply")
    assert "Paralyzed" in await alice.run_command("/sheet")
    rest_card = await gm.run_command("/gm rest", kind="Short rest", character="Wren")
    assert "Paralyzed" not in fight_card
    assert "Paralyzed" not in await alice.run_command("/sheet")
    assert "Paralyzed ends" in rest_card
    await gm.click_button(rest_card, "Undo")
    assert "Paralyzed" in fight_card
    assert "Paralyzed" in await alice.run_command("/sheet")


@pytest.mark.usefixtures("fight_card")
async def test_undo_reverts_sheets_that_are_still_in_play(environment, gm, bob):
    environment.dice.queue_faces(1, 1, *[1] * 8)
    card = await bob.run_command("/use", action="Fireball", target="Ogre 1, Ogre 2")
    await gm.run_command("/foe remove", name="Ogre 2")
    await gm.click_button(card, "Undo")
    assert "59/59" in await gm.run_command("/foe list")
    assert "Not undone: 1 sheet no longer in play" in card


@pytest.mark.usefixtures("fight_card")
async def test_undo_reverts_other_sheets_after_erasure_of_target(gm, alice):
    await gm.run_command("/action add", name="Quake", damage="3", character="Ogre 1")
    card = await gm.run_command("/use", action="Quake", target="Ada, Ogre 2", character="Ogre 1")
    await erase_data(alice)
    await gm.click_button(card, "Undo")
    assert "56/59" not in await gm.run_command("/foe list")
    assert "Not undone: 1 sheet no longer in play" in card
