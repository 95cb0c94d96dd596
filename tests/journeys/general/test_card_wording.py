"""Cards stay readable at a phone's width, and say only what applies."""

from bot.ui.widgets.inline_lists import join_nonbreaking_items
from rules.game_system.summary import summarize_system
from rules.sheet.model import Profile
from rules.sheet.selections import format_pick_title
from tests.support.characters import ask_gm, roll_eightfold, roll_runic
from tests.support.fifth import FIFTH, post_wizard


def test_item_wider_than_a_phone_wraps_between_words():
    long_item = "New: Ability Score Improvement (Wizard)"
    assert (
        join_nonbreaking_items("HP 20 → 26", long_item) == f"HP\xa020\xa0→\xa026\xa0· {long_item}"
    )


async def test_chart_of_an_automatic_failure_highlights_no_total(alice):
    await post_wizard(alice)
    plain_card = await alice.run_command("/odds", dice="DEX save")
    target_card = await alice.run_command("/odds", dice="DEX save", target=5)
    await alice.run_command("/condition add", name="Stunned")
    failure_card = await alice.run_command("/odds", dice="DEX save", target=5)
    assert "Passes: 0%" in failure_card
    assert failure_card.files == plain_card.files != target_card.files


async def test_truncated_spell_text_points_to_lookup(alice):
    await post_wizard(alice)
    for name, is_truncated in (("Sleep", True), ("Mage Armor", False)):
        await alice.run_command("/spell add", name=name)
        await alice.run_command("/spell prepare", name=name)
        assert ("/lookup" in await alice.run_command("/use", action=name)) is is_truncated


async def test_request_omits_the_advice_once_its_grant_is_used(environment, gm, alice):
    draft = await roll_runic(environment, alice)
    request = await ask_gm(alice, draft)
    assert "The rules let" in request
    await gm.click_button(request, "Grant d6")
    await alice.click_button(await alice.run_command("/roll-stats"), "Roll d6")
    request = await ask_gm(alice, await alice.run_command("/roll-stats"))
    assert "Allow restart" in request.button_labels
    assert "The rules let" not in request


async def test_gm_sees_an_unnamed_draft_as_the_players(environment, gm, alice):
    await roll_eightfold(environment, alice)
    card = await gm.run_command("/sheet", player=alice)
    assert f"{alice.mention}'s draft" in card
    assert "Your character" not in card


async def test_failed_reply_to_a_saved_change_does_not_ask_to_repeat_it(environment, gm):
    environment.inject_error("POST", "/interactions/*/*/callback", 400, 50035)
    with environment.expect_errors():
        await gm.run_command("/foe add", name="Rat")
    [error_card] = (card for card in gm.cards if "couldn't show" in card)
    assert "That is saved" in error_card
    assert "Don't repeat it" in error_card


async def test_rules_do_not_equate_a_stats_trait_with_its_racial_bonus(alice):
    card = await alice.run_command("/system show", system="runic")
    assert "**Fortitude traits**\nImmunity · Endure · Defense · Health" in card


async def test_rules_list_resources_under_their_group(alice):
    card = await alice.run_command("/system show", system="fifth")
    assert "**Hit dice**\n- Hit dice d12 = what Class gives\n" in card


def test_rules_name_the_source_of_a_later_level_bonus_and_the_resource_of_a_rest():
    sections = dict(summarize_system(FIFTH))
    assert "Action Surge = what Class gives" in sections["Feature uses"]
    assert "restores Bardic Inspiration by min(" in sections["Rests"][0]


def test_pick_title_starts_with_more():
    profile = Profile("Ada", frozendict(Class="Rogue"))
    assert format_pick_title(profile, "Class: More expertise") == "More Rogue expertise"


async def test_first_page_leaves_untrained_skills_to_the_checks_page(alice):
    await post_wizard(alice)
    sheet = await alice.run_command("/sheet")
    assert "Arcana `+5`" in sheet
    assert "Stealth" not in sheet
    assert "Stealth +2" in sheet.get_option_labels("another check")
    checks_page = await alice.click_button(sheet, "Checks")
    assert "Stealth `+2`" in checks_page
    assert "Arcana `+5`" in checks_page


async def test_first_page_lists_an_untrained_skill_that_is_adjusted(gm, alice):
    await post_wizard(alice)
    await gm.run_command("/gm adjust", character="Mira", name="Stealth", change="+1", reason="Boon")
    assert "Stealth `+3`" in await alice.run_command("/sheet")


async def test_pick_is_named_after_its_option_and_keeps_its_label(alice):
    await post_wizard(alice)
    editor = await alice.run_command("/character edit")
    assert "Wizard skills (choose 2)" in editor.select_placeholders
    assert "-# Wizard skills (choose 2)" in editor
    await alice.select_options(editor, "skills", "Arcana", "Insight")
    assert "Wizard skills: Arcana, History → Arcana, Insight" in editor
