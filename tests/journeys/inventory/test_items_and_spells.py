"""Keep items and spells, look them up, and read them on the sheet's pages."""

from tests.support.characters import post_eightfold


async def post_fifth(player, class_name, skills, name="Bram"):
    """Post a human with STR 16, DEX 15 and INT 13."""
    draft = await player.run_command("/roll-stats", system="fifth", method="array")
    scores = {"Scores": "str 15, dex 14, con 13, int 12, wis 10"}
    await player.submit_modal(await player.click_button(draft, "Type them"), scores)
    await player.click_button(draft, "Keep these scores")
    await player.select_options(draft, "Race", "Human")
    await player.select_options(draft, "Class", class_name)
    await player.select_options(draft, "kills", *skills)
    modal = await player.click_button(draft, "Name and details")
    await player.click_button(await player.submit_modal(modal, {"Name": name}), "Post to table")


async def test_equipping_armour_replaces_the_worn_suit_and_can_be_undone(alice):
    await post_fifth(alice, "Fighter", ("Athletics", "Survival"))
    await alice.run_command("/item add", name="leather armor")
    card = await alice.run_command("/item equip", name="leather")
    assert "equipped Leather Armor instead of Chain Mail" in card.text
    assert "Armour class 18 → 15" in card.text
    assert "Armour class 15 → 18" in (await alice.click_button(card, "Undo")).text
    items_page = await alice.run_command("/item list")
    assert "**Chain Mail**" in items_page.text
    assert "of 240 lb" in items_page.text
    assert "Athletics" in (await alice.click_button(items_page, "Stats")).text


async def test_any_name_is_an_item_and_a_gift_is_undone_only_while_intact(
    environment, gm, alice, bob
):
    await post_eightfold(environment, alice)
    await post_eightfold(environment, bob, "Tam")
    assert "has no items" in (await alice.run_command("/item list")).text
    await alice.run_command("/item add", name="Glow worm", quantity=3)
    gift = await alice.run_command("/item give", name="glow worms", to="Tam", quantity=2)
    assert "gave Glow worm ×2 to Tam" in gift.text
    removal = await bob.run_command("/item remove", name="Glow worm")
    assert "later change" in (await alice.click_button(gift, "Undo")).text
    await bob.click_button(removal, "Undo")
    await alice.click_button(gift, "Undo")
    assert "Glow worm ×3" in (await alice.run_command("/item list")).text
    assert "has no items" in (await bob.run_command("/item list")).text
    assert "gave away Glow worm ×2" in (await gm.run_command("/gm history")).text


async def test_wizard_learns_and_prepares_spells_within_the_rules(gm, alice):
    await post_fifth(alice, "Wizard", ("Arcana", "History"))
    assert "up to level 1" in (await alice.run_command("/spell add", name="fireball")).text
    assert "is for Bard" in (await alice.run_command("/spell add", name="cure wounds")).text
    assert "exception" in (await gm.run_command("/spell add", name="Bless", character="Bram")).text
    for name in ("Sleep", "Magic Missile (level 1)"):
        await alice.run_command("/spell add", name=name)
        card = await alice.run_command("/spell prepare", name=name[:5])
    assert "2 of 2 prepared" in card.text
    assert "can prepare 2 spells" in (await alice.run_command("/spell prepare", name="Bless")).text
    await alice.run_command("/spell remove", name="Sleep")
    actions_page = await alice.click_button(await alice.run_command("/sheet"), "Actions")
    assert "1 of 2 prepared" in actions_page.text
    assert "**Magic Missile**" in actions_page.text
    assert "Sleep" not in actions_page.text


async def test_lookup_shows_every_entry_of_a_name_with_attribution(alice):
    card = await alice.run_command("/lookup", name="shield")
    for expected_text in ("While equipped: AC +2", "Level 1 spell", "Creative Commons"):
        assert expected_text in card.text
    assert "Did you mean Fireball" in (await alice.run_command("/lookup", name="firebal1")).text
    long_card = await alice.run_command("/lookup", name="Deck of Many Things")
    assert "Page 2 of" in (await alice.click_button(long_card, "Next")).text


async def test_export_warns_only_of_characters_that_no_font_has(environment, alice):
    await post_eightfold(environment, alice)
    assert "no font" not in (await alice.run_command("/character export", format="pdf")).text
    # A font for the Garay script is unlikely to be installed.
    await alice.run_command("/item add", name="\U00010d50\U00010d51")
    assert "no font" in (await alice.run_command("/character export", format="pdf")).text
