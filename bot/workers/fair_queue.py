"""Share a fixed number of slots among scopes in round-robin order."""

import asyncio
from collections import Counter, deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class FairQueue:
    """A semaphore that serves its waiting scopes in turn, and each scope's waiters in order."""

    def __init__(self, slot_count: int) -> None:
        self._free_slot_count = slot_count
        self._waiters_by_scope: dict[int, deque[asyncio.Future[None]]] = {}
        self._request_counts: Counter[int] = Counter()

    def count_requests(self, scope_id: int) -> int:
        """Return the number of slots that `scope_id` holds or awaits."""
        return self._request_counts[scope_id]

    @asynccontextmanager
    async def acquire_slot(self, scope_id: int) -> AsyncIterator[None]:
        waiter = asyncio.get_running_loop().create_future()
        self._waiters_by_scope.setdefault(scope_id, deque()).append(waiter)
        self._request_counts[scope_id] += 1
        self._grant_slots()
        try:
            await waiter
            yield
        finally:
            self._request_counts[scope_id] -= 1
            if not self._request_counts[scope_id]:
                del self._request_counts[scope_id]
            # A task can be cancelled after its waiter was granted a slot.
            if not waiter.cancelled():
                self._free_slot_count += 1
                self._grant_slots()

    def _grant_slots(self) -> None:
        while self._free_slot_count and self._waiters_by_scope:
            scope_id = next(iter(self._waiters_by_scope))
            waiters = self._waiters_by_scope.pop(scope_id)
            waiter = waiters.popleft()
            if waiters:
                self._waiters_by_scope[scope_id] = waiters
            if not waiter.cancelled():
                self._free_slot_count -= 1
                waiter.set_result(None)
