"""Send interactions, and check the invariants after each."""

import copy
import sqlite3
from collections import Counter
from contextlib import closing

from tests.support.cards import Card
from tests.support.simulation.state import Snapshot, Step

_REPORTED_STEP_COUNT = 8


class CheckedSession:
    def __init__(self, environment, invariants, table_ids_by_channel):
        self._environment = environment
        self._invariants = invariants
        self._table_ids_by_channel = table_ids_by_channel
        self._components_by_message = {}
        self.snapshot = self._take_snapshot()
        self.transcript = []
        self.cards = {}
        """The latest snapshot of each card by id, in the order of their last change."""
        self.outdated_cards = []
        """Earlier snapshots, which a client that missed an edit still displays."""
        self.attempt_counts = Counter()
        self.change_counts = Counter()
        self.pending_fault = None
        """The arguments of `inject_error` for the next request that they match."""
        self._collect_changed_cards()

    async def run_step(self, member, name, action, input_text="", **step_fields):
        """Await `action`, which sends one interaction, and return its response."""
        environment = self._environment
        step = Step(
            len(self.transcript) + 1,
            member,
            member.id == environment.gm.id,
            self._table_ids_by_channel[member.channel.id],
            name,
            self.snapshot,
            input_text=str(input_text),
            **step_fields,
        )
        label = step.component.get("label", "")
        self.transcript.append(f"{step.number}. {member.name}: {name} {label} {input_text}")
        try:
            await self._send_interaction(step, action)
            for invariant in self._invariants:
                self._check_invariant(invariant, step)
        except Exception as error:
            error.add_note("\n".join(self.transcript[-_REPORTED_STEP_COUNT:]))
            error.add_note("\n".join(map(repr, step.changed_cards)))
            raise
        self.attempt_counts[name] += 1
        self.change_counts[name] += step.has_changes
        return step.response

    @staticmethod
    def _check_invariant(invariant, step):
        try:
            invariant.check_step(step)
        except AssertionError as error:
            error.add_note(f"{type(invariant).__name__}: {invariant.__doc__.splitlines()[0]}")
            raise

    async def _send_interaction(self, step, action):
        environment = self._environment
        requests, faults = (
            environment.simcord_env.http_requests,
            environment.simulator.backend.faults,
        )
        request_count = len(requests)
        # The framework answers an autocomplete, and cannot report a failure to the user.
        fault = None if step.name.endswith(":") else self.pending_fault
        if fault:
            environment.inject_error(*fault)
        with environment.expect_errors() as errors:
            step.response = await action
        assert not errors, "\n".join(errors)
        step.has_fault = bool(fault and not faults)
        faults.clear()
        if step.has_fault:
            self.pending_fault = None
            self.transcript[-1] += f" (Discord failed {fault})"
        step.requests = requests[request_count:]
        step.after = self.snapshot = self._take_snapshot()
        step.changed_cards = self._collect_changed_cards()

    def _take_snapshot(self):
        path = self._environment.database_url.removeprefix("sqlite:///")
        with closing(sqlite3.connect(path)) as connection:
            connection.row_factory = sqlite3.Row
            return Snapshot(connection)

    def _collect_changed_cards(self):
        simulator, changed_cards = self._environment.simulator, []
        messages = {
            message.id: (channel_id, message)
            for channel_id, messages_by_id in simulator.backend.messages.items()
            for message in messages_by_id.values()
        }
        for message_id in self.cards.keys() - messages.keys():
            del self.cards[message_id]
        for message_id, (channel_id, message) in messages.items():
            if self._components_by_message.get(message_id) != message.components:
                self._components_by_message[message_id] = copy.deepcopy(message.components)
                if previous_card := self.cards.pop(message_id, None):
                    self.outdated_cards.append(previous_card)
                card = Card(simulator, simulator.get_message(channel_id, message_id))
                self.cards[message_id] = card.take_snapshot()
                changed_cards.append(self.cards[message_id])
        return changed_cards
