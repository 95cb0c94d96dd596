"""Initiative order, turns, foes, and ending or resuming a fight."""

import json
import re

import pytest

from tests.support.characters import post_eightfold, post_runic
from tests.support.fights import extract_initiative_order


async def add_foes(gm, card, **field_values):
    modal = await gm.click_button(card, "Add foes")
    return await gm.submit_modal(
        modal, {key.replace("_", " "): value for key, value in field_values.items()}
    )


@pytest.fixture
async def fight_card(environment, gm, alice, bob):
    """A fight of Mira 18, Goblin 1 14, Kael 9 and Goblin 2 5. Goblins have 4321 hit points."""
    await post_eightfold(environment, alice)
    await post_runic(environment, bob)
    card = await alice.run_command("/initiative")
    environment.dice.queue_faces(17, 13, 12, 3)
    await alice.click_button(card, "Join")
    await bob.click_button(card, "Join")
    await add_foes(gm, card, Name="Goblin", How_many="2", Hit_points="4321", Initiative="+2")
    return card


async def test_turns_advance_mention_player_and_step_back(environment, fight_card, gm, alice, bob):
    assert extract_initiative_order(fight_card) == [
        ("18", "Mira"),
        ("14", "Goblin 1"),
        ("9", "Kael"),
        ("5", "Goblin 2"),
    ]
    assert "already in the fight" in await alice.click_button(fight_card, "Join")
    assert "Only a GM can start" in await alice.click_button(fight_card, "Start")

    await gm.click_button(fight_card, "Start")
    notice = environment.latest_card
    assert notice.pinged_ids == {alice.id}
    assert "someone else's turn" in await bob.click_button(notice, "End turn")
    await environment.restart_bot()
    await alice.click_button(notice, "End turn")
    assert "**Goblin 1** is up" in fight_card
    assert environment.latest_card == notice

    await gm.click_button(notice, "Next turn")
    assert environment.latest_card.pinged_ids == {bob.id}
    await bob.click_button(fight_card, "Next turn")
    stale_card = fight_card.take_snapshot()
    await gm.click_button(fight_card, "Next turn")
    await gm.click_button(stale_card, "Next turn")
    assert "already over" in gm.latest_card
    assert "Round 2\n**Mira** is up" in fight_card

    assert "Only a GM" in await alice.click_button(fight_card, "Back")
    await gm.click_button(fight_card, "Back")
    assert "Round 1\n**Goblin 2** is up" in fight_card


async def test_only_gms_can_view_and_change_foe_hit_points(environment, fight_card, gm, alice):
    for label in ("Manage", "Add foes", "End"):
        assert "Only a GM" in await alice.click_button(fight_card, label)
    environment.dice.queue_faces(1, 8765)
    await add_foes(gm, fight_card, Name="Ogre", Hit_points="1d9999")
    management_card = await gm.click_button(fight_card, "Manage")
    assert management_card.is_ephemeral
    assert "Ogre **8765/8765**" in management_card

    environment.dice.queue_faces(21)
    modal = await gm.click_button(management_card, "Hit points")
    await gm.submit_modal(modal, {"Who": ["Goblin 1", "Goblin 2"], "Change": "-1d100"})
    assert "Goblin 1 **4300/4321**\nGoblin 2 **4300/4321**" in management_card
    assert "Hit points: **21**" in management_card
    await alice.run_command("/dice log")
    assert not re.search(
        r"\b(4321|4300|8765)\b", json.dumps([card.payload for card in alice.cards])
    )

    await gm.submit_modal(
        await gm.click_button(management_card, "Hit points"), {"Who": "Goblin 1", "Change": "-9999"}
    )
    assert "~~Goblin 1~~" in fight_card
    await gm.click_button(fight_card, "Start")
    await gm.click_button(fight_card, "Next turn")
    assert "**Kael** is up" in fight_card


async def test_turn_change_closes_previous_notice(environment, fight_card, gm, alice):
    await gm.click_button(fight_card, "Start")
    notice = environment.latest_card
    stale_notice = notice.take_snapshot()
    await gm.click_button(fight_card, "Next turn")
    assert notice.button_labels == []
    await alice.click_button(stale_notice, "End turn")
    assert "already over" in alice.latest_card
    assert "**Goblin 1** is up" in fight_card

    await gm.click_button(fight_card, "Next turn")
    notice = environment.latest_card
    assert "End turn" in notice.button_labels
    await gm.click_button(fight_card, "End")
    assert notice.button_labels == []


@pytest.mark.parametrize("verb", ["retire", "delete"])
async def test_removing_current_character_pings_next_player(
    environment, fight_card, gm, alice, bob, verb
):
    await gm.submit_modal(
        await gm.click_button(await gm.click_button(fight_card, "Manage"), "Remove"),
        {"Who": "Goblin 1"},
    )
    await gm.click_button(fight_card, "Start")
    notice = environment.latest_card
    alice = alice.copy_for_channel(environment.add_channel("side"))
    await alice.click_button(await alice.run_command(f"/character {verb}"), verb.title())
    assert "**Kael** is up" in fight_card
    assert "Mira" not in fight_card
    assert notice.button_labels == []
    assert environment.find_card("round 1").pinged_ids == {bob.id}
    await gm.click_button(fight_card, "Next turn")
    assert "**Goblin 2** is up" in fight_card


