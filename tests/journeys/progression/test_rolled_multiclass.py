"""A multiclass choice cannot discard the die that the level has already rolled."""

from copy import replace

from rules.sheet.model import Profile
from tests.support.sheets import build_small_character, replace_sheet
from tests.support.stored_characters import insert_character

RULES = """
[levels]
[resources.Grit]
[details.Path]
ask = "card"
multiclass = true
options.Knight.resources.Grit = { start = 10, per_level = "d10" }
options.Mage.resources.Grit = { start = 6, per_level = "d6" }
"""


async def test_only_gm_switches_class_after_level_die(environment, gm, alice):
    evaluator = build_small_character(RULES)
    profile = Profile("Ada", frozendict(Path="Knight"))
    await gm.run_command("/roll", dice="d6")
    await insert_character(
        environment, alice, replace_sheet(evaluator, replace(evaluator.sheet, profile=profile))
    )
    environment.dice.queue_faces(1)
    await gm.run_command("/gm level-up")

    async def select_mage(member):
        sheet = await member.run_command("/sheet", character="Ada")
        panel = await member.click_button(sheet, "Multiclass")
        return await member.select_options(panel, "Path for level 2", "Mage")

    assert "Ask a GM" in await select_mage(alice)
    assert "11/11" in await alice.run_command("/sheet")
    environment.dice.queue_faces(5)
    await select_mage(gm)
    assert "15/15" in await alice.run_command("/sheet")
