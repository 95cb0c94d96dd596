"""Test log verification, comparing it with an independent verifier."""

import gzip
import io
import json
from copy import replace

import pytest

from rules.common.errors import UserError
from rules.fairness.dice_source import SeededDiceSource
from rules.fairness.verification import verify_log
from tests.rules.fairness.log_builder import FIRST_INTERACTION_ID, LogBuilder, build_sample_log
from tests.support import independent_verifier

LINES = build_sample_log().export_lines()
ENTRIES = [json.loads(line) for line in LINES]
UNHASHED_KEYS = {"at", "player", "character", "title", "label"}


def replace_entry(index, entry):
    return [*LINES[:index], json.dumps(entry), *LINES[index + 1 :]]


def assert_both_verifiers_reject(lines, match=None):
    with pytest.raises(independent_verifier.InvalidLogError):
        independent_verifier.verify_log(lines)
    with pytest.raises(UserError, match=match):
        verify_log(lines)


def generate_mutations(value):
    """Yield copies of the JSON `value`, each with one hashed leaf modified."""
    match value:
        case int():
            yield value + 1
        case str():
            yield value[:-1] + ("2" if value.endswith("1") else "1")
        case list():
            for index, item in enumerate(value):
                yield from (
                    [*value[:index], mutation, *value[index + 1 :]]
                    for mutation in generate_mutations(item)
                )
        case dict():
            for key in sorted(value.keys() - UNHASHED_KEYS - {"type", "seed_kind"}):
                yield from (value | {key: mutation} for mutation in generate_mutations(value[key]))


@pytest.mark.parametrize("period_slice", [slice(None), slice(1), slice(1, 3), slice(3, 4)])
def test_verifiers_agree_on_any_period_range(period_slice):
    log = build_sample_log()
    lines = log.export_lines(period_slice)
    actual = [
        (period.number, period.fingerprint, period.digest, period.recomputed_count)
        for period in verify_log(lines).periods
    ]
    assert actual == independent_verifier.verify_log(lines)
    assert [row[:3] for row in actual] == [
        (period.number, period.fingerprint, period.digest) for period in log.periods[period_slice]
    ]


def test_report_lists_rolls_that_were_not_recomputed():
    report = verify_log(LINES)
    assert [(period.is_revealed, period.hidden_roll_numbers) for period in report.periods] == [
        (True, (3,)), (True, ()), (True, (5,)), (False, (9,)),
    ]  # fmt: skip
    text = "\n".join(report.format_lines())
    for expected_text in (
        "5 of 10",
        "not recomputed: 3.",
        "Not yet revealed",
        report.periods[0].digest,
    ):
        assert expected_text in text


@pytest.mark.parametrize("index", range(len(LINES)))
def test_modified_entry_is_rejected(index):
    entry = ENTRIES[index]
    for mutation in generate_mutations(entry):
        if entry.get("seed", "") is None and mutation["fingerprint"] != entry["fingerprint"]:
            continue  # Before the reveal, only Discord cards can confirm a fingerprint.
        expected_message = rf"^Roll {entry['number']} " if entry["type"] == "roll" else None
        assert_both_verifiers_reject(replace_entry(index, mutation), expected_message)


@pytest.mark.parametrize("index", range(1, len(LINES)))
def test_removed_duplicated_or_reordered_entry_is_rejected(index):
    entry = ENTRIES[index]
    name = f"{'Period' if entry['type'] == 'period' else 'Roll'} {entry['number']}"
    preceding_lines, line, following_lines = LINES[:index], LINES[index], LINES[index + 1 :]
    assert_both_verifiers_reject(preceding_lines + following_lines, f"^{name} is missing")
    assert_both_verifiers_reject(preceding_lines, f"^{name} is missing: the log ends")
    assert_both_verifiers_reject(
        [*preceding_lines, line, line, *following_lines],
        f"(?i)out of order.*{name}|{name} is out of order",
    )
    if following_lines:
        assert_both_verifiers_reject(
            [*preceding_lines, following_lines[0], line, *following_lines[1:]],
            f"^{name} is out of order",
        )


