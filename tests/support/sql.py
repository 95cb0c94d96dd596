"""Direct database access that bypasses the bot."""

import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

import sqlalchemy as sa

from storage import schema
from storage.engines import parse_database_url

FIXTURES_DIRECTORY = Path(__file__).parents[1] / "compatibility" / "fixtures"


@contextmanager
def open_connection(database_url):
    """Yield a synchronous connection whose transaction commits on exit."""
    url = parse_database_url(database_url)
    driver = url.drivername.removesuffix("+aiosqlite")
    engine = sa.create_engine(url.set(drivername=driver), poolclass=sa.NullPool)
    with engine.begin() as connection:
        yield connection


def execute_sql(database_url, statement):
    with open_connection(database_url) as connection:
        result = connection.execute(sa.text(statement))
        return [tuple(row) for row in result] if result.returns_rows else []


def load_fixture(version, path):
    """Create an SQLite database at `path` from the fixture of release `version`."""
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript((FIXTURES_DIRECTORY / version / "campaign.sql").read_text("utf-8"))


def dump_database(database_url):
    """Return all rows, keyed by SQL table name."""
    with open_connection(database_url) as connection:
        return {
            table.name: [
                row._asdict()
                for row in connection.execute(table.select().order_by(*table.primary_key))
            ]
            for table in schema.metadata.sorted_tables
        }


def update_statistics(connection):
    """Do after a bulk insert what PostgreSQL's autovacuum does within a minute."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("ANALYZE")
