"""Journeys for editing, retiring and deleting a character."""

import pytest

from tests.support.characters import (
    ask_gm,
    post_eightfold,
    post_runic,
    roll_runic,
    spend_runic_pool,
)


@pytest.fixture
async def editor(environment, alice):
    await post_eightfold(environment, alice)
    return await alice.run_command("/character edit")


async def submit_edit(player, editor, **modal_values):
    modal = await player.click_button(editor, "Name and details")
    return await player.submit_modal(modal, modal_values)


async def test_text_edit_applies_immediately(alice, editor):
    await submit_edit(alice, editor, Name="Mira the Bold", Class="Witch")
    sheet = await alice.click_button(editor, "Back to sheet")
    assert "## Mira the Bold" in sheet
    assert "**Class:** Witch" in sheet


async def test_edit_affecting_numbers_requires_gm_approval(environment, gm, alice, editor):
    await submit_edit(alice, editor, Name="Sister Mira", Magic="Divine")
    sheet = await alice.run_command("/sheet")
    assert "## Sister Mira" in sheet
    assert "**MP** 15/15" in sheet

    request = await ask_gm(alice, editor)
    assert "Magic: Arcane → Divine" in request
    await gm.click_button(request, "Approve")
    assert "**MP** 8/8" in await alice.click_button(environment.latest_card, "Continue")


async def test_returned_edit_can_be_discarded(environment, gm, alice, editor):
    await submit_edit(alice, editor, Magic="None")
    modal = await gm.click_button(await ask_gm(alice, editor), "Send back")
    await gm.submit_modal(modal, {"Note": "Not yet"})
    editor = await alice.click_button(environment.latest_card, "Continue")
    assert "Not yet" in editor
    await alice.click_button(editor, "Drop change")
    assert "Ask GM" not in editor.button_labels
    assert "**MP** 15/15" in await alice.run_command("/sheet")


@pytest.mark.usefixtures("editor")
async def test_gm_edits_and_approves_on_same_card(gm, alice):
    editor = await submit_edit(
        gm, await gm.run_command("/character edit", character="Mira"), Magic="Divine"
    )
    assert "Only a GM" in await alice.send_component(editor.get_button("Approve")["custom_id"])
    await gm.click_button(editor, "Approve")
    assert "**MP** 8/8" in await alice.run_command("/sheet")


async def test_another_player_cannot_edit(bob, editor):
    error_card = await bob.run_command("/character edit", character="Mira")
    assert "Only that character's player" in error_card
    button_id = editor.get_button("Name and details")["custom_id"]
    assert "Only that character's player" in await bob.send_component(button_id)


async def test_reverting_choice_reuses_rolled_result(environment, gm, alice):
    await post_runic(environment, alice)
    editor = await gm.run_command("/character edit", character="Kael")
    await gm.select_options(editor, "Profession", "Guard")
    environment.dice.queue_faces(20, 12)
    await gm.click_button(editor, "Approve")
    assert "**Vitality** 5/21" in await alice.run_command("/sheet")
    await gm.select_options(editor, "Profession", "Warrior")
    await gm.click_button(editor, "Approve")
    assert "**Vitality** 5/5" in await alice.run_command("/sheet")


async def test_retire_requires_confirmation_and_preserves_sheet(environment, alice, bob):
    await post_eightfold(environment, alice)
    error_card = await bob.run_command("/character retire", character="Mira")
    assert "Only that character's player" in error_card
    await alice.click_button(await alice.run_command("/character retire"), "Cancel")
    assert "Edit" in (await alice.run_command("/sheet")).button_labels

    await alice.click_button(await alice.run_command("/character retire"), "Retire")
    assert await bob.get_suggestions("/sheet", "character") == ["Mira (Alice, retired)"]
    assert "is retired" in await alice.run_command("/character edit", character="Mira")


async def test_deleted_character_is_absent_from_lists_and_old_buttons(environment, alice, bob):
    public_card = await post_eightfold(environment, alice)
    await alice.click_button(await alice.run_command("/character delete"), "Delete")
    assert await bob.get_suggestions("/sheet", "character") == []
    assert "Mira" not in await bob.run_command("/party")
    assert "no longer at this table" in await bob.click_button(public_card, "Open sheet")


async def test_modal_updates_only_modified_fields(gm, alice, editor):
    modal = await alice.click_button(editor, "More details")
    gm_modal = await gm.click_button(
        await gm.run_command("/character edit", character="Mira"), "More details"
    )
    await gm.submit_modal(gm_modal, {"Equipment": "Sword"})

    error_card = await alice.submit_modal(modal, {"Languages": "Elvish " * 200})
    await alice.submit_modal(await alice.click_button(error_card, "Fix"), {"Languages": "Elvish"})
    sheet = await alice.run_command("/sheet")
    assert "Sword" in sheet
    assert "Elvish" in sheet

    await alice.submit_modal(await alice.click_button(editor, "More details"), {"Equipment": ""})
    assert "Sword" not in await alice.run_command("/sheet")


async def test_details_submitted_after_approval_apply_to_posted_sheet(environment, gm, alice):
    preview = await spend_runic_pool(alice, await roll_runic(environment, alice, bonuses="Luck +1"))
    request = await ask_gm(alice, preview)
    modal = await alice.click_button(preview, "More details")
    await gm.click_button(request, "Approve")
    await alice.submit_modal(modal, {"Description": "Scarred and cheerful"})
    assert "Scarred and cheerful" in await alice.run_command("/sheet")


@pytest.mark.parametrize("name", ["\u200b", "\u2800 \u3164"])
async def test_invisible_name_is_rejected_as_empty(alice, editor, name):
    assert "Name can't be empty" in await submit_edit(alice, editor, Name=name)


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("/gm adjust", {"character": "Mira", "name": "MP", "change": "+2", "reason": "Boon"}),
        ("/gm level-up", {}),
    ],
)
async def test_gm_change_updates_the_open_change_request(gm, alice, editor, command, options):
    await submit_edit(alice, editor, Magic="None")
    request = await ask_gm(alice, editor)

    await gm.run_command(command, **options)

    await gm.click_button(request, "Approve")
    assert "approved" in request
