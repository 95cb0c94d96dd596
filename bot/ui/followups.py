"""Send an interaction's follow-up messages, for which Discord accepts no nonce."""

import aiohttp
import discord

from bot.application.caller import Caller
from bot.ui import payloads
from bot.ui.components import Card
from bot.ui.delivery import send_request

_MAX_SEARCHED_MESSAGES = 100


async def send_followup(
    interaction: discord.Interaction,
    session: aiohttp.ClientSession,
    caller: Caller,
    card: Card,
    *,
    ephemeral: bool,
    after_id: int,
) -> int:
    """Send `card` and return its message id. `after_id` is the previous follow-up's, or 0.

    Before a public follow-up is retried, the channel is searched for the failed attempt. Discord
    cannot list ephemeral messages or a personal table's channel, so those are retried unchecked.
    """
    is_searchable = not (ephemeral or caller.is_personal)
    webhook = interaction.followup
    if is_searchable:
        webhook = discord.Webhook.partial(
            webhook.id, interaction.token, session=session, client=interaction.client
        )
        webhook.type = discord.WebhookType.application

    async def send_message() -> int:
        payload = payloads.build_send_payload(card, caller)
        message: discord.WebhookMessage = await webhook.send(
            ephemeral=ephemeral, wait=True, **payload
        )
        return message.id

    async def find_message_id() -> int | None:
        channel = interaction.client.get_partial_messageable(interaction.channel_id or 0)
        start = discord.Object(after_id or interaction.id)
        async for message in channel.history(limit=_MAX_SEARCHED_MESSAGES, after=start):
            metadata = message.interaction_metadata
            # Only a follow-up has `original_response_message_id`.
            if metadata and metadata.id == interaction.id and metadata.original_response_message_id:
                return message.id
        return None

    return await send_request(send_message, find_message_id if is_searchable else None)
