"""Load a `GameSystem` from trusted source text or from the bundled files."""

import tomllib
from functools import cache, lru_cache
from importlib import resources

from rules.game_system.schema import SystemFile
from rules.game_system.system import GameSystem


@lru_cache(maxsize=64)
def load_system(source: str) -> GameSystem:
    """Load `source`, which must already have passed validation."""
    return GameSystem(source, SystemFile.model_validate(tomllib.loads(source)))


@cache
def load_bundled_systems() -> frozendict[str, GameSystem]:
    """Return the bundled systems by id."""
    files = sorted(
        resources.files("rules.game_system").joinpath("bundled").iterdir(),
        key=lambda file: file.name,
    )
    systems = (
        load_system(file.read_text("utf-8")) for file in files if file.name.endswith(".toml")
    )
    return frozendict({system.id: system for system in systems})
