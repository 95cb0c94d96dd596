"""When a request to Discord fails, saved changes persist and the user is told the next step."""

import pytest

from bot.ui.limiter import RateLimiter
from tests.support.characters import ask_gm, post_eightfold, roll_eightfold
from tests.support.tables import set_house_rule

INITIAL_RESPONSE_ENDPOINT = ("POST", "/interactions/*/*/callback")
FOLLOWUP_ENDPOINT = ("POST", "/webhooks/*/*")
REQUEST_TEXT = "asks for a second chance"


@pytest.mark.parametrize(("status", "code"), [(404, 10062), (404, 10015), (401, 50027), (500, 0)])
async def test_roll_is_posted_in_channel_if_response_fails(environment, alice, status, code):
    environment.inject_error(*INITIAL_RESPONSE_ENDPOINT, status, code, times=None)
    with environment.expect_errors() as errors:
        await alice.run_command("/roll", dice="d20")
    assert not errors
    assert "Roll 1 ·" in environment.latest_card


async def test_failed_ephemeral_response_is_not_posted_publicly(environment, alice):
    environment.inject_error(*INITIAL_RESPONSE_ENDPOINT, 404, 10062)
    with environment.expect_errors() as errors:
        assert await roll_eightfold(environment, alice) is None
    assert not errors
    assert not environment.public_cards
    assert "Total **95**" in await alice.run_command("/roll-stats")


async def test_hidden_roll_posts_only_stub_if_response_fails(environment, alice):
    environment.inject_error(*INITIAL_RESPONSE_ENDPOINT, 404, 10062)
    with environment.expect_errors():
        await alice.run_command("/roll", dice="d20 Pickpocket", visibility="private")
    [stub] = environment.public_cards
    assert "Pickpocket" not in stub
    assert "Pickpocket" in await alice.click_button(stub, "View")


async def test_roll_blocked_by_automod_is_saved_and_reported(environment, alice):
    environment.inject_error(*INITIAL_RESPONSE_ENDPOINT, 400, 200000)
    error_card = await alice.run_command("/roll", dice="d20")
    assert error_card.is_ephemeral
    assert "That is saved, but I couldn't post that: this server's AutoMod" in error_card
    assert "/dice log shows it" in error_card
    assert not environment.public_cards


@pytest.mark.parametrize(("status", "code"), [(404, 10015), (401, 50027)])
async def test_request_is_posted_in_channel_if_token_expired(environment, alice, status, code):
    draft = await roll_eightfold(environment, alice)
    environment.inject_error(*FOLLOWUP_ENDPOINT, status, code)
    await alice.click_button(draft, "Ask GM")
    assert REQUEST_TEXT in environment.latest_card


async def test_undelivered_request_is_posted_when_draft_is_reopened(environment, gm, alice):
    draft = await roll_eightfold(environment, alice)
    environment.inject_error(*FOLLOWUP_ENDPOINT, 503)
    environment.inject_error("POST", "/channels/*/messages", 503)
    await alice.click_button(draft, "Ask GM")
    assert not environment.public_cards
    assert "That is saved" in alice.latest_card
    assert "/gm queue" in alice.latest_card
    assert "Allow re-roll" in (await gm.run_command("/gm queue")).button_labels
    await alice.run_command("/roll-stats")
    assert REQUEST_TEXT in environment.latest_card


async def test_deleted_request_card_is_reposted(environment, gm, alice):
    environment.delete_card(await ask_gm(alice, await roll_eightfold(environment, alice)))
    draft = await alice.run_command("/roll-stats")
    [request] = environment.public_cards
    await gm.click_button(request, "Allow re-roll")
    assert "Re-roll" in draft.button_labels


async def test_ruling_from_queue_works_without_request_card(environment, gm, alice):
    environment.delete_card(await ask_gm(alice, await roll_eightfold(environment, alice)))
    await gm.click_button(await gm.run_command("/gm queue"), "Allow re-roll")
    assert (
        "Re-roll" in (await alice.click_button(environment.latest_card, "Continue")).button_labels
    )


