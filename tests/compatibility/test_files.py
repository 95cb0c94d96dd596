"""Released system files, character files, table archives and roll logs keep their meaning."""

import json

import pytest

from rules.fairness.verification import verify_log
from rules.formats.character_file import parse_character_file, serialize_character
from rules.game_system.loader import load_system
from tests.compatibility.observations import compute_sheet
from tests.compatibility.releases import (
    FIXTURE_DIRECTORY,
    RELEASES,
    assert_values_preserved,
    for_each_release,
    read_json,
    replace_database,
    replace_ids,
)
from tests.support.tables import export_table

SYSTEM_PATHS = sorted(FIXTURE_DIRECTORY.glob("*/systems/*.toml"))


@pytest.fixture
def database_url(sqlite_url):
    """Only an SQLite database can be replaced while the bot runs."""
    return sqlite_url


def reexport_character(data):
    source, sheet = parse_character_file(data)
    return json.loads(serialize_character(load_system(source), sheet))


def parse_archive(files):
    """Parse the JSON and JSON Lines values of `files`, a map from path to text."""
    parsed = dict(files)
    for path, text in files.items():
        if path.endswith(".json"):
            parsed[path] = json.loads(text)
        elif path.endswith(".jsonl"):
            parsed[path] = [json.loads(line) for line in text.splitlines()]
    for path, document in parsed.items():
        if path.endswith(".json"):
            document.pop("version", None)
    del parsed["table.json"]["table"]["exported_at"]
    return parsed


def test_the_first_release_is_discovered():
    """An empty parameter list would skip the other tests instead of failing them."""
    assert FIXTURE_DIRECTORY / "0.1.0" in RELEASES
    assert {path.stem for path in SYSTEM_PATHS} >= {"eightfold", "fifth", "runic"}


@pytest.mark.parametrize("path", SYSTEM_PATHS, ids=lambda path: f"{path.parts[-3]}-{path.stem}")
def test_a_system_file_computes_the_same_sheets(path):
    for sample in read_json(path.with_suffix(".json")):
        document = sample["file"] | {"system": path.read_text("utf-8")}
        data = json.dumps(document).encode()
        assert_values_preserved(sample["computed"], compute_sheet(data))
        assert_values_preserved(document | {"version": None}, reexport_character(data))


def test_a_character_file_with_a_custom_system_survives_import_and_export():
    data = (FIXTURE_DIRECTORY / "0.1.0" / "character.json").read_bytes()
    assert_values_preserved(json.loads(data) | {"version": None}, reexport_character(data))


@for_each_release
def test_a_roll_log_verifies(release):
    lines = (release / "rolls.jsonl").read_text("utf-8").splitlines()
    report = verify_log(lines)
    assert [period.is_revealed for period in report.periods] == [True, False]
    assert 0 < report.recomputed_count < report.roll_count


@for_each_release
async def test_a_table_archive_keeps_every_path_and_value(release, environment, tmp_path):
    archive = read_json(release / "archive.json")
    id_map = {archive["guild_id"]: environment.id, archive["gm_id"]: environment.gm.id}
    sql = replace_ids((release / "all-fields.sql").read_text("utf-8"), id_map)
    await replace_database(environment, sql, tmp_path / "released.db")

    current = {path: data.decode() for path, data in (await export_table(environment.gm)).items()}

    released = json.loads(replace_ids(json.dumps(archive["files"]), id_map))
    released_values = parse_archive(released)
    # Roll log version 2 only adds keys.
    del released_values["rolls.jsonl"][0]["version"]
    assert_values_preserved(released_values, parse_archive(current))
