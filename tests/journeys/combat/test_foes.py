"""/foe, tracking a foe, companions, the order, the summary and the secrecy of foes' numbers."""

import json
import re

import pytest

from tests.support.characters import post_eightfold
from tests.support.fights import MARSH_KING_SOURCE, extract_initiative_order
from tests.support.system_files import PROJECT_ROOT, upload_system
from tests.support.tables import export_table, set_game

EIGHTFOLD_SOURCE = (PROJECT_ROOT / "rules/game_system/bundled/eightfold.toml").read_text("utf-8")
KING_SOURCE = MARSH_KING_SOURCE.replace("BOD = 30, Mana = 3", "AGI = 30")


def get_text(card):
    return card.text.replace("\xa0", " ")


@pytest.fixture
async def fight_card(environment, gm, alice):
    """A fight of Mira 18, Rat 1 14 and Rat 2 5. Rats have 4321 hit points."""
    await post_eightfold(environment, alice)
    card = await alice.run_command("/initiative")
    environment.dice.queue_faces(17, 14, 5)
    await alice.click_button(card, "Join")
    await gm.run_command("/foe add", name="Rat", count=2, hp="4321", defence=8765)
    return card


async def test_srd_creature_starts_fight_with_its_numbers(environment, gm, alice):
    await set_game(gm, "Fifth edition")
    assert "Goblin" in await gm.get_suggestions("/foe add", "name", "gob")
    assert not await alice.get_suggestions("/foe add", "name", "gob")
    environment.dice.queue_faces(10, 5, 1)
    panel = await gm.run_command("/foe add", name="goblin", count=3)
    assert panel.is_ephemeral
    card = environment.find_card("Roll for initiative")
    assert "`12` Goblin 1 · unhurt" in card
    assert "**Goblin 3** 7/7 · defence 15" in get_text(await gm.run_command("/foe list"))

    await gm.submit_modal(await gm.click_button(card, "Add foes"), {"Name": "OGRE"})
    assert "Ogre **59/59**" in await gm.click_button(card, "Manage")
    assert "Did you mean Goblin?" in await gm.run_command("/foe add", name="Goblins")
    assert "Scimitar\nMelee Weapon Attack: +4" in await gm.run_command("/lookup", name="goblin")
    assert "no entry called" in await alice.run_command("/lookup", name="goblin")


async def test_tracking_foe_is_private_logged_and_undoable(environment, fight_card, gm, alice):
    options = {"resource": "hp", "character": "rat 1"}
    assert "Only a GM" in await alice.run_command("/track", change="-1", **options)
    assert not await alice.get_suggestions("/track", "resource", "", character="rat 1")
    ambiguous_card = await gm.run_command("/track", resource="hp", change="-1", character="rat")
    assert "Rat 1 or Rat 2" in ambiguous_card

    environment.dice.queue_faces(3000)
    card = await gm.run_command("/track", change="-1d5000", **options)
    assert card.is_ephemeral
    assert "Rat 1 · bloodied" in fight_card
    assert "4321 → 1321 for Rat 1" in await gm.run_command("/gm history")
    await environment.restart_bot()
    await gm.click_button(card, "Undo")
    assert "Rat 1 · unhurt" in fight_card
    await alice.run_command("/dice log")
    payloads = json.dumps([card.payload for card in alice.cards])
    assert not re.search(r"\b(4321|1321|3000|8765)\b", payloads)


async def test_one_undo_reverts_several_foes(fight_card, gm):
    panel = await gm.click_button(fight_card, "Manage")
    modal = await gm.click_button(panel, "Hit points")
    await gm.submit_modal(modal, {"Who": ["Rat 1", "Rat 2"], "Change": "-9999"})
    assert fight_card.text.count("down") == 2
    await gm.click_button(panel, "Undo")
    assert fight_card.text.count("unhurt") == 3


async def test_undo_never_reaches_foe_of_later_fight(fight_card, gm):
    card = await gm.run_command("/track", resource="hp", change="-1", character="Rat 1")
    await gm.click_button(fight_card, "End")
    await gm.run_command("/foe add", name="Rat", count=2, hp="9")
    assert "no longer in play" in await gm.click_button(card, "Undo")


async def test_saved_creature_is_reused_exported_and_erased(fight_card, gm):
    await gm.run_command("/track", resource="hp", change="-21", character="Rat 2")
    assert "Saved Rat" in await gm.run_command("/foe save", name="rat 2")
    await gm.run_command("/foe remove", name="Rat 2")
    assert "Rat 2" not in fight_card
    await gm.click_button(fight_card, "End")
    await gm.run_command("/foe add", name="RAT")
    assert "**Rat** 4321/4321 · defence 8765" in get_text(await gm.run_command("/foe list"))
    assert "Hit points 4321" in await gm.run_command("/lookup", name="rat")
    assert any(b'"creature"' in data for data in (await export_table(gm)).values())

    await gm.run_command("/foe remove", name="Rat")
    assert "for good" in await gm.run_command("/foe remove", name="Rat")
    await gm.click_button(await gm.click_button(await gm.run_command("/privacy"), "Erase"), "Erase")
    assert "Rat" not in await gm.run_command("/foe list")


