"""Verify an exported roll log in a single pass, as specified in docs/fairness.md."""

from collections.abc import Callable, Iterable, Iterator

from rules.common.errors import UserError
from rules.dice import NOTATION_VERSION, parse_line, roll_expression
from rules.fairness.dice_source import SeededDiceSource
from rules.fairness.log_entries import HiddenEntry, LogEntry, PartEntry, PeriodEntry, RollEntry
from rules.fairness.log_parser import parse_log
from rules.fairness.report import PeriodReport, VerificationReport
from rules.rolls.hash_chain import (
    EMPTY_DIGEST,
    FIXED_SEED,
    DieRoll,
    RolledExpression,
    SeedKind,
    compute_fingerprint,
    derive_seed,
    extend_digest,
    hash_roll,
)

PROGRESS_INTERVAL_ROLLS = 1000


def verify_log(
    lines: Iterable[str], on_progress: Callable[[int], object] | None = None
) -> VerificationReport:
    """Verify the log in `lines`, raising UserError at the first inconsistency.

    `on_progress` receives the number of verified rolls every `PROGRESS_INTERVAL_ROLLS` rolls.
    """
    header, entries = parse_log(lines)
    verifier = _LogVerifier(entries, on_progress)
    period_numbers = range(header.first_period, header.last_period + 1)
    report = VerificationReport(tuple(verifier.verify_period(number) for number in period_numbers))
    if (extra_entry := next(entries, None)) is not None:
        raise UserError(
            f"{_format_entry_name(extra_entry)} is out of order: it comes after the end of the log."
        )
    return report


class _LogVerifier:
    def __init__(
        self, entries: Iterator[LogEntry], on_progress: Callable[[int], object] | None
    ) -> None:
        self._entries = entries
        self._on_progress = on_progress
        self._previous_period: PeriodEntry | None = None
        self._roll_numbers_by_interaction: dict[str, int] = {}
        self._verified_count = 0

    def verify_period(self, number: int) -> PeriodReport:
        period = self._expect_period(number)
        seeds = _verify_seeds(period)
        digest = EMPTY_DIGEST
        hidden_roll_numbers, secret_roll_numbers, uses_fixed_seed = [], [], False
        for roll_number in range(period.first, period.first + period.count):
            entry = self._expect_roll(roll_number)
            if isinstance(entry, HiddenEntry):
                hidden_roll_numbers.append(roll_number)
            else:
                if entry.seed_kind is SeedKind.FIXED:
                    _require_first_roll(entry, period)
                    uses_fixed_seed = True
                elif entry.seed_kind is SeedKind.SECRET and SeedKind.SECRET not in seeds:
                    secret_roll_numbers.append(roll_number)
                _check_roll(entry, seeds.get(entry.seed_kind))
                self._check_interaction(entry)
            digest = extend_digest(digest, roll_number, entry.hash)
            self._verified_count += 1
            if self._on_progress and self._verified_count % PROGRESS_INTERVAL_ROLLS == 0:
                self._on_progress(self._verified_count)
        if digest != period.digest:
            raise UserError(
                f"Period {number} was altered: its rolls do not give its digest. The change is "
                "to its count or digest, to a hidden roll, or to a roll and its hash together."
            )
        return PeriodReport(
            number,
            period.first,
            period.count,
            period.fingerprint,
            digest,
            is_revealed=SeedKind.ORDINARY in seeds,
            hidden_roll_numbers=tuple(hidden_roll_numbers),
            secret_roll_numbers=tuple(secret_roll_numbers),
            uses_fixed_seed=uses_fixed_seed,
        )

    def _expect_period(self, number: int) -> PeriodEntry:
        entry = next(self._entries, None)
        if not isinstance(entry, PeriodEntry) or entry.number != number:
            raise self._build_sequence_error(f"Period {number}", entry)
        if self._previous_period is not None:
            expected_first_roll = self._previous_period.first + self._previous_period.count
        else:
            expected_first_roll = 1 if number == 1 else entry.first
        if entry.first > expected_first_roll:
            raise UserError(
                f"Roll {expected_first_roll} is missing: period {number} starts after it."
            )
        if entry.first < expected_first_roll:
            raise UserError(f"Roll {entry.first} is out of order: two periods count it.")
        self._previous_period = entry
        return entry

    def _expect_roll(self, number: int) -> RollEntry | HiddenEntry:
        entry = next(self._entries, None)
        if entry is None or isinstance(entry, PeriodEntry) or entry.number != number:
            raise self._build_sequence_error(f"Roll {number}", entry)
        return entry

    def _build_sequence_error(self, expected_name: str, actual_entry: LogEntry | None) -> UserError:
        if actual_entry is None:
            return UserError(
                f"{expected_name} is missing: the log ends before it. It may be cut short, or have "
                "another part."
            )
        appears_later = any(_format_entry_name(entry) == expected_name for entry in self._entries)
        reason = "out of order" if appears_later else "missing"
        actual_name = _format_entry_name(actual_entry).lower()
        return UserError(f"{expected_name} is {reason}: {actual_name} stands in its place.")

    def _check_interaction(self, entry: RollEntry) -> None:
        first_roll_number = self._roll_numbers_by_interaction.setdefault(
            entry.interaction, entry.number
        )
        if first_roll_number != entry.number:
            raise UserError(
                f"Roll {entry.number} reuses the interaction id of roll {first_roll_number}."
            )


