"""Shared fixtures: databases, the simulated Discord environment and the loopback server."""

import asyncio
import os
import sys

import pytest

from tests.support.cards import Card
from tests.support.databases import create_postgres_database
from tests.support.loopback import open_loopback

POSTGRES_SERVER_URL = os.environ.get("TEST_POSTGRES_URL")

if sys.platform == "win32":

    def pytest_asyncio_loop_factories():
        """Async psycopg cannot use Windows' default event loop."""
        return {"selector": asyncio.SelectorEventLoop}


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path / 'statwright.db'}"


@pytest.fixture
def postgres_url():
    if not POSTGRES_SERVER_URL:
        pytest.skip("TEST_POSTGRES_URL is not set")
    with create_postgres_database(POSTGRES_SERVER_URL) as url:
        yield url


@pytest.fixture(params=["sqlite", "postgres"] if POSTGRES_SERVER_URL else ["sqlite"])
def database_url(request):
    """Return the URL of an empty database, parametrized over the available backends."""
    return request.getfixturevalue(f"{request.param}_url")


@pytest.fixture
async def environment(database_url):
    from tests.support.environment import open_environment as open_world  # noqa: PLC0415 - tests of rules need no bot

    async with open_world(database_url) as environment:
        yield environment


@pytest.fixture
def gm(environment):
    return environment.gm


@pytest.fixture
def alice(environment):
    return environment.alice


@pytest.fixture
def bob(environment):
    return environment.bob


@pytest.fixture
async def loopback():
    """Yield a loopback Discord server. Print each bot's output so that failures include it."""
    async with open_loopback() as discord:
        yield discord
        for bot in discord.bots:
            print(bot.output)


def pytest_assertrepr_compare(op, left, right):
    """Report the full card text, which pytest would otherwise truncate."""
    if isinstance(right, Card):
        return [f"{left!r} {op} this card:", *repr(right).splitlines()]
    return None
