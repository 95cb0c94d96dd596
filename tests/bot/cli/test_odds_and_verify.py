"""Tests for `statwright odds` and `statwright verify`."""

import gzip
import json
from fractions import Fraction

import pytest
from click.testing import CliRunner

from bot.cli import main
from tests.rules.fairness.log_builder import LogBuilder, build_sample_log

LOG_BYTES = "".join(build_sample_log().export_lines()).encode()


def run_cli(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_odds_json_contains_exact_fractions():
    odds = json.loads(run_cli("odds", "4d6kh3", "--json").stdout)
    assert odds["mean"] == "15869/1296"
    assert odds["outcomes"]["3"] == "1/1296"
    assert sum(map(Fraction, odds["outcomes"].values())) == 1
    odds = json.loads(run_cli("odds", "--json", "-d6! < -3").stdout)
    assert (odds["passing"], odds["explosion_depth"]) == ("1/2", 8)


def test_odds_text_lists_exact_and_cumulative_probabilities():
    lines = run_cli("odds", "2d20kh1").stdout.splitlines()
    assert lines[15].split()[:3] == ["15", "7.25%", "51.00%"]
    assert lines[-1].startswith("Mean 13.8")
    assert "through 8 explosions" in run_cli("odds", "d6!").stdout


@pytest.mark.parametrize(("expr", "cause"), [("1000d6", "too long"), ("2d6r1", "ro1")])
def test_odds_reports_error_for_unsupported_expression(expr, cause):
    result = run_cli("odds", expr)
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr


@pytest.mark.parametrize(
    "files",
    [
        {"rolls.jsonl": LOG_BYTES},
        {"rolls.txt": b"\xef\xbb\xbf" + LOG_BYTES.replace(b"\n", b"\r\n")},
        {"rolls.jsonl.gz": gzip.compress(LOG_BYTES)},
        {
            "1.jsonl.gz": gzip.compress(b"".join(LOG_BYTES.splitlines(keepends=True)[:4])),
            "2.jsonl": b"".join(LOG_BYTES.splitlines(keepends=True)[4:]),
        },
    ],
    ids=" ".join,
)
def test_verify_accepts_bom_crlf_gzip_and_split_files(tmp_path, files):
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    result = run_cli("verify", *(tmp_path / name for name in files))
    assert result.exit_code == 0
    assert "5 of 10" in result.stdout


def test_verify_reports_missing_file_and_invalid_gzip(tmp_path):
    path = tmp_path / "rolls.jsonl.gz"
    assert "can't be read" in run_cli("verify", path).stderr
    path.write_bytes(LOG_BYTES)
    result = run_cli("verify", path)
    assert result.exit_code == 1
    assert "damaged" in result.stderr


def test_verify_prints_progress_to_stderr(tmp_path):
    log = LogBuilder()
    for _ in range(10_001):
        log.add_roll("1d6")
    (tmp_path / "rolls.jsonl").write_text("".join(log.export_lines()), encoding="utf-8")
    result = run_cli("verify", tmp_path / "rolls.jsonl")
    assert result.stderr == "Checked 10,000 rolls\n"
    assert "rolls 1 to 10001" in result.stdout
