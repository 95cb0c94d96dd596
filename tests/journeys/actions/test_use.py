"""Using actions against foes and characters, by command and by taps."""

import pytest

from tests.support.actions import build_fifth, set_up_fight
from tests.support.characters import post_eightfold
from tests.support.sheets import build_small_character
from tests.support.stored_characters import insert_character
from tests.support.system_files import upload_system
from tests.support.tables import set_game

PALADIN = build_fifth("Ada", "Paladin", 5, items=["Longsword"], STR=16)
WIZARD = build_fifth(
    "Wren", "Wizard", 5, spells=["Fireball", "Hold Person", "Cure Wounds", "Fly"], INT=16
)


@pytest.fixture
async def fight_card(environment, gm, alice, bob):
    return await set_up_fight(environment, gm, {alice: PALADIN, bob: WIZARD}, "Ogre")


async def start_fight(environment, gm, player, fight_card):
    environment.dice.queue_faces(20)
    await player.click_button(fight_card, "Join")
    await gm.click_button(fight_card, "Start")
    return environment.find_card("round 1")


@pytest.mark.usefixtures("fight_card")
async def test_attack_extras_and_changes_share_one_undo(environment, gm, alice):
    environment.dice.queue_faces(10, 4)
    card = await alice.run_command("/use", action="longsword", target="ogre 1")
    assert "7 damage · hurt" in card
    environment.dice.queue_faces(8, 8, 8)
    await alice.click_button(card, "Divine Smite 2")
    assert "31 damage · bloodied" in card
    assert "Level 2 slots 2 → 1" in card
    await alice.submit_modal(await alice.click_button(card, "Change"), {"Add to the damage": "1d6"})
    assert "Only a GM" in await alice.click_button(card, "Apply")
    environment.dice.queue_faces(6)
    await gm.click_button(card, "Apply")
    assert "37 damage" in card
    assert "22/59" in await gm.run_command("/foe list")
    assert "59" not in card.text.split("Roll ")[0]
    assert "Only a GM" in await alice.click_button(card, "Undo")
    await gm.click_button(card, "Undo")
    assert "Level 2 slots 1 → 2" in card
    assert "22/59" not in await gm.run_command("/foe list")


async def test_two_taps_attack_once_across_a_restart(environment, gm, alice, fight_card):
    turn_card = await start_fight(environment, gm, alice, fight_card)
    picker = await alice.click_button(turn_card, "Longsword")
    stale_id = picker.get_button("Ogre 2")["custom_id"]
    await environment.restart_bot()
    environment.dice.queue_faces(10, 4)
    await alice.click_button(picker, "Ogre 2")
    card = alice.followups[0]
    assert picker.is_ephemeral
    assert "Ogre 2: 7 damage" in card.text.replace("*", "")
    assert "already used" in await alice.send_component(stale_id)
    environment.dice.queue_faces(1)
    await alice.click_button(card, "Extra Attack")
    assert "Miss" in alice.followups[0]
    assert "Extra Attack" not in card.button_labels + alice.followups[0].button_labels


async def test_foe_acts_in_two_private_taps(environment, gm, alice, fight_card):
    turn_card = await start_fight(environment, gm, alice, fight_card)
    await alice.click_button(turn_card, "End turn")
    turn_card = environment.find_card("round 1")
    assert "Only a GM" in await alice.click_button(turn_card, "Act")
    picker = await gm.click_button(turn_card, "Act")
    environment.dice.queue_faces(15, 3, 3)
    await gm.click_button(picker, "Ada")
    assert "10 damage · HP 34 → 24" in gm.followups[0]


@pytest.mark.usefixtures("fight_card")
async def test_area_spell_waits_for_another_players_consent(environment, alice, bob):
    environment.dice.queue_faces(1, 20, 1, *[3] * 8)
    card = await bob.run_command("/use", action="Fireball", target="Ogre 1, Ogre 2, Ada")
    assert "12 damage · hurt" in card
    assert "24 damage · waits for Apply" in card
    assert "Only the target's player" in await bob.click_button(card, "Apply")
    await alice.click_button(card, "Apply")
    assert "HP 34 → 10" in card
    environment.dice.queue_faces(5)
    assert "HP 10 → 18" in await bob.run_command("/use", action="Cure Wounds", target="Ada")


@pytest.mark.usefixtures("fight_card")
async def test_new_concentration_ends_the_held_condition(environment, bob):
    environment.dice.queue_faces(1)
    assert "Paralyzed" in await bob.run_command("/use", action="Hold Person", target="Ogre 1")
    card = await bob.run_command("/use", action="Fly")
    assert "flying speed" in card
    assert "Paralyzed ends" in card


