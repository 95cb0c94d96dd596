"""Track the bot's guild membership and clean up the database every hour."""

import logging
from contextlib import suppress
from functools import partial

import discord
from discord.ext import commands, tasks

from bot.application import cleanup
from bot.client import Statwright
from bot.ui.delivery import DeliveryError, send_request
from storage.errors import DatabaseUnavailableError

log = logging.getLogger(__name__)


class CleanupScheduler(commands.Cog):
    """Schedules cleanup, and polls the guild list because no intent delivers joins or removals."""

    def __init__(self, bot: Statwright) -> None:
        self._bot = bot
        self._store = bot.app.store
        self._checked_guild_ids: set[int] = set()

    async def cog_unload(self) -> None:
        self.run_cleanup.cancel()

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        if not self.run_cleanup.is_running():
            self.run_cleanup.start()

    @commands.Cog.listener()
    async def on_interaction(self, interaction: discord.Interaction) -> None:
        """Record a guild that was joined since the last poll, as it may leave before the next."""
        guild_id = interaction.guild_id
        if guild_id is None or guild_id in self._checked_guild_ids:
            return
        self._checked_guild_ids.add(guild_id)
        with suppress(DeliveryError, DatabaseUnavailableError):
            request = partial(self._fetch_guild_ids, after_id=guild_id - 1, limit=1)
            if interaction.is_guild_integration() and guild_id in await send_request(request):
                await cleanup.record_guild_membership(self._store, [guild_id], None)

    @tasks.loop(hours=1)
    async def run_cleanup(self) -> None:
        with suppress(DeliveryError, DatabaseUnavailableError):
            current_guild_ids = await send_request(self._fetch_guild_ids)
            self._checked_guild_ids = set(current_guild_ids)
            for guild_id in await cleanup.clean_up_database(
                self._store, current_guild_ids, self._bot.is_on_local_shard, discord.utils.utcnow()
            ):
                log.info("Erased the data of server %d, which removed the bot", guild_id)

    async def _fetch_guild_ids(self, after_id: int = 0, limit: int | None = None) -> set[int]:
        after = discord.Object(after_id)
        guilds = self._bot.fetch_guilds(limit=limit, after=after, with_counts=False)
        return {guild.id async for guild in guilds}
