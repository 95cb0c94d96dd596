"""Tests that validating and rendering files in a worker does not block other interactions."""

import asyncio
import sys

import psutil
import pytest

from tests.support.system_files import SMALL_SYSTEM_SOURCE, to_attachment


@pytest.fixture
async def bot_and_members(loopback, sqlite_url):
    """Return a running bot, a GM with a posted sheet, and another player."""
    server = loopback.add_server()
    gm, bob = server.add_member("GM", can_manage=True), server.add_member("Bob")
    bot = await loopback.start_bot(sqlite_url)
    draft = await gm.run_command("/roll-stats", system="eightfold", method="roll")
    modal = await gm.click_button(draft, "Keep these scores")
    await gm.click_button(
        await gm.submit_modal(modal, {"Name": "Mira", "Magic": "None"}), "Post to table"
    )
    return bot, gm, bob


@pytest.mark.skipif(sys.platform == "win32", reason="A venv's launcher hides the real process")
async def test_suspended_worker_does_not_block_other_commands(loopback, bot_and_members):
    bot, gm, bob = bot_and_members
    await gm.run_command("/character export", format="png")
    [worker] = psutil.Process(bot.pid).children()
    for command, options, expected_text in (
        ("/character export", {}, "PDF (A4)"),
        ("/system upload", {"file": to_attachment(SMALL_SYSTEM_SOURCE)}, "Use this file"),
    ):
        worker.suspend()
        try:
            previous_exchange, blocked_task = (
                gm.last_exchange,
                asyncio.create_task(gm.run_command(command, **options)),
            )
            await loopback.wait_until(
                lambda previous=previous_exchange: (
                    gm.last_exchange is not previous and gm.last_exchange.initial_response_seconds
                )
            )
            assert "d20" in await bob.run_command("/roll", dice="d20")
            assert "Mira" in await bob.run_command("/party")
            assert not blocked_task.done()
        finally:
            worker.resume()
        card = await blocked_task
        assert card.is_ephemeral
        assert expected_text in card


async def test_failed_download_is_reported_and_oversized_file_is_not_downloaded(
    loopback, bot_and_members
):
    _, gm, _ = bot_and_members
    loopback.inject_error("GET", "/attachments/*", 404)
    assert "over 200 kB" in await gm.run_command(
        "/system upload", file=to_attachment("#" * 200_001)
    )
    assert "couldn't download" in await gm.run_command(
        "/system upload", file=to_attachment(SMALL_SYSTEM_SOURCE)
    )


async def test_concurrent_uploads_require_one_gm_to_reconfirm(loopback, sqlite_url):
    server = loopback.add_server()
    gms = [server.add_member(name, can_manage=True) for name in ("Kim", "Lee")]
    await loopback.start_bot(sqlite_url)
    confirmations = [
        await gm.run_command(
            "/system upload", file=to_attachment(f"{SMALL_SYSTEM_SOURCE}# {gm.name}")
        )
        for gm in gms
    ]
    responses = await asyncio.gather(
        *(gm.click_button(confirmations[index], "Apply") for index, gm in enumerate(gms))
    )
    assert sorted("changed meanwhile" in card for card in responses) == [False, True]
