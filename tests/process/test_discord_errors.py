"""Tests of failures that go through discord.py's retry logic, which the simulator omits."""

import asyncio

import pytest

from tests.support.cards import Modal

CALLBACK_ROUTE = ("POST", "/interactions/*")
AMBIGUOUS_FAULTS = [
    {"after_processing": True},
    {"after_processing": True, "resets_connection": True},
    {"resets_connection": True},
]


async def test_429_or_5xx_is_retried_without_rolling_again(loopback, sqlite_url):
    server = loopback.add_server()
    alice = server.add_member("Alice")
    bot = await loopback.start_bot(sqlite_url)
    for number, status in enumerate((429, 502), start=1):
        loopback.inject_error(*CALLBACK_ROUTE, status)
        assert f"Roll {number} ·" in await alice.run_command("/roll", dice="d20")
    await loopback.wait_until_idle()
    assert len(server.public_cards) == 2
    assert alice.last_exchange.payload["token"] not in bot.output


async def test_repeated_5xx_is_retried_within_the_deadline(loopback, sqlite_url):
    alice = loopback.add_server().add_member("Alice")
    await loopback.start_bot(sqlite_url)
    loopback.inject_error(*CALLBACK_ROUTE, 502, times=2)
    assert "Roll 1 ·" in await alice.run_command("/roll", dice="d20")


async def test_modal_is_retried_within_the_deadline(loopback, sqlite_url):
    gm = loopback.add_server().add_member("GM", can_manage=True)
    await loopback.start_bot(sqlite_url)
    await gm.run_command("/roll", dice="d20")
    card = await gm.run_command("/table delete")
    loopback.inject_error(*CALLBACK_ROUTE, 502, times=2)
    assert isinstance(await gm.click_button(card, "Delete"), Modal)


async def test_roll_is_posted_after_response_deadline(loopback, sqlite_url):
    server = loopback.add_server()
    await loopback.start_bot(sqlite_url)
    loopback.inject_delay(*CALLBACK_ROUTE, 3.1)
    await asyncio.gather(
        server.add_member("Alice").run_command("/roll", dice="d20"), return_exceptions=True
    )
    await server.find_card("Roll 1 ·")


async def test_redelivered_interaction_posts_no_second_message(loopback, sqlite_url):
    server = loopback.add_server()
    alice = server.add_member("Alice")
    await loopback.start_bot(sqlite_url)
    await alice.run_command("/roll", dice="d20")
    alice.redeliver_interaction()
    await loopback.wait_until(
        lambda: alice.last_exchange.error_codes == [40060], "the second response"
    )
    await loopback.wait_until_idle()
    assert len(server.public_cards) == 1
    assert not alice.last_exchange.followups


async def test_lost_response_or_acknowledgement_posts_one_card(loopback, sqlite_url):
    server = loopback.add_server()
    alice = server.add_member("Alice")
    await loopback.start_bot(sqlite_url)
    for number, fault in enumerate(AMBIGUOUS_FAULTS, start=1):
        loopback.inject_error(*CALLBACK_ROUTE, 502, **fault)
        assert f"Roll {number} ·" in await alice.run_command("/roll", dice="d20")
        if "after_processing" in fault:
            await loopback.wait_until(lambda: alice.last_exchange.error_codes, "the retry")
        await loopback.wait_until_idle()
        assert len(server.public_cards) == number


async def test_retried_channel_message_is_posted_once(loopback, sqlite_url):
    server = loopback.add_server()
    await loopback.start_bot(sqlite_url)
    loopback.inject_error(*CALLBACK_ROUTE, 404, 10062)
    loopback.inject_error("POST", "/channels/*", 502, after_processing=True, resets_connection=True)
    with pytest.raises(AssertionError, match="No response"):
        await server.add_member("Alice").run_command("/roll", dice="d20")
    assert sum(path.startswith("/channels/") for _, path, _ in loopback.rest.requests) == 2
    assert len(server.public_cards) == 1


async def test_retried_public_followup_is_posted_once(loopback, sqlite_url):
    server = loopback.add_server()
    gm = server.add_member("GM", can_manage=True)
    await loopback.start_bot(sqlite_url)
    await gm.run_command("/foe add", name="Ogre", hp="10")
    await loopback.wait_until_idle()
    fight_card = await server.find_card("Roll for initiative")

    for number, fault in enumerate(AMBIGUOUS_FAULTS, start=1):
        card_count = len(server.public_cards)
        loopback.inject_error("POST", "/webhooks/*", 502, **fault)
        await gm.click_button(fight_card, "Start" if number == 1 else "Next turn")
        await loopback.wait_until_idle(1.5)
        assert loopback.rest.faults[-1].remaining_count == 0
        assert len(server.public_cards) == card_count + 1
        assert sum("is up · round" in card for card in server.public_cards) == 1


async def test_public_followup_is_retried_without_channel_history(loopback, sqlite_url):
    server = loopback.add_server()
    gm = server.add_member("GM", can_manage=True)
    await loopback.start_bot(sqlite_url)
    await gm.run_command("/foe add", name="Ogre", hp="10")
    fight_card = await server.find_card("Roll for initiative")
    await loopback.wait_until_idle()
    loopback.inject_error("GET", "/channels/*/messages", 403, 50001)
    loopback.inject_error("POST", "/webhooks/*", 502)
    await gm.click_button(fight_card, "Start")
    await server.find_card("round 1")


async def test_burst_is_answered_with_256_file_descriptors(loopback, sqlite_url):
    alice = loopback.add_server().add_member("Alice")
    bot = await loopback.start_bot(sqlite_url, descriptor_limit=256)
    loopback.inject_delay(*CALLBACK_ROUTE, 0.3, times=None)
    cards = await asyncio.gather(*(alice.run_command("/roll", dice="d6") for _ in range(300)))
    assert len({card.id for card in cards}) == 300
    assert "WARNING" not in bot.output


async def test_refused_command_sync_reports_its_cause(loopback, sqlite_url):
    loopback.inject_error("PUT", "/applications/*/commands", 400, 30034)
    bot = loopback.create_bot(sqlite_url)
    bot.spawn_process()
    assert await bot.wait_for_exit() == 1
    assert "refused the list of commands" in bot.output
    assert "30034): Injected by the test" in bot.output
