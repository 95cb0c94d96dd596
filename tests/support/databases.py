"""Empty databases for tests and benchmarks."""

import uuid
from contextlib import contextmanager
from urllib.parse import urlsplit

import psycopg


@contextmanager
def create_postgres_database(server_url):
    """Create a database on `server_url`, yield its URL and drop it on exit."""
    database_name = f"statwright_test_{uuid.uuid4().hex}"
    with psycopg.connect(server_url, autocommit=True) as admin_connection:
        admin_connection.execute(f"CREATE DATABASE {database_name}")
        try:
            yield urlsplit(server_url)._replace(path=f"/{database_name}").geturl()
        finally:
            admin_connection.execute(f"DROP DATABASE {database_name} WITH (FORCE)")
