"""Journey tests of importing archives whose records were edited or come from a personal table."""

import pytest

from tests.support.actions import build_fifth, set_up_fight
from tests.support.archives import edit_json_file, import_archive, read_records, upload_archive
from tests.support.characters import ask_gm, post_eightfold
from tests.support.images import encode_image
from tests.support.personal import open_direct_message
from tests.support.tables import export_table


@pytest.fixture
def other_gm(environment):
    return environment.add_server().add_member("Other GM", can_manage=True)


def edit_records(files, sql_table_name, edit_list):
    path = f"records/{sql_table_name}/00001.json"
    return edit_json_file(files, path, lambda document: edit_list(document["records"]))


async def test_malformed_period_or_roll_is_rejected(gm, alice, other_gm):
    await gm.run_command("/dice reveal")
    await alice.run_command("/roll", dice="d20")
    await alice.run_command("/roll", dice="d20")
    files = await export_table(gm)
    period_edits = [
        {"seed": "00", "secret_seed": None},
        {"secret_seed": "00" * 32},
        {"seed": "", "secret_seed": None, "disclosure": 1},
        {"unproven_fingerprint": "0" * 16},
        {"seed": "", "secret_seed": None, "disclosure": 1, "unproven_fingerprint": "# Proven"},
        {"digest": "`"},
        {"secret_seed": None, "disclosure": 3},
    ]
    for fields in period_edits:
        edited_files = edit_records(
            files,
            "revealed_periods",
            lambda records: records[0].update(fields),  # noqa: B023
        )
        assert "period 1 has" in await upload_archive(other_gm, edited_files), fields

    caption = {"verdict": {"target": 10}, "passes": "always"}
    for fields in ({"at": "0001-01-01T00:00:00"}, {"caption": caption}):
        edited_files = edit_records(
            files,
            "rolls",
            lambda records: records[0]["body"].update(fields),  # noqa: B023
        )
        assert "roll 1 has a malformed" in await upload_archive(other_gm, edited_files), fields

    edited_files = edit_records(
        files, "rolls", lambda records: records[1].update(seed_kind="fixed")
    )
    assert "roll 2 uses the fixed seed" in await upload_archive(other_gm, edited_files)


async def test_sheet_over_the_limits_of_a_character_file_is_rejected(
    environment, gm, alice, other_gm
):
    await post_eightfold(environment, alice)
    files = await export_table(gm)
    sheet_edits = {
        "profile.name": lambda sheet: sheet["profile"].update(name="M" * 5000),
        "items": lambda sheet: sheet.update(
            items={f"Rope {i}": {"quantity": 1} for i in range(999)}
        ),
        "quantity": lambda sheet: sheet.update(items={"Rope": {"quantity": -3}}),
    }
    for expected_path, edit_sheet in sheet_edits.items():
        edited_files = edit_records(
            files,
            "characters",
            lambda records: edit_sheet(records[0]["body"]["posted"]),  # noqa: B023
        )
        assert f"{expected_path}”" in await upload_archive(other_gm, edited_files)


async def test_damaged_fight_is_rejected(environment, gm, other_gm):
    await set_up_fight(environment, gm, {})
    files = await export_table(gm)

    def edit_combatants(edit_list):
        def edit_states(states):
            [fight] = (state for state in states if state["kind"] == "fight")
            edit_list(fight["body"]["order"]["combatants"])

        return edit_records(files, "card_states", edit_states)

    uploads = {
        "valid integer": edit_combatants(
            lambda combatants: combatants[0]["foe"].update(hit_points="many")
        ),
        "name of up to": edit_combatants(
            lambda combatants: combatants[0]["foe"].update(name="G" * 5000)
        ),
        "hit points": edit_combatants(lambda combatants: combatants[0]["foe"].update(maximum=-1)),
        "over 75": edit_combatants(
            lambda combatants: combatants.extend(combatants[0] | {"id": -i} for i in range(3, 99))
        ),
        "appears twice": edit_combatants(lambda combatants: combatants.append(combatants[0])),
    }
    for expected_cause, edited_files in uploads.items():
        assert expected_cause in await upload_archive(other_gm, edited_files)
    await import_archive(other_gm, files)


async def test_imported_roll_shows_no_portrait_of_another_server(environment, gm, alice, other_gm):
    await post_eightfold(environment, alice)
    await alice.run_command("/character portrait", image=("mira.png", encode_image()))
    await alice.run_command("/check", name="str")
    files = edit_json_file(
        await export_table(gm),
        "records/manifest.json",
        lambda manifest: manifest.update(
            character_ids=[], page_counts=manifest["page_counts"] | {"characters": 0}
        ),
    )
    await import_archive(other_gm, files)

    log_card = await other_gm.run_command("/dice log")
    roll_card = await other_gm.select_options(log_card, "See every die of a roll", "Roll 2")

    assert "Strength" in roll_card
    assert not roll_card.files


async def test_user_id_of_a_personal_table_is_not_remapped(environment, alice, other_gm):
    user = open_direct_message(environment, alice)
    draft = await user.run_command("/roll-stats", system="eightfold", method="roll")
    await user.click_button(await ask_gm(user, draft), "Allow re-roll")

    await import_archive(other_gm, await export_table(user))

    [character] = read_records(await export_table(other_gm), "characters")
    [grant] = character["body"]["draft"]["grants"]
    assert grant["gm_id"] == str(alice.id)


async def test_fight_with_conditions_and_concentration_is_accepted(
    environment, gm, alice, other_gm
):
    wizard = build_fifth("Wren", "Wizard", 5, spells=["Hold Person"], INT=16)
    await set_up_fight(environment, gm, {alice: wizard})
    environment.dice.queue_faces(1)
    assert "Paralyzed" in await alice.run_command("/use", action="Hold Person", target="Goblin 1")
    await gm.run_command("/track", resource="hp", change="-2", character="Goblin 2")
    await gm.run_command("/foe save", name="Goblin 2")

    await import_archive(other_gm, await export_table(gm))

    states = read_records(await export_table(other_gm), "card_states")
    assert {state["kind"] for state in states} == {"creature", "fight", "track"}
    assert "Hold Person" in await other_gm.run_command("/sheet", character="Wren")
