"""The database schema. Queried fields have columns, and the rest are JSON in `body`.

Ids are Discord snowflakes: an object has the id of the interaction that created it.
"""

from enum import StrEnum
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Connection,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    event,
    text,
)
from sqlalchemy.types import TypeEngine

metadata = MetaData()


def _build_required_column(
    name: str, column_type: type[TypeEngine[Any]], *, primary_key: bool = False
) -> Column[Any]:
    return Column(name, column_type, nullable=False, primary_key=primary_key, autoincrement=False)


def _build_table_id_column(*, primary_key: bool = False) -> Column[int]:
    foreign_key = ForeignKey("tables.id", ondelete="CASCADE")
    return Column("table_id", BigInteger, foreign_key, nullable=False, primary_key=primary_key)


def _build_period_columns() -> list[Column[Any]]:
    return [
        _build_required_column("seed", LargeBinary),
        _build_required_column("first_roll", Integer),
        _build_required_column("roll_count", Integer),
        _build_required_column("digest", Text),
        Column("unproven_fingerprint", Text),
        Column("secret_seed", LargeBinary),
        Column("disclosure", Integer, nullable=False, server_default="1"),
    ]


def _build_partial_index(name: str, *columns: str, condition: str) -> Index:
    index = Index(name, *columns)

    # Naming a dialect imports it, and PostgreSQL's takes 2 MB.
    @event.listens_for(index, "before_create")
    def add_condition(_index: Index, connection: Connection, **_options: object) -> None:
        index.dialect_kwargs[f"{connection.dialect.name}_where"] = text(condition)

    return index


servers = Table(
    "servers",
    metadata,
    _build_required_column("id", BigInteger, primary_key=True),
    Column("removed_at", BigInteger),
)
"""Guilds that the bot has joined. A guild that installed only the commands has no row."""

tables = Table(
    "tables",
    metadata,
    _build_required_column("id", BigInteger, primary_key=True),
    _build_required_column("scope_id", BigInteger),
    _build_required_column("settings", Text),
    Column("upload", Text),
    _build_required_column("event_count", Integer),
    _build_required_column("period", Integer),
    *_build_period_columns(),
    Index("tables_by_scope", "scope_id"),
)

revealed_periods = Table(
    "revealed_periods",
    metadata,
    _build_table_id_column(primary_key=True),
    _build_required_column("period", Integer, primary_key=True),
    *_build_period_columns(),
)

systems = Table(
    "systems",
    metadata,
    _build_table_id_column(primary_key=True),
    _build_required_column("digest", Text, primary_key=True),
    _build_required_column("source", Text),
)

characters = Table(
    "characters",
    metadata,
    _build_required_column("id", BigInteger, primary_key=True),
    _build_table_id_column(),
    _build_required_column("player_id", BigInteger),
    _build_required_column("player_name", Text),
    _build_required_column("status", Text),
    _build_required_column("active", Boolean),
    _build_required_column("name", Text),
    _build_required_column("game", Text),
    _build_required_column("waiting", Boolean),
    _build_required_column("system_digest", Text),
    _build_required_column("body", Text),
    ForeignKeyConstraint(["table_id", "system_digest"], ["systems.table_id", "systems.digest"]),
    Index("characters_by_table", "table_id", "player_id"),
    # Excludes table_id, or PostgreSQL might scan this entire index to look up one table.
    Index("characters_by_player", "player_id"),
)

portraits = Table(
    "portraits",
    metadata,
    Column(
        "character_id",
        BigInteger,
        ForeignKey("characters.id", ondelete="CASCADE"),
        primary_key=True,
        autoincrement=False,
    ),
    _build_table_id_column(),
    _build_required_column("image", LargeBinary),
    _build_required_column("thumbnail", LargeBinary),
    Index("portraits_by_table", "table_id"),
)

rolls = Table(
    "rolls",
    metadata,
    _build_table_id_column(primary_key=True),
    _build_required_column("number", Integer, primary_key=True),
    _build_required_column("interaction_id", BigInteger),
    Column("player_id", BigInteger),
    Column("character_id", BigInteger),
    _build_required_column("visibility", Text),
    _build_required_column("body", Text),
    Column("channel_id", BigInteger),
    Column("seed_kind", Text, nullable=False, server_default="ordinary"),
    # Unique per table, because an import copies rolls with their hashed interaction ids.
    Index("rolls_by_interaction", "interaction_id", "table_id", unique=True),
    Index("rolls_by_player", "player_id", "table_id", "number"),
    Index("rolls_by_character", "character_id", "table_id", "number"),
    _build_partial_index("hidden_rolls", "table_id", "number", condition="visibility <> 'public'"),
)

roll_characters = Table(
    "roll_characters",
    metadata,
    _build_table_id_column(primary_key=True),
    _build_required_column("number", Integer, primary_key=True),
    Column(
        "character_id",
        BigInteger,
        ForeignKey("characters.id", ondelete="CASCADE"),
        primary_key=True,
        autoincrement=False,
    ),
    _build_required_column("first_part", Integer),
    _build_required_column("part_count", Integer),
    Index("roll_characters_by_character", "character_id", "table_id", "number"),
)
"""The characters of a roll that was made for several, and the parts that belong to each."""

events = Table(
    "events",
    metadata,
    _build_table_id_column(primary_key=True),
    _build_required_column("number", Integer, primary_key=True),
    Column("character_id", BigInteger),
    Column("actor_id", BigInteger),
    _build_required_column("body", Text),
    Index("events_by_character", "character_id", "table_id", "number"),
    Index("events_by_actor", "actor_id", "table_id"),
)

card_states = Table(
    "card_states",
    metadata,
    _build_table_id_column(primary_key=True),
    _build_required_column("kind", Text, primary_key=True),
    _build_required_column("id", BigInteger, primary_key=True),
    Column("owner_id", BigInteger),
    Column("expires_at", BigInteger),
    _build_required_column("body", Text),
    Index("card_states_by_owner", "owner_id"),
    Index("card_states_by_expiry", "expires_at"),
)

interactions = Table(
    "interactions",
    metadata,
    _build_required_column("id", BigInteger, primary_key=True),
    _build_table_id_column(),
    _build_required_column("at", BigInteger),
    Index("interactions_by_table", "table_id"),
)


class JobKind(StrEnum):
    DELETION = "deletion"
    IMPORT = "import"
    ERASURE = "erasure"


jobs = Table(
    "jobs",
    metadata,
    _build_table_id_column(primary_key=True),
    _build_required_column("kind", Text, primary_key=True),
    _build_required_column("subject_id", BigInteger, primary_key=True),
    _build_required_column("body", Text),
)
"""Unfinished changes that span several transactions. See `storage.queries.jobs`."""

installation = Table(
    "installation",
    metadata,
    _build_required_column("id", Integer, primary_key=True),
    _build_required_column("application_id", BigInteger),
)
"""At most one row: the Discord application that owns the database."""
