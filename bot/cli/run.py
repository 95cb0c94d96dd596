"""The `statwright run` subcommand."""

import asyncio
import gc
import logging
import signal
from contextlib import suppress

import aiohttp
import click
import discord

from bot import event_loop
from bot.application.database_ownership import claim_database
from bot.cleanup_scheduler import CleanupScheduler
from bot.client import Statwright
from bot.connector import create_connector
from bot.disk_persistence import inspect_host
from bot.job_scheduler import JobScheduler
from bot.logging_setup import configure_logging
from bot.settings import TOKEN_INSTRUCTIONS, Settings, read_settings
from bot.workers.compendium import preload_compendium
from rules.common.errors import UserError
from storage.engines import describe_database

log = logging.getLogger(__name__)

_INVITE_PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, attach_files=True
)
_TOKEN_REJECTED_MESSAGE = f"Discord rejected DISCORD_TOKEN. {TOKEN_INSTRUCTIONS}"
_CLOSE_CODE_MESSAGES = {
    4004: _TOKEN_REJECTED_MESSAGE,
    4010: "Discord rejected the shards. Check SHARD_COUNT and SHARD_IDS.",
    4011: "The bot is in too many servers for its shards. Raise SHARD_COUNT, or leave it unset.",
}


class _HostedStatwright(Statwright):
    """A bot with a persistent database, which must belong to the token's application."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(
            settings.database_url,
            shard_count=settings.shard_count,
            shard_ids=sorted(settings.shard_ids) or None,
            connector=create_connector(),
        )
        self._new_application_id = settings.new_application_id

    async def setup_hook(self) -> None:
        """Check the application first, because the command sync would overwrite its commands."""
        await self.app.store.open_database()
        await claim_database(
            self.app.store,
            self.application_id or 0,
            self._new_application_id,
            lambda: (guild.id async for guild in self.fetch_guilds(limit=None, with_counts=False)),
        )
        await super().setup_hook()
        await self.add_cog(JobScheduler(self))


@click.command("run")
def command() -> None:
    """Run the bot, with the settings in the environment or .env."""
    settings = read_settings()
    token = settings.require_token()
    settings.require_persistent_database(inspect_host())
    with suppress(KeyboardInterrupt):
        event_loop.run_coroutine(_serve_until_stopped(settings, token))


async def _serve_until_stopped(settings: Settings, token: str) -> None:
    bot = _HostedStatwright(settings)
    configure_logging([token, bot.app.store.url.password])
    serve_task = asyncio.create_task(_serve_bot(bot, token))
    with suppress(NotImplementedError):
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, serve_task.cancel)
    try:
        with suppress(asyncio.CancelledError):
            await serve_task
    finally:
        await bot.close()


async def _serve_bot(bot: Statwright, token: str) -> None:
    try:
        await bot.login(token)
        await preload_compendium()
        await bot.add_cog(CleanupScheduler(bot))
        await _throttle_logins(bot)
        invite_url = discord.utils.oauth_url(
            bot.application_id or 0, permissions=_INVITE_PERMISSIONS
        )
        click.echo(
            f"Statwright is running, with its data in {describe_database(bot.app.store.url)}"
        )
        click.echo(f"Add it to a server with this link:\n{invite_url}")
        click.echo(_format_user_install_advice(bot))
        _tune_garbage_collector()
        await bot.connect()
    except discord.LoginFailure:
        raise UserError(_TOKEN_REJECTED_MESSAGE) from None
    except discord.ConnectionClosed as close_error:
        default_message = (
            f"Discord closed the connection with code {close_error.code}. Start the bot again."
        )
        raise UserError(_CLOSE_CODE_MESSAGES.get(close_error.code, default_message)) from None
    except discord.HTTPException as error:
        raise UserError(f"Discord answered with error {error}. Try again later.") from None
    except aiohttp.ClientConnectorCertificateError as error:
        raise UserError(
            f"Discord's certificate can't be verified: {error.certificate_error}. Check this"
            " computer's date. Behind a proxy, set SSL_CERT_FILE to the proxy's certificate."
        ) from None
    except aiohttp.ClientError, OSError, discord.GatewayNotFound:
        raise UserError("Discord can't be reached. Check the connection, then try again.") from None


def _format_user_install_advice(bot: Statwright) -> str:
    if not bot.supports_user_install:
        return (
            "To let players use it anywhere, tick User Install on the application's Installation"
            " page, then start the bot again."
        )
    return (
        "Add it to your own account, to use it anywhere, with this link:\n"
        f"https://discord.com/oauth2/authorize?client_id={bot.application_id}"
        "&integration_type=1&scope=applications.commands"
    )


def _tune_garbage_collector() -> None:
    """Reduce garbage collection pauses.

    By default the collector runs every few commands, and a full collection blocks them while it
    traverses every module.
    """
    gc.freeze()
    gc.set_threshold(20_000)


async def _throttle_logins(bot: Statwright) -> None:
    """Delay the connection if less than half of the daily session start limit remains.

    Discord resets a token that exhausts the limit, which a crash loop would soon do.
    """
    limits = await bot.fetch_session_start_limits()
    if limits.remaining < limits.total / 2:
        remaining_starts = limits.remaining // len(bot.shard_ids or range(bot.shard_count or 1))
        delay_seconds = limits.reset_after / 1000 / (remaining_starts + 1)
        log.warning(
            "Only %d logins are left today. Waiting %.0f s.", limits.remaining, delay_seconds
        )
        await asyncio.sleep(delay_seconds)
