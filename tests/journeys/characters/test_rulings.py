"""Requests, GM rulings, the queue and unsolicited grants."""

import pytest

from tests.support.characters import (
    ask_gm,
    name_eightfold,
    post_eightfold,
    roll_eightfold,
    roll_runic,
)
from tests.support.tables import set_house_rule

FACES_FOR_ALL_NINES = [3] * 24


@pytest.fixture
async def draft(environment, alice):
    return await roll_eightfold(environment, alice)


@pytest.fixture
async def request_card(alice, draft):
    return await ask_gm(alice, draft)


async def test_request_card_shows_scores_odds_and_rulings(alice, draft, request_card):
    assert "Waiting for the GM" in draft
    assert not request_card.is_ephemeral
    assert f"{alice.mention} asks for a second chance" in request_card
    assert "character 1" in request_card
    assert "Total **95**, better than 89% of rolls" in request_card
    assert "A re-roll comes out better 9% of the time" in request_card
    assert "Anyone with Manage Server" in request_card
    rulings = ["Allow re-roll", "Allow swaps", "Allow restart", "Deny"]
    assert request_card.button_labels == [*rulings, "Name the GM"]


async def test_reroll_permanently_replaces_scores(environment, gm, alice, request_card):
    await gm.click_button(request_card, "Allow re-roll")
    assert f"{gm.mention} allowed a re-roll" in request_card
    notification = environment.latest_card
    assert notification.pinged_ids == {alice.id}

    draft = await alice.click_button(notification, "Continue")
    assert draft.is_ephemeral
    environment.dice.queue_faces(*FACES_FOR_ALL_NINES)
    await alice.click_button(draft, "Re-roll")
    assert "Total **72**" in draft
    assert "Re-roll" not in draft.button_labels
    assert "Change ruling" not in request_card.button_labels

    assert "Earlier: 14 12 13 16 15 8 10 7 = 95" in await ask_gm(alice, draft)
    await alice.click_button(await name_eightfold(alice, draft), "Post to table")
    assert f"2 attempts · 1 re-roll from {gm.mention}" in environment.find_card("## Mira")
    assert "Withdrawn" in environment.find_card("asks for a second chance")


async def test_swaps_exchange_two_scores_and_can_be_undone(gm, alice, draft, request_card):
    await gm.click_button(request_card, "Allow swaps")
    assert "You have **2 swaps**" in draft

    await alice.select_options(draft, "Swap", "Strength", "Charisma")
    assert "`CHA 14 +2` **Charisma** · 5 5 4" in draft
    await alice.select_options(draft, "Swap", "Wisdom", "Intellect")
    assert not draft.select_placeholders
    await alice.click_button(draft, "Undo swap")
    assert "`INT 15 +2`" in draft
    assert "You have **1 swap**" in draft

    await alice.click_button(draft, "Keep these scores")
    assert "Move on without using 1 swap?" in draft


async def test_restart_allows_changing_system(gm, alice, draft, request_card):
    await gm.click_button(request_card, "Allow restart")
    assert "The GM allowed a restart" in draft
    await alice.click_button(draft, "Start over")
    await alice.click_button(draft, "Pool")
    assert "Choose your element" in draft


async def test_denial_includes_note(environment, gm, alice, draft, request_card):
    modal = await gm.click_button(request_card, "Deny")
    await gm.submit_modal(modal, {"Note": "Those are good scores"})
    assert "Those are good scores" in request_card
    assert environment.latest_card.pinged_ids == {alice.id}
    assert "denied the request" in draft
    assert "Re-roll" not in draft.button_labels
    assert "Last time" not in request_card
    assert f"Last time, {gm.mention} denied the request" in await ask_gm(alice, draft)


async def test_ruling_can_be_changed_until_grant_is_used(gm, alice, draft, request_card):
    await gm.click_button(request_card, "Allow re-roll")
    stale_draft = draft.take_snapshot()
    await gm.click_button(request_card, "Change ruling")
    assert "out of date" in await alice.click_button(stale_draft, "Re-roll")

    await gm.click_button(request_card, "Allow swaps")
    decided_card = request_card.take_snapshot()
    await alice.select_options(draft, "Swap", "Strength", "Charisma")
    await gm.click_button(decided_card, "Change ruling")
    assert "Change ruling" not in request_card.button_labels
    assert "You have **1 swap**" in await alice.run_command("/roll-stats")


async def test_request_persists_across_bot_restart_and_token_expiry(
    environment, gm, alice, request_card
):
    await environment.advance_time(days=3)
    await environment.restart_bot()
    await gm.click_button(request_card, "Allow re-roll")
    draft = await alice.click_button(environment.latest_card, "Continue")
    assert "Re-roll" in draft.button_labels


async def test_draft_with_expired_token_refreshes_on_click(
    environment, gm, alice, draft, request_card
):
    await environment.advance_time(minutes=16)
    await gm.click_button(request_card, "Allow re-roll")
    assert "Waiting for the GM" in draft
    await alice.click_button(draft, "Keep these scores")
    assert "Re-roll" in draft.button_labels


@pytest.mark.parametrize("label", ["Allow re-roll", "Deny"])
async def test_player_cannot_decide_request(alice, request_card, label):
    original_text = request_card.text
    error_card = await alice.click_button(request_card, label)
    assert error_card.is_ephemeral
    assert "Only a GM" in error_card
    assert request_card.text == original_text


async def test_continue_button_rejects_other_players(environment, gm, bob, request_card):
    await gm.click_button(request_card, "Allow re-roll")
    assert "another player" in await bob.click_button(environment.latest_card, "Continue")


