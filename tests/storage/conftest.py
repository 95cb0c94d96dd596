"""Fixtures for storage tests."""

import pytest

from storage.store import Store


@pytest.fixture
async def store_factory():
    stores = []

    async def create_store(database_url):
        stores.append(Store(database_url))
        await stores[-1].open_database()
        return stores[-1]

    yield create_store
    for store in stores:
        await store.close_database()
