"""Parse a system file without blocking the event loop."""

import asyncio

from rules.game_system.loader import load_system
from rules.game_system.system import GameSystem


async def load_system_in_thread(source: str) -> GameSystem:
    """Parse `source` in a thread, because the largest files would delay other commands."""
    return await asyncio.to_thread(load_system, source)