async def test_stale_ruling_reports_which_gm_decided(environment, gm, alice, request_card):
    second_gm = environment.add_member("Co-GM", can_manage=True)
    stale_card = request_card.take_snapshot()
    await gm.click_button(request_card, "Allow re-roll")
    await second_gm.click_button(stale_card, "Allow swaps")
    assert f"{gm.mention} already allowed a re-roll" in second_gm.latest_card
    assert "swap" not in await alice.run_command("/roll-stats")


async def test_player_can_add_note_and_withdraw_request(alice, draft, request_card):
    modal = await alice.click_button(draft, "Add note")
    await alice.submit_modal(modal, {"Note": "I wanted a bard"})
    assert "I wanted a bard" in request_card
    await alice.click_button(draft, "Withdraw")
    assert "Withdrawn" in request_card
    assert not request_card.button_labels
    assert "Ask GM" in draft.button_labels


async def test_double_click_on_ask_gm_posts_one_request(environment, alice, draft):
    stale_draft = draft.take_snapshot()
    await alice.click_button(draft, "Ask GM")
    assert "out of date" in await alice.click_button(stale_draft, "Ask GM")
    assert len(environment.public_cards) == 1


async def test_queue_lists_requests_with_ruling_buttons(environment, gm, alice, bob, request_card):
    await ask_gm(bob, await roll_eightfold(environment, bob))
    assert "Only a GM" in await alice.run_command("/gm queue")
    queue = await gm.run_command("/gm queue")
    assert "2 requests waiting" in queue

    await gm.click_button(queue, "Allow swaps")
    assert "allowed swaps" in request_card
    await gm.click_button(queue, "Back to the queue")
    assert f"{bob.mention} asks" in queue


async def test_queue_in_request_channel_uses_table_that_posts_there(environment, gm, alice):
    side_channel, request_channel = environment.add_channel("side"), environment.add_channel("desk")
    await gm.copy_for_channel(side_channel).run_command("/table create")
    await set_house_rule(gm.copy_for_channel(side_channel), "Request channel", request_channel)
    await alice.copy_for_channel(side_channel).click_button(
        await roll_eightfold(environment, alice.copy_for_channel(side_channel)), "Ask GM"
    )
    assert "Only a GM" in await alice.copy_for_channel(request_channel).run_command("/gm queue")
    assert "No requests" in await gm.run_command("/gm queue")

    queue = await gm.copy_for_channel(request_channel).run_command("/gm queue")
    assert "allowed swaps" in await gm.copy_for_channel(request_channel).click_button(
        queue, "Allow swaps"
    )


async def test_unsolicited_grant_pings_player_and_omits_scores(environment, gm, alice, draft):
    await gm.run_command("/gm grant", player=alice, grant="reroll")
    [notification] = environment.public_cards
    assert notification.pinged_ids == {alice.id}
    assert "95" not in notification.text.replace(alice.mention, "").replace(gm.mention, "")
    assert "Re-roll" in draft.button_labels


async def test_grant_resolves_open_request(gm, alice, request_card):
    await gm.run_command("/gm grant", player=alice, grant="swaps")
    assert "allowed swaps" in request_card
    assert "No requests" in await gm.run_command("/gm queue")


async def test_unavailable_grant_error_lists_alternatives(environment, gm, alice, bob):
    assert "Pool **32**" in await ask_gm(alice, await roll_runic(environment, alice))
    error_card = await gm.run_command("/gm grant", player=alice, grant="swaps")
    assert "can't use swaps now. You can give a d6 of re-rolls or a restart." in error_card

    await post_eightfold(environment, bob)
    await gm.run_command("/gm grant", player=bob, grant="restart")
    error_card = await gm.run_command("/gm grant", player=bob, grant="restart")
    assert "already allowed a restart" in error_card


async def test_change_approval_notification_names_request_type(environment, gm, alice):
    await post_eightfold(environment, alice)
    editor = await alice.run_command("/character edit")
    modal = await alice.click_button(editor, "Name and details")
    await alice.submit_modal(modal, {"Magic": "Divine"})
    await gm.click_button(await ask_gm(alice, editor), "Approve")
    assert f"{gm.mention} approved the change, {alice.mention}." in environment.latest_card


async def test_ruling_is_not_posted_in_channel_linked_to_another_table(environment, gm, alice):
    side_channel = environment.add_channel("side")
    await roll_eightfold(environment, alice.copy_for_channel(side_channel))
    await gm.click_button(
        await gm.copy_for_channel(side_channel).run_command("/table create"), "Start empty"
    )
    original_messages = environment.get_public_cards(side_channel)

    await gm.run_command("/gm grant", player=alice, grant="reroll")
    await gm.click_button(
        await ask_gm(alice, await alice.run_command("/roll-stats")), "Allow swaps"
    )
    assert environment.get_public_cards(side_channel) == original_messages
    assert "2 swaps" in await alice.click_button(environment.latest_card, "Continue")


async def test_gm_ruling_on_own_draft_is_disclosed_on_sheet(environment, gm):
    draft = await roll_eightfold(environment, gm)
    await gm.click_button(await ask_gm(gm, draft), "Allow re-roll")
    environment.dice.queue_faces(*FACES_FOR_ALL_NINES)
    await gm.click_button(draft, "Re-roll")
    await gm.click_button(await name_eightfold(gm, draft), "Post to table")
    assert "(their own GM)" in environment.find_card("## Mira")

    options_card = await gm.click_button(await gm.run_command("/roll-stats"), "Allow restart")
    assert "Choose your element" in await gm.click_button(options_card, "Pool")
