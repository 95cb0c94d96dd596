"""Character creation in the Runic system: the pool, the d6 grant and manual bonuses."""

from tests.support.characters import RUNIC_POOL_FACES, ask_gm, roll_runic, spend_runic_pool


async def test_d6_result_sets_reroll_count_and_pool_is_spent(environment, gm, alice):
    draft = await roll_runic(environment, alice)
    assert "Pool **32**" in draft
    request = await ask_gm(alice, draft)
    await gm.click_button(request, "Grant d6")

    draft = await alice.click_button(environment.latest_card, "Continue")
    environment.dice.queue_faces(2, 3, 7)
    await alice.click_button(draft, "Roll d6")
    assert "You have **2 re-rolls**" in draft
    assert draft.get_select("Re-roll a die")["options"][0]["description"] == "90% better, 0% worse"
    await alice.select_options(draft, "Re-roll a die", "The 6")
    assert "You re-rolled the 6 and got 3" in draft
    await alice.select_options(draft, "Re-roll a die", "The 1 (")
    assert "Pool **35**" in draft
    assert not draft.select_placeholders

    await alice.click_button(draft, "Keep these dice")
    await alice.click_button(draft, "STR +5")
    assert "5 + 5 = 10" in draft
    assert "**30 points** left" in draft
    assert "Keep these scores" not in draft.button_labels
    modal = await alice.click_button(draft, "Type them")
    await alice.submit_modal(modal, {"Scores": "Fortitude 20, speed 10"})
    await alice.click_button(draft, "Keep these scores")

    environment.dice.queue_faces(*[4] * 6)
    await alice.click_button(draft, "Post to table")
    sheet = environment.find_card("## Kael")
    assert "**Vitality** 6/6" in sheet
    assert f"a d6 of re-rolls (2 used) from {gm.mention}" in sheet
    assert "House values, not official" in sheet


async def test_choices_precede_pool_and_show_applied_bonuses(alice):
    draft = await alice.run_command("/roll-stats", system="runic")
    assert "Choose your element, race and profession" in draft
    for select, choice in (("Element", "Fire"), ("Race", "Dracokin"), ("Profession", "Thief")):
        await alice.select_options(draft, select, choice)
    assert "Offensive Power +5" in draft
    assert "Add the rest from your rulebook" in draft
    assert "Roll the dice" not in draft.button_labels


async def test_advancing_without_d6_requires_confirmation(environment, alice):
    draft = await roll_runic(environment, alice)
    await alice.click_button(draft, "Keep these dice")
    assert "Move on without using your d6 of re-rolls?" in draft
    await alice.click_button(draft, "Go back")
    assert "Pool **32**" in draft


async def test_d6_is_granted_only_once(environment, gm, alice):
    draft = await roll_runic(environment, alice)
    await gm.click_button(await ask_gm(alice, draft), "Grant d6")
    environment.dice.queue_faces(1, 5)
    await alice.click_button(draft, "Roll d6")
    await alice.select_options(draft, "Re-roll a die", "The 1 (")
    assert "Grant d6" not in (await ask_gm(alice, draft)).button_labels
    assert "can't use a d6" in await gm.run_command("/gm grant", player=alice, grant="d6")


async def test_manual_bonuses_require_approval_which_posts_sheet(environment, gm, alice):
    draft = await roll_runic(environment, alice, bonuses="speed -5, Movement +6")
    preview = await spend_runic_pool(alice, draft)
    assert "`SPD  5 −2`" in preview
    assert "Post to table" not in preview.button_labels

    request = await ask_gm(alice, preview)
    assert "**Typed by the player:** Movement +6 · Speed −5" in request
    environment.dice.queue_faces(*[4] * 6)
    await gm.click_button(request, "Approve")
    sheet = environment.find_card("## Kael")
    assert sheet.pinged_ids == {alice.id}
    assert f"approved by {gm.mention}" in sheet
    assert "Edit" in preview.button_labels


async def test_rejected_sheet_can_be_corrected_and_resubmitted(environment, gm, alice):
    draft = await roll_runic(environment, alice, bonuses="Strength +9")
    preview = await spend_runic_pool(alice, draft)
    modal = await gm.click_button(await ask_gm(alice, preview), "Send back")
    await gm.submit_modal(modal, {"Note": "The book says +2"})
    assert "The book says +2" in preview

    modal = await alice.click_button(preview, "Name and details")
    assert modal.values["Bonuses"] == "Strength +9"
    await alice.submit_modal(modal, {"Bonuses": "Strength +2"})
    assert "Strength +2" in await ask_gm(alice, preview)


async def test_grant_approves_displayed_values_until_they_change(environment, gm, alice):
    draft = await roll_runic(environment, alice, bonuses="Fortitude +3")
    request = await ask_gm(alice, draft)
    await gm.click_button(request, "Grant d6")
    assert "The typed numbers are approved too" in request

    preview = await spend_runic_pool(alice, draft)
    modal = await alice.click_button(preview, "Name and details")
    await alice.submit_modal(modal, {"Name": "Kael II"})
    assert "Post to table" in preview.button_labels
    modal = await alice.click_button(preview, "Name and details")
    await alice.submit_modal(modal, {"Bonuses": "Fortitude +4"})
    assert "Post to table" not in preview.button_labels


async def test_unlisted_race_and_profession_accept_text_input(environment, gm, alice):
    draft = await alice.run_command("/roll-stats", system="runic")
    for select, choice in (("Element", "Air"), ("Race", "Other"), ("Profession", "Other")):
        await alice.select_options(draft, select, choice)
    modal = await alice.click_button(draft, "Name and details")
    answers = {"Name": "Ys", "Race": "Sylph", "Profession": "Bard", "Bonuses": "Vitality d8/d4"}
    await alice.submit_modal(modal, answers)
    assert "still needs your dice for Soul and Power" in draft
    assert "Roll the dice" not in draft.button_labels
    modal = await alice.click_button(draft, "Fix")
    await alice.submit_modal(modal, {"Bonuses": "Vitality d8/d4, Soul 3, Power 0"})
    environment.dice.queue_faces(*RUNIC_POOL_FACES)
    preview = await spend_runic_pool(alice, await alice.click_button(draft, "Roll the dice"))

    request = await ask_gm(alice, preview)
    environment.dice.queue_faces(7, 2)
    await gm.click_button(request, "Approve")
    sheet = environment.find_card("## Ys")
    assert "**Profession:** Bard" in sheet
    assert "**Vitality** 8/8" in sheet
