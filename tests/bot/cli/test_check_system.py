"""Tests for `statwright check-system`."""

from click.testing import CliRunner

from bot.cli import main
from tests.support.system_files import PROJECT_ROOT, SMALL_SYSTEM_SOURCE


def run_check_system(path):
    return CliRunner().invoke(main, ["check-system", str(path)])


def test_valid_file_prints_summary_and_house_values():
    result = run_check_system(PROJECT_ROOT / "rules/game_system/bundled" / "runic.toml")
    assert result.exit_code == 0
    for expected_text in (
        "Runic (runic)",
        "Roll 6d10",
        "what Profession gives",
        "Placed under Speed",
    ):
        assert expected_text in result.output


def test_invalid_file_prints_error_with_location(tmp_path):
    (path := tmp_path / "game.toml").write_text(SMALL_SYSTEM_SOURCE + "asign = true")
    result = run_check_system(path)
    assert result.exit_code == 1
    assert result.output.startswith("Error: Line 11, methods.roll.asign")


def test_missing_file_error_includes_filename(tmp_path):
    result = run_check_system(tmp_path / "lost.toml")
    assert result.exit_code == 2
    assert "lost.toml" in result.output


def test_empty_pool_is_reported_as_a_warning(tmp_path):
    path = tmp_path / "game.toml"
    path.write_text(SMALL_SYSTEM_SOURCE + '[check]\nroll = "(value / 4)d6t5"')
    result = run_check_system(path)
    assert result.exit_code == 0
    assert "Warning: " in result.output
    assert "Body can roll no dice" in result.output
