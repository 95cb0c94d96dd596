"""Run the bot against a simulated Discord server with a browser interface."""

import asyncio
import tempfile
import webbrowser
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import click
import discord
import simcord
from simcord.preview import Preview

from bot.client import Statwright
from bot.demo.simcord_internals import PageRefresher, inject_auto_scroll
from rules.common.errors import UserError

_POLL_INTERVAL_SECONDS = 0.2
_PLAYER_NAMES = ("Alice", "Bob", "Carol", "Dan")
_WELCOME_MESSAGE = """\
The Statwright demo is at {url}

  1. As Alice, type /roll-stats in the message box. Press Roll, then Ask GM.
  2. Switch "Viewing as" to GM, and rule on her request.
  3. Switch back to Alice, press Continue, and finish the sheet.
  4. Try /sheet, /check, /roll and /help. Bob, Carol and Dan are players too.

Open the address in more tabs to play several people side by side.
Nothing is kept. Press Ctrl-C to stop."""


async def run_demo(*, open_browser: bool, port: int | None) -> None:
    """Serve the demo until Ctrl-C, or until the page ends its session."""
    with tempfile.TemporaryDirectory(prefix="statwright-demo-") as data_directory:
        bot = Statwright(f"sqlite:///{Path(data_directory, 'demo.db')}")
        # Ctrl-C, the normal way to exit, is delivered as a task cancellation.
        with suppress(asyncio.CancelledError):
            async with simcord.run(bot, check_errors=False, settle_timeout=20) as env:
                try:
                    await _serve_preview(env, open_browser=open_browser, port=port)
                finally:
                    await bot.close()


async def _serve_preview(env: simcord.Env, *, open_browser: bool, port: int | None) -> None:
    _sync_clock(env)
    preview = _create_preview(env, port)
    inject_auto_scroll(preview)
    await env.settle()
    try:
        await preview.__aenter__()
    except OSError as error:
        raise UserError(f"Port {port} cannot be used. Choose another with --port.") from error
    click.echo(_WELCOME_MESSAGE.format(url=preview.url))
    if open_browser:
        await asyncio.to_thread(webbrowser.open, preview.url)
    sync_task = asyncio.create_task(_sync_pages(env, preview))
    try:
        await preview.wait_closed()
    finally:
        sync_task.cancel()
        await preview.close()


def _create_preview(env: simcord.Env, port: int | None) -> Preview:
    guild = env.create_guild("Statwright demo")
    channel = guild.create_text_channel("table", topic="Type /roll-stats to make a character")
    admin_role = guild.create_role("Admins", permissions=discord.Permissions(manage_guild=True))
    viewers = [
        *(guild.add_member(env.create_user(name)) for name in _PLAYER_NAMES),
        guild.add_member(env.create_user("GM"), roles=[admin_role]),
    ]
    env.backend.edit_bot_profile("Statwright")
    return env.preview(channel, viewers=viewers, layout="channel", port=port)


def _sync_clock(env: simcord.Env) -> None:
    """Advance the simulated clock to the current time.

    It never advances by itself, and rate limits and timestamps depend on it.
    """
    env.backend.advance_clock(max(0, (datetime.now(UTC) - env.now()).total_seconds()))


async def _sync_pages(env: simcord.Env, preview: Preview) -> None:
    """Propagate changes made in one browser tab to the other tabs."""
    refresher = PageRefresher(preview)
    request_count = 0
    while True:
        await asyncio.sleep(_POLL_INTERVAL_SECONDS)
        if refresher.is_action_running:
            continue
        _sync_clock(env)
        has_changed = any(map(_may_change_message, env.http_requests[request_count:]))
        request_count = len(env.http_requests)
        refresher.refresh_idle_pages(has_changed=has_changed)


def _may_change_message(request: simcord.HttpLogEntry) -> bool:
    autocomplete_type = discord.InteractionResponseType.autocomplete_result.value
    return not (isinstance(request.json, dict) and request.json.get("type") == autocomplete_type)
