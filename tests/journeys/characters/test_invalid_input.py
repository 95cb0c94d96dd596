"""Journey tests of invalid input, and of recovering rejected modal submissions."""

import pytest

from tests.support.characters import ask_gm, post_eightfold, roll_eightfold, roll_runic


@pytest.mark.parametrize(
    ("input_text", "expected_error"),
    [
        ("Strenght 10", "Did you mean Strength?"),
        ("str 30, spd 5", "32"),
        ("str -1", "Strength"),
        ("str 2.5", "can't read “str 2.5”"),
        ("10", "each name with its number"),
    ],
)
async def test_rejected_scores_show_cause_and_fix_reopens_modal(
    environment, alice, input_text, expected_error
):
    draft = await roll_runic(environment, alice)
    await alice.click_button(await alice.click_button(draft, "Keep these dice"), "Move on")
    modal = await alice.click_button(draft, "Type them")
    error_card = await alice.submit_modal(modal, {"Scores": input_text})
    assert error_card.is_ephemeral
    assert expected_error in error_card
    assert "**32 points** left" in error_card

    modal = await alice.click_button(error_card, "Fix")
    assert modal.values == {"Scores": input_text}
    await alice.submit_modal(modal, {"Scores": "str 30"})
    assert "**2 points** left" in draft
    assert "Fix" not in draft.button_labels


async def test_overlong_name_is_rejected_and_submission_survives_restart(environment, alice):
    modal = await alice.click_button(await roll_eightfold(environment, alice), "Keep these scores")
    submitted_values = {"Name": "x" * 500, "Magic": "Divine", "Class": "Cleric", "Stock": "Dwarf"}
    error_card = await alice.submit_modal(modal, submitted_values)
    assert "500 characters" in error_card

    await environment.restart_bot()
    modal = await alice.click_button(error_card, "Fix")
    assert modal.values == submitted_values | {"Ethnicity": ""}
    assert "Post to table" in (await alice.submit_modal(modal, {"Name": "Dorn"})).button_labels


async def test_markdown_and_mentions_in_name_are_escaped(environment, alice, bob):
    sheet = await post_eightfold(environment, alice, f"@everyone **[x](y)** {bob.mention}")
    assert "@\u200beveryone \\*\\*\\[x\\](y)\\*\\* \\<@\u200b" in sheet
    assert not sheet.pinged_ids
    assert bob.mention not in await bob.run_command("/party")


async def test_mentions_in_note_do_not_ping(environment, gm, alice, bob):
    request = await ask_gm(alice, await roll_eightfold(environment, alice))
    modal = await gm.click_button(request, "Deny")
    await gm.submit_modal(modal, {"Note": f"@here {bob.mention}\n# No"})
    assert environment.latest_card.pinged_ids == {alice.id}
    assert "\n# No" not in environment.latest_card


async def test_misspelled_system_gets_suggestion(alice):
    assert "Did you mean" in await alice.run_command("/roll-stats", system="eigthfold")


async def test_grant_made_while_modal_is_open_is_preserved(environment, gm, alice):
    modal = await alice.click_button(await roll_eightfold(environment, alice), "Keep these scores")
    await gm.run_command("/gm grant", player=alice, grant="reroll")
    draft = await alice.submit_modal(modal, {"Name": "Mira", "Magic": "None"})
    assert "## Mira" in draft
    assert "Re-roll" in draft.button_labels


async def test_unknown_custom_id_suggests_help(alice):
    assert "/help" in await alice.send_component("no.such.thing:1")


async def test_note_submitted_after_ruling_is_recoverable(environment, gm, alice):
    draft = await roll_eightfold(environment, alice)
    request = await ask_gm(alice, draft)
    modal = await alice.click_button(draft, "Add note")
    await gm.click_button(request, "Allow swaps")
    error_card = await alice.submit_modal(modal, {"Note": "I wanted a bard"})
    assert "I wanted a bard" in await alice.click_button(error_card, "Fix")


async def test_submission_for_discarded_draft_is_recoverable(environment, gm, alice):
    modal = await alice.click_button(await roll_eightfold(environment, alice), "Keep these scores")
    await gm.click_button(
        await gm.select_options(await gm.run_command("/party"), "Discard", "Alice"), "Discard"
    )
    await alice.submit_modal(modal, {"Name": "Mira of the Marsh", "Magic": "None"})
    assert "Mira of the Marsh" in alice.latest_card
