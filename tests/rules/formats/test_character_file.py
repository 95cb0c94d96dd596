"""Character files round-trip, and manual edits are rejected or reported."""

import json
import random
from copy import replace

import pytest

from rules.common.errors import UserError
from rules.creation.sheet_import import find_sheet_anomalies
from rules.formats.character_file import (
    MAX_CHARACTER_FILE_BYTES,
    parse_character_file,
    serialize_character,
)
from rules.game_system.loader import load_bundled_systems, load_system
from rules.sheet.evaluator import SheetEvaluator
from tests.support.random_play import simulate_character
from tests.support.sheets import RUNIC, build_eightfold, build_runic, level_up_sheet, resolve_sheet
from tests.support.system_files import (
    PROJECT_ROOT,
    build_largest_system_source,
    encode_windows_text,
    read_example_source,
)

FIXTURE_TEXT = (PROJECT_ROOT / "tests/compatibility/fixtures/0.1.0/character.json").read_text(
    "utf-8"
)
SYSTEMS = [
    *load_bundled_systems().values(),
    load_system(read_example_source("sky-couriers")),
    load_system(build_largest_system_source()),
]


def import_character(data):
    source, sheet = parse_character_file(data)
    return SheetEvaluator(load_system(source), sheet)


def edit_document(path, value, text=FIXTURE_TEXT):
    document = node = json.loads(text)
    *parents, last_key = path.split(".")
    for key in parents:
        node = node[key]
    node[last_key] = value
    return json.dumps(document).encode()


@pytest.mark.parametrize("system", SYSTEMS, ids=lambda system: system.id)
@pytest.mark.parametrize("seed", range(3))
def test_sheet_round_trips(system, seed):
    sheet = simulate_character(system, random.Random(seed)).sheet
    assert parse_character_file(serialize_character(system, sheet)) == (system.source, sheet)


def test_custom_bonuses_points_and_spent_resources_round_trip():
    bonuses = "Swimming (Strength) +2, Speed -5, Vitality d10/d6"
    sheet = level_up_sheet(
        resolve_sheet(build_runic(profession="Thief", bonuses=bonuses), *[2] * 5), *[3] * 6
    ).sheet
    sheet = replace(
        sheet,
        profile=replace(sheet.profile, name="龍の娘 🐉", other_names=frozendict(Race="Sprite")),
        placed=frozendict({"Trait points": frozendict(Swimming=2)}),
        adjusted=frozendict(Luck=1),
        spent={"Vitality": 3},
    )
    assert parse_character_file(serialize_character(RUNIC, sheet))[1] == sheet


@pytest.mark.parametrize(
    "data", [FIXTURE_TEXT.encode(), encode_windows_text(FIXTURE_TEXT)], ids=["lf", "crlf"]
)
def test_version_1_file_is_imported(data):
    evaluator = import_character(data)
    assert (evaluator.sheet.profile.name, evaluator.sheet.level) == ("Zoë Skylark", 2)
    assert (
        evaluator.get_current_value("Grit"),
        evaluator.get_value("Grit"),
        evaluator.get_value("Flying"),
    ) == (9, 12, 4)
    assert not list(find_sheet_anomalies(evaluator))


@pytest.mark.parametrize(
    ("data", "expected_message"),
    [
        (b"", "is empty"),
        (b"%PDF-1.7\n\x80\x81", "isn't UTF-8 text"),
        (FIXTURE_TEXT[:300].encode(), "cut short"),
        (b"[" * 100_000, "isn't JSON"),
        (b" " * (MAX_CHARACTER_FILE_BYTES + 1), "over 1,000 kB"),
        (b'{"name": "Ada"}', "isn't a Statwright character"),
        (edit_document("version", 3), "newer Statwright"),
        (edit_document("system", "format = 1"), "rules inside that file"),
        (edit_document("sheet.level", 6), "sheet.level doesn't fit"),
        (edit_document("sheet.level", "2"), "sheet.level is wrong"),
        (edit_document("sheet.scores.Luck", 3), "sheet.scores.Luck doesn't fit"),
        (edit_document("sheet.scores", {}), "sheet.scores.Daring doesn't fit"),
        (edit_document("sheet.spent.Grit", -50), "sheet.spent.Grit is wrong"),
        (edit_document("sheet.set_values.Grit", 99), "sheet.set_values.Grit doesn't fit"),
        (edit_document("sheet.placed.Practice", {"Daring": 1}), "Practice.Daring doesn't fit"),
        (edit_document("sheet.profile.name", " "), "sheet.profile.name is wrong"),
        (edit_document("sheet.profile.details.Post", "Admiral"), "details.Post doesn't fit"),
        (edit_document("sheet.profile.picks", {"Post: Sidelines": ["Mending"]}), "picks"),
        (
            edit_document("sheet.profile.bonuses", [{"target": "Grit", "amount": "9d999"}]),
            "bonuses",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_invalid_file_is_rejected_with_cause(data, expected_message):
    with pytest.raises(UserError, match=expected_message):
        parse_character_file(data)


@pytest.mark.parametrize(
    ("path", "value", "expected_warning"),
    [
        ("sheet.scores.Craft", 13, "Craft starts at 13, outside the game's range"),
        ("sheet.adjusted.Haggling", 5, "Haggling adjusted by +5"),
        ("sheet.placed.Practice.Mending", 4, "Practice: 4 more placed than earned"),
        ("sheet.fixed.1|Post start|Grit|1d6", 7, "Grit has 7 from 1d6"),
    ],
)
def test_value_outside_rules_is_reported(path, value, expected_warning):
    assert list(find_sheet_anomalies(import_character(edit_document(path, value)))) == [
        expected_warning
    ]


def test_gain_above_formula_result_is_reported():
    evaluator = level_up_sheet(build_eightfold(CON=14))
    text = serialize_character(evaluator.system, evaluator.sheet).decode()
    imported_evaluator = import_character(
        edit_document("sheet.fixed.2|game gain|HP|max(1, CON mod)", 9, text)
    )
    assert list(find_sheet_anomalies(imported_evaluator)) == ["HP has 9 from max(1, CON mod)"]


def test_stored_result_for_later_level_is_discarded():
    assert (
        level_up_sheet(
            import_character(edit_document("sheet.fixed.3|Post gain|Grit|2", 500))
        ).get_value("Grit")
        == 14
    )
