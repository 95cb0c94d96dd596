"""Who may undo, Undo after later changes, counters, and adjustments that follow a formula."""

from tests.support.characters import post_eightfold, post_runic


async def test_player_cannot_undo_gm_damage_or_own_roll(environment, gm, alice):
    await post_eightfold(environment, alice)
    damage_card = await gm.run_command("/track", resource="hp", change="-4", character="Mira")
    environment.dice.queue_faces(1)
    healing_card = await alice.run_command("/track", resource="hp", change="+1d6")
    for card in (healing_card, damage_card):
        assert "Only a GM" in await alice.click_button(card, "Undo")
        assert f"Undone by {gm.mention}" in await gm.click_button(card, "Undo")
    assert "16/16" in await alice.run_command("/sheet")


async def test_undo_of_damage_from_before_a_rest_changes_nothing(environment, gm, alice):
    await post_eightfold(environment, alice)
    damage_card = await alice.run_command("/track", resource="hp", change="-4")
    await gm.run_command("/gm rest")
    await alice.run_command("/track", resource="hp", change="-5")
    assert "Nothing to undo. HP stays" in await alice.click_button(damage_card, "Undo")
    assert not damage_card.button_labels
    assert "11/16" in await alice.run_command("/sheet")


async def test_undo_of_adjustment_restores_exact_value(environment, gm, alice):
    await post_eightfold(environment, alice)
    options = {"character": "Mira", "reason": "Curse"}
    card = await gm.run_command("/gm adjust", name="HP", change="-10", **options)
    assert "Undone: HP 6 → 16" in await gm.click_button(card, "Undo")


async def test_party_level_is_undone_for_those_who_placed_no_points(environment, gm, alice, bob):
    await post_eightfold(environment, alice)
    await post_runic(environment, bob)
    level_card = await gm.run_command("/gm level-up")
    points_card = await bob.click_button(level_card, "Place points")
    await bob.click_button(points_card, "STR +1")
    await bob.click_button(points_card, "Place 1 point")
    await gm.click_button(level_card, "Undo")
    assert "**Mira** · Undone: level 2 → 1" in level_card
    assert "Not undone: Kael has already placed" in level_card


async def test_line_of_points_is_returned_when_its_points_are_gone(environment, gm, bob):
    await post_runic(environment, bob)
    options = {"character": "Kael", "name": "Stat points", "reason": "Training"}
    award_card = await gm.run_command("/gm adjust", change="+2", **options)
    modal = await bob.click_button(await bob.click_button(award_card, "Place points"), "Type them")
    await gm.click_button(award_card, "Undo")
    response = await bob.submit_modal(modal, {"Points": "str 2"})
    assert "nothing changed" in response
    assert "str 2" in response


async def test_adjustment_by_a_formula_follows_the_level(environment, gm, alice):
    await post_eightfold(environment, alice)
    options = {"character": "Mira", "name": "Charisma", "reason": "Fame"}
    card = await gm.run_command("/gm adjust", change="+level", **options)
    assert "`+level` follows the sheet" in card
    assert "Charisma" in await gm.run_command("/gm level-up")
    assert "won't follow" in await gm.run_command("/gm adjust", change="=level + 9", **options)


async def test_counter_is_tracked_rested_removed_and_restored(environment, gm, alice):
    await post_eightfold(environment, alice)
    card = await alice.run_command("/counter add", name="Ki", maximum="level + 2", reset="rest")
    assert "**Ki** 3/3" in card
    await alice.run_command("/counter add", name="@everyone *arrows*", initial=20)
    assert "Ki 3 → 1" in await alice.run_command("/track", resource="ki", change="-2")
    assert "Ki 1 → 3" in await gm.run_command("/gm rest")
    removal_card = await alice.run_command("/counter remove", name="ki")
    assert "**Ki**" not in await alice.run_command("/sheet")
    await alice.click_button(removal_card, "Undo")
    sheet = await alice.run_command("/sheet")
    assert "**Ki** 3/3" in sheet
    assert r"\*arrows\*** 20" in sheet


async def test_buttons_of_deleted_character_are_disabled_when_pressed(environment, gm, alice):
    sheet = await post_eightfold(environment, alice)
    damage = await alice.run_command("/track", resource="HP", change="-4")
    await alice.click_button(await alice.run_command("/character delete"), "Delete")
    for card in (damage, sheet):
        text, label = card.text, card.button_labels[0]
        assert "no longer" in await gm.click_button(card, label)
        assert (card.text, card.disabled_button_labels) == (text, [label])
