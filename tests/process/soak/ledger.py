"""The state that a table must have, given the operations that were committed."""

import asyncio
import copy
from collections import Counter
from dataclasses import dataclass, field

from tests.support.loopback import NoResponseError


@dataclass
class Operation:
    category: str
    deltas: dict
    """The amount that the operation adds to each (participant name, quantity name)."""
    expected_text: str
    """Text that only the response to a successful attempt has."""
    interaction_ids: set = field(default_factory=set)
    is_applied: bool = False


class Ledger:
    def __init__(self, initial_state, checked_counts):
        self.expected_state = Counter(initial_state)
        self.applied_operations = []
        self._checked_counts = checked_counts
        self._unaudited_operations = []

    async def send_operation(self, operation, member, send_interaction, *, attempt_count=1):
        """Return the response that confirms `operation`, or raise `NoResponseError` after a kill.

        The `attempt_count` concurrent calls of `send_interaction(member)` must apply it once.
        """

        async def send_attempt():
            driver = copy.copy(member)
            driver.last_exchange = None
            try:
                response = await send_interaction(driver)
            finally:
                if driver.last_exchange:
                    operation.interaction_ids.add(int(driver.last_exchange.payload["id"]))
            if operation.expected_text in response:
                self._apply_operation(operation)
            return response

        self._unaudited_operations.append(operation)
        results = await asyncio.gather(
            *(send_attempt() for _ in range(attempt_count)), return_exceptions=True
        )
        for result in results:
            if isinstance(result, BaseException):
                raise result
        if not operation.is_applied and not all(result.is_ephemeral for result in results):
            # A deferred click is resolved by any edit of its card, so only the audit can tell.
            raise NoResponseError(f"{operation} has no conclusive response")
        confirmations = [result for result in results if operation.expected_text in result]
        assert confirmations, f"{operation} was refused, or its card was overwritten:\n{results}"
        return confirmations[0]

    def audit_state(self, stored_state, committed_ids):
        """Assert that `stored_state` has each committed operation exactly once, and no other."""
        for operation in self._unaudited_operations:
            is_committed = bool(operation.interaction_ids & committed_ids)
            assert is_committed or not operation.is_applied, f"{operation} was lost"
            if not operation.is_applied and operation.interaction_ids:
                outcome = "committed" if is_committed else "not committed"
                self._checked_counts[f"unanswered changes, {outcome}"] += 1
            if is_committed:
                self._apply_operation(operation)
        self._unaudited_operations.clear()
        mismatches = {
            key: f"expected {self.expected_state[key]}, stored {stored_state[key]}"
            for key in self.expected_state.keys() | stored_state.keys()
            if self.expected_state[key] != stored_state[key]
        }
        assert not mismatches, mismatches

    def _apply_operation(self, operation):
        if not operation.is_applied:
            operation.is_applied = True
            self.expected_state.update(operation.deltas)
            self.applied_operations.append(operation)
            self._checked_counts[operation.category] += 1
