"""Journeys for /check."""

from rules.game_system.loader import load_bundled_systems
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import Profile, Sheet
from tests.support.characters import post_runic
from tests.support.sheets import build_eightfold, build_runic, build_scores, resolve_sheet
from tests.support.stored_characters import build_example_character, insert_character


async def test_tie_passes_in_eightfold_and_fails_in_runic(environment, alice, bob):
    await insert_character(environment, alice, build_eightfold(STR=12))
    await insert_character(environment, bob, resolve_sheet(build_runic(Fortitude=13), 4, 4, 4, 4))
    environment.dice.queue_faces(14, 14)
    card = await alice.run_command("/check", name=" STR ", difficulty=15)
    assert "Strength check · needs 15 or more\n## 15 · ✓ Pass" in card
    card = await bob.run_command("/check", name="endure", difficulty=15)
    assert "Endure check · must beat 15\n## 15 · ✗ Fail" in card


async def test_roll_again_preserves_advantage_mode_and_bonus(environment, alice, bob):
    await insert_character(environment, alice, build_eightfold(DEX=12))
    await insert_character(environment, bob, build_eightfold(DEX=8))
    environment.dice.queue_faces(20, 3, 2, 9, 5, 1)
    card = await alice.run_command(
        "/check", name="dex", edge="disadvantage", bonus="+1d4", difficulty=5
    )
    assert "## 6 · ✓ Pass\n2d20kl1 (~~20~~, 3) + 1 \\[Dexterity\\] + 1d4 (2)" in card
    assert "## 5 · ✓ Pass\n2d20kl1 (~~9~~, 5) − 1" in await bob.click_button(card, "Roll again")


async def test_check_from_sheet_is_posted_without_replacing_sheet(environment, alice):
    await post_runic(environment, alice)
    sheet = await alice.run_command("/sheet")
    environment.dice.queue_faces(10)
    await alice.select_options(sheet, "trait check", "Grip")
    assert "**Kael** (Alice)\nGrip check\n## 15\n" in environment.latest_card
    assert "## Kael" in sheet


async def test_check_requires_owner_or_gm(environment, alice, bob, gm):
    await insert_character(environment, alice, build_eightfold())
    assert "no character at this table" in await bob.run_command("/check", name="str")
    assert "player or a GM" in await bob.run_command("/check", name="str", character="Mira")
    select_id = (await alice.run_command("/sheet")).get_select("check")["custom_id"]
    assert "player or a GM" in await bob.send_component(select_id, values=["Strength"])
    card = await gm.run_command("/check", name="per", character="mira")
    assert "**Mira** (GM)" in await gm.click_button(card, "Roll again")


async def test_retired_character_cannot_roll_check(environment, alice):
    await insert_character(environment, alice, build_eightfold())
    card = await alice.run_command("/check", name="str")
    await alice.click_button(await alice.run_command("/character retire"), "Retire")
    assert "Mira is retired" in await alice.click_button(card, "Roll again")


async def test_invalid_check_input_reports_correction(environment, alice):
    await insert_character(environment, alice, build_eightfold())
    assert "Did you mean Strength?" in await alice.run_command("/check", name="strenght")
    assert "ro1" in await alice.run_command("/check", name="str", bonus="2d6r1")
    assert "100 characters" in await alice.run_command("/check", name="str", bonus="1+" * 50 + "1")
    assert not environment.public_cards


async def test_autocomplete_lists_checks_with_modifiers(environment, alice, gm):
    await insert_character(environment, alice, build_eightfold(AGI=14))
    assert await alice.get_suggestion_values("/check", "name", "agi") == {
        "Agility (AGI) +2": "Agility"
    }
    assert await gm.get_suggestions("/check", "name") == []
    assert len(await gm.get_suggestions("/check", "name", character="Mira")) == 8


async def test_fifth_edition_save_adds_proficiency(environment, alice):
    fifth = load_bundled_systems()["fifth"]
    rogue = Profile("Vex", frozendict(Race="High Elf", Class="Rogue"))
    await insert_character(
        environment, alice, SheetEvaluator(fifth, Sheet(rogue, build_scores(fifth, 14, {})))
    )
    environment.dice.queue_faces(10, 10)
    assert "## 13\n" in await alice.run_command("/check", name="dexterity")
    assert "## 15 · ✓ Pass" in await alice.run_command(
        "/check", name="dexterity save", difficulty=15
    )


async def test_percentile_check_rolls_under(environment, alice):
    watchman = build_example_character(
        "lantern-watch", {"Beat": "Docks"}, Brawn=50, Stealth=50, Wits=60, Nerve=50
    )
    await insert_character(environment, alice, watchman)
    environment.dice.queue_faces(60, 80, 41)
    assert "needs 60 or less\n## 60 · ✓ Pass" in await alice.run_command("/check", name="wits")
    card = await alice.run_command("/check", name="wits", difficulty=20, edge="advantage")
    assert "needs 40 or less\n## 41 · ✗ Fail\n2d100kl1 (~~80~~, 41)" in card
    assert "can't have dice" in await alice.run_command("/check", name="wits", bonus="d4")


async def test_pool_check_counts_successes(environment, alice):
    await insert_character(
        environment, alice, build_example_character("burrow-raid", Teeth=2, Paws=3, Whiskers=1)
    )
    environment.dice.queue_faces(5, 2, 6, 4)
    card = await alice.run_command("/check", name="paws", bonus="1", difficulty=2)
    assert "## 2 · ✓ Pass" in card
    assert "(5✓, 2, 6✓, 4)" in card


async def test_check_shows_system_defined_outcome_text(environment, alice):
    await insert_character(
        environment,
        alice,
        build_example_character("sky-couriers", {"Post": "Pilot"}, Daring=11, Craft=8, Charm=4),
    )
    environment.dice.queue_faces(2, 3)
    card = await alice.run_command("/check", name="flying")
    assert "## 8 · ✓ Pass" in card
    assert "It works, at a cost" in card
