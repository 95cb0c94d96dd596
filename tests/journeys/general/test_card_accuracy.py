"""Cards stay accurate after a late response, a used ruling or a changed maximum."""

import pytest

from tests.support.characters import ask_gm, post_eightfold, roll_eightfold


async def test_level_card_is_edited_after_late_undo_response(environment, gm, alice):
    await post_eightfold(environment, alice)
    level_card = await gm.run_command("/gm level-up")
    environment.inject_error("POST", "/interactions/*/*/callback", 404, 10062)
    with environment.expect_errors() as errors:
        await gm.click_button(level_card, "Undo")
    assert not errors
    assert "Undone: level 2 → 1" in level_card
    assert level_card.button_labels == []


@pytest.mark.parametrize("ruling", ["Allow re-roll", "Allow swaps"])
async def test_used_grant_removes_change_ruling_button(environment, gm, alice, ruling):
    draft = await roll_eightfold(environment, alice)
    request = await ask_gm(alice, draft)
    await gm.click_button(request, ruling)
    assert "Change ruling" in request.button_labels
    if ruling == "Allow swaps":
        await alice.select_options(draft, "Swap", "Strength", "Charisma")
    else:
        await alice.click_button(draft, "Re-roll")
    assert "Change ruling" not in request.button_labels


async def test_adjusted_maximum_keeps_wounded_value(environment, gm, alice):
    await post_eightfold(environment, alice)
    await alice.run_command("/track", resource="hp", change="=3")
    options = {"character": "Mira", "name": "HP", "reason": "Curse"}
    await gm.run_command("/gm adjust", change="-10", **options)
    assert "HP 3/6" in await alice.run_command("/party")
    await gm.run_command("/gm adjust", change="+10", **options)
    assert "HP 3/16" in await alice.run_command("/party")


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("/sheet", {}),
        ("/track", {"resource": "hp", "change": "-1"}),
        ("/item add", {"name": "Rope"}),
        ("/character export", {}),
    ],
)
async def test_gm_without_character_is_pointed_to_option(environment, gm, alice, command, options):
    await post_eightfold(environment, alice)
    assert "with the character option" in await gm.run_command(command, **options)
