"""Event loop selection for code that uses the database."""

import asyncio
import sys
from collections.abc import Coroutine
from typing import Any

lazy import uvloop  # Not available on Windows.


def run_coroutine[T](coroutine: Coroutine[Any, Any, T]) -> T:
    with asyncio.Runner(loop_factory=_create_event_loop) as runner:
        return runner.run(coroutine)


def _create_event_loop() -> asyncio.AbstractEventLoop:
    if sys.platform == "win32":
        # Async psycopg does not support the default loop.
        return asyncio.SelectorEventLoop()
    return uvloop.new_event_loop()
