"""Journey tests of `/help`: each state leads to its next step."""

import re

from discord import app_commands

from bot.features.help.cards.topics import TOPICS
from tests.support.characters import ask_gm, post_eightfold, post_runic, roll_eightfold
from tests.support.fifth import create_wizard_preview, post_wizard
from tests.support.personal import open_direct_message
from tests.support.tables import set_game, set_gms, set_house_rule


async def test_new_player_is_offered_both_ways_to_a_character(alice):
    card = await alice.run_command("/help")
    assert card.button_labels == ["Make a character", "I have one on paper"]
    assert "Choose a game" in await alice.click_button(card, "Make a character")
    card = await alice.run_command("/help")
    assert "Enter a character" in await alice.click_button(card, "I have one on paper")


async def test_missing_character_error_opens_help(alice):
    error = await alice.run_command("/check", name="str")
    assert "Start with a character" in await alice.click_button(error, "What next?")


async def test_help_follows_a_draft_and_its_request(environment, gm, alice):
    draft = await roll_eightfold(environment, alice)
    assert "You have a draft waiting" in await alice.run_command("/help")
    await ask_gm(alice, draft)
    assert "waiting for the GM" in await alice.run_command("/help")
    gm_card = await gm.run_command("/help")
    assert "**1 request** waiting" in gm_card
    await gm.click_button(await gm.click_button(gm_card, "Open the queue"), "Allow re-roll")
    card = await alice.run_command("/help")
    assert "The GM has answered" in card
    assert "Re-roll" in (await alice.click_button(card, "Continue")).button_labels
    assert "request" not in await gm.run_command("/help")


async def test_new_gm_chooses_a_game_and_invites_players(environment, gm, alice):
    card = await gm.run_command("/help")
    assert card.button_labels[:3] == ["Choose the game", "Invite players", "Name the GM"]
    await gm.select_options(await gm.click_button(card, "Choose the game"), "Game", "Eightfold")
    await gm.click_button(await gm.run_command("/help"), "Invite players")
    invitation = environment.find_card("We are playing **Eightfold**")
    assert not invitation.pinged_ids
    assert (await alice.click_button(invitation, "Make a character")).is_ephemeral
    assert "Start with a character" in await alice.click_button(invitation, "Help")
    assert "Join the game" in invitation


async def test_help_offers_unplaced_points(environment, alice):
    await post_runic(environment, alice)
    card = await alice.run_command("/help")
    assert "You are playing **Kael**" in card
    assert "Trait points" in await alice.click_button(card, "Place points")


async def test_caster_is_led_to_spells_and_level_choices(gm, alice):
    assert "/spell add" in await alice.click_button(
        await create_wizard_preview(alice), "Post to table"
    )
    assert "has no spells yet" in await alice.run_command("/help")
    await alice.run_command("/spell add", name="Fire Bolt")
    await gm.run_command("/gm level-up")
    card = await alice.run_command("/help")
    assert "has no spells yet" not in card
    assert "Mira, level 2" in await alice.click_button(card, "Make choices")


async def test_help_follows_a_fight(environment, gm, alice):
    await post_eightfold(environment, alice)
    first_fight_card = await gm.run_command("/initiative")
    assert "The fight hasn't started" in await gm.run_command("/help")
    card = await alice.run_command("/help")
    assert "There is a fight here" in card
    fight_card = await alice.click_button(card, "Show the fight")
    assert not fight_card.is_ephemeral
    assert not first_fight_card.button_labels
    await alice.click_button(fight_card, "Join")
    assert "You are in a fight" in await alice.run_command("/help")
    await gm.click_button(fight_card, "Start")
    assert "It is your turn" in await alice.run_command("/help")
    await gm.click_button(fight_card, "End")
    assert "That fight has ended" in await alice.click_button(card, "Show the fight")
    assert "Show the fight" not in (await gm.run_command("/help")).button_labels


async def test_player_who_cannot_create_is_told_why(environment, gm, alice, bob):
    await post_eightfold(environment, alice)
    await alice.click_button(await alice.run_command("/character retire"), "Retire")
    card = await alice.run_command("/help")
    assert "needs the GM's permission" in card
    await alice.click_button(await alice.click_button(card, "Start again"), "Ask GM")
    assert "waiting for the GM" in await alice.run_command("/help")
    await set_house_rule(gm, "Player role", environment.add_role("Players"))
    card = await bob.run_command("/help")
    assert "player role" in card
    assert not card.button_labels


