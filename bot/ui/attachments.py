"""Download a file attached to a command."""

import asyncio

import discord

from bot.ui.delivery import DeliveryError, send_request
from rules.common.errors import UserError
from rules.common.uploads import require_size_within_limit

_DOWNLOAD_TIMEOUT_SECONDS = 20


async def download_attachment(
    attachment: discord.Attachment, max_bytes: int, file_description: str
) -> bytes:
    require_size_within_limit(attachment.size, max_bytes, file_description)
    try:
        async with asyncio.timeout(_DOWNLOAD_TIMEOUT_SECONDS):
            return await send_request(attachment.read)
    except DeliveryError, TimeoutError:
        raise UserError("I couldn't download that file from Discord. Send it again.") from None
