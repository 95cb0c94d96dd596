"""Remove what only GMs may read from a system's file."""

import tomllib
from functools import lru_cache

lazy import tomli_w

from rules.game_system.system import GameSystem

SECRET_KEY = "creatures"


@lru_cache(8)
def get_public_source(system: GameSystem) -> str:
    """Return the source without its creatures. Comments are then dropped, as they may quote one."""
    if not system.file.creatures:
        return system.source
    document = tomllib.loads(system.source)
    del document[SECRET_KEY]
    return tomli_w.dumps(document, multiline_strings=True, indent=0)
