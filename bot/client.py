"""The Discord client: opens the database, registers commands and dispatches interactions."""

import asyncio
import inspect
import logging
from typing import Any

import aiohttp
import discord
from discord import app_commands
from discord.ext import commands

from bot import cogs, features
from bot.application.caller import App, DiceFactory
from bot.discovery import import_submodules
from bot.ui import widgets
from bot.ui.dispatcher import Dispatcher
from bot.ui.interaction_context import InteractionContext
from bot.ui.limiter import RateLimiter
from bot.workers.pool import WorkerPool
from rules.common.errors import UserError
from rules.fairness.dice_source import SeededDiceSource
from storage.store import Store

log = logging.getLogger(__name__)

_SHUTDOWN_TIMEOUT_SECONDS = 20
_ROUTED_INTERACTION_TYPES = (
    discord.InteractionType.component,
    discord.InteractionType.modal_submit,
)


class Statwright(commands.AutoShardedBot):
    def __init__(
        self,
        database_url: str,
        *,
        dice: DiceFactory = SeededDiceSource,
        limiter: RateLimiter | None = None,
        shard_count: int | None = 1,
        shard_ids: list[int] | None = None,
        connector: aiohttp.BaseConnector | None = None,
    ) -> None:
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        logging.getLogger("discord.state").addFilter(_is_relevant_record)
        shard_options: dict[str, Any] = {"shard_count": shard_count, "shard_ids": shard_ids}
        super().__init__(
            commands.when_mentioned,
            help_command=None,
            # Interactions need no intent, and `guilds` would cache every channel, role and emoji.
            intents=discord.Intents.none(),
            guild_ready_timeout=0,
            connector=connector,
            max_messages=None,
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(
                guild=True, dm_channel=True, private_channel=True
            ),
            allowed_installs=app_commands.AppInstallationType(guild=True, user=True),
            **shard_options,
        )
        self.app = App(Store(database_url), dice, WorkerPool())
        handler_modules = [*import_submodules(features), *import_submodules(widgets)]
        self.dispatcher = Dispatcher(self.app, limiter or RateLimiter(), handler_modules, connector)
        self.tree.error(self._handle_command_error)

    @property
    def supports_user_install(self) -> bool:
        """False if the application's Installation page enables only Guild Install."""
        application = self.application
        return not (
            application
            and application.guild_integration_config
            and not application.user_integration_config
        )

    async def setup_hook(self) -> None:
        await self.app.store.open_database()
        for module in import_submodules(cogs):
            for _, member_class in inspect.getmembers(module, inspect.isclass):
                if (
                    issubclass(member_class, commands.Cog)
                    and member_class.__module__ == module.__name__
                ):
                    await self.add_cog(member_class())
        if not self.supports_user_install:
            self.tree.allowed_installs.user = self.tree.allowed_contexts.private_channel = False
        await self._sync_commands()

    async def close(self) -> None:
        """Disconnect from the gateway, wait for in-flight interactions, then release resources."""
        await asyncio.gather(*(shard.disconnect() for shard in self.shards.values()))
        await self.dispatcher.wait_until_idle(_SHUTDOWN_TIMEOUT_SECONDS)
        await self.dispatcher.close_session()
        await super().close()
        await self.app.store.close_database()
        await self.app.workers.close_pool()

    def is_on_local_shard(self, scope_id: int) -> bool:
        return self.shard_ids is None or (scope_id >> 22) % self.shard_count in self.shard_ids

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type in _ROUTED_INTERACTION_TYPES:
            await self.dispatcher.dispatch_interaction(
                interaction, self.dispatcher.route_interaction
            )

    async def on_shard_disconnect(self, shard_id: int) -> None:
        self.dispatcher.clock.disconnected_shard_ids.add(shard_id)

    async def on_shard_connect(self, shard_id: int) -> None:
        self.dispatcher.clock.disconnected_shard_ids.discard(shard_id)

    on_shard_resumed = on_shard_connect

    async def _handle_command_error(
        self, interaction: discord.Interaction, error: app_commands.AppCommandError
    ) -> None:
        """Report a command that failed before reaching its handler.

        Handlers report their own errors.
        """

        async def raise_error(_: InteractionContext) -> None:
            if isinstance(error, app_commands.CommandInvokeError):
                raise error.original
            raise UserError("That command has changed. Reload Discord, then try it again.")

        if interaction.type is discord.InteractionType.application_command:
            await self.dispatcher.dispatch_interaction(interaction, raise_error)

    async def _sync_commands(self) -> None:
        """Upload the commands if they differ from the registered ones. Uploads are rate-limited."""
        local_commands = [command.to_dict(self.tree) for command in self.tree.get_commands()]
        registered_commands = await self.http.get_global_commands(self.application_id or 0)
        if sorted(map(_normalize_command, local_commands)) != sorted(
            map(_normalize_command, registered_commands)
        ):
            try:
                await self.tree.sync()
            except discord.HTTPException as error:
                raise UserError(
                    f"Discord refused the list of commands: {error}\nFix that cause or wait for it"
                    " to pass, then start the bot again."
                ) from None
            log.info("Sent %d commands to Discord", len(local_commands))


def _is_relevant_record(record: logging.LogRecord) -> bool:
    """Return False for discord.py's warning about the deliberately disabled `guilds` intent."""
    return not record.getMessage().startswith("Guilds intent")


_COMPARED_KEYS = (
    *("name", "description", "type", "value", "required", "autocomplete", "choices", "options"),
    *("min_value", "max_value", "min_length", "max_length", "channel_types", "contexts"),
    *("default_member_permissions", "integration_types", "nsfw"),
)
_DEFAULT_VALUES = ("None", "False", "[]", "")


def _normalize_command(payload: Any) -> str:  # noqa: ANN401
    """Return a comparable form of `payload`, without ids or default values."""
    if isinstance(payload, list):
        return str([_normalize_command(item) for item in payload])
    if isinstance(payload, dict):
        normalized_fields = {key: _normalize_command(payload.get(key)) for key in _COMPARED_KEYS}
        return str(
            {key: value for key, value in normalized_fields.items() if value not in _DEFAULT_VALUES}
        )
    return str(payload)
