"""Queries for the roll log."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

import sqlalchemy as sa

from rules.rolls.hash_chain import SeedKind
from rules.rolls.model import Roll, Visibility
from storage.codecs import ROLL_CODEC
from storage.queries import jobs
from storage.schema import characters, roll_characters, rolls
from storage.transaction import Transaction

ANONYMOUS_USER_ID = 0
"""An id that matches no user."""

_columns = rolls.c
# Plain strings, so that unpickling them does not import SQLAlchemy.
COLUMN_NAMES = tuple(str(name) for name in _columns.keys())  # noqa: SIM118
# The value is inlined, because the partial index `hidden_rolls` is not used with a bound parameter.
IS_HIDDEN = _columns.visibility != sa.literal(Visibility.PUBLIC.value, literal_execute=True)


@dataclass(frozen=True, slots=True)
class EncodedRolls:
    """Roll rows that are decoded on iteration."""

    _rows: list[tuple[Any, ...]]
    _erasures: list[jobs.TableJob]

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Roll]:
        for row in self._rows:
            roll = ROLL_CODEC.from_row(dict(zip(COLUMN_NAMES, row, strict=True)))
            yield jobs.mask_roll(roll, self._erasures)

    def get_masked_rows(self) -> list[tuple[Any, ...]]:
        """Return the rows in the order of `COLUMN_NAMES`, decoding them only during an erasure."""
        if not self._erasures:
            return self._rows
        return list(map(itemgetter(*COLUMN_NAMES), map(ROLL_CODEC.to_row, self)))


@dataclass(frozen=True, slots=True)
class RollFilter:
    """Filters a table's rolls by player and character. An id of 0 matches all."""

    player_id: int = 0
    character_id: int = 0


@dataclass(frozen=True, slots=True)
class PartAttribution:
    """The parts of a roll that were made for one of several characters."""

    roll_number: int
    character_id: int
    character_name: str
    first_part: int
    part_count: int


def add_roll(tx: Transaction, roll: Roll) -> None:
    tx.save_row(rolls, ROLL_CODEC.to_row(roll))


def add_roll_characters(tx: Transaction, roll: Roll, part_ranges: Mapping[int, range]) -> None:
    """Store the part indexes of `roll` by character id."""
    key = {"table_id": roll.table_id, "number": roll.number}
    for character_id, indexes in part_ranges.items():
        row = {"character_id": character_id, "first_part": indexes.start}
        tx.save_row(roll_characters, key | row | {"part_count": len(indexes)})


async def list_attributions(
    tx: Transaction, table_id: int, numbers: Collection[int]
) -> list[PartAttribution]:
    """Return the characters of the rolls in `numbers`, in the order of their parts."""
    link = roll_characters.c
    query = (
        sa.select(
            link.number, link.character_id, characters.c.name, link.first_part, link.part_count
        )
        .join_from(roll_characters, characters)
        .where(link.table_id == table_id, link.number.in_(numbers))
        .order_by(link.first_part)
    )
    return [PartAttribution(*row.values()) for row in await tx.fetch_rows(query)]


async def get_by_interaction(tx: Transaction, table_id: int, interaction_id: int) -> Roll | None:
    query = sa.select(rolls).where(
        _columns.interaction_id == interaction_id, _columns.table_id == table_id
    )
    return next(iter(await _fetch_encoded_rolls(tx, table_id, query)), None)


def publish_draft_rolls(tx: Transaction, character_id: int) -> None:
    """Make the character's draft rolls public at every table, since a draft can be moved."""
    conditions = (_columns.character_id == character_id, _columns.visibility == Visibility.DRAFT)
    update = rolls.update().where(*conditions)
    # The sheet shows these dice in every channel.
    tx.defer_statement(update.values(visibility=Visibility.PUBLIC, channel_id=None))


def reveal_roll(tx: Transaction, roll: Roll) -> None:
    update = rolls.update().where(
        _columns.table_id == roll.table_id, _columns.number == roll.number
    )
    tx.defer_statement(update.values(visibility=Visibility.PUBLIC))


async def get_by_numbers(tx: Transaction, table_id: int, numbers: list[int]) -> dict[int, Roll]:
    query = sa.select(rolls).where(_columns.table_id == table_id, _columns.number.in_(numbers))
    return {roll.number: roll for roll in await _fetch_encoded_rolls(tx, table_id, query)}


async def get_in_range(tx: Transaction, table_id: int, numbers: range) -> EncodedRolls:
    query = sa.select(rolls).where(_columns.table_id == table_id, _build_range_condition(numbers))
    return await _fetch_encoded_rolls(tx, table_id, query.order_by(_columns.number))


