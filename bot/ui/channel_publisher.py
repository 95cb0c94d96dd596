"""Post and edit cards through the channel endpoints, which need no interaction."""

import secrets
from typing import Protocol

import discord

from bot.application.caller import Caller
from bot.ui import payloads
from bot.ui.components import Card
from bot.ui.delivery import DeliveryError, send_request
from bot.ui.edit_tracker import MessageEditTracker
from rules.character.request import MessageReference


class CardPublisher(Protocol):
    """What `InteractionContext` and `ChannelPublisher` both offer for public cards."""

    caller: Caller

    @property
    def source_reference(self) -> MessageReference | None: ...

    async def send_public(
        self, card: Card, channel_id: int | None = None, *, failure_advice: str = ...
    ) -> MessageReference | None: ...

    async def edit_message(self, reference: MessageReference, card: Card) -> None: ...

    async def try_edit_message(self, reference: MessageReference, card: Card) -> bool: ...


class ChannelPublisher:
    """Updates the public cards of the table `caller.remote_table_id`. No user sees its failures."""

    source_reference = None

    def __init__(
        self, client: discord.Client, caller: Caller, edit_tracker: MessageEditTracker
    ) -> None:
        self.client = client
        self.caller = caller
        self._edit_tracker = edit_tracker

    async def send_public(
        self,
        card: Card,
        channel_id: int | None = None,
        *,
        failure_advice: str = "",  # noqa: ARG002 - required by `CardPublisher`
        nonce: int | None = None,
    ) -> MessageReference | None:
        """Post `card` in `channel_id`. Return None if that fails."""
        if channel_id is None:
            return None
        channel = self.client.get_partial_messageable(channel_id)
        try:
            return await post_card(channel, card, self.caller, nonce)
        except DeliveryError:
            return None

    async def edit_message(self, reference: MessageReference, card: Card) -> None:
        await self.try_edit_message(reference, card)

    async def try_edit_message(self, reference: MessageReference, card: Card) -> bool:
        """Replace the bot's message at `reference` with `card`. Return False if that fails."""
        edit = self._edit_tracker.queue_edit(reference.message_id, self.caller.change_number, card)
        channel = self.client.get_partial_messageable(reference.channel_id)
        try:
            async with edit.lock:
                if not edit.is_superseded:
                    with edit.track_failure():
                        self._edit_tracker.portrait_urls.discard_url(reference.message_id)
                        await edit_card(channel, reference.message_id, card, self.caller)
        except DeliveryError:
            return False
        return True


async def post_card(
    channel: discord.PartialMessageable, card: Card, caller: Caller, nonce: int | None = None
) -> MessageReference:
    """Post `card`. For a few minutes, Discord discards another message with the same `nonce`."""
    nonce = nonce or secrets.randbits(64)
    message = await send_request(
        lambda: channel.send(nonce=nonce, **payloads.build_send_payload(card, caller))
    )
    return MessageReference(channel.id, message.id)


async def edit_card(
    channel: discord.PartialMessageable, message_id: int, card: Card, caller: Caller
) -> None:
    message = channel.get_partial_message(message_id)
    await send_request(lambda: message.edit(**payloads.build_edit_payload(card, caller)))
