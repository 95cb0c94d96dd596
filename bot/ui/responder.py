"""Respond to an interaction exactly once, before Discord's deadline."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from typing import Any

import aiohttp
import discord

from bot.application.caller import Caller
from bot.ui import payloads
from bot.ui.components import Card, build_message_card
from bot.ui.delivery import ALREADY_ACKNOWLEDGED_CODE, DeliveryError, send_request
from bot.ui.discord_internals import send_initial_response
from bot.ui.followups import send_followup
from bot.ui.interaction_clock import DEFER_TIMEOUT_SECONDS, InteractionClock, get_apparent_age
from rules.common.errors import UserError

_ResponseType = discord.InteractionResponseType

_MAX_INITIAL_UPLOAD_BYTES = 12_000
"""An upload of this size fits in TCP's initial window, so it is no slower than text."""


class _ResponseState(Enum):
    PENDING = auto()
    DEFERRED = auto()
    """The response is a placeholder.

    The next message replaces the placeholder and inherits its visibility.
    """
    UPDATING = auto()
    """The response is the source message, which can be edited again."""
    RESPONDED = auto()
    EXPIRED = auto()
    """The initial response failed, so the interaction token is unusable."""


class Responder:
    """Tracks an interaction's response state. Methods raise `DeliveryError` if a request fails.

    Concurrent calls run in the order in which they were made.
    """

    def __init__(
        self,
        interaction: discord.Interaction,
        caller: Caller,
        clock: InteractionClock,
        session: aiohttp.ClientSession,
        *,
        public: bool,
    ) -> None:
        self._interaction = interaction
        self._caller = caller
        self._clock = clock
        self._session = session
        self._arrival_age_seconds = get_apparent_age(interaction)
        self._defers_publicly = public
        self._state = _ResponseState.PENDING
        self._is_acknowledged_elsewhere = False
        self._followup_id = 0
        self._lock = asyncio.Lock()
        self._defer_task: asyncio.Task[None] | None = None
        self._defer_timer = asyncio.get_running_loop().call_later(
            DEFER_TIMEOUT_SECONDS, self._start_defer_task
        )
        self.response_card: Card | None = None
        """The card that `edit_original_response` would replace."""

    @property
    def is_abandoned(self) -> bool:
        """Whether nothing must be sent, because nothing was saved and no answer is awaited.

        Either another process responded, or the user saw the interaction fail.
        """
        is_closed = self._is_acknowledged_elsewhere or self._state is _ResponseState.EXPIRED
        return is_closed and not self._caller.has_saved

    async def require_unexpired_interaction(self) -> None:
        """Raise `UserError` if the user saw the interaction fail, and has probably retried it."""
        if self._state is _ResponseState.PENDING:
            if not self._clock.may_have_expired(self._interaction):
                return
            await self.ensure_acknowledgement()
        if self._state in (_ResponseState.PENDING, _ResponseState.EXPIRED):
            raise UserError("That reached me too late, so I did nothing. Try again.")

    async def send_message(self, card: Card, *, ephemeral: bool) -> int:
        """Send `card` as a new message and return its id."""
        self._defer_timer.cancel()
        async with self._lock:
            if self._state is _ResponseState.PENDING:
                if _has_large_upload(card):
                    await self._send_placeholder(public=not ephemeral)
                elif (message_id := await self._respond_with_card(card, ephemeral)) is not None:
                    return message_id
            if self._state is _ResponseState.DEFERRED:
                return await self._replace_placeholder(card, ephemeral=ephemeral)
            return await self._send_followup(card, ephemeral=ephemeral)

    async def update_source_message(self, card: Card) -> bool:
        """Replace the source message with `card`.

        Return False if this interaction can no longer do so.
        """
        self._defer_timer.cancel()
        async with self._lock:
            if self._state is _ResponseState.PENDING and _has_large_upload(card):
                await self._defer_response()
            if self._state is _ResponseState.PENDING:
                await self._send_initial_response(
                    _ResponseType.message_update,
                    lambda: payloads.build_edit_payload(card, self._caller),
                    _ResponseState.UPDATING,
                )
                if not self._is_acknowledged_elsewhere:
                    self.response_card = card
            elif self._state is _ResponseState.UPDATING:
                await self._edit_response(card)
            return self._state is _ResponseState.UPDATING

    async def fetch_source_message(self) -> discord.Message | None:
        """Defer, and return the source message as it is now. None if the response is another."""
        await self.ensure_acknowledgement()
        if self._state is not _ResponseState.UPDATING:
            return None
        return await send_request(self._interaction.original_response)

    async def open_modal(self, payload: dict[str, Any]) -> bool:
        """Open the modal `payload`. Return False if the initial response was already sent."""
        self._defer_timer.cancel()
        async with self._lock:
            if self._state is not _ResponseState.PENDING:
                return False
            await self._send_initial_response(
                _ResponseType.modal, payload.copy, _ResponseState.RESPONDED
            )
            return True

    async def ensure_acknowledgement(self) -> None:
        """Defer the response unless one was sent."""
        self._defer_timer.cancel()
        async with self._lock:
            if self._state is _ResponseState.PENDING:
                with suppress(DeliveryError):
                    await self._defer_response()

    def _start_defer_task(self) -> None:
        self._defer_task = asyncio.create_task(self.ensure_acknowledgement())

    async def _defer_response(self) -> None:
        if self._interaction.message:
            await self._send_initial_response(
                _ResponseType.deferred_message_update, dict, _ResponseState.UPDATING
            )
        else:
            await self._send_placeholder(public=self._defers_publicly)

    async def _send_placeholder(self, *, public: bool) -> None:
        self._defers_publicly = public
        await self._send_initial_response(
            _ResponseType.deferred_channel_message,
            lambda: {"flags": discord.MessageFlags(ephemeral=not public)},
            _ResponseState.DEFERRED,
        )

    async def _respond_with_card(self, card: Card, ephemeral: bool) -> int | None:
        """Send `card` as the initial response. Return its id, or None if another process did."""
        flags = discord.MessageFlags(ephemeral=ephemeral)
        message_id = await self._send_initial_response(
            _ResponseType.channel_message,
            lambda: payloads.build_send_payload(card, self._caller) | {"flags": flags},
            _ResponseState.RESPONDED,
        )
        if self._is_acknowledged_elsewhere:
            return None
        self.response_card = card
        if message_id is None:
            return (await send_request(self._interaction.original_response)).id
        return message_id

    async def _replace_placeholder(self, card: Card, *, ephemeral: bool) -> int:
        needs_ping = not ephemeral and (card.pings or card.role_pings)
        if ephemeral != self._defers_publicly and not needs_ping:
            message_id = await self._edit_response(card)
            self._state = _ResponseState.RESPONDED
            return message_id
        # An edit can neither ping nor change the visibility, and until the placeholder is edited,
        # Discord treats a follow-up as an edit.
        await self._edit_response(build_message_card("…"))
        self._state, self.response_card = _ResponseState.RESPONDED, None
        message_id = await self._send_followup(card, ephemeral=ephemeral)
        with suppress(DeliveryError):
            await send_request(self._interaction.delete_original_response)
        return message_id

    async def _send_initial_response(
        self,
        response_type: _ResponseType,
        build_payload: Callable[[], dict[str, Any]],
        next_state: _ResponseState,
    ) -> int | None:
        """Send the initial response. Return its message id, or None if Discord already has one.

        Each attempt calls `build_payload`, because sending a payload consumes its files.
        """
        message_id = None
        try:
            message_id = await send_request(
                lambda: send_initial_response(
                    self._interaction, self._session, response_type, build_payload()
                )
            )
        except DeliveryError as error:
            if error.code != ALREADY_ACKNOWLEDGED_CODE:
                # If only the content was rejected, another message can be the initial response.
                if error.is_expired:
                    self._state = _ResponseState.EXPIRED
                raise
            if not error.follows_unconfirmed_attempt:
                self._state, self._is_acknowledged_elsewhere = _ResponseState.RESPONDED, True
                return None
        self._state = next_state
        self._clock.calibrate_skew(self._arrival_age_seconds)
        return message_id

    async def _edit_response(self, card: Card) -> int:
        edited_message = await send_request(
            lambda: self._interaction.edit_original_response(
                **payloads.build_edit_payload(card, self._caller)
            )
        )
        self.response_card = card
        return edited_message.id

    async def _send_followup(self, card: Card, *, ephemeral: bool) -> int:
        if self._state is _ResponseState.EXPIRED or self.is_abandoned:
            raise DeliveryError
        self._followup_id = await send_followup(
            self._interaction,
            self._session,
            self._caller,
            card,
            ephemeral=ephemeral,
            after_id=self._followup_id,
        )
        return self._followup_id


def _has_large_upload(card: Card) -> bool:
    """Return whether uploading the files of `card` could miss the initial response's deadline."""
    return sum(len(file.data) for file in card.files) > _MAX_INITIAL_UPLOAD_BYTES
