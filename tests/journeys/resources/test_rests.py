"""Journey tests of `/gm rest`."""

from tests.support.characters import post_eightfold, post_runic


async def test_rest_restores_party_and_undo_preserves_later_changes(environment, gm, alice, bob):
    await post_eightfold(environment, alice)
    await post_eightfold(environment, bob, "Tam")
    await alice.run_command("/track", resource="HP", change="-10")

    rest_card = await gm.run_command("/gm rest")
    assert not rest_card.is_ephemeral
    assert "**Mira** · HP 6 → 16" in rest_card
    assert "**Tam** · no change" in rest_card
    assert "Only a GM can undo" in await alice.click_button(rest_card, "Undo")

    await alice.run_command("/track", resource="HP", change="-2")
    stale_card = rest_card.take_snapshot()
    await environment.restart_bot()
    await gm.click_button(rest_card, "Undo")
    await gm.click_button(stale_card, "Undo")
    assert f"Undone by {gm.mention}" in rest_card
    assert "HP 14 → 4" in rest_card
    assert not rest_card.button_labels
    assert "**HP** 4/16" in await alice.run_command("/sheet")
    history = await gm.run_command("/gm history", character="Mira")
    assert "gave a rest: HP 6 → 16" in history
    assert history.text.count("undid “Rest”") == 1


async def test_mixed_party_uses_rest_types_of_each_system(environment, gm, alice, bob):
    await post_eightfold(environment, alice)
    await post_runic(environment, bob)
    await alice.run_command("/track", resource="HP", change="-10")
    await bob.run_command("/track", resource="Vitality", change="=0")
    assert await gm.get_suggestions("/gm rest", "kind") == ["Rest", "An hour", "Full rest"]
    assert await gm.get_suggestions("/gm rest", "kind", character="Kael") == [
        "An hour",
        "Full rest",
    ]

    rest_card = await gm.run_command("/gm rest")
    stale_card = rest_card.take_snapshot()
    assert "Only a GM" in await bob.select_options(rest_card, "choose the rest", "Full rest")
    environment.dice.queue_faces(3)
    await gm.select_options(rest_card, "choose the rest", "An hour")
    await gm.select_options(stale_card, "choose the rest", "An hour")
    assert "**Kael** · Vitality 0 → 3" in rest_card
    assert "Still to rest: Mira" in rest_card
    assert "Resting: An hour" in await bob.run_command("/dice log")

    await gm.select_options(rest_card, "choose the rest", "Rest")
    assert "**Mira** · HP 6 → 16" in rest_card
    assert not rest_card.select_placeholders
    await gm.click_button(rest_card, "Undo")
    assert "Vitality 3 → 0" in rest_card
    assert "HP 16 → 6" in rest_card


async def test_character_option_limits_rest_to_that_character(environment, gm, alice, bob):
    assert "Nobody has a character" in await gm.run_command("/gm rest")
    await post_eightfold(environment, alice)
    await post_runic(environment, bob)
    await bob.run_command("/track", resource="Soul", change="-3")

    assert "Only a GM" in await bob.run_command("/gm rest")
    assert "no rest called “nap”" in await gm.run_command("/gm rest", kind="nap", character="Kael")
    rest_card = await gm.run_command("/gm rest", kind="  FULL ", character=" kael")
    assert "**Kael** · Soul 1 → 4" in rest_card
    assert "Mira" not in rest_card
    assert not (await gm.run_command("/gm rest", character="Mira")).button_labels
