"""Order and merge message edits, and track the ephemeral cards that are still editable."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

import discord
from cachetools import LRUCache, TTLCache

from bot.ui.components import Card, walk_components
from bot.ui.delivery import DeliveryError
from bot.ui.portraits import PortraitUrlCache

_TOKEN_TTL_SECONDS = 14 * 60


@dataclass
class _EditQueue:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    edit_count: int = 0
    newest_change_number: int = 0
    newest_content_hash: int | None = None
    """None if the newest edit failed, so that the message's content is unknown."""


class QueuedEdit:
    """An edit that replaces a whole message, so that a newer edit makes it redundant."""

    def __init__(self, queue: _EditQueue, change_number: int) -> None:
        queue.edit_count += 1
        queue.newest_change_number = max(queue.newest_change_number, change_number)
        self.lock = queue.lock
        """Held while an edit of the message is in flight."""
        self._queue = queue
        self._index = queue.edit_count
        self._change_number = change_number

    @property
    def is_superseded(self) -> bool:
        """Whether a newer edit was queued. An edit with no saved change is ordered by arrival."""
        if self._change_number:
            return self._change_number < self._queue.newest_change_number
        return self._index < self._queue.edit_count

    @contextmanager
    def track_failure(self) -> Iterator[None]:
        try:
            yield
        except DeliveryError:
            if not self.is_superseded:
                self._queue.newest_content_hash = None
            raise


class MessageEditTracker:
    def __init__(self) -> None:
        self.interactions_by_subject: TTLCache[int, discord.Interaction] = TTLCache(
            500, _TOKEN_TTL_SECONDS
        )
        """The interaction that last displayed each subject id.

        Best effort: a click always refreshes a card.
        """
        self.interactions_by_message: TTLCache[int, discord.Interaction] = TTLCache(
            500, _TOKEN_TTL_SECONDS
        )
        """The interaction that posted each message of a personal table, which has no channel."""
        self.portrait_urls = PortraitUrlCache()
        self._queues: WeakValueDictionary[int, _EditQueue] = WeakValueDictionary()
        self._recent_queues: LRUCache[int, _EditQueue] = LRUCache(2000)
        """Keeps idle queues alive, because an older change's edit may still arrive."""

    def queue_edit(self, message_id: int, change_number: int, card: Card) -> QueuedEdit:
        queue = self._recent_queues[message_id] = self._queues.setdefault(message_id, _EditQueue())
        edit = QueuedEdit(queue, change_number)
        if not edit.is_superseded:
            queue.newest_content_hash = _hash_content(card)
        return edit

    def is_outdated(self, message_id: int, card: Card) -> bool:
        """Return whether this process's newest edit of the message differs from `card`."""
        queue = self._queues.get(message_id)
        return queue is not None and queue.newest_content_hash not in (None, _hash_content(card))


def _hash_content(card: Card) -> int:
    """Hash the text and the custom ids, since Discord adds other fields to a message."""
    return hash(
        tuple(
            text.strip()
            for component in walk_components(card.components)
            if (text := component.get("content") or component.get("custom_id"))
        )
    )