@pytest.mark.parametrize("code", [50083, 160005])
async def test_request_in_archived_or_locked_thread_is_reposted(environment, alice, code):
    thread = environment.add_thread("session zero")
    await ask_gm(
        alice.copy_for_channel(thread),
        await roll_eightfold(environment, alice.copy_for_channel(thread)),
    )
    environment.inject_error("PATCH", f"/channels/{thread.id}/messages/*", 400, code)
    await alice.run_command("/roll-stats")
    assert REQUEST_TEXT in environment.latest_card


async def test_player_is_pinged_in_gm_channel_if_thread_is_locked(environment, gm, alice):
    thread = environment.add_thread("session zero")
    await ask_gm(
        alice.copy_for_channel(thread),
        await roll_eightfold(environment, alice.copy_for_channel(thread)),
    )
    environment.inject_error("*", f"/channels/{thread.id}/messages*", 403, 160005, times=None)
    await gm.click_button(await gm.run_command("/gm queue"), "Allow re-roll")
    assert environment.latest_card.pinged_ids == {alice.id}
    assert "couldn't post where the draft began" in gm.latest_card


@pytest.mark.parametrize("permission", ["view_channel", "send_messages"])
async def test_request_falls_back_to_current_channel_without_permission(
    environment, gm, alice, permission
):
    request_channel = environment.add_channel("requests")
    await set_house_rule(gm, "Request channel", request_channel)
    environment.deny_permissions(permission, channel=request_channel)
    await alice.click_button(await roll_eightfold(environment, alice), "Ask GM")
    assert REQUEST_TEXT in environment.latest_card
    assert not environment.get_public_cards(request_channel)


async def test_request_and_ruling_need_no_channel_permissions(environment, gm, alice):
    environment.deny_permissions("view_channel", "send_messages")
    request = await ask_gm(alice, await roll_eightfold(environment, alice))
    await gm.click_button(request, "Allow re-roll")
    draft = await alice.click_button(environment.latest_card, "Continue")
    assert "Re-roll" not in (await alice.click_button(draft, "Re-roll")).button_labels


async def test_rate_limit_applies_per_user(environment, alice, bob):
    environment.limiter = RateLimiter(burst=2, per_second=0.01)
    await environment.restart_bot()
    for _ in range(2):
        await alice.run_command("/roll", dice="d20")
    error_card = await alice.run_command("/roll", dice="d20")
    assert error_card.is_ephemeral
    assert "too fast for me, so I did nothing" in error_card
    assert "Roll 3 ·" in await bob.run_command("/roll", dice="d20")
    await environment.advance_time(minutes=2)
    assert "Roll 4 ·" in await alice.run_command("/roll", dice="d20")


async def test_source_card_is_edited_after_late_response(environment, gm, alice):
    await post_eightfold(environment, alice)
    group_check = await gm.run_command("/gm call", name="Agility", difficulty=10)
    request = await ask_gm(environment.bob, await roll_eightfold(environment, environment.bob))
    environment.inject_error(*INITIAL_RESPONSE_ENDPOINT, 404, 10062, times=2)
    with environment.expect_errors() as errors:
        await alice.click_button(group_check, "Roll")
        await gm.click_button(request, "Allow re-roll")
    assert not errors
    assert "1 of 1 rolled" in group_check
    assert "Allow re-roll" not in request.button_labels


async def test_failed_edit_is_reported(environment, gm, alice):
    await ask_gm(alice, await roll_eightfold(environment, alice))
    environment.inject_error("PATCH", "/channels/*/messages/*", 403, 50001)
    await gm.click_button(await gm.run_command("/gm queue"), "Allow re-roll")
    assert "That is saved, but I couldn't update an earlier card: I lack" in gm.latest_card


async def test_deferred_answer_pings(environment, gm, alice):
    await post_eightfold(environment, alice)
    environment.bot.dispatcher.clock.disconnected_shard_ids.add(0)  # Forces a deferral.
    card_count = len(environment.public_cards)
    await gm.run_command("/gm call", name="Agility", difficulty=10)
    [card] = environment.public_cards[card_count:]
    assert card.pinged_ids == {alice.id}


async def test_file_is_uploaded_after_deferral(environment, alice):
    card = await alice.run_command("/odds", dice="20d6")
    [response] = [body for body in environment.request_bodies if "type" in body]
    assert response["type"] == 5
    assert card.payload["attachments"]
