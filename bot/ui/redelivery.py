"""Answer a redelivered interaction with the result of its first delivery."""

from collections.abc import Awaitable, Callable

from bot.application.errors import DuplicateInteractionError
from bot.ui.error_reporting import wait_for_original_response


async def apply_or_get_original[T](
    change: Awaitable[T], get_original_result: Callable[[], Awaitable[T]]
) -> T:
    """Await `change`. If the interaction is a duplicate, return `get_original_result()` instead."""
    try:
        return await change
    except DuplicateInteractionError:
        await wait_for_original_response()
        return await get_original_result()
