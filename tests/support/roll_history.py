"""Insert long roll histories directly into the database, and read exported roll logs."""

import gzip

import sqlalchemy as sa

from storage import codecs, schema
from storage.engines import parse_database_url
from tests.rules.fairness.log_builder import LogBuilder
from tests.support.sql import update_statistics

FORMULAS = ("1d20 + 5", "2d6 + 3", "2d20kh1 + 7", "8d6", "4d6kh3")
_BATCH_SIZE = 10_000


def insert_rolls(database_url, table_id, count, *, player_id=7):
    """Insert `count` rolls generated from the table's seed, so that its log still verifies."""
    url = parse_database_url(database_url)
    engine = sa.create_engine(
        url.set(drivername="sqlite") if url.get_backend_name() == "sqlite" else url
    )
    table_filter = schema.tables.c.id == table_id
    with engine.begin() as connection:
        row = connection.execute(sa.select(schema.tables).where(table_filter)).mappings().one()
        log = LogBuilder()
        log.periods = [codecs.decode_period(row)]
        for roll_count in range(1, count + 1):
            roll_number = log.periods[0].next_roll_number
            log.add_roll(
                FORMULAS[roll_count % len(FORMULAS)], interaction_id=table_id - roll_number * 2**24
            )
            if len(log.rolls) == _BATCH_SIZE or roll_count == count:
                owner_columns = {"table_id": table_id, "player_id": player_id}
                rows = [codecs.ROLL_CODEC.to_row(roll) | owner_columns for roll in log.rolls]
                connection.execute(schema.rolls.insert(), rows)
                log.rolls.clear()
        period = codecs.encode_period(log.periods[0])
        connection.execute(schema.tables.update().where(table_filter).values(period))
        update_statistics(connection)
    engine.dispose()


def read_exported_lines(card):
    assert card.files, card
    ((name, data),) = card.files.items()
    return (gzip.decompress(data) if name.endswith(".gz") else data).decode().splitlines(True)