@pytest.mark.usefixtures("fight_card")
async def test_refused_use_spends_nothing(environment, gm, bob):
    assert "Ogre 1 or Ogre 2" in await bob.run_command("/use", action="Fireball", target="Ogre")
    await gm.run_command("/track", resource="hp", change="-99", character="Ogre 1")
    assert "already down" in await bob.run_command("/use", action="Fireball", target="Ogre 1")
    for expected_text in ("slots 2 → 1", "slots 1 → 0"):
        environment.dice.queue_faces(*[1] * 8)
        assert expected_text in await bob.run_command("/use", action="Fireball")
    assert "no slot of level 3" in await bob.run_command("/use", action="Fireball")


async def test_targets_are_collected_from_several_pages(environment, gm, bob):
    fight_card = await set_up_fight(environment, gm, {bob: WIZARD}, "Goblin", 20)
    environment.dice.queue_faces(*[1] * 10)
    await gm.run_command("/foe add", name="Ogre", count=10)
    turn_card = await start_fight(environment, gm, bob, fight_card)
    picker = await bob.click_button(turn_card, "Fireball")
    await bob.select_options(picker, "Targets", *picker.get_option_labels("Targets")[:24])
    await bob.click_button(picker, "More targets")
    assert "Targets (2 of 2)" in picker.select_placeholders
    await bob.select_options(picker, "Targets", "Ogre 10")
    environment.dice.queue_faces(*[1] * 33)
    await bob.click_button(picker, "Use on 25")
    assert "Ogre 10: 8 damage" in bob.followups[0].text.replace("*", "")


async def test_gm_rules_where_the_target_has_no_defence(environment, gm, alice, bob):
    await post_eightfold(environment, alice)
    await post_eightfold(environment, bob, "Tam")
    await alice.run_command("/action add", name="Bolt", attack="INT", damage="1d6", cost="MP 10")
    environment.dice.queue_faces(12, 4)
    card = await alice.run_command("/use", action="Bolt", target="Tam")
    assert "Written by a player" in card
    assert "Only a GM" in await alice.click_button(card, "Hit")
    await gm.click_button(card, "Hit")
    await bob.click_button(card, "Apply")
    assert "HP 16 → 12" in card
    assert "costs 10 MP, and Mira has 5" in await alice.run_command("/use", action="Bolt")
    await gm.click_button(card, "Undo")
    assert "MP 5 → 15" in card.text.replace("\xa0", " ")
    await alice.run_command("/action remove", name="bolt")
    assert "has no actions" in await alice.run_command("/use", action="Bolt")


async def test_odds_of_an_action_against_a_typed_defence(environment, alice):
    await insert_character(
        environment, alice, build_fifth("Ada", "Fighter", items=["Longsword"], STR=16)
    )
    card = await alice.run_command("/odds", dice="longsword", target=15)
    assert "Hits: 55%" in card
    assert "Expected damage: 4.35" in card
    assert "79.75%" in await alice.run_command("/odds", dice="Longsword adv", target=15)
    assert "Add the defence" in await alice.run_command("/odds", dice="Longsword")


async def test_uploaded_game_fights_with_its_own_creatures_and_saved_actions(
    environment, gm, alice
):
    evaluator = build_small_character(
        """
        resources.Health.formula = "10"
        check = { roll = "2d6 + value" }
        actions.Punch = { attack = "Body", damage = "1d4[blunt]" }
        creatures.Slime = { hp = 47, defence = 7, vulnerable = ["blunt"] }
        """
    )
    await upload_system(gm, evaluator.system.source)
    await set_game(gm, "Small")
    await insert_character(environment, alice, evaluator)
    environment.dice.queue_faces(1, 1)
    await gm.run_command("/foe add", name="Slime")
    environment.dice.queue_faces(3, 4, 2)
    card = await alice.run_command("/use", action="Punch", target="Slime")
    assert "4 damage · vulnerable to blunt · hurt" in card
    added_card = await gm.run_command(
        "/action add", name="Ooze", damage="3", condition="Stuck 2 rounds", character="Slime"
    )
    assert added_card.is_ephemeral
    assert "Only a GM" in await alice.run_command("/use", action="Ooze", character="Slime")
    card = await gm.run_command("/use", action="Ooze", target="Ada", character="Slime")
    assert "Health 10 → 7 · Condition: Stuck (2 rounds)" in card
    assert "Written by a player" not in card
