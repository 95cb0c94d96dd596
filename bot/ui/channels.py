"""Look up channels over HTTP, because the bot has no guild or channel cache."""

import asyncio
from collections.abc import Collection
from functools import partial

import discord
from cachetools import TTLCache

from bot.ui.delivery import UNKNOWN_CHANNEL_CODE, DeliveryError, send_request
from rules.common.errors import UserError

_CATEGORY_TTL_SECONDS = 10
"""Long enough for a command's autocomplete requests to share one lookup."""


class CategoryCache:
    def __init__(self) -> None:
        self._category_ids: TTLCache[int, int | None] = TTLCache(1000, _CATEGORY_TTL_SECONDS)

    async def fetch_category_id(self, client: discord.Client, channel_id: int) -> int | None:
        """Return the id of the category of `channel_id`, or None if it has none."""
        try:
            return self._category_ids[channel_id]
        except KeyError:
            category_id = (await fetch_parent_channel(client, channel_id)).category_id
        self._category_ids[channel_id] = category_id
        return category_id


async def fetch_parent_channel(client: discord.Client, parent_id: int) -> discord.abc.GuildChannel:
    """Fetch the parent of the current thread. Raise `UserError` if Discord does not return it."""
    try:
        channel = await send_request(partial(client.fetch_channel, parent_id))
    except DeliveryError as error:
        if not error.is_permanent:
            raise UserError(
                "Discord didn't tell me where this thread is, so I did nothing. Try again."
            ) from None
        channel = None
    if not isinstance(channel, discord.abc.GuildChannel):
        raise UserError(
            "I can't see this thread's channel, so I can't tell its table and did nothing. Give me"
            " View Channel there, or use /table link in the channel itself."
        )
    return channel


async def find_deleted_channel_ids(
    client: discord.Client, channel_ids: Collection[int]
) -> set[int]:
    """Return those of `channel_ids` that Discord reports as deleted.

    Each is fetched, because a guild's channel list also omits the channels hidden from the bot.
    """

    async def is_deleted(channel_id: int) -> bool:
        try:
            await send_request(partial(client.fetch_channel, channel_id))
        except DeliveryError as error:
            return error.code == UNKNOWN_CHANNEL_CODE
        return False

    results = await asyncio.gather(*map(is_deleted, channel_ids))
    return {channel_id for channel_id, result in zip(channel_ids, results, strict=True) if result}


async def fetch_bot_permissions(
    interaction: discord.Interaction, channel_id: int
) -> discord.Permissions:
    """Return the bot's permissions in `channel_id` of the interaction's guild."""
    client = interaction.client
    try:
        guild = await send_request(
            partial(client.fetch_guild, interaction.guild_id or 0, with_counts=False)
        )
        member, channel = await asyncio.gather(
            send_request(partial(guild.fetch_member, client.user.id if client.user else 0)),
            send_request(partial(guild.fetch_channel, channel_id)),
        )
    except DeliveryError as error:
        if not error.is_permanent:
            raise UserError("Discord didn't show me that channel. Choose it again.") from None
        return discord.Permissions.none()
    return channel.permissions_for(member)
