"""The lifecycle of one interaction, with Discord's deadlines and errors."""

import asyncio
import time

from tests.support import contract
from tests.support.cards import EPHEMERAL, LOADING, Card, Modal

INITIAL_RESPONSE_TIMEOUT_SECONDS = 3
TOKEN_LIFETIME_SECONDS = 15 * 60


class NoResponseError(AssertionError):
    """The bot missed the deadline, did not respond or is disconnected."""


class DiscordError(Exception):
    def __init__(self, status, code, message="Request rejected"):
        super().__init__(message)
        self.status = status
        self.body = {"code": code, "message": message}


class InteractionExchange:
    """One interaction and its responses.

    `initial_response_seconds` and `final_response_seconds` are measured from delivery, and are None
    until that response arrives.
    """

    def __init__(self, messages, payload, source_card):
        self.payload = payload
        self.initial_response_seconds = None
        self.final_response_seconds = None
        self.error_codes = []
        self.followups = []
        self.recipient_tokens = set()
        self._messages = messages
        self._source_card = source_card
        self._channel_id = int(payload["channel_id"])
        self._original_id = None
        self._sent_at = time.perf_counter()
        self._response_future = asyncio.get_running_loop().create_future()

    @property
    def elapsed_seconds(self):
        return time.perf_counter() - self._sent_at

    async def wait_for_response(self, timeout_seconds):
        """Return the first card, modal or autocomplete choices.

        After a deferral, wait up to `timeout_seconds` longer.
        """
        __tracebackhide__ = True
        await asyncio.wait([self._response_future], timeout=INITIAL_RESPONSE_TIMEOUT_SECONDS)
        if self.initial_response_seconds is not None and not self._response_future.done():
            await asyncio.wait([self._response_future], timeout=timeout_seconds)
        if self.final_response_seconds is None:
            state = "No response" if self.initial_response_seconds is None else "Only a deferral"
            raise NoResponseError(
                f"{state} after {self.elapsed_seconds:.1f} s: {self.payload['data']}"
            )
        return self._response_future.result()

    def remove_recipient(self, token):
        """Remove the exited process `token`, and cancel the wait if no recipient remains."""
        self.recipient_tokens.discard(token)
        if not self.recipient_tokens:
            self._response_future.cancel()

    def handle_initial_response(self, body, files):
        """Apply the initial response `body` and return Discord's callback response."""
        if self.initial_response_seconds is not None:
            self._raise_error(400, 40060, "Interaction has already been acknowledged.")
        if self.elapsed_seconds > INITIAL_RESPONSE_TIMEOUT_SECONDS:
            self._raise_error(404, 10062, "Unknown interaction")
        elapsed = self.elapsed_seconds
        response_type = body["type"]
        message = self._apply_response(response_type, body.get("data") or {}, files)
        self.initial_response_seconds = elapsed
        callback_response = {
            "interaction": {"id": self.payload["id"], "type": self.payload["type"]}
        }
        if message:
            self._original_id = int(message["id"])
            callback_response["interaction"] |= {
                "response_message_id": message["id"],
                "response_message_loading": bool(message["flags"] & LOADING),
                "response_message_ephemeral": bool(message["flags"] & EPHEMERAL),
            }
            callback_response["resource"] = {"type": response_type}
        if response_type in (contract.MESSAGE, contract.UPDATE):
            callback_response["resource"]["message"] = self._resolve_with_message(message)
        return callback_response

    def _apply_response(self, response_type, data, files):
        match response_type:
            case contract.MESSAGE:
                return self._messages.create_message(self._channel_id, data, files, self.payload)
            case contract.DEFER:
                loading_body = {"flags": data.get("flags", 0) & EPHEMERAL | LOADING}
                return self._messages.create_message(
                    self._channel_id, loading_body, (), self.payload
                )
            case contract.UPDATE:
                return self._messages.edit_message(
                    self._require_message(self._source_card and self._source_card.id), data, files
                )
            case contract.DEFER_UPDATE:
                return self._defer_update()
            case contract.MODAL:
                self._set_response(Modal(data, self._channel_id, self._source_card))
            case contract.CHOICES:
                self._set_response(data["choices"])
        return None

    def _defer_update(self):
        """Treat any edit of the source message as the response, because the bot merges edits."""
        message = self._require_message(self._source_card and self._source_card.id)
        if message["edited_timestamp"] == self.payload["message"]["edited_timestamp"]:
            self._messages.call_on_next_edit(message, self._resolve_with_message)
            return message
        return self._resolve_with_message(message)

    def create_followup(self, body, files):
        self._check_token()
        original = self._messages.get_message(self._channel_id, self._original_id)
        if original and original["flags"] & LOADING:
            return self._resolve_with_message(self._messages.edit_message(original, body, files))
        message = self._messages.create_message(self._channel_id, body, files, self.payload)
        message["interaction_metadata"]["original_response_message_id"] = str(self._original_id)
        self.followups.append(Card(self._messages, message))
        return self._resolve_with_message(message)

    def get_message(self, message_reference):
        self._check_token()
        return self._require_message(
            self._original_id if message_reference == "@original" else int(message_reference)
        )

    def edit_message(self, message_reference, body, files):
        return self._resolve_with_message(
            self._messages.edit_message(self.get_message(message_reference), body, files)
        )

    def _check_token(self):
        if self.initial_response_seconds is None:
            self._raise_error(404, 10015, "Unknown Webhook")
        if self.elapsed_seconds > TOKEN_LIFETIME_SECONDS:
            self._raise_error(401, 50027, "Invalid Webhook Token")

    def _require_message(self, message_id):
        message = self._messages.get_message(self._channel_id, message_id)
        return message or self._raise_error(404, 10008, "Unknown Message")

    def _resolve_with_message(self, message):
        self._set_response(Card(self._messages, message))
        return message

    def _set_response(self, response):
        if not self._response_future.done():
            self.final_response_seconds = self.elapsed_seconds
            self._response_future.set_result(response)

    def _raise_error(self, status, code, message):
        self.error_codes.append(code)
        raise DiscordError(status, code, message)