def test_truncated_period_with_recomputed_digest_is_rejected():
    log = LogBuilder()
    log.add_roll("1d6")
    truncated_period = log.periods[0]
    log.add_roll("1d6")
    log.reveal_seed()
    log.periods[0] = truncated_period
    assert_both_verifiers_reject(log.export_lines(), "^Roll 2 is missing")


def test_dice_from_another_seed_are_rejected():
    log = LogBuilder()
    log.add_roll("10d20", source=SeededDiceSource(b"another seed", 1))
    log.reveal_seed()
    assert_both_verifiers_reject(
        log.export_lines(), "^Roll 1 was altered: die 1 shows .* the seed gives"
    )


def test_reused_interaction_id_is_rejected():
    log = LogBuilder()
    log.add_roll("1d20", interaction_id=FIRST_INTERACTION_ID)
    log.reveal_seed()
    log.add_roll("1d20", interaction_id=FIRST_INTERACTION_ID)
    assert_both_verifiers_reject(log.export_lines(), "^Roll 2 reuses the interaction id of roll 1")


def test_ended_period_without_seed_is_reported_as_not_recomputed():
    period = verify_log(replace_entry(1, ENTRIES[1] | {"seed": None})).periods[0]
    assert (period.is_revealed, period.recomputed_count) == (False, 0)


def test_incorrect_total_is_detected_before_reveal():
    log = LogBuilder()
    log.add_roll("1d20", total_offset=1)
    with pytest.raises(UserError, match=r"^Roll 1 was altered: its dice give a total"):
        verify_log(log.export_lines())


def test_surplus_dice_are_detected():
    log = LogBuilder()
    log.add_roll("1d20")
    log.rolls[0] = replace(log.rolls[0], dice=(*log.rolls[0].dice, (20, 20)))
    with pytest.raises(UserError, match="more dice than"):
        verify_log(log.export_lines())


def test_blank_lines_and_crlf_are_ignored():
    assert verify_log(("\n" + "\n".join(LINES)).replace("\n", "\r\n").split("\n")) == verify_log(
        LINES
    )


@pytest.mark.parametrize(
    ("data", "expected_message"),
    [
        (b"", "empty"),
        (b"\r\n \n", "empty"),
        (b"\x89PNG\r\n\x1a\n", "not UTF-8"),
        (b"\0" * 100, "not a Statwright roll log"),
        (b'{"name": "a character"}', "not a Statwright roll log"),
        (b"[" * 100_000, "not a Statwright roll log"),
        (LINES[0].replace('"version":2', '"version":3').encode(), "Upgrade"),
        (LINES[0].replace('"version":2', '"version":"2"').encode(), 'Line 1 .* "version"'),
        ("".join(LINES).replace('"roll"', '"Roll"').encode(), 'Line 3 .* "type"'),
        ("".join(LINES).encode()[:-20], f"Line {len(LINES)} is damaged or cut short"),
        ("".join(LINES).replace('"dice"', '"die"').encode(), 'Line 3 .* "dice"'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_invalid_file_is_rejected_with_reason(data, expected_message):
    with pytest.raises(UserError, match=expected_message):
        verify_log(io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig"))


def test_truncated_gzip_is_rejected():
    data = gzip.compress("".join(LINES).encode())[:-40]
    with (
        gzip.open(io.BytesIO(data), "rt", encoding="utf-8-sig") as lines,
        pytest.raises(UserError, match="cut short"),
    ):
        verify_log(lines)


def test_progress_is_reported_while_the_log_is_still_being_read():
    log = LogBuilder()
    for _ in range(2001):
        log.add_roll("1d6")
    remaining_lines, progress_calls = log.export_lines()[::-1], []
    lines = (remaining_lines.pop() for _ in range(len(remaining_lines)))
    verify_log(
        lines, lambda verified_count: progress_calls.append((verified_count, len(remaining_lines)))
    )
    assert progress_calls == [(1000, 1001), (2000, 1)]
