"""Journey tests of importing a table archive."""

import gzip
import json
from contextlib import AsyncExitStack
from itertools import product

import pytest

from bot.features.tables.service import table_import
from bot.features.tables.service.archive_reader import UNIMPORTED_STATE_KINDS
from bot.ui.widgets import downloads
from rules.fairness.verification import verify_log
from rules.formats import archive_layout
from storage.errors import DatabaseUnavailableError
from storage.queries import archive
from storage.records import RECORD_TABLES
from tests.compatibility.releases import FIXTURE_DIRECTORY, read_json, replace_ids
from tests.conftest import POSTGRES_SERVER_URL
from tests.support.archives import (
    edit_json_file,
    import_archive,
    read_records,
    upload_archive,
    zip_files,
)
from tests.support.characters import post_eightfold
from tests.support.databases import create_postgres_database
from tests.support.environment import open_environment
from tests.support.sql import dump_database
from tests.support.tables import export_event_log, export_table, set_gms, set_house_rule

BACKENDS = ["sqlite", "postgres"] if POSTGRES_SERVER_URL else ["sqlite"]
CHARACTERS_PATH, ROLLS_PATH = "records/characters/00001.json", "records/rolls/00001.json"
MANIFEST_PATH = archive_layout.MANIFEST_PATH
RESET_KEYS = {"channel_id", "made_in", "card", "is_from_archive"}


async def play_campaign(environment):
    """Create a sheet, a draft with an open request, and rolls in two periods."""
    gm, alice, bob = environment.gm, environment.alice, environment.bob
    await set_house_rule(gm, "Swaps per grant", 5)
    await post_eightfold(environment, alice)
    await alice.run_command("/track", resource="hp", change="-4")
    await alice.run_command("/roll", dice="d20 ambush", visibility="blind")
    await gm.run_command("/dice reveal")
    draft = await bob.run_command("/roll-stats", system="eightfold", method="roll")
    await bob.click_button(draft, "Ask GM")
    await gm.run_command("/gm call", name="STR")
    await alice.run_command("/roll", dice="2d6")


def verify_archive_log(files):
    return verify_log(files["rolls.jsonl"].decode().splitlines())


def normalize_records(files):
    """Return each SQL table's records, with indexes for ids and without what an import resets."""
    manifest = json.loads(files[MANIFEST_PATH])
    indexes = {str(value): index for index, value in enumerate(manifest["character_ids"])}

    def normalize_value(value, key=""):
        if isinstance(value, dict):
            return {
                name: normalize_value(item, name)
                for name, item in value.items()
                if name not in RESET_KEYS
            }
        if isinstance(value, list):
            return list(map(normalize_value, value))
        return value if key == "interaction_id" else indexes.get(value, value)

    return {table.name: normalize_value(read_records(files, table.name)) for table in RECORD_TABLES}


@pytest.fixture
async def campaign_files(environment):
    await play_campaign(environment)
    return await export_table(environment.gm)


@pytest.fixture
async def empty_gm(environment):
    """The GM in a channel with a new, empty table."""
    gm = environment.gm.copy_for_channel(environment.add_channel("side"))
    await gm.run_command("/table create", name="Vale")
    return gm


@pytest.mark.parametrize("backends", list(product(BACKENDS, repeat=2)), ids="-".join)
async def test_export_import_export_gives_same_table(backends, tmp_path):
    exports = []
    for index, backend in enumerate(backends):
        async with AsyncExitStack() as stack:
            url = f"sqlite:///{tmp_path / str(index)}.db"
            if backend == "postgres":
                url = stack.enter_context(create_postgres_database(POSTGRES_SERVER_URL))
            environment = await stack.enter_async_context(open_environment(url))
            await (
                import_archive(environment.gm, *exports) if index else play_campaign(environment)
            )
            exports.append(await export_table(environment.gm))

    original, imported = map(normalize_records, exports)
    assert imported["events"].pop()["body"]["text"].startswith("imported Main table")
    original["card_states"] = [
        state for state in original["card_states"] if state["kind"] not in UNIMPORTED_STATE_KINDS
    ]
    assert imported == original
    assert all(original[name] for name in ("card_states", "characters", "events", "systems"))
    assert json.loads(exports[1]["table.json"])["table"]["settings"]["house"]["swaps"] == 5


