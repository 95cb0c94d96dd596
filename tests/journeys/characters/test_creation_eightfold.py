"""Character creation in the Eightfold system."""

from tests.support.characters import EIGHTFOLD_FACES, name_eightfold, roll_eightfold


async def test_rolled_character_takes_five_interactions_on_new_server(environment, alice):
    options_card = await alice.run_command("/roll-stats")
    assert options_card.is_ephemeral
    assert "Average total 84.0" in options_card

    environment.dice.queue_faces(*EIGHTFOLD_FACES)
    draft = await alice.click_button(options_card, "Roll")
    assert draft == options_card
    assert "`STR 14 +2` **Strength** · 5 5 4" in draft
    assert "Total **95**, better than 89% of rolls" in draft
    assert "Roll 1 · seed " in draft
    assert "HP **16** · Speed **30 ft**" in draft

    modal = await alice.click_button(draft, "Keep these scores")
    preview = await alice.submit_modal(
        modal, {"Name": "Mira", "Magic": "Divine", "Class": "Cleric"}
    )
    assert preview.is_ephemeral
    assert not environment.public_cards

    await alice.click_button(preview, "Post to table")
    [sheet] = environment.public_cards
    assert "**MP** 8/8" in sheet
    assert "**Class:** Cleric" in sheet
    assert "Character 1 · Roll · 1 attempt" in sheet
    assert not sheet.pinged_ids


async def test_repeated_roll_stats_resumes_same_dice(environment, alice):
    original_text = (await roll_eightfold(environment, alice)).text
    await environment.restart_bot()
    assert (await alice.run_command("/roll-stats")).text == original_text

    resumed_draft = await alice.run_command("/roll-stats", system="runic")
    assert "You already have a draft" in resumed_draft
    assert "Total **95**" in resumed_draft


async def test_redelivered_command_rolls_once(environment, alice):
    await roll_eightfold(environment, alice)
    await alice.redeliver_interaction()
    assert "Total **95**" in await alice.run_command("/roll-stats")


async def test_array_assigned_by_buttons_needs_no_approval(environment, alice):
    draft = await alice.run_command("/roll-stats", system="eightfold", method="array")
    assert "Left to assign: 14, 13, 12, 11, 10, 9, 8, 7" in draft
    for stat in ("CON", "CHA"):
        await alice.click_button(draft, stat)
    await alice.click_button(draft, "Undo")
    assert "Which stat gets the **13**?" in draft
    for stat in ("STR", "DEX", "AGI", "INT", "WIS", "PER"):
        await alice.click_button(draft, stat)
    assert "`CHA  7 −2`" in draft

    await alice.click_button(await name_eightfold(alice, draft), "Post to table")
    assert "**HP** 14/14" in environment.latest_card


async def test_array_accepts_text_input(alice):
    draft = await alice.run_command("/roll-stats", system=" EIGHTFOLD ", method="Array")
    modal = await alice.click_button(draft, "Type them")
    await alice.submit_modal(modal, {"Scores": " STR 14;con=13,  Intellect: 7 "})
    assert "`CON 13 +1`" in draft
    assert "Left to assign: 12, 11, 10, 9, 8" in draft


async def test_optional_modal_answers_appear_on_sheet(environment, alice):
    preview = await name_eightfold(alice, await roll_eightfold(environment, alice))
    modal = await alice.click_button(preview, "More details")
    await alice.submit_modal(modal, {"Appearance": "Tall", "Languages": "Common, Old Speech"})
    await alice.click_button(preview, "Post to table")
    assert "**Languages:** Common, Old Speech" in environment.latest_card


async def test_restart_needs_no_grant_before_dice_are_rolled(environment, alice):
    draft = await alice.run_command("/roll-stats", system="eightfold", method="array")
    options_card = await alice.click_button(draft, "Start over")
    environment.dice.queue_faces(*EIGHTFOLD_FACES)
    draft = await alice.click_button(options_card, "Roll")
    assert "Start over" not in draft.button_labels


async def test_system_with_most_characters_is_listed_first(alice, bob):
    await alice.run_command("/roll-stats", system="runic")
    options_card = await bob.run_command("/roll-stats")
    assert options_card.text.index("Runic") < options_card.text.index("Eightfold")


async def test_autocomplete_suggests_systems_and_methods(alice):
    assert await alice.get_suggestions("/roll-stats", "system", "ru") == ["Runic"]
    assert await alice.get_suggestions("/roll-stats", "method", system="eightfold") == [
        "Roll",
        "Array",
    ]
