"""Serialize a table's rolls as verifiable JSON Lines, in the format of `log_entries`."""

import heapq
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

import orjson

from rules.common.serialization import to_json_value
from rules.fairness.log_entries import FORMAT_VERSION, LogHeader, PeriodEntry
from rules.rolls.hash_chain import Disclosure, Period, SeedKind
from rules.rolls.model import Roll, Visibility

type RollRecord = dict[str, Any]
"""A `Roll` as JSON data under its stored keys. Building a `Roll` would double an export's cost."""


@dataclass(frozen=True, slots=True)
class ExportAudience:
    """Determines the rolls that an export contains in full."""

    channel_ids: Collection[int] | None = None
    """The channels that the reader is known to see, or None for every channel."""
    user_id: int = 0
    """The reader, whose own rolls are included from every channel."""
    disclosed_periods: Collection[int] = ()
    """The numbers of the periods whose secret seed is published."""

    def can_see_channel(self, roll: RollRecord) -> bool:
        return (
            self.channel_ids is None
            or roll["channel_id"] is None
            or roll["channel_id"] in self.channel_ids
            or roll["player_id"] == self.user_id
        )


ALL_CHANNELS_AUDIENCE = ExportAudience()
_TIMESTAMP_LENGTH = len("2027-01-01T00:00:00")
"""Truncates a stored timestamp, which is in UTC, to whole seconds."""


def format_header_line(periods: Sequence[Period]) -> str:
    first_period, last_period = periods[0].number, periods[-1].number
    header = LogHeader(version=FORMAT_VERSION, first_period=first_period, last_period=last_period)
    return header.model_dump_json() + "\n"


def format_entry_lines(periods: Iterable[Period], rolls: Iterable[Roll]) -> Iterator[str]:
    return format_record_lines(periods, map(to_json_value, rolls), ALL_CHANNELS_AUDIENCE)


def format_record_lines(
    periods: Iterable[Period], rolls: Iterable[RollRecord], audience: ExportAudience
) -> Iterator[str]:
    """Return the lines of the sorted `rolls`, merged with the `periods` that start among them."""
    period_lines = ((period.first_roll, _format_period_line(period)) for period in periods)
    roll_lines = ((roll["number"], _format_roll_line(roll, audience)) for roll in rolls)
    return (line for _, line in heapq.merge(period_lines, roll_lines, key=itemgetter(0)))


def _format_period_line(period: Period) -> str:
    secret_seed = period.secret_seed if period.disclosure is Disclosure.SECRET_SEED else None
    entry = PeriodEntry(
        number=period.number,
        first=period.first_roll,
        count=period.roll_count,
        fingerprint=period.fingerprint,
        digest=period.digest,
        seed=period.seed.hex() if period.disclosure >= Disclosure.SEED else None,
        secret_seed=secret_seed.hex() if secret_seed else None,
    )
    return entry.model_dump_json() + "\n"


def _format_roll_line(roll: RollRecord, audience: ExportAudience) -> str:
    is_public = roll["visibility"] == Visibility.PUBLIC
    is_exported = is_public or (
        roll["seed_kind"] == SeedKind.SECRET and roll["period"] in audience.disclosed_periods
    )
    entry = {"type": "hidden", "number": roll["number"], "hash": roll["hash"]}
    if is_exported and audience.can_see_channel(roll):
        entry |= {
            "type": "roll",
            "salt": roll["salt"],
            "interaction": str(roll["interaction_id"]),
            "notation": roll["notation_version"],
            "seed_kind": roll["seed_kind"],
            "dice": roll["dice"],
            "parts": [
                {
                    "formula": part["formula"],
                    "total": part["total"],
                    "label": part["label"] if is_public else "",
                }
                for part in roll["parts"]
            ],
        }
        if is_public:
            metadata = roll["caption"]
            entry["at"] = roll["at"][:_TIMESTAMP_LENGTH] + "+00:00"
            entry["player"] = metadata["player_name"]
            entry["character"] = metadata["character_name"]
            entry["title"] = metadata["title"]
    return orjson.dumps(entry, option=orjson.OPT_APPEND_NEWLINE).decode()
