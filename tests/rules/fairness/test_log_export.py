"""Tests for the contents of an exported roll log."""

import json
import re
from copy import replace

from rules.fairness.verification import verify_log
from rules.rolls.model import RollMetadata, Visibility
from tests.rules.fairness.log_builder import LogBuilder, build_sample_log


def test_hidden_roll_exports_only_number_and_hash():
    log = build_sample_log()
    entries = [json.loads(line) for line in log.export_lines()]
    assert [entry for entry in entries if entry["type"] == "hidden"] == [
        {"type": "hidden", "number": number, "hash": log.rolls[number - 1].hash}
        for number in (3, 5, 9)
    ]


def test_only_ended_periods_export_their_seed():
    log = build_sample_log()
    text = "".join(log.export_lines())
    assert [period.seed.hex() in text for period in log.periods] == [True, True, True, False]


def test_revealing_a_roll_or_erasing_a_player_changes_no_digest():
    log = build_sample_log()
    original_report = verify_log(log.export_lines())
    log.rolls = [
        replace(roll, visibility=Visibility.PUBLIC, metadata=RollMetadata(), player_id=None)
        for roll in log.rolls
    ]
    updated_report = verify_log(log.export_lines())
    assert [period.digest for period in updated_report.periods] == [
        period.digest for period in original_report.periods
    ]
    assert (original_report.recomputed_count, updated_report.recomputed_count) == (5, 7)


def test_documented_example_matches_export(pytestconfig):
    documentation = (pytestconfig.rootpath / "docs/fairness.md").read_text(encoding="utf-8")
    example = re.search(r"```json\n(.*?)```", documentation, re.DOTALL)[1].splitlines(keepends=True)
    log = LogBuilder()
    log.add_roll("2d6+3")
    log.add_roll("1d20", visibility=Visibility.BLIND)
    log.reveal_seed()
    log.rolls[0] = replace(log.rolls[0], metadata=RollMetadata("Damage"))
    assert example == log.export_lines()