async def test_saved_creature_can_be_deleted(fight_card, gm):
    await gm.run_command("/foe save", name="Rat")
    assert "Deleted" in await gm.run_command("/foe remove", name="Rat (saved)")
    assert "Rat 1" in fight_card
    assert not await gm.get_suggestions("/foe add", "name", "rat")


async def test_player_joins_with_edge_bonus_and_companion(environment, gm, alice, bob):
    await post_eightfold(environment, alice)
    card = await gm.run_command("/initiative")
    environment.dice.queue_faces(3, 10, 20)
    await alice.submit_modal(
        await alice.click_button(card, "Join with…"),
        {"Bonus": "2", "Edge": "Advantage", "Companion's name": "Fang", "Companion's hit": "11"},
    )
    assert extract_initiative_order(card) == [("20", "Fang"), ("13", "Mira")]
    assert "+2, advantage" in get_text(card)

    await gm.click_button(card, "Start")
    notice = environment.latest_card
    assert notice.pinged_ids == {alice.id}
    options = {"resource": "hp", "change": "-6", "character": "Fang"}
    assert "Only a GM" in await bob.run_command("/track", **options)
    await alice.run_command("/track", **options)
    assert "bloodied" in notice
    await alice.click_button(notice, "End turn")
    assert "**Mira** is up" in card


async def test_gm_delays_turn_and_changes_initiative(fight_card, gm):
    await gm.click_button(fight_card, "Start")
    panel = await gm.click_button(await gm.click_button(fight_card, "Manage"), "Order")
    await gm.select_options(panel, "Delay", "14 · Rat 1")
    assert extract_initiative_order(fight_card)[:2] == [("14", "**Rat 1** ◀"), ("14", "Mira")]

    await gm.select_options(panel, "Who", "5 · Rat 2")
    stale_panel = panel.take_snapshot()
    await gm.click_button(panel, "Earlier")
    await gm.click_button(stale_panel, "Earlier")
    assert extract_initiative_order(fight_card)[1:] == [("14", "Rat 2"), ("14", "Mira")]
    await gm.submit_modal(await gm.click_button(panel, "Set initiative"), {"Initiative": "-2"})
    assert extract_initiative_order(fight_card)[2] == ("−2", "Rat 2")


async def test_summary_omits_undone_damage(environment, fight_card, gm, alice):
    await gm.click_button(fight_card, "Start")
    await alice.run_command("/track", resource="hp", change="-3")
    card = await alice.run_command("/track", resource="hp", change="-99")
    assert "~~Mira~~" in fight_card
    await alice.click_button(card, "Undo")
    await gm.run_command("/track", resource="hp", change="-4321", character="Rat 1")
    await gm.click_button(fight_card, "End")
    summary = environment.find_card("took 1 round")
    assert "**Mira** dealt 0 · took 3\nFell: Rat 1" in get_text(summary)
    await gm.click_button(fight_card, "Resume")
    assert "resumed" in summary


async def test_full_fight_shows_every_combatant_and_state(environment, gm):
    await gm.run_command("/foe add", name="*" * 60, count=75, hp="9")
    card = environment.find_card("Roll for initiative")
    await gm.click_button(card, "Start")
    assert len(extract_initiative_order(card)) == 75
    assert card.text.count("unhurt") == 75
    panel = await gm.click_button(await gm.click_button(card, "Manage"), "Order")
    assert "turn 1 of 75" in panel
    assert "Page 1" in await gm.run_command("/foe list")


async def test_players_exports_have_no_creatures(environment, gm, alice, bob):
    await upload_system(gm, EIGHTFOLD_SOURCE + KING_SOURCE)
    await post_eightfold(environment, alice)
    assert b"4321" in next(iter((await gm.run_command("/system export")).files.values()))
    (system_file,) = (await alice.run_command("/system export")).files.values()
    export_card = await alice.run_command("/character export", format="json")
    (character_file,) = export_card.files.values()
    assert not re.search(rb"\b(4321|8765|Marsh)\b", system_file + character_file)

    await bob.run_command("/character import", file=("mira.json", character_file))
    await alice.run_command("/system show")
    await alice.run_command("/lookup", name="Marsh")
    payloads = json.dumps([card.payload for card in (*alice.cards, *bob.cards)])
    assert not re.search(r"\b(4321|8765|King|its own version)\b", payloads)


async def test_sides_roll_again_each_round(environment, gm, alice, bob):
    rules_text = '[initiative]\nby = "side"\nwhen = "each round"'
    await upload_system(gm, EIGHTFOLD_SOURCE.replace("[initiative]", rules_text))
    await post_eightfold(environment, alice)
    await post_eightfold(environment, bob, "Tam")
    card = await gm.run_command("/initiative")
    environment.dice.queue_faces(15, 5, 2, 19)
    await alice.click_button(card, "Join")
    await bob.click_button(card, "Join")
    await gm.run_command("/foe add", name="Rat")
    for label in ("Start", "Next turn", "Next turn", "Next turn", "Back", "Next turn"):
        await gm.click_button(card, label)
    assert extract_initiative_order(card) == [("19", "**Rat** ◀"), ("2", "Mira"), ("2", "Tam")]
    assert "each side, each round" in get_text(await alice.run_command("/system show"))
