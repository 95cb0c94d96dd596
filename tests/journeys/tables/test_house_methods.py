"""Score methods that a GM adds in the settings, each used to create a character."""

import pytest

from rules.table.house_methods import MAX_EXTRA_METHODS
from tests.support.tables import add_house_method, set_game

PROFILE_ANSWERS = {"Name": "Mira", "Magic": "Arcane"}


@pytest.fixture(autouse=True)
async def _eightfold_system(gm):
    await set_game(gm, "Eightfold")


async def start_draft(player, method):
    return await player.click_button(await player.run_command("/roll-stats"), method)


async def submit_scores(player, draft, line):
    return await player.submit_modal(
        await player.click_button(draft, "Type them"), {"Scores": line}
    )


async def open_preview(player, draft):
    return await player.submit_modal(
        await player.click_button(draft, "Keep these scores"), PROFILE_ANSWERS
    )


async def post_draft(environment, player, draft):
    await player.click_button(await open_preview(player, draft), "Post to table")
    return environment.find_card("Mira")


async def test_custom_dice_are_assigned_in_order(environment, gm, alice):
    await add_house_method(gm, "Dice", {"Dice": " 2D6 +6 "})
    assert "Average total 104.0 · give or take 6.8" in await alice.run_command("/roll-stats")

    environment.dice.queue_faces(6, 6, *[1, 1] * 7)
    sheet = await post_draft(environment, alice, await start_draft(alice, "2d6 + 6 in order"))

    assert "STR 18" in sheet
    assert "2d6 + 6 in order" in sheet


async def test_custom_dice_are_assigned_freely(environment, gm, alice):
    await add_house_method(
        gm, "Dice", {"Dice": "4d6kh3", "Order": "Assigned freely", "Name": "Heroic"}
    )
    environment.dice.queue_faces(6, 1, 6, 5, *[4] * 28)
    draft = await alice.run_command("/roll-stats", method="heroic")
    await alice.click_button(draft, "Keep these dice")

    for stat in ("CHA", "STR", "DEX", "AGI", "CON", "INT", "WIS"):
        await alice.click_button(draft, stat)

    assert "CHA 17" in await post_draft(environment, alice, draft)


async def test_custom_array_is_assigned(environment, gm, alice):
    await add_house_method(gm, "Array", {"Scores": "8 16, 15; 14 13 12 11 and 10"})
    assert "Total 99" in await alice.run_command("/roll-stats")

    draft = await start_draft(alice, "House array")
    await submit_scores(alice, draft, "str 8, dex 16, agi 15, con 14, int 13, wis 12, per 11")

    assert "DEX 16" in await post_draft(environment, alice, draft)


async def test_custom_point_buy_enforces_budget(environment, gm, alice):
    await add_house_method(
        gm, "Point buy", {"Points": "6", "Lowest score": "9", "Costs": "0, 1, 2, 4"}
    )
    draft = await start_draft(alice, "House point buy")
    assert "2 points more than your 6" in await submit_scores(alice, draft, "str 12, dex 12")

    await submit_scores(alice, draft, "str 12, dex 10")
    await alice.click_button(draft, "CON +1")

    assert "CON 10" in await post_draft(environment, alice, draft)


async def test_manual_scores_require_gm_approval(environment, gm, alice):
    await add_house_method(gm, "Typed by hand")
    draft = await start_draft(alice, "Typed by hand")
    assert "highest score in this game is 18" in await submit_scores(alice, draft, "str 19")
    await submit_scores(alice, draft, "str 18 dex 9 agi 9 con 9 int 9 wis 9 per 9 cha 9")
    preview = await open_preview(alice, draft)
    assert "Post to table" not in preview.button_labels

    await alice.click_button(preview, "Ask GM")
    request = environment.find_card("asks for approval")
    assert "Strength 18" in request
    await gm.click_button(request, "Approve")

    assert "STR 18" in await gm.run_command("/sheet", character="Mira")


async def test_invalid_method_is_rejected_and_input_is_preserved(gm):
    error_card = await add_house_method(gm, "Dice", {"Dice": "4d6", "Order": "Assigned freely"})
    assert "can give 24, but the highest score in this game is 18" in error_card

    modal = await gm.click_button(error_card, "Fix")
    assert "4d6kh3 assigned" in await gm.submit_modal(
        modal, {"Dice": modal.values["Dice for each score"] + "kh3"}
    )


async def test_removing_method_does_not_affect_existing_drafts(environment, gm, alice, bob):
    settings_card = await add_house_method(gm, "Dice", {"Dice": "3d6rr1", "Name": "Kind"})
    stale_card = await bob.run_command("/roll-stats")
    environment.dice.queue_faces(*[4] * 24)
    draft = await start_draft(alice, "Kind")

    await gm.select_options(settings_card, "Remove a method", "Kind")
    await add_house_method(gm, "Dice", {"Dice": "3d4+3"})

    assert "no allowed method" in await bob.click_button(stale_card, "Kind")
    assert "Kind" in await post_draft(environment, alice, draft)


async def test_reselecting_system_restores_its_methods(gm, alice):
    await add_house_method(gm, "Typed by hand")
    await set_game(gm, "Eightfold", "Array", "Typed by hand")
    await set_game(gm, "Players choose")
    assert "Typed by hand" not in await alice.run_command("/roll-stats")

    await set_game(gm, "Eightfold")
    assert (await alice.run_command("/roll-stats")).button_labels == ["Array", "Typed by hand"]


async def test_maximum_method_count_fits_cards_and_names_are_escaped(gm, alice):
    for index in range(MAX_EXTRA_METHODS):
        name = f"@everyone {index} " + "*" * 20
        settings_card = await add_house_method(
            gm, "Dice", {"Dice": "1d2" + "*1" * 13 + "+5", "Name": name}
        )
    assert "Dice" in settings_card.disabled_button_labels

    method_card = await alice.run_command("/roll-stats")

    assert len(method_card.button_labels) == MAX_EXTRA_METHODS + 2
    assert method_card.text.count("give or take") == MAX_EXTRA_METHODS + 1
    assert "@everyone" not in method_card
