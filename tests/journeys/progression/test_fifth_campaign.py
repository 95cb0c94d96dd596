"""A `fifth` wizard's level choices and short rests."""

from tests.support.fifth import post_wizard


async def test_player_chooses_subclass_and_class_without_approval(gm, alice, bob):
    await post_wizard(alice)
    level_card = await gm.run_command("/gm level-up")
    assert "HP 8 → 14" in level_card
    assert "New: Arcane Tradition" in level_card
    assert "Only that character's player" in await bob.click_button(level_card, "Make choices")
    card = await alice.click_button(level_card, "Make choices")
    assert "Subclass: Evocation" in await alice.select_options(card, "Wizard subclass", "Evocation")
    card = await alice.click_button(await gm.run_command("/gm level-up"), "Multiclass")
    card = await alice.select_options(card, "Class for level 3", "Fighter")
    assert "Wizard 2, Fighter 1" in card
    assert "HP 20 → 22" in card
    assert "Second Wind" in await alice.run_command("/sheet")


async def test_undone_level_forgets_its_class(gm, alice):
    await post_wizard(alice)
    level_card = await gm.run_command("/gm level-up")
    card = await alice.click_button(level_card, "Make choices")
    await alice.select_options(card, "Class for level 2", "Fighter")
    await gm.click_button(level_card, "Undo")
    assert "Fighter" not in await alice.run_command("/sheet")
    assert "HP 8 → 14" in await gm.run_command("/gm level-up")


async def test_typed_class_levels_wait_for_approval(gm, alice):
    await post_wizard(alice)
    await gm.run_command("/gm level-up")
    modal = await alice.click_button(await alice.run_command("/character edit"), "Name and details")
    card = await alice.submit_modal(modal, {"Class levels": "wizard 1 / fighter 1"})
    assert "Not on the sheet until approved" in card
    assert "Fighter" not in await alice.run_command("/sheet")
    await gm.click_button(await gm.run_command("/character edit", character="Mira"), "Approve")
    assert "Wizard 1, Fighter 1" in await alice.run_command("/sheet")


async def test_player_spends_hit_dice_from_the_short_rest_card(environment, gm, alice):
    await post_wizard(alice)
    await gm.run_command("/gm level-up")
    await alice.run_command("/track", resource="hp", change="-12")
    rest_card = await gm.run_command("/gm rest", kind="Short rest")
    environment.dice.queue_faces(3, 1)
    card = await alice.click_button(rest_card, "Mira: spend Hit dice d6")
    assert "HP 2 → 7 · Hit dice d6 2 → 1" in card
    assert "Only a GM" in await alice.click_button(card, "Undo")
    last_card = await alice.click_button(card, "Spend another")
    assert "HP 7 → 10" in last_card
    assert last_card.button_labels == ["Undo"]
    assert "no Hit dice d6 left" in await alice.click_button(card, "Spend another")


async def test_other_race_and_class_make_a_playable_character(alice):
    draft = await alice.run_command("/roll-stats", system="fifth", method="array")
    modal = await alice.click_button(draft, "Type them")
    await alice.submit_modal(modal, {"Scores": "8 13 14 15 12 10"})
    await alice.click_button(draft, "Keep these scores")
    await alice.select_options(draft, "Race", "Other")
    await alice.select_options(draft, "Class", "Other")
    await alice.select_options(draft, "Class saves", "Constitution save", "Intelligence save")
    await alice.select_options(draft, "Class skills", "Arcana", "History")
    await alice.select_options(draft, "Class hit die", "d8")
    modal = await alice.click_button(draft, "Name and details")
    await alice.submit_modal(modal, {"Name": "Tik", "Race name": "Golem", "Class name": "Tinker"})
    await alice.click_button(draft, "Post to table")
    card = await alice.click_button(await alice.run_command("/sheet"), "Make choices")
    await alice.select_options(card, "Race ability to raise by 2", "Intelligence")
    assert "Spell save DC none → 13" in await alice.select_options(
        card, "Class spellcasting", "Full caster, INT"
    )
    sheet_card = await alice.run_command("/sheet")
    assert "**HP** 10/10" in sheet_card
    assert "**Class:** Tinker" in sheet_card


async def test_damage_ends_the_short_rest(gm, alice):
    await post_wizard(alice)
    await alice.run_command("/track", resource="hp", change="-2")
    rest_card = await gm.run_command("/gm rest", kind="Short rest")
    await alice.run_command("/track", resource="hp", change="-2")
    assert "rest is over" in await alice.click_button(rest_card, "Mira: spend Hit dice d6")
