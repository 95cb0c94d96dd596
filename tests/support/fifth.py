"""Build `fifth` characters, as sheets and through commands."""

from rules.game_system.loader import load_bundled_systems
from rules.sheet.answers import apply_answers
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import Profile, Sheet
from rules.sheet.option_levels import assign_option_levels
from tests.support.sheets import build_scores

FIFTH = load_bundled_systems()["fifth"]


def build_classed_character(class_levels, picks=None, **stats):
    """Return the evaluator of a character with no race, whose other scores are 10."""
    profile = assign_option_levels(FIFTH, Profile("Ada"), class_levels)
    scores, level = build_scores(FIFTH, 10, stats), sum(class_levels.values())
    for label, answers in (picks or {}).items():
        profile = apply_answers(FIFTH, Sheet(profile, scores, level), {label: answers})
    return SheetEvaluator(FIFTH, Sheet(profile, scores, level))


async def create_wizard_preview(player, name="Mira"):
    """Draft a human wizard with STR 9, DEX 14, CON 15, INT 16, WIS 13 and CHA 11."""
    draft = await player.run_command("/roll-stats", system="fifth", method="array")
    modal = await player.click_button(draft, "Type them")
    await player.submit_modal(modal, {"Scores": "8 13 14 15 12 10"})
    await player.click_button(draft, "Keep these scores")
    await player.select_options(draft, "Race", "Human")
    await player.select_options(draft, "Class", "Wizard")
    await player.select_options(draft, "skills", "Arcana", "History")
    modal = await player.click_button(draft, "Name and details")
    return await player.submit_modal(modal, {"Name": name})


async def post_wizard(player, name="Mira"):
    await player.click_button(await create_wizard_preview(player, name), "Post to table")