async def has_secret_rolls(tx: Transaction, table_id: int, numbers: range) -> bool:
    """Return whether any roll in `numbers` is still private or blind."""
    is_secret = IS_HIDDEN & (_columns.visibility != Visibility.DRAFT)
    conditions = (_columns.table_id == table_id, _build_range_condition(numbers), is_secret)
    return bool(
        await tx.fetch_scalars(
            sa.select(_columns.number).where(*conditions).order_by(_columns.number).limit(1)
        )
    )


async def uses_secret_seed(tx: Transaction, table_id: int, numbers: range) -> bool:
    """Return whether any roll in `numbers` was drawn from the secret seed."""
    conditions = (_columns.table_id == table_id, _build_range_condition(numbers))
    query = sa.select(_columns.number).where(*conditions, _columns.seed_kind == SeedKind.SECRET)
    return bool(await tx.fetch_scalars(query.limit(1)))


async def get_roll_page(
    tx: Transaction,
    table_id: int,
    roll_filter: RollFilter,
    start: int,
    limit: int,
    *,
    newer: bool = False,
    viewer_id: int | None = None,
    channel_ids: Collection[int] = (),
) -> EncodedRolls:
    """Return up to `limit` rolls from number `start`, descending, or ascending if `newer`.

    If `viewer_id` is set, return only the rolls visible to that player, who sees `channel_ids`.
    """
    query = sa.select(rolls).where(_columns.table_id == table_id)
    if roll_filter.player_id:
        if await _is_being_erased(tx, table_id, roll_filter.player_id):
            return EncodedRolls([], [])
        query = query.where(_columns.player_id == roll_filter.player_id)
    if roll_filter.character_id:
        numbers = sa.union_all(
            *(
                _select_character_numbers(table, table_id, roll_filter.character_id)
                for table in (rolls.alias(), roll_characters)
            )
        )
        query = query.where(_columns.number.in_(numbers))
    if viewer_id is not None:
        is_own_visible_roll = (_columns.player_id == viewer_id) & (
            _columns.visibility != Visibility.BLIND
        )
        is_public = (_columns.visibility == Visibility.PUBLIC) & _is_in_channels(channel_ids)
        query = query.where(is_public | is_own_visible_roll)
    if newer:
        query = query.where(_columns.number >= start).order_by(_columns.number)
    else:
        query = query.where(_columns.number <= start).order_by(_columns.number.desc())
    return await _fetch_encoded_rolls(tx, table_id, query.limit(limit))


async def list_public_bodies(
    tx: Transaction,
    table_id: int,
    player_id: int,
    start: int,
    limit: int,
    *,
    viewer_id: int,
    channel_ids: Collection[int],
) -> list[tuple[int, str]]:
    """Return the number and JSON body of up to `limit` public rolls, descending from `start`.

    Include the rolls in `channel_ids` and those of `viewer_id`. A `player_id` of 0 matches all.
    """
    query = sa.select(_columns.number, _columns.body).where(
        _columns.table_id == table_id,
        _columns.number <= start,
        _columns.visibility == Visibility.PUBLIC,
        _is_in_channels(channel_ids) | (_columns.player_id == viewer_id),
    )
    if player_id:
        if await _is_being_erased(tx, table_id, player_id):
            return []
        query = query.where(_columns.player_id == player_id)
    result = await tx.batch.execute_statement(query.order_by(_columns.number.desc()).limit(limit))
    return list(map(tuple, result.all()))


async def _is_being_erased(tx: Transaction, table_id: int, player_id: int) -> bool:
    return any(job.subject_id == player_id for job in await jobs.list_erasures(tx, table_id))


def _select_character_numbers(
    table: sa.FromClause, table_id: int, character_id: int
) -> sa.Select[Any]:
    conditions = (table.c.character_id == character_id, table.c.table_id == table_id)
    return sa.select(table.c.number).where(*conditions)


def _is_in_channels(channel_ids: Collection[int]) -> sa.ColumnElement[bool]:
    return _columns.channel_id.is_(None) | _columns.channel_id.in_(channel_ids)


def _build_range_condition(numbers: range) -> sa.ColumnElement[bool]:
    return _columns.number.between(numbers.start, numbers.stop - 1)


async def _fetch_encoded_rolls(
    tx: Transaction, table_id: int, query: sa.Executable
) -> EncodedRolls:
    rows = list(map(tuple, (await tx.batch.execute_statement(query)).all()))
    return EncodedRolls(rows, await jobs.list_erasures(tx, table_id))