async def test_resumed_fight_has_one_live_card(fight_card, gm, alice):
    await gm.click_button(fight_card, "End")
    newer_card = await alice.run_command("/initiative")
    await gm.click_button(fight_card, "Resume")
    assert "goes on above" in newer_card
    assert newer_card.button_labels == []
    await gm.click_button(fight_card, "Start")
    assert "**Mira** is up" in fight_card


@pytest.mark.parametrize(("hit_points", "is_public"), [("", True), ("7", True), ("2d6", False)])
async def test_foe_roll_is_blind_only_if_hit_points_are_rolled(gm, alice, hit_points, is_public):
    await add_foes(gm, await gm.run_command("/initiative"), Name="Rat", Hit_points=hit_points)
    assert ("Foes" in await alice.run_command("/dice log")) is is_public


async def test_removing_active_combatant_advances_turn(environment, fight_card, gm, bob):
    await gm.click_button(fight_card, "Start")
    management_card = await gm.click_button(fight_card, "Manage")
    await gm.submit_modal(
        await gm.click_button(management_card, "Remove"), {"Who": ["Mira", "Goblin 1"]}
    )
    assert extract_initiative_order(fight_card) == [("9", "**Kael** ◀"), ("5", "Goblin 2")]
    assert environment.latest_card.pinged_ids == {bob.id}

    environment.dice.queue_faces(20)
    await gm.submit_modal(await gm.click_button(management_card, "Add characters"))
    assert extract_initiative_order(fight_card)[:2] == [("21", "Mira"), ("9", "**Kael** ◀")]

    await bob.click_button(await bob.run_command("/character retire"), "Retire")
    assert "**Goblin 2** is up" in await gm.run_command("/initiative")


async def test_deleted_card_is_reposted_and_old_card_is_superseded(
    environment, fight_card, gm, alice
):
    await gm.click_button(fight_card, "Start")
    notice = environment.latest_card
    environment.delete_card(fight_card)
    await alice.click_button(notice, "End turn")
    reposted_card = environment.find_card("Round 1")
    assert "**Goblin 1** is up" in reposted_card

    latest_card = await alice.run_command("/initiative")
    assert "goes on below" in reposted_card
    assert not reposted_card.button_labels
    assert "**Kael** is up" in await gm.click_button(latest_card, "Next turn")


async def test_ended_fight_can_be_resumed_after_next_fight_starts(fight_card, gm, alice):
    await gm.click_button(fight_card, "Start")
    stale_card = fight_card.take_snapshot()
    assert "over** after 1 round" in await gm.click_button(fight_card, "End")
    assert "That fight is over" in await alice.click_button(stale_card, "Next turn")
    assert "**Mira** is up" in await gm.click_button(fight_card, "Resume")

    await gm.click_button(fight_card, "End")
    new_fight_card = await alice.run_command("/initiative")
    assert "That fight is over" in await alice.click_button(stale_card, "Join")
    assert not extract_initiative_order(new_fight_card)
    await alice.click_button(new_fight_card, "Join")
    assert "End it, then press Resume" in await gm.click_button(fight_card, "Resume")

    await gm.click_button(new_fight_card, "End")
    await alice.run_command("/initiative")
    assert "That fight is over" in await gm.click_button(fight_card, "Resume")
    await gm.click_button(new_fight_card, "Resume")
    assert [name for _, name in extract_initiative_order(new_fight_card)] == ["Mira"]


async def test_ending_empty_fight_preserves_resumable_foes(fight_card, gm, alice):
    await gm.click_button(fight_card, "End")
    await gm.click_button(await alice.run_command("/initiative"), "End")
    await alice.run_command("/initiative")
    await gm.click_button(fight_card, "Resume")
    assert "Goblin 1 **4321/4321**" in await gm.click_button(fight_card, "Manage")


async def test_rejected_foe_input_is_preserved(environment, gm, alice):
    fight_card = await gm.run_command("/initiative")
    assert "no character" in await alice.click_button(fight_card, "Join")
    for invalid_values, expected_message in [
        ({"How_many": "a few"}, "whole number"),
        ({"How_many": "76"}, "holds 75"),
        ({"Hit_points": "0"}, "hit points from 1"),
        ({"How_many": "9", "Hit_points": "900d6"}, "over 1,000 dice"),
    ]:
        error_card = await add_foes(gm, fight_card, Name="@everyone *Rat*", **invalid_values)
        assert expected_message in error_card

    modal = await gm.click_button(error_card, "Fix")
    await gm.submit_modal(modal, {"How many": " ", "Hit points": "", "Initiative": " = 15"})
    assert extract_initiative_order(fight_card) == [("15", "@\u200beveryone \\*Rat\\*")]
    assert not environment.latest_card.pinged_ids


async def test_fight_is_inaccessible_from_another_channel(environment, fight_card, gm):
    gm_in_other_channel = gm.copy_for_channel(environment.add_channel("tavern"))
    assert "That fight is over" in await gm_in_other_channel.send_component(
        fight_card.get_button("Manage")["custom_id"]
    )
    assert not extract_initiative_order(await gm_in_other_channel.run_command("/initiative"))


async def test_gm_erasure_removes_foes_from_resumable_fight(fight_card, gm, alice):
    await gm.click_button(fight_card, "End")
    await alice.run_command("/initiative")
    await gm.click_button(await gm.click_button(await gm.run_command("/privacy"), "Erase"), "Erase")
    await gm.click_button(fight_card, "Resume")
    assert [name for _, name in extract_initiative_order(fight_card)] == ["Mira", "Kael"]
