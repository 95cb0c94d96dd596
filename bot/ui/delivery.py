"""Send requests to Discord, retry broken connections, and raise `DeliveryError` on failure."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

import aiohttp
import discord

log = logging.getLogger(__name__)


ALREADY_ACKNOWLEDGED_CODE = 40060
UNKNOWN_CHANNEL_CODE = 10003
_NO_PERMISSION_CAUSE = "I lack permission there (View Channel and Send Messages)"
_EXPIRED_CAUSE = "Discord no longer takes an answer to that"
_FILE_TOO_LARGE_CAUSE = "the file is too large for this server"
_UNSUPPORTED_CHANNEL_CAUSE = "that kind of channel takes no messages"
_TARGET_UNAVAILABLE_CAUSES = {
    UNKNOWN_CHANNEL_CODE: "the channel was deleted",
    10008: "the message was deleted",
    50083: "the thread is archived",
    160005: "the thread is locked",
}
_CAUSES_BY_CODE = _TARGET_UNAVAILABLE_CAUSES | {
    10004: "I am not a member of that server",
    10015: _EXPIRED_CAUSE,
    10062: _EXPIRED_CAUSE,
    20016: "the channel is in slow mode",
    30046: "Discord allows no more edits of that old message for now",
    40005: _FILE_TOO_LARGE_CAUSE,
    40094: "Discord allows only five more messages for one action here",
    40058: _UNSUPPORTED_CHANNEL_CAUSE,
    50001: _NO_PERMISSION_CAUSE,
    50008: _UNSUPPORTED_CHANNEL_CAUSE,
    50013: _NO_PERMISSION_CAUSE,
    50027: _EXPIRED_CAUSE,
    50045: _FILE_TOO_LARGE_CAUSE,
    200000: "this server's AutoMod blocked the text",
    240000: "Discord's filter of harmful links blocked the text",
}
_RETRY_DELAYS_SECONDS = (0.05, 0.25, 1)
_PROCESSING_DELAY_SECONDS = 1
"""How long Discord gets to finish a request whose response was lost."""


class DeliveryError(Exception):
    """A request to Discord failed. `code` is Discord's JSON error code, or 0 if there is none."""

    def __init__(self, code: int = 0, *, follows_unconfirmed_attempt: bool = False) -> None:
        self.code = code
        self.follows_unconfirmed_attempt = follows_unconfirmed_attempt
        """Whether an earlier attempt may have taken effect although it appeared to fail."""
        self.cause = _CAUSES_BY_CODE.get(code, "Discord didn't take the message")
        self.is_target_unavailable = code in _TARGET_UNAVAILABLE_CAUSES
        self.is_expired = self.cause == _EXPIRED_CAUSE
        self.is_permanent = code in _CAUSES_BY_CODE and not self.is_expired
        """Whether Discord would also reject the same message through another endpoint."""
        super().__init__(self.cause)


def create_response_session(connector: aiohttp.BaseConnector | None) -> aiohttp.ClientSession:
    """Return a session whose failures `send_request` retries, in place of discord.py.

    discord.py waits 1 s and then 3 s, which misses an initial response's deadline, and does not
    report that an earlier attempt may have arrived.
    """
    return aiohttp.ClientSession(
        connector=connector,
        connector_owner=connector is None,
        cookie_jar=aiohttp.DummyCookieJar(),
        middlewares=[_raise_on_unconfirmed_attempt],
    )


async def _raise_on_unconfirmed_attempt(
    request: aiohttp.ClientRequest, handler: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    try:
        response = await handler(request)
    except (ConnectionResetError, aiohttp.ClientOSError) as error:
        # On macOS and Windows, discord.py retries an `OSError` for a connection reset.
        raise aiohttp.ClientConnectionError from error
    if response.status >= 500:
        response.release()
        raise aiohttp.ClientError(f"HTTP status {response.status}")
    return response


async def send_request[T](
    request: Callable[[], Awaitable[T]],
    find_result: Callable[[], Awaitable[T | None]] | None = None,
) -> T:
    """Return the result of `request()`, which is called again if the connection breaks.

    discord.py itself retries a 429 response, and a 5xx one unless `request` uses the session of
    `create_response_session`. Pass `find_result` if `request` is not idempotent: after each attempt
    that may have arrived, it returns that attempt's result or None.
    """
    retry_delays, is_retry = iter(_RETRY_DELAYS_SECONDS), False
    while True:
        try:
            return await request()
        except discord.HTTPException as error:
            _log_rejection(error)
            raise DeliveryError(error.code, follows_unconfirmed_attempt=is_retry) from None
        except (aiohttp.ClientError, OSError) as error:
            if find_result and (result := await _find_earlier_result(find_result)) is not None:
                return result
            delay_seconds = next(retry_delays, None)
            if delay_seconds is None or isinstance(error, TimeoutError):
                # Log only the type: the message can contain a URL with an interaction token.
                log.warning("Discord can't be reached: %s", type(error).__name__)
                raise DeliveryError from None
        is_retry = True
        await asyncio.sleep(delay_seconds)


async def _find_earlier_result[T](find_result: Callable[[], Awaitable[T | None]]) -> T | None:
    await asyncio.sleep(_PROCESSING_DELAY_SECONDS)
    try:
        return await send_request(find_result)
    except DeliveryError:
        return None  # A duplicate message does less harm than a missing one.


def _log_rejection(error: discord.HTTPException) -> None:
    if error.code != ALREADY_ACKNOWLEDGED_CODE:
        is_malformed_request = error.status == 400 and error.code not in _CAUSES_BY_CODE
        level = logging.ERROR if is_malformed_request else logging.WARNING
        log.log(level, "Discord rejected a request: %s", error)