class _ReplayDiceSource:
    """A dice source that returns an entry's logged dice in order, validating each one."""

    def __init__(self, dice: Iterable[DieRoll]) -> None:
        self.remaining_dice = iter(dice)

    def draw_face(self, sides: int) -> int:
        logged_sides, face = next(self.remaining_dice, (0, 0))
        if logged_sides != sides or not 1 <= face <= sides:
            raise UserError("its dice are not those that its formulas roll.")
        return face


def _verify_seeds(period: PeriodEntry) -> dict[SeedKind, bytes]:
    """Return the seeds that are known for `period`, after checking them against its fingerprint."""
    seeds = {SeedKind.FIXED: FIXED_SEED}
    if period.seed is not None:
        seeds[SeedKind.ORDINARY] = bytes.fromhex(period.seed)
        if compute_fingerprint(seeds[SeedKind.ORDINARY]) != period.fingerprint:
            raise UserError(
                f"Period {period.number} was altered: its seed does not fit its fingerprint."
            )
    if period.secret_seed is not None:
        seeds[SeedKind.SECRET] = bytes.fromhex(period.secret_seed)
        if derive_seed(seeds[SeedKind.SECRET]) != seeds.get(SeedKind.ORDINARY):
            raise UserError(
                f"Period {period.number} was altered: its secret seed does not give its seed."
            )
    return seeds


def _require_first_roll(entry: RollEntry, period: PeriodEntry) -> None:
    if entry.number != period.first:
        raise UserError(
            f"Roll {entry.number} was altered: only a period's first roll may use the fixed seed."
        )


def _check_roll(entry: RollEntry, seed: bytes | None) -> None:
    if entry.notation != NOTATION_VERSION:
        raise UserError(
            f"Roll {entry.number} uses version {entry.notation} of the dice notation, and this "
            f"release reads version {NOTATION_VERSION}. Check it with the release that made it."
        )
    try:
        _check_totals(entry)
        if seed is not None:
            _check_dice(entry, seed)
        _check_hash(entry)
    except UserError as error:
        raise UserError(f"Roll {entry.number} was altered: {error}") from None


def _check_totals(entry: RollEntry) -> None:
    source = _ReplayDiceSource(entry.dice)
    for part in entry.parts:
        if (total := _recompute_total(part, source)) != part.total:
            raise UserError(f"its dice give a total of {total}, not {part.total}.")
    if next(source.remaining_dice, None) is not None:
        raise UserError("it lists more dice than its formulas roll.")


def _recompute_total(part: PartEntry, source: _ReplayDiceSource) -> int:
    statements = parse_line(part.formula, trusted=True).statements
    if len(statements) != 1:
        raise UserError("one of its parts holds several formulas.")
    return roll_expression(statements[0].expr, source).total


def _check_dice(entry: RollEntry, seed: bytes) -> None:
    source = SeededDiceSource(seed, int(entry.interaction))
    for position, (sides, face) in enumerate(entry.dice, start=1):
        if (expected_face := source.draw_face(sides)) != face:
            raise UserError(f"die {position} shows {face}, but the seed gives {expected_face}.")


def _check_hash(entry: RollEntry) -> None:
    parts = [RolledExpression(part.label, part.formula, part.total) for part in entry.parts]
    computed_hash = hash_roll(entry.salt, int(entry.interaction), entry.notation, entry.dice, parts)
    if computed_hash != entry.hash:
        raise UserError("it does not match its hash.")


def _format_entry_name(entry: LogEntry) -> str:
    return f"{'Period' if isinstance(entry, PeriodEntry) else 'Roll'} {entry.number}"