async def test_imported_campaign_plays_beside_its_original(environment, campaign_files, empty_gm):
    alice, bob = (
        member.copy_for_channel(empty_gm.channel) for member in (environment.alice, environment.bob)
    )
    await set_gms(empty_gm, empty_gm)
    preview = await upload_archive(empty_gm, campaign_files)
    for text in ("1 character", "1 draft", "1 open request", "4 rolls", "**Unproven:** 2 rolls"):
        assert text in preview
    assert "Mira" not in await empty_gm.run_command("/party")

    await empty_gm.click_button(preview, "Import")

    assert "imported **Vale**" in environment.find_card("imported", empty_gm.channel)
    assert "imported from a file" in await empty_gm.run_command("/table settings")
    sheet = await alice.run_command("/sheet")
    assert "12/16" in sheet
    assert "imported with its table" in sheet
    assert "11/16" in await alice.run_command("/track", resource="hp", change="-1")
    assert "12/16" in await environment.alice.run_command("/sheet")
    assert "Roll 5 ·" in await alice.run_command("/roll", dice="d20")
    assert f"{bob.mention} asks for a second chance" in await empty_gm.run_command("/gm queue")
    assert (await bob.run_command("/roll-stats")).button_labels
    assert "ambush" in await empty_gm.run_command("/dice log")
    assert "stays unproven" in await empty_gm.run_command("/dice reveal", period=2)
    *_, creation_text, gm_text, import_text, _ = await export_event_log(empty_gm)
    assert (creation_text[:4], gm_text[:5], import_text[:8]) == ("gave", "named", "imported")
    files = await export_table(empty_gm)
    assert json.loads(files["table.json"])["table"]["settings"]["gm_users"] == [str(empty_gm.id)]


async def test_revealed_periods_verify_after_import(gm, alice, empty_gm):
    await alice.run_command("/roll", dice="d20")
    await alice.run_command("/roll", dice="4d6", visibility="private")
    export_card = await gm.run_command("/table export")
    await gm.click_button(export_card, "Reveal and export again")
    files = await export_table(gm)

    assert "Unproven" not in await upload_archive(empty_gm, files)
    await import_archive(empty_gm, files)
    await empty_gm.run_command("/roll", dice="d20")

    report = verify_archive_log(await export_table(empty_gm))
    assert report.periods[0] == verify_archive_log(files).periods[0]
    assert [period.is_revealed for period in report.periods] == [True, False]


async def test_parts_are_accepted_in_any_order(environment, gm, empty_gm, monkeypatch):
    await play_campaign(environment)
    monkeypatch.setattr(downloads, "MAX_PART_BYTES", 12_000)
    monkeypatch.setattr(archive, "ROWS_PER_PAGE", 2)
    await export_table(gm)
    first_part, *other_parts = sorted(item for card in gm.cards for item in card.files.items())
    assert len(other_parts) > 1

    for part in reversed(other_parts):
        assert "More parts needed" in await empty_gm.run_command("/table import", file=part)
    preview = await empty_gm.run_command("/table import", file=first_part)

    await empty_gm.click_button(preview, "Import")
    assert "Mira" in await empty_gm.run_command("/party")


async def test_rezipped_and_resaved_archive_is_accepted(campaign_files, empty_gm):
    edited_files = edit_json_file(
        campaign_files,
        MANIFEST_PATH,
        lambda document: document["table"]["settings"].update(name=" Ash\xa0fall"),
    )
    files = {
        f"My table/{path}": b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")
        for path, data in edited_files.items()
    }
    await import_archive(empty_gm, files | {"__MACOSX/My table/._table.json": b"\0"})
    assert "**Ash fall**" in await empty_gm.run_command("/table list")
    assert "Mira" in await empty_gm.run_command("/party")


