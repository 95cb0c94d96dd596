"""Journey tests of exporting and deleting a table."""

import json

import sqlalchemy as sa

from bot.ui.widgets import downloads
from storage import schema
from storage.batch import JobScope
from storage.queries import archive, tables
from tests.support.characters import post_eightfold
from tests.support.tables import (
    count_verified_rolls,
    delete_table,
    export_event_log,
    export_table,
    set_gms,
    set_house_rule,
)


def load_json_files(files, directory):
    return [json.loads(data) for path, data in sorted(files.items()) if path.startswith(directory)]


def read_scalars(environment, statement):
    return environment.bot.app.store.run_read_job(
        JobScope(environment.id), lambda tx: tx.fetch_scalars(statement)
    )


async def count_table_rows(environment, table_id):
    """Return the number of rows for `table_id` in each SQL table that has a `table_id` column."""
    sql_tables = [
        sql_table for sql_table in schema.metadata.tables.values() if "table_id" in sql_table.c
    ]
    count_queries = [
        sa.select(sa.func.count()).where(sql_table.c.table_id == table_id)
        for sql_table in sql_tables
    ]
    return [(await read_scalars(environment, count_query))[0] for count_query in count_queries]


async def test_export_contains_gm_visible_data_and_no_secrets(environment, gm, alice, bob):
    # The first roll is verifiable at once, so its dice cannot be scripted.
    await alice.run_command("/roll", dice="d6")
    await post_eightfold(environment, alice, "../Mira")
    await bob.run_command("/roll-stats", system="eightfold", method="roll")
    await alice.run_command("/roll", dice="d20 ambush", visibility="blind")
    await set_house_rule(gm, "Swaps per grant", "a private slip")

    files = await export_table(gm)

    manifest = json.loads(files["table.json"])
    assert (manifest["kind"], manifest["version"]) == ("statwright table", 2)
    assert manifest["table"]["id"] == str(environment.id)
    assert {
        document["character"]["status"] for document in load_json_files(files, "characters/")
    } == {
        "living",
        "draft",
    }
    assert [
        document["sheet"]["profile"]["name"] for document in load_json_files(files, "sheets/")
    ] == ["../Mira"]
    [hidden_page] = load_json_files(files, "hidden-rolls/")
    assert [roll["visibility"] for roll in hidden_page["rolls"]] == ["draft", "blind"]
    assert count_verified_rolls(files) == 4

    [seed] = await read_scalars(environment, sa.select(schema.tables.c.seed))
    combined_bytes = b"".join(files.values())
    assert seed.hex().encode() not in combined_bytes
    assert b"a private slip" not in combined_bytes
    assert not any(".." in path for path in files)


async def test_exported_sheet_imports_after_table_deletion(environment, gm, alice):
    await post_eightfold(environment, alice)
    [sheet] = (
        data for path, data in (await export_table(gm)).items() if path.startswith("sheets/")
    )
    await delete_table(gm, "Main table")

    preview = await alice.run_command("/character import", file=("mira.json", sheet))
    assert "Mira" in preview
    assert "CON 16" in preview


async def test_large_export_is_split_into_parts_within_size_limit(gm, alice, monkeypatch):
    monkeypatch.setattr(downloads, "MAX_PART_BYTES", 8000)
    monkeypatch.setattr(archive, "ROWS_PER_PAGE", 2)
    for swap_count in range(3, 10):
        await set_house_rule(gm, "Swaps per grant", swap_count)
        await alice.run_command("/roll", dice="20d6", visibility="private")

    files = await export_table(gm)

    sizes = [len(data) for card in gm.cards for data in card.files.values()]
    assert len(sizes) > 1
    assert max(sizes) <= 8000
    hidden_roll_numbers = [
        roll["number"] for page in load_json_files(files, "hidden-rolls/") for roll in page["rolls"]
    ]
    assert hidden_roll_numbers == [1, 2, 3, 4, 5, 6, 7]
    assert await export_event_log(gm) == [
        f"set swaps per grant to {swap_count}" for swap_count in range(3, 10)
    ]


async def test_deletion_requires_confirmation_and_offers_export(environment, gm, alice):
    await post_eightfold(environment, alice)
    confirmation = await gm.run_command("/table delete")
    assert "1 character, 1 roll" in confirmation

    assert list((await gm.click_button(confirmation, "Export first")).files) == ["table.zip"]
    assert "Nothing was deleted" in await gm.submit_modal(
        await gm.click_button(confirmation, "Delete"), {"name": "y"}
    )
    assert "Mira" in await alice.run_command("/party")


async def test_deletion_removes_only_rows_of_target_table(environment, monkeypatch):
    monkeypatch.setattr(tables, "DELETE_BATCH_SIZE", 2)
    side_channel = environment.add_channel("side")
    gm, alice = (
        environment.gm.copy_for_channel(side_channel),
        environment.alice.copy_for_channel(side_channel),
    )
    await gm.run_command("/table create", name="Vale")
    for player, name in ((environment.alice, "Mira"), (alice, "Tam")):
        await post_eightfold(environment, player, name)
        for _ in range(4):
            await player.run_command("/roll", dice="d6")
    vale_id = int(json.loads((await export_table(gm))["table.json"])["table"]["id"])
    original_row_counts = await count_table_rows(environment, environment.id)

    assert "deleted" in await delete_table(gm, " vale")

    assert f"{gm.mention} deleted **Vale**" in environment.find_card("deleted", side_channel)
    assert not any(await count_table_rows(environment, vale_id))
    assert await count_table_rows(environment, environment.id) == original_row_counts
    assert "Mira" in await alice.run_command("/party")


async def test_deleting_default_table_resets_it_and_invalidates_old_modal(
    environment, gm, alice, bob
):
    assert "holds nothing yet" in await gm.run_command("/table delete")
    await post_eightfold(environment, alice)
    stale_modal = await gm.click_button(await gm.run_command("/table delete"), "Delete")
    await set_gms(gm, bob)

    await delete_table(bob, "Main table")

    await alice.run_command("/roll", dice="d6")
    await post_eightfold(environment, alice, "Tam")
    assert "no longer at this table" in await gm.submit_modal(stale_modal, {"name": "Main table"})
    assert await alice.get_suggestions("/sheet", "character") == ["Tam"]
    assert count_verified_rolls(await export_table(gm)) == 2
