"""The handlers' only interface for sending to Discord.

A delivery failure never aborts a handler or reverts a saved change.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any, cast

import discord

from bot.application.caller import Caller
from bot.ui import payloads
from bot.ui.channel_publisher import edit_card, post_card
from bot.ui.components import AccentColor, Card, build_message_card
from bot.ui.delivery import UNKNOWN_CHANNEL_CODE, DeliveryError, send_request
from bot.ui.edit_tracker import MessageEditTracker
from bot.ui.modal_labels import ModalLabelCache
from bot.ui.modals import Modal, ModalValues, parse_modal_values
from bot.ui.portraits import add_portrait_to_response, attach_portrait
from bot.ui.responder import Responder
from rules.character.request import MessageReference


class InteractionContext:
    """One interaction's input, and the methods that a handler responds with."""

    def __init__(
        self,
        interaction: discord.Interaction,
        caller: Caller,
        responder: Responder,
        edit_tracker: MessageEditTracker,
        modal_labels: ModalLabelCache,
    ) -> None:
        self.interaction = interaction
        self.caller = caller
        self.data = cast("dict[str, Any]", interaction.data)
        self.custom_id: str = self.data.get("custom_id", "")
        self.prefill_values: ModalValues = {}
        """The values of a rejected submission, set while the Fix button reopens its modal."""
        self._edit_tracker = edit_tracker
        self._modal_labels = modal_labels
        self._responder = responder
        self._has_reported_edit_failure = False

    @property
    def channel_id(self) -> int:
        return self.caller.channel_hierarchy_ids[0]

    @property
    def source_reference(self) -> MessageReference | None:
        """The message whose component was used, or from which the modal was opened."""
        source_message = self.interaction.message
        return MessageReference(self.channel_id, source_message.id) if source_message else None

    @property
    def is_source_ephemeral(self) -> bool:
        source_message = self.interaction.message
        return source_message is not None and source_message.flags.ephemeral

    @property
    def selected_values(self) -> Sequence[str]:
        """The values chosen in a select."""
        return cast("list[str]", self.data.get("values", []))

    @property
    def modal_values(self) -> ModalValues:
        """The submitted modal values by field key. An empty field has an empty list."""
        return parse_modal_values(self.data.get("components", ()))

    def get_modal_value(self, key: str) -> str:
        return next(iter(self.modal_values.get(key, ())), "")

    def get_labelled_values(self) -> list[tuple[str, Sequence[str]]]:
        """Return the submitted or prefilled modal values, with the labels that the user saw."""
        values = self.modal_values or self.prefill_values
        return self._modal_labels.apply_labels(self.caller.user_id, self.custom_id, values)

    async def update_or_send_ephemeral(self, card: Card, *, subject_id: int | None = None) -> None:
        """Replace an ephemeral source message with `card`, or send a new ephemeral message.

        If `subject_id` is given, a later `refresh_ephemeral` with that id edits this card.
        """
        card = await attach_portrait(self.caller, card)
        source = self.source_reference if self.is_source_ephemeral else None
        if source is None or not await self.try_edit_message(source, card):
            await self.send_ephemeral(card)
        if subject_id is not None and self._responder.response_card is card:
            self._edit_tracker.interactions_by_subject[subject_id] = self.interaction

    async def send_ephemeral(self, card: Card | str) -> None:
        """Send `card` as a new ephemeral message. A string is sent as plain text."""
        try:
            await self._send_response(
                build_message_card(card) if isinstance(card, str) else card, ephemeral=True
            )
        except DeliveryError as error:
            advice = (
                "Don't repeat it: /help shows what is next."
                if self.caller.has_saved
                else "Run the command again to see it."
            )
            await self._report_delivery_error("show you that", error, advice)

    async def send_public(
        self, card: Card, channel_id: int | None = None, *, failure_advice: str = "Try again."
    ) -> MessageReference | None:
        """Post `card` in `channel_id`, falling back to the current channel.

        If both fail, send the user `failure_advice` and return None.
        """
        if channel_id is not None and channel_id != self.channel_id:
            with suppress(DeliveryError):
                return await self._send_channel_message(channel_id, card)
        try:
            message_id = await self._send_response(card, ephemeral=False)
        except DeliveryError as error:
            if error.is_permanent:
                await self._report_delivery_error("post that", error, failure_advice)
                return None
        else:
            if self.caller.is_personal:
                self._edit_tracker.interactions_by_message[message_id] = self.interaction
            return MessageReference(self.channel_id, message_id)
        try:
            return await self._send_channel_message(self.channel_id, card)
        except DeliveryError as error:
            await self._report_delivery_error("post that", error, failure_advice)
            return None

    async def send_to_channel(self, card: Card, channel_id: int) -> bool:
        """Post `card` in `channel_id` with no fallback. Return False if delivery fails."""
        try:
            await post_card(self._get_channel(channel_id), card, self.caller)
        except DeliveryError:
            return False
        return True

    async def edit_message(self, reference: MessageReference, card: Card) -> None:
        """Replace the bot's message at `reference` with `card`.

        If that fails and leaves an outdated card in use, tell the user.
        """
        try:
            await self._apply_edit(reference, card)
        except DeliveryError as error:
            if not (error.is_target_unavailable or self._has_reported_edit_failure):
                self._has_reported_edit_failure = True
                await self._report_delivery_error(
                    "update an earlier card", error, "What it shows is out of date."
                )

    async def try_edit_message(self, reference: MessageReference, card: Card) -> bool:
        """Replace the bot's message at `reference` with `card`. Return False if that fails."""
        try:
            await self._apply_edit(reference, card)
        except DeliveryError:
            return False
        return True

    async def defer_response(self) -> None:
        """Defer the response. For a component, later messages are then follow-ups."""
        await self._responder.ensure_acknowledgement()

    async def fetch_source_message(self) -> discord.Message | None:
        """Return the source message with any edit since the click, or None if that fails."""
        try:
            return await self._responder.fetch_source_message()
        except DeliveryError:
            return None

    def is_card_outdated(self, reference: MessageReference, card: Card) -> bool:
        """Return whether the bot has replaced `card`, a copy of the message at `reference`."""
        return self._edit_tracker.is_outdated(reference.message_id, card)

    async def refresh_ephemeral(self, subject_id: int, card: Card) -> None:
        """Edit the ephemeral card that last displayed `subject_id`, if it is still editable."""
        previous_interaction = self._edit_tracker.interactions_by_subject.get(subject_id)
        if previous_interaction and previous_interaction is not self.interaction:
            card = await attach_portrait(self.caller, card)
            with suppress(DeliveryError):
                await send_request(
                    lambda: previous_interaction.edit_original_response(
                        **payloads.build_edit_payload(card, self.caller)
                    )
                )

    async def open_modal(self, modal: Modal) -> None:
        """Open `modal` from a component handler.

        The `@handle_modal` handler with the same route receives the submission.
        """
        self._modal_labels.store_labels(self.caller.user_id, self.custom_id, modal)
        payload = payloads.build_modal_payload(modal, self.custom_id, self.prefill_values)
        with suppress(DeliveryError):
            if not await self._responder.open_modal(payload):
                await self.send_ephemeral(
                    "I was too slow to open that form. Please press it again."
                )

    async def _send_response(self, card: Card, *, ephemeral: bool) -> int:
        """Send `card` without waiting for its portrait to upload, and return the message id."""
        portrait_urls = self._edit_tracker.portrait_urls
        card = portrait_urls.link_portrait(card, self.caller)
        message_id = await self._responder.send_message(card, ephemeral=ephemeral)
        if card.portrait:
            message = await add_portrait_to_response(
                self.interaction, self.caller, card, message_id
            )
            if message and not message.flags.ephemeral:
                portrait_urls.store_url(card.portrait.digest, self.channel_id, message)
        return message_id

    def _get_channel(self, channel_id: int) -> discord.PartialMessageable:
        client = self.interaction.client
        return client.get_partial_messageable(channel_id, guild_id=self.caller.guild_id)

    async def _send_channel_message(self, channel_id: int, card: Card) -> MessageReference:
        if self._responder.is_abandoned or self.caller.is_personal:
            raise DeliveryError
        card = await attach_portrait(self.caller, card)
        return await post_card(self._get_channel(channel_id), card, self.caller)

    async def _apply_edit(self, reference: MessageReference, card: Card) -> None:
        """Edit the message after any edit in flight, unless a newer edit is queued by then."""
        edit = self._edit_tracker.queue_edit(reference.message_id, self.caller.change_number, card)
        is_source = reference == self.source_reference
        if is_source and edit.lock.locked():
            await self._responder.ensure_acknowledgement()
        async with edit.lock:
            if edit.is_superseded:
                return
            with edit.track_failure():
                self._edit_tracker.portrait_urls.discard_url(reference.message_id)
                card = await attach_portrait(self.caller, card)
                try:
                    if is_source and await self._responder.update_source_message(card):
                        return
                except DeliveryError as error:
                    if error.is_permanent:
                        raise
                if self._responder.is_abandoned or (is_source and self.is_source_ephemeral):
                    raise DeliveryError
                await self._edit_posted_message(reference, card)

    async def _edit_posted_message(self, reference: MessageReference, card: Card) -> None:
        message_id = reference.message_id
        if not self.caller.is_personal:
            await edit_card(self._get_channel(reference.channel_id), message_id, card, self.caller)
        elif interaction := self._edit_tracker.interactions_by_message.get(message_id):
            build_payload = partial(payloads.build_edit_payload, card, self.caller)
            await send_request(
                lambda: interaction.followup.edit_message(message_id, **build_payload())
            )
        else:
            raise DeliveryError(UNKNOWN_CHANNEL_CODE)

    async def _report_delivery_error(self, action: str, error: DeliveryError, advice: str) -> None:
        prefix = "That is saved, but I" if self.caller.has_saved else "I"
        sentence = f"{prefix} couldn't {action}: {error.cause}. {advice}"
        with suppress(DeliveryError):
            await self._responder.send_message(
                build_message_card(sentence, accent=AccentColor.DANGER), ephemeral=True
            )
