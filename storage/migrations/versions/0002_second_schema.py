"""The schema of the second release."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _rename_guild_id_to_scope_id()
    _flag_erased_characters()
    _create_portraits_table()
    _add_secret_seeds()
    _add_roll_attribution()
    _create_jobs_table()
    _create_installation_table()
    _support_table_imports()


def _rename_guild_id_to_scope_id() -> None:
    op.drop_index("tables_by_guild", "tables")
    op.alter_column("tables", "guild_id", new_column_name="scope_id")
    op.create_index("tables_by_scope", "tables", ["scope_id"])


def _flag_erased_characters() -> None:
    """Set `is_erased` on the rows that release 0.1.0 marked only with the name "A player"."""
    connection = op.get_bind()
    select = "SELECT id, body FROM characters WHERE status = 'deleted' AND player_name = 'A player'"
    update = sa.text("UPDATE characters SET body = :body WHERE id = :id")
    for character_id, body_text in connection.execute(sa.text(select)).all():
        body = json.loads(body_text)
        # Erasure cleared these fields. Deletion by a member who has that name retained them.
        if not any(body["draft"].get(key) for key in ("last_roll", "dice_final", "approved_by")):
            body["is_erased"] = True
            connection.execute(
                update, {"id": character_id, "body": json.dumps(body, ensure_ascii=False)}
            )


def _create_jobs_table() -> None:
    op.create_table(
        "jobs",
        sa.Column("table_id", sa.BigInteger(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("subject_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["table_id"], ["tables.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("table_id", "kind", "subject_id"),
    )


def _create_installation_table() -> None:
    op.create_table(
        "installation",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("application_id", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )


def _add_secret_seeds() -> None:
    for table_name in ("tables", "revealed_periods"):
        op.add_column(table_name, sa.Column("secret_seed", sa.LargeBinary))
        op.add_column(
            table_name, sa.Column("disclosure", sa.Integer, nullable=False, server_default="1")
        )
    # A backup also ends a period, so only an event shows that a GM published its seed.
    op.execute(
        "UPDATE revealed_periods SET disclosure = 2 WHERE EXISTS (SELECT 1 FROM events"
        " WHERE events.table_id = revealed_periods.table_id AND events.character_id IS NULL AND"
        """ events.body LIKE '%"revealed the seed of period ' || revealed_periods.period || '"%')"""
    )


def _add_roll_attribution() -> None:
    op.add_column("rolls", sa.Column("channel_id", sa.BigInteger))
    op.add_column(
        "rolls", sa.Column("seed_kind", sa.Text, nullable=False, server_default="ordinary")
    )
    table_key = sa.ForeignKey("tables.id", ondelete="CASCADE")
    character_key = sa.ForeignKey("characters.id", ondelete="CASCADE")
    op.create_table(
        "roll_characters",
        sa.Column("table_id", sa.BigInteger, table_key, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("character_id", sa.BigInteger, character_key, primary_key=True),
        sa.Column("first_part", sa.Integer, nullable=False),
        sa.Column("part_count", sa.Integer, nullable=False),
    )
    op.create_index(
        "roll_characters_by_character", "roll_characters", ["character_id", "table_id", "number"]
    )


def _support_table_imports() -> None:
    for table_name in ("tables", "revealed_periods"):
        op.add_column(table_name, sa.Column("unproven_fingerprint", sa.Text))
    op.drop_index("rolls_by_interaction", "rolls")
    op.create_index("rolls_by_interaction", "rolls", ["interaction_id", "table_id"], unique=True)


def _create_portraits_table() -> None:
    character_key = sa.ForeignKey("characters.id", ondelete="CASCADE")
    op.create_table(
        "portraits",
        sa.Column(
            "character_id", sa.BigInteger, character_key, primary_key=True, autoincrement=False
        ),
        sa.Column(
            "table_id",
            sa.BigInteger,
            sa.ForeignKey("tables.id", ondelete="CASCADE"),
            nullable=False,
        ),
        sa.Column("image", sa.LargeBinary, nullable=False),
        sa.Column("thumbnail", sa.LargeBinary, nullable=False),
    )
    op.create_index("portraits_by_table", "portraits", ["table_id"])
