"""The connections that batches run on, with one subclass for each database."""

from sqlalchemy.ext.asyncio import AsyncEngine

from storage.connections.base import BatchConnection
lazy from storage.connections.postgres import PostgresConnection
lazy from storage.connections.sqlite import SqliteConnection


async def open_connection(engine: AsyncEngine) -> BatchConnection:
    connection = await engine.connect()
    driver_connection = (await connection.get_raw_connection()).driver_connection
    connection_type = SqliteConnection if engine.dialect.name == "sqlite" else PostgresConnection
    return connection_type(connection, driver_connection)
