"""A per-user rate limit, set far above the rate of normal play."""

import time

from cachetools import LRUCache

from rules.common.errors import UserError


class RateLimiter:
    """A token bucket per user, with capacity `burst` and a refill rate of `per_second`."""

    def __init__(self, *, burst: float = 60, per_second: float = 3) -> None:
        self._burst = burst
        self._per_second = per_second
        self._buckets: LRUCache[int, tuple[float, float]] = LRUCache(10_000)

    def consume_tokens(self, user_id: int, cost: float = 1) -> None:
        """Take `cost` tokens from the bucket of `user_id`, or raise `UserError`."""
        now = time.monotonic()
        tokens, updated_at = self._buckets.get(user_id, (self._burst, now))
        tokens = min(self._burst, tokens + (now - updated_at) * self._per_second)
        if tokens < cost:
            raise UserError(
                "That is too fast for me, so I did nothing. Wait a few seconds, then try again."
            )
        self._buckets[user_id] = (tokens - cost, now)
