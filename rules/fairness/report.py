"""The result of verifying an exported roll log."""

from collections.abc import Iterator
from dataclasses import dataclass

_MAX_LISTED_ROLLS = 20


@dataclass(frozen=True, slots=True)
class PeriodReport:
    number: int
    first_roll: int
    roll_count: int
    fingerprint: str
    digest: str
    is_revealed: bool
    hidden_roll_numbers: tuple[int, ...]
    """The numbers of the rolls for which the log contains only a hash."""
    secret_roll_numbers: tuple[int, ...]
    """The numbers of the complete rolls that need a secret seed which the log lacks."""
    uses_fixed_seed: bool
    """Whether the first roll preceded the fingerprint, and was recomputed from the fixed seed."""

    @property
    def recomputed_count(self) -> int:
        if not self.is_revealed:
            return int(self.uses_fixed_seed)
        return self.roll_count - len(self.hidden_roll_numbers) - len(self.secret_roll_numbers)

    def format_lines(self) -> Iterator[str]:
        last_roll = self.first_roll + self.roll_count - 1
        range_text = (
            f"rolls {self.first_roll} to {last_roll} ({self.roll_count:,})"
            if self.roll_count
            else "no rolls"
        )
        yield f"Period {self.number}: {range_text}"
        yield f"  fingerprint  {self.fingerprint}"
        yield f"  digest       {self.digest}"
        if self.uses_fixed_seed:
            yield f"  Roll {self.first_roll} preceded the fingerprint, so it used the fixed seed."
        if not self.is_revealed:
            yield "  Not yet revealed, so no dice could be recomputed from its seed."
        if self.hidden_roll_numbers:
            yield f"  Hidden, so not recomputed: {_format_numbers(self.hidden_roll_numbers)}."
        if self.secret_roll_numbers:
            numbers_text = _format_numbers(self.secret_roll_numbers)
            yield f"  Not recomputed until a GM publishes the secret seed: {numbers_text}."


def _format_numbers(roll_numbers: tuple[int, ...]) -> str:
    omitted_count = len(roll_numbers) - _MAX_LISTED_ROLLS
    suffix = f" and {omitted_count:,} more" if omitted_count > 0 else ""
    return ", ".join(map(str, roll_numbers[:_MAX_LISTED_ROLLS])) + suffix


@dataclass(frozen=True, slots=True)
class VerificationReport:
    periods: tuple[PeriodReport, ...]

    @property
    def roll_count(self) -> int:
        return sum(period.roll_count for period in self.periods)

    @property
    def recomputed_count(self) -> int:
        return sum(period.recomputed_count for period in self.periods)

    def format_lines(self) -> Iterator[str]:
        for period in self.periods:
            yield from period.format_lines()
        yield (
            f"The log is consistent. Rolls recomputed from their seed: "
            f"{self.recomputed_count:,} of {self.roll_count:,}."
        )
        yield "To finish the proof, compare each fingerprint and digest with those in Discord."
