"""Tests of character creation under concurrent clicks and process kills."""

import asyncio

import pytest

from tests.support.cards import Card


@pytest.fixture
async def bot(loopback, database_url, server):  # noqa: ARG001 - must be created before the bot
    return await loopback.start_bot(database_url)


@pytest.fixture
def server(loopback):
    return loopback.add_server()


def get_score_lines(draft: Card):
    return [line for line in draft.text.splitlines() if line.startswith("`")]


@pytest.mark.usefixtures("bot")
async def test_concurrent_gm_clicks_produce_one_ruling(loopback, server):
    gms = [server.add_member(name, can_manage=True) for name in ("First", "Second")]
    for index in range(5):
        player = server.add_member(f"Player {index}")
        await player.click_button(await player.run_command("/roll-stats", method="roll"), "Ask GM")
        request = (await server.find_card(f"{player.mention} asks")).take_snapshot()
        await asyncio.gather(
            gms[0].click_button(request, "Allow re-roll"),
            gms[1].click_button(request, "Allow swaps"),
        )
        await loopback.wait_until_idle(0.1)

        draft = await player.run_command("/roll-stats")
        assert ("Re-roll" in draft.button_labels) != bool(draft.select_placeholders)
        assert sum(player.id in card.pinged_ids for card in server.public_cards) == 1
        winner = gms[bool(draft.select_placeholders)]
        assert f"**{winner.mention} allowed" in await server.find_card(f"{player.mention} asks")


async def test_dice_and_buttons_survive_sigkill(server, bot):
    gm, alice = server.add_member("GM", can_manage=True), server.add_member("Alice")
    draft = await alice.run_command("/roll-stats", method="roll")
    original_scores = get_score_lines(draft)
    await alice.click_button(draft, "Ask GM")
    request = await server.find_card("asks for a second chance")

    await bot.kill_process()
    await bot.start_process()
    assert get_score_lines(await alice.run_command("/roll-stats")) == original_scores
    await gm.click_button(request, "Allow re-roll")
    notification = await server.find_card(f"re-roll, {alice.mention}")

    await bot.kill_process()
    await bot.start_process()
    assert "Re-roll" in (await alice.click_button(notification, "Continue")).button_labels


@pytest.mark.usefixtures("bot")
async def test_double_click_consumes_reroll_once(server):
    gm, alice = server.add_member("GM", can_manage=True), server.add_member("Alice")
    await alice.run_command("/roll-stats", method="roll")
    await gm.run_command("/gm grant", player=alice, grant="reroll")
    draft = (await alice.run_command("/roll-stats")).take_snapshot()
    await asyncio.gather(*(alice.click_button(draft, "Re-roll") for _ in range(5)))

    await alice.click_button(await alice.run_command("/roll-stats"), "Ask GM")
    assert (await server.find_card("asks for a second chance")).text.count("Earlier:") == 1
