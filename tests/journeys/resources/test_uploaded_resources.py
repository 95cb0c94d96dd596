"""An uploaded game with many resources, played through its cards."""

from tests.support.system_files import generate_names, upload_system

SOURCE = """format = 2
id = "deep"
name = "Deep"
[stats]
Strength = { takes_damage = true }
Power = {}
[methods.roll]
kind = "roll"
name = "Roll"
dice = "3d6"
[values.Speed]
formula = "30"
[rests.Night]
recover = { HP = "all", Slots = "all", Strength = "all" }
[resources]
HP = { formula = "10" }
"Temp HP" = { unlimited = true, absorbs_for = "HP", keep_highest = true }
Sanity = { formula = "99", initial = "Power * 5", checkable = true }
Stress = { formula = "9", initial = 0 }
Gold = { unlimited = true, initial = 15 }
"""
SOURCE += "".join(
    f'"Slot {name}" = {{ formula = "3", group = "Slots", short = "{name}" }}\n'
    for name in ("First", "Second", "Third", "Fourth", "Fifth", "Sixth", "Seventh")
)
SOURCE += "".join(f'"{name}" = {{ formula = "2" }}\n' for name in generate_names("Use", 40, 9))


async def post_character(environment, gm, player):
    await upload_system(gm, SOURCE)
    environment.dice.queue_faces(*[4] * 6)
    draft = await player.run_command("/roll-stats")
    modal = await player.click_button(draft, "Keep these scores")
    await player.click_button(await player.submit_modal(modal, {"Name": "Ode"}), "Post to table")


async def test_absorbed_damage_is_one_change_with_one_undo(environment, gm, alice):
    await post_character(environment, gm, alice)
    await alice.run_command("/track", resource="temp HP", change="+5")
    assert "higher amount stands" in await alice.run_command(
        "/track", resource="temp HP", change="+3"
    )
    card = await alice.run_command("/track", resource="HP", change="-8")
    assert "Temp HP 5 → 0 (−5)\nHP 10 → 7 (−3)" in card
    await alice.click_button(card, "Undo")
    assert "HP 7 → 10" in card
    assert "Temp HP 0 → 5" in card


async def test_sheet_shows_many_resources_and_rest_leaves_gold(environment, gm, alice):
    await post_character(environment, gm, alice)
    for resource in ("gold", "strength", "slot first", "sanity"):
        await alice.run_command("/track", resource=resource, change="-2")
    sheet = await alice.run_command("/sheet")
    for expected_text in ("**Sanity** 58/99", "**Gold** 13", "**First** 1/3", "**Strength** 10/12"):
        assert expected_text in sheet
    assert "Temp HP" not in sheet
    assert "58" in await alice.run_command("/check", name="sanity")
    rest_card = await gm.run_command("/gm rest")
    assert "Strength 10 → 12" in rest_card
    assert "Gold" not in rest_card
