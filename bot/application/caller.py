"""The application's shared resources, and the caller of one interaction."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import count

from bot.workers.pool import WorkerPool
from rules import dice
from storage.store import Store

type DiceFactory = Callable[[bytes, int], dice.DiceSource]
"""Creates a dice source from a seed and an interaction id."""


@dataclass(frozen=True, slots=True)
class App:
    store: Store
    dice_factory: DiceFactory
    workers: WorkerPool
    change_counter: Iterator[int] = field(default_factory=lambda: count(1))


@dataclass(slots=True)
class ChangedSheets:
    """The sheets that an interaction saved at one table."""

    character_ids: set[int] = field(default_factory=set)
    fight_ids: set[int] = field(default_factory=set)
    """The fights in which a foe's sheet changed."""
    caster_ids: set[int] = field(default_factory=set)
    """The characters and foes whose pending concentration saves changed."""
    finished_foe_id: int | None = None
    """The foe in the caller's channel whose action ends its turn."""
    may_affect_fight: bool = True
    """False if the table had no active fight, which saves the read that looks for one."""


@dataclass(slots=True)
class Caller:
    """The user, location and time of one interaction."""

    app: App
    interaction_id: int
    guild_id: int | None
    """None outside the servers that installed the bot, where the user has a personal table."""
    channel_hierarchy_ids: tuple[int, ...]
    """The ids of the channel, its parent if it is a thread, and its category.

    At a personal table, the user id replaces every channel id, so that no channel id is stored.
    """
    user_id: int
    display_name: str
    role_ids: frozenset[int]
    can_manage_guild: bool
    created_at: datetime
    table_name: str = ""
    """Shown on cards. Each use case sets it if the scope has several tables."""
    change_number: int = 0
    """The per-process sequence number of this interaction's change, or 0 until it saves one."""
    changed_sheets: dict[int, ChangedSheets] = field(default_factory=dict)
    """By table id. Change listeners receive these after the handler returns."""
    is_public_thread: bool = False
    """Whether the channel is a thread that every viewer of its parent can read."""
    fetch_category_id: Callable[[], Awaitable[int | None]] | None = None
    """Set while `channel_hierarchy_ids` lacks the category, which a thread's payload omits."""
    require_unexpired_interaction: Callable[[], Awaitable[None]] | None = None
    """Called before the first write. Raises `UserError` if the user saw the interaction fail."""
    remote_table_id: int | None = None
    """Replaces the channel's table, while an erasure updates the cards of another one."""

    @property
    def scope_id(self) -> int:
        """The id of the owner of the caller's tables. See `Table.scope_id`."""
        return self.guild_id or self.user_id

    @property
    def is_personal(self) -> bool:
        return self.guild_id is None

    @property
    def has_saved(self) -> bool:
        return self.change_number > 0