async def test_topics_depend_on_the_role_and_the_table(environment, gm, alice, bob):
    await set_game(gm, "Eightfold")
    await set_gms(gm, bob)
    titles = {
        member: (await member.run_command("/help")).get_option_labels()
        for member in (alice, bob, gm, open_direct_message(environment, alice))
    }
    player_titles, gm_titles, manager_titles, personal_titles = map(set, titles.values())
    assert all(title.startswith("GM: ") for title in gm_titles - player_titles)
    assert manager_titles - player_titles == {"Name GMs, or add a campaign"}
    assert "GM: give rests and levels" in personal_titles & gm_titles
    assert "Fight" in player_titles - personal_titles
    card = await alice.select_options(await alice.run_command("/help"), "How do I", "Roll dice")
    assert "/check" in card
    assert bob.mention in await alice.click_button(card, "Back")


async def test_topics_name_only_existing_commands(environment):
    command_names = {
        command.qualified_name
        for command in environment.bot.tree.walk_commands()
        if isinstance(command, app_commands.Command)
    }
    text = " ".join(paragraph for topic in TOPICS.values() for paragraph in topic.paragraphs)
    assert set(re.findall(r"`/([^`]+)`", text)) <= command_names


async def test_dying_character_is_offered_its_death_save(environment, alice):
    await post_wizard(alice)
    await alice.run_command("/track", resource="hp", change="=0")
    environment.dice.queue_faces(15)
    await alice.click_button(await alice.run_command("/help"), "Death save")
    assert "Pass" in environment.find_card("Death save")


async def test_unsent_edit_is_followed_to_its_request(alice):
    await post_wizard(alice)
    editor = await alice.run_command("/character edit")
    assert "You set Armour class yourself" in editor
    await alice.select_options(editor, "Race", "Tiefling")
    card = await alice.run_command("/help")
    assert "Your edit isn't on the sheet yet" in card
    await alice.click_button(await alice.click_button(card, "See the change"), "Ask GM")
    card = await alice.run_command("/help")
    assert "Withdraw" in (await alice.click_button(card, "See the change")).button_labels


async def test_granted_restart_leads_to_a_new_draft(environment, gm, alice):
    await post_eightfold(environment, alice)
    assert "start again" not in await alice.run_command("/help")
    await gm.run_command("/gm grant", player=alice, grant="restart")
    card = await alice.run_command("/help")
    assert "You may start again" in card
    assert "Mira retires when you roll" in card
    await alice.click_button(await alice.click_button(card, "Make a character"), "Roll")
    card = await alice.run_command("/help")
    assert "You have a draft waiting" in card
    assert "start again" not in card
    assert "Mira" not in card


async def test_turn_step_mentions_actions_only_if_the_character_has_any(environment, gm, alice):
    await post_eightfold(environment, alice)
    fight_card = await gm.run_command("/initiative")
    await alice.click_button(fight_card, "Join")
    await gm.click_button(fight_card, "Start")
    assert "Roll with `/check`" in await alice.run_command("/help")
    await alice.run_command("/action add", name="Jab", attack="+2", damage="1d4")
    assert "tap an action" in await alice.run_command("/help")


async def test_help_rolls_an_open_call_once(environment, gm, alice, bob):
    await post_eightfold(environment, alice)
    await post_eightfold(environment, bob, "Tam")
    await gm.run_command("/gm call", name="str", difficulty=17, secret=True)
    card, stale_card = await alice.run_command("/help"), await alice.run_command("/help")
    assert "**The GM has called:** Strength check." in card
    await alice.click_button(card, "Roll")
    call_card = environment.latest_card
    assert "1 of 2 rolled" in call_card
    assert "Difficulty **secret**" in call_card
    assert not call_card.pinged_ids
    assert "The GM has called" not in await alice.run_command("/help")
    assert "The GM has called" in await bob.run_command("/help")
    assert "already rolled" in await alice.click_button(stale_card, "Roll")
    assert environment.latest_card == call_card


async def test_help_omits_a_closed_or_day_old_call(environment, gm, alice):
    await post_eightfold(environment, alice)
    call_card = await gm.run_command("/gm call", name="str")
    await gm.click_button(call_card, "Close")
    assert "The GM has called" not in await alice.run_command("/help")
    await gm.click_button(call_card, "Reopen")
    assert "The GM has called" in await alice.run_command("/help")
    await environment.advance_time(days=1, minutes=1)
    assert "The GM has called" not in await alice.run_command("/help")
