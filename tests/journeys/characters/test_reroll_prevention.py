"""Rolled dice can be discarded only with a GM's permission."""

import pytest

from tests.support.characters import (
    ask_gm,
    name_eightfold,
    post_eightfold,
    roll_eightfold,
    roll_runic,
    spend_runic_pool,
)


def forge_custom_id(card, label, route_name):
    """Build a `route_name` custom_id with the character id and revision of the button `label`."""
    _, character_id, revision, *_ = card.get_button(label)["custom_id"].split(":")
    return f"{route_name}:{character_id}:{revision}"


@pytest.mark.parametrize("route_name", ["draft.restart", "draft.reroll", "draft.d6"])
async def test_action_without_grant_is_rejected(environment, alice, route_name):
    draft = await roll_eightfold(environment, alice)
    assert "GM" in await alice.send_component(forge_custom_id(draft, "Ask GM", route_name))
    assert "Total **95**" in await alice.run_command("/roll-stats")


async def test_stale_options_card_does_not_reroll(environment, alice):
    options_card = (await alice.run_command("/roll-stats")).take_snapshot()
    await roll_eightfold(environment, alice)
    assert "Total **95**" in await alice.click_button(options_card, "Roll")


async def test_sheet_awaiting_approval_cannot_be_posted(environment, alice):
    draft = await roll_runic(environment, alice, bonuses="Strength +9")
    preview = await spend_runic_pool(alice, draft)
    await alice.send_component(forge_custom_id(preview, "Ask GM", "draft.post"))
    assert not environment.public_cards


async def test_approval_of_stale_values_is_rejected(environment, gm, alice):
    draft = await roll_runic(environment, alice, bonuses="Strength +1")
    preview = await spend_runic_pool(alice, draft)
    request = await ask_gm(alice, preview)
    stale_request = request.take_snapshot()
    modal = await alice.click_button(preview, "Name and details")
    await alice.submit_modal(modal, {"Bonuses": "Strength +9"})
    await gm.click_button(stale_request, "Approve")
    assert "has changed" in gm.latest_card
    assert "Strength +9" in request
    assert "Approve" in request.button_labels


@pytest.mark.parametrize("button_label", ["Retire", "Delete"])
async def test_removed_character_still_blocks_reroll(environment, gm, alice, button_label):
    await post_eightfold(environment, alice)
    await alice.click_button(
        await alice.run_command(f"/character {button_label.lower()}"), button_label
    )
    limit_card = await alice.run_command("/roll-stats", system="eightfold", method="roll")
    assert "Your first roll stands" in limit_card
    assert "`STR 14 +2`" in limit_card

    await gm.click_button(await ask_gm(alice, limit_card), "Allow restart")
    assert "Make a character" in await alice.click_button(environment.latest_card, "Continue")


async def test_retirement_by_gm_grants_restart(environment, gm, alice):
    await post_eightfold(environment, alice)
    await gm.click_button(await gm.run_command("/character retire", character="mira"), "Retire")
    sheet = await post_eightfold(environment, alice, "Tam")
    assert f"Character 2 · Roll · 1 attempt · 1 restart from {gm.mention}" in sheet


async def test_replacement_retires_old_character_when_dice_are_rolled(environment, gm, alice):
    await post_eightfold(environment, alice)
    limit_card = await alice.run_command("/roll-stats")
    assert "You already have Mira" in limit_card
    await gm.click_button(await ask_gm(alice, limit_card), "Allow restart")

    preview = await name_eightfold(alice, await roll_eightfold(environment, alice), "Tam")
    assert "## Tam" in await alice.run_command("/sheet")
    await alice.click_button(preview, "Post to table")
    assert "## Tam" in await alice.run_command("/sheet")
    assert "retired" in await alice.run_command("/sheet", character="Mira")
    assert "You already have Tam" in await alice.run_command("/roll-stats")


async def test_only_gm_can_discard_draft(environment, gm, alice):
    request = await ask_gm(alice, await roll_eightfold(environment, alice))
    assert not (await alice.run_command("/party")).select_placeholders

    confirmation = await gm.select_options(await gm.run_command("/party"), "Discard", "Alice")
    error_card = await alice.send_component(confirmation.get_button("Discard")["custom_id"])
    assert "Only a GM" in error_card
    await gm.click_button(confirmation, "Discard")
    assert "Withdrawn" in request
    assert "Make a character" in await alice.run_command("/roll-stats")