async def test_invalid_archives_name_the_cause_and_change_nothing(
    environment, campaign_files, empty_gm
):
    files = campaign_files

    def edit_first_record(path, edit_record):
        return edit_json_file(files, path, lambda document: edit_record(document["records"][0]))

    def edit_manifest(edit_document):
        return edit_json_file(files, MANIFEST_PATH, edit_document)

    uploads = {
        "isn't a ZIP file": b'{"kind": "statwright character"}',
        "damaged or was cut short": zip_files(files)[:-200],
        "holds no Statwright table": {"notes.txt": "The duke did it."},
        "unpacks to over 16 MB": files | {ROLLS_PATH: bytes(17_000_000)},
        "20,000 files": files | {f"notes/{index}": "" for index in range(20_000)},
        "newer Statwright": edit_json_file(
            files, "table.json", lambda document: document.update(version=3)
        ),
        "is not a whole number": edit_json_file(
            files, "table.json", lambda document: document.update(version="2")
        ),
        "not JSON, or was cut short": files | {ROLLS_PATH: files[ROLLS_PATH][:-50]},
        "from another export": edit_json_file(
            files, ROLLS_PATH, lambda document: document.update(export_id=1)
        ),
        "roll 1 was altered": edit_first_record(
            ROLLS_PATH, lambda roll: roll["body"]["parts"][0].update(total=18)
        ),
        "roll 4 is missing": edit_json_file(
            files, ROLLS_PATH, lambda document: document["records"].pop()
        ),
        "level is outside": edit_first_record(
            CHARACTERS_PATH, lambda character: character["body"]["posted"].update(level=10**9)
        ),
        "player": edit_first_record(
            CHARACTERS_PATH, lambda record: record.update(player_id=str(2**70))
        ),
        "does not match its digest": edit_first_record(
            "records/systems/00001.json", lambda system: system.update(source="format = 1")
        ),
        "outside 1 to 20": edit_manifest(
            lambda document: document["table"]["settings"]["house"].update(swaps=0)
        ),
    }
    original_rows = dump_database(environment.database_url)
    for expected_cause, upload in uploads.items():
        data = upload if isinstance(upload, bytes) else zip_files(upload)
        assert expected_cause in await empty_gm.run_command("/table import", file=("t.zip", data))
        assert dump_database(environment.database_url) == original_rows
    assert "needs an empty one" in await upload_archive(environment.gm, files)


async def test_table_that_fills_after_preview_is_not_overwritten(campaign_files, empty_gm):
    preview = await upload_archive(empty_gm, campaign_files)
    await empty_gm.run_command("/roll", dice="d20")
    assert "needs an empty one" in await empty_gm.click_button(preview, "Import")


async def test_failed_import_is_rolled_back(environment, campaign_files, empty_gm, monkeypatch):
    async def raise_outage(*_):
        raise DatabaseUnavailableError

    preview = await upload_archive(empty_gm, campaign_files)
    original_rows = dump_database(environment.database_url)
    with monkeypatch.context() as patch:
        patch.setattr(table_import, "_commit_import", raise_outage)
        assert "not confirmed" in await empty_gm.click_button(preview, "Import")

    ignored_rows = {"interactions": []}
    assert dump_database(environment.database_url) | ignored_rows == original_rows | ignored_rows
    await empty_gm.click_button(preview, "Import")
    assert "Mira" in await empty_gm.run_command("/party")


def load_released_archive(environment):
    """Return the version 1 fixture without its synthetic values, which no game accepts."""
    text = json.dumps(read_json(FIXTURE_DIRECTORY / "0.1.0" / "archive.json")["files"])
    files = json.loads(replace_ids(text, {1456074443980800008: environment.alice.id}))
    files = {path: data.encode() for path, data in files.items() if "Zoë" not in path}
    return edit_json_file(
        files, "table.json", lambda document: document["table"]["settings"].update(house={})
    )


async def test_version_1_archive_loads_with_all_its_contents(environment, gm, alice):
    released_files = load_released_archive(environment)
    await import_archive(gm, released_files)

    files = await export_table(gm)
    for path, data in released_files.items():
        if path.startswith("sheets/"):
            [sheet] = (files[name] for name in files if name.startswith(path.split("-")[0]))
            assert json.loads(sheet)["sheet"]["scores"] == json.loads(data)["sheet"]["scores"]
    assert len(read_records(files, "characters")) == 3
    assert files["system.toml"] == released_files["system.toml"]
    assert verify_archive_log(files).periods[:2] == verify_archive_log(released_files).periods
    released_events = json.loads(released_files["log/00000001.json"])["events"]
    assert (await export_event_log(gm))[:-1] == [event["text"] for event in released_events]
    assert "Mira" in await alice.run_command("/sheet")
    assert "Whisper" in await alice.run_command("/dice log", player=alice)


async def test_version_1_archive_waits_for_its_last_part(environment, gm):
    files = load_released_archive(environment)
    lines = files.pop("rolls.jsonl").splitlines(keepends=True)
    files["rolls-part-001.jsonl.gz"] = gzip.compress(b"".join(lines[:5]))
    assert "More parts needed" in await upload_archive(gm, files)
    await import_archive(gm, {"rolls-part-002.jsonl.gz": gzip.compress(b"".join(lines[5:]))})
    assert "Mira" in await gm.run_command("/party")


async def test_version_1_log_that_unpacks_to_too_much_is_refused(environment, gm):
    files = load_released_archive(environment)
    del files["rolls.jsonl"]
    files["rolls.jsonl.gz"] = gzip.compress(b"\n" * 65_000_000, compresslevel=1)
    assert "unpacks to over 64 MB" in await upload_archive(gm, files)
