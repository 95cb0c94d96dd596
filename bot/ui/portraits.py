"""Add the portrait that `Card.portrait` references to a card.

An upload delays a message, so a roll never carries one: it links to a recent upload in the same
channel, or else is sent without the portrait and then edited.
"""

from contextlib import suppress
from copy import replace
from datetime import timedelta

import discord
from cachetools import LRUCache
from discord import ComponentType

from bot.application import portraits
from bot.application.caller import Caller
from bot.ui import payloads
from bot.ui.components import MAX_COMPONENTS, Card, File, build_section, walk_components
from bot.ui.delivery import DeliveryError, send_request
from rules.common.errors import UserError

_FILE_NAME = "portrait.webp"
_MAX_URL_AGE = timedelta(hours=4)
"""Attachment URLs expire after a day, and earlier if a moderator deletes their message."""
_EXPIRY_PARAMETER = "ex="
_MAX_CACHED_URLS = 2000


class PortraitUrlCache:
    """The attachment URLs of portraits in recent public messages."""

    def __init__(self) -> None:
        self._message_ids: LRUCache[tuple[int, str], int] = LRUCache(_MAX_CACHED_URLS)
        self._urls: LRUCache[int, str] = LRUCache(_MAX_CACHED_URLS)

    def link_portrait(self, card: Card, caller: Caller) -> Card:
        """Return `card` with a link to its portrait, or unchanged if no URL is cached."""
        if card.portrait is None:
            return card
        message_id = self._message_ids.get(
            (caller.channel_hierarchy_ids[0], card.portrait.digest), 0
        )
        is_recent = caller.created_at - discord.utils.snowflake_time(message_id) < _MAX_URL_AGE
        url = self._urls.get(message_id)
        return _insert_thumbnail(card, url) if url and is_recent else card

    def store_url(self, digest: str, channel_id: int, message: discord.Message) -> None:
        for attachment in message.attachments:
            # Only Discord signs its URLs. The demo's page cannot show another message's file.
            if attachment.filename == _FILE_NAME and _EXPIRY_PARAMETER in attachment.url:
                self._message_ids[channel_id, digest] = message.id
                self._urls[message.id] = attachment.url

    def discard_url(self, message_id: int) -> None:
        """Stop linking to the attachment of `message_id`, which an edit is about to remove."""
        self._urls.pop(message_id, None)


async def attach_portrait(caller: Caller, card: Card) -> Card:
    """Return `card` with its portrait as a file. A missing portrait is omitted."""
    if card.portrait is None:
        return card
    with suppress(UserError):
        if thumbnail := await portraits.get_thumbnail(caller, card.portrait.character_id):
            return _insert_thumbnail(
                card, f"attachment://{_FILE_NAME}", File(_FILE_NAME, thumbnail)
            )
    return replace(card, portrait=None)


async def add_portrait_to_response(
    interaction: discord.Interaction, caller: Caller, card: Card, message_id: int
) -> discord.Message | None:
    """Edit the portrait into `card`, which was sent as `message_id`. Return None on failure."""
    card = await attach_portrait(caller, card)
    if card.files:
        with suppress(DeliveryError):
            return await send_request(
                lambda: interaction.followup.edit_message(
                    message_id, **payloads.build_edit_payload(card, caller)
                )
            )
    return None


def _insert_thumbnail(card: Card, url: str, *files: File) -> Card:
    """Show `url` beside the first text of `card`, unless that exceeds `MAX_COMPONENTS`."""
    container, *other_containers = card.components
    heading, *other_components = container["components"]
    if heading["type"] != ComponentType.text_display.value:
        return replace(card, portrait=None)
    thumbnail = {
        "type": ComponentType.thumbnail.value,
        "media": {"url": url},
        "description": "The character's portrait",
    }
    section = build_section(heading["content"], thumbnail)
    components = [container | {"components": [section, *other_components]}, *other_containers]
    if sum(1 for _ in walk_components(components)) > MAX_COMPONENTS:
        return replace(card, portrait=None)
    return replace(card, components=components, files=[*card.files, *files], portrait=None)
