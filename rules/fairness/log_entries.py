"""Models for the lines of an exported roll log, as specified in docs/fairness.md."""

from typing import Annotated, Final, Literal

from pydantic import BaseModel, ConfigDict, Field

from rules.rolls.hash_chain import SeedKind

FORMAT_VERSION: Final = 2

Hex256 = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
Ordinal = Annotated[int, Field(ge=1)]


class _Model(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, defer_build=True)


class LogHeader(_Model):
    type: Literal["statwright-rolls"] = "statwright-rolls"
    version: int
    first_period: Ordinal
    last_period: Ordinal


class PeriodEntry(_Model):
    type: Literal["period"] = "period"
    number: Ordinal
    first: Ordinal
    count: Annotated[int, Field(ge=0)]
    fingerprint: Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")]
    digest: Hex256
    seed: Hex256 | None
    secret_seed: Hex256 | None = None


class HiddenEntry(_Model):
    type: Literal["hidden"] = "hidden"
    number: Ordinal
    hash: Hex256


class PartEntry(_Model):
    formula: str
    total: int
    label: str = ""


class RollEntry(_Model):
    type: Literal["roll"] = "roll"
    number: Ordinal
    hash: Hex256
    salt: Annotated[str, Field(pattern=r"^[^|]*$")]
    interaction: Annotated[str, Field(pattern=r"^(0|[1-9][0-9]{0,18})$")]
    """A string, because many JSON parsers round integers this large."""
    notation: int
    seed_kind: SeedKind = SeedKind.ORDINARY
    dice: tuple[tuple[int, int], ...]
    parts: tuple[PartEntry, ...]
    at: str = ""
    player: str = ""
    character: str = ""
    title: str = ""


LogEntry = PeriodEntry | HiddenEntry | RollEntry
