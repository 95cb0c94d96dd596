"""Named check rules, degrees and random tables, through the commands."""

from tests.support.system_files import SMALL_SYSTEM_SOURCE, to_attachment, upload_system

SOURCE = (
    SMALL_SYSTEM_SOURCE
    + """
[check]
roll = "1d20"
passes = "at most"
target = "value"
[checks.Attack]
also_for = ["Body"]
degrees.Smash = { when = "total >= target + 10", critical = true }
degrees.Hit = { when = "total >= target" }
degrees.Miss = {}
[checks.Frenzy]
roll = "3d10t6"
target = 4
total = "total + 2 * (count(10) / 2)"
[random.Omens]
dice = "d66"
rows = { "11-36" = "[[2d6]] *crows* circle @everyone", "41-66" = "Rain" }
[details.Omen]
random = "Omens"
"""
)


async def create_character(environment, gm, player):
    """Upload `SOURCE`, and post a character with scores of 12."""
    await upload_system(gm, SOURCE)
    environment.dice.queue_faces(*[4] * 6, 5, 5)
    card = await player.run_command("/roll-stats", system="small")
    card = await player.submit_modal(await player.click_button(card, "Keep"), {"Name": "Ada"})
    assert "Rain" in card.text
    await player.click_button(card, "Post to table")


async def test_named_rule_applies_to_check_and_roll_again(environment, gm, alice):
    await create_character(environment, gm, alice)
    environment.dice.queue_faces(13, 13, 2)
    assert "Fail" in (await alice.run_command("/check", name="Body")).text
    card = await alice.run_command("/check", name="body attack", difficulty=15)
    assert "Smash" in card.text
    assert "Miss" in (await alice.click_button(card, "Roll again")).text


async def test_recomputed_total_is_the_headline(environment, gm, alice):
    await create_character(environment, gm, alice)
    environment.dice.queue_faces(10, 10, 1)
    card = await alice.run_command("/check", name="Frenzy")
    assert "4 · ✓ Pass" in card.text
    assert "The dice give 2, which this game counts as 4" in card.text


async def test_secret_call_hides_the_degree_until_revealed(environment, gm, alice):
    await create_character(environment, gm, alice)
    await gm.run_command("/gm call", name="Body attack", difficulty=15, secret=True)
    environment.dice.queue_faces(13)
    card = await alice.click_button(environment.find_card("Difficulty **secret**"), "Roll")
    assert "Smash" not in card.text
    assert "Smash" in (await gm.click_button(card, "Reveal")).text


async def test_odds_of_a_check_use_its_rule(environment, gm, alice):
    await create_character(environment, gm, alice)
    assert "Passes: 60%" in (await alice.run_command("/odds", dice="body")).text
    assert "Frenzy" in str(await alice.get_suggestions("/odds", "dice", "fre"))
    card = await alice.run_command("/odds", dice="Body attack adv", target=23)
    assert "Passes: 75%" in card.text
    assert "Miss: 25%" in card.text


async def test_random_table_is_rolled_and_logged(environment, gm):
    await upload_system(gm, SOURCE)
    environment.dice.queue_faces(2, 3, 4, 5)
    assert r"9 \*crows\* circle" in (await gm.run_command("/random", table="omen")).text
    assert "Omens" in (await gm.run_command("/dice log")).text
    assert "Did you mean Omens" in (await gm.run_command("/random", table="omems")).text


async def test_upload_warns_of_an_empty_pool(gm):
    source = SMALL_SYSTEM_SOURCE + '[check]\nroll = "(value / 4)d6t5"'
    card = await gm.run_command("/system upload", file=to_attachment(source))
    assert "Body can roll no dice" in card.text


async def test_gm_without_a_character_is_pointed_to_the_option(gm):
    assert "with the character option" in (await gm.run_command("/check", name="Body")).text


async def test_sheet_select_rolls_an_additional_check(environment, gm, alice):
    await create_character(environment, gm, alice)
    environment.dice.queue_faces(7)
    await alice.select_options(await alice.run_command("/sheet"), "Roll a check", "Body attack 12")
    assert "## 19" in environment.find_card("Body attack").text
