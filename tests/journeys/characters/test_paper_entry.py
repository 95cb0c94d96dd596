"""Entering an existing character from paper."""

import json

from tests.support.characters import ask_gm, roll_eightfold
from tests.support.sql import dump_database


async def enter_basics(player, system, level, scores, **choices):
    modal = await player.run_command("/character enter", system=system)
    card = await player.submit_modal(modal, {"Name": "Vex", "Level": level, "Scores": scores})
    for label, option in choices.items():
        card = await player.select_options(card, label, option)
    return card


async def enter_numbers(player, card, **fields):
    return await player.submit_modal(await player.click_button(card, "Other numbers"), fields)


async def test_entered_sheet_is_approved_and_then_levels(environment, gm, alice):
    card = await enter_basics(alice, "fifth", "8", "8 20 14 12 10 16", Race="Human", Class="Cleric")
    preview = await enter_numbers(alice, card, Numbers="hp 31/70\nAC 17", Skills="stealth +8")
    assert "Post to table" not in preview.button_labels

    request = await ask_gm(alice, preview)
    assert "entered from paper" in request
    assert "HP is 70, where scores and choices give 59" in request
    await gm.click_button(request, "Approve")

    sheet = await alice.run_command("/sheet")
    assert "entered from paper" in sheet
    assert "DEX 20" in sheet
    assert not dump_database(environment.database_url)["rolls"]
    await gm.run_command("/gm level-up")
    assert "/77" in (await alice.run_command("/party")).text
    environment.dice.queue_faces(10)
    assert "19" in await alice.run_command("/check", name="stealth")


async def test_rolled_numbers_are_required_and_survive_export(environment, gm, alice, bob):
    card = await enter_basics(
        alice, "runic", "6", "30 12 9 25 14 7", Element="Air", Race="Dracokin", Profession="Monk"
    )
    error = await enter_numbers(alice, card, Numbers="Vitality 60")
    assert "give its Soul, Power and Offensive Power" in error
    numbers = "Vitality 60, Soul 20, Power 41, Offensive Power 3"
    preview = await alice.submit_modal(await alice.click_button(error, "Fix"), {"Numbers": numbers})
    await gm.click_button(await ask_gm(alice, preview), "Approve")

    assert "Place points" not in (await alice.run_command("/sheet")).button_labels
    assert not dump_database(environment.database_url)["rolls"]
    [data] = (await alice.run_command("/character export", format="json")).files.values()
    assert json.loads(data)["sheet"]["level"] == 6
    assert "60" in await bob.run_command("/character import", file=("vex.json", data))


async def test_correction_revises_the_open_request(alice):
    card = await enter_basics(alice, "eightfold", "4", "22 12 13 16 15 8 10 7", Magic="None")
    preview = await enter_numbers(alice, card, Numbers="HP 30")
    request = await ask_gm(alice, preview)
    assert "outside the game's range" in request

    await enter_numbers(alice, await alice.click_button(preview, "Change numbers"), Numbers="HP 44")

    assert "HP 44" in request


async def test_entry_cannot_replace_rolled_scores(environment, alice):
    card = await enter_basics(alice, "eightfold", "1", "18 18 18 18 18 18 18 18", Magic="None")
    await roll_eightfold(environment, alice)
    assert "draft open" in await enter_numbers(alice, card)
    assert "draft open" in await alice.run_command("/character enter")


async def test_next_entry_starts_empty(gm):
    card = await enter_basics(gm, "eightfold", "2", "9 9 9 9 9 9 9 9", Magic="None")
    await gm.click_button(await ask_gm(gm, await enter_numbers(gm, card)), "Approve")
    await gm.click_button(await gm.run_command("/character retire"), "Retire")
    assert "Which game" in await gm.run_command("/character enter")


async def test_level_field_takes_several_classes(alice):
    scores = "16 10 14 8 10 16"
    card = await enter_basics(alice, "fifth", "paladin 2 / sorcerer 3", scores, Race="Human")
    assert "level 5" in card
    assert "Class" not in card.select_placeholders
    for placeholder in card.select_placeholders:
        if ":" in placeholder:
            await alice.select_options(card, placeholder, card.get_option_labels(placeholder)[0])

    preview = await enter_numbers(alice, card, Numbers="HP 40, GP 75")

    assert "40/40" in preview
    assert "75" in preview
