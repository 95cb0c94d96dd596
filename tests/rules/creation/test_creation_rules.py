"""Ranks, point caps, requirements, formula counts, die-size point buy and rolled details."""

from copy import replace

import pytest

from rules.character.draft import Draft, DraftStage, get_stage
from rules.checks.random_tables import roll_on_table
from rules.common.errors import UserError
from rules.creation import grants, steps
from rules.sheet import questions
from rules.sheet.answers import apply_answers, remove_stale_picks
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.migration import convert_sheet
from rules.sheet.model import Profile
from rules.sheet.point_allocation import allocate_points
from rules.sheet.printout_builder import list_option_notes
from tests.support.check_systems import build_validated_character
from tests.support.sheets import create_recorder, replace_sheet

RANKS = """
[scores]
trained = "Proficiency"
[levels]
[values]
Proficiency = { formula = "2 + (level - 1) / 4" }
[ranks]
Half = "Proficiency / 2"
Expertise = "2 * Proficiency"
[traits]
Stealth = { stat = "Body", group = "Skills" }
Climbing = { stat = "Body", group = "Skills" }
Swimming = { stat = "Body", group = "Skills" }
[details.Class.options.Bard]
ranks_at_level.2 = { Half = ["Skills"] }
picks.Expertise = { count = 1, among = ["Skills"], rank = "Expertise", only_trained = true }
picks.Mastery = { count = 1, among = ["Skills"], rank = "expertise", level = 6 }
picks.Skills = { count = 2, among = ["Skills"] }
[points."Skill points"]
spend_on = "traits"
start = 20
max_each = "level + 3"
max_value = 8
"""
CREATION = """
[methods.buy]
kind = "point-buy"
name = "Buy"
points = 2
costs = { 4 = 0, 6 = 1, 8 = 2 }
[creation.picks]
Languages = { count = "(Mind - 4) / 2", names = ["Elvish", "Orcish", "Giant"] }
[details.Class]
ask = "card"
options.Knight = { requires = "Body >= 8", bonuses = { Body = 2 } }
options.Page = {}
"""
TABLES = """
[methods.array]
kind = "array"
name = "Array"
scores = [9, 8]
[random.Omens]
dice = "d66"
rows = { "11-36" = "[[2d6]] crows, each worth 1d4", "41 to 66" = "Rain" }
[random.Trades]
dice = "2d6"
rows = { "2-7" = "smith", "8+" = "Cook" }
[random.Loot]
dice = "d100"
rows = { "01-99" = "Dust", "100" = "Gold" }
[details.Trade]
random = "Trades"
options = { Smith = { bonuses = { Body = 1 } }, Cook = {} }
"""


def answer_questions(evaluator, *answers):
    for label, *selections in answers:
        profile = apply_answers(evaluator.system, evaluator.sheet, {label: selections})
        evaluator = replace_sheet(evaluator, replace(evaluator.sheet, profile=profile))
    return evaluator


def build_bard(level):
    evaluator = answer_questions(
        build_validated_character(RANKS, Body=3),
        ("Class", "Bard"),
        ("Class: Skills", "Stealth", "Climbing"),
        ("Class: Expertise", "Stealth"),
    )
    return replace_sheet(evaluator, replace(evaluator.sheet, level=level))


def get_question(system, sheet, label):
    return {question.label: question for question in questions.build_questions(system, sheet)}.get(
        label
    )


@pytest.mark.parametrize(("level", "expected"), [(1, [7, 5, 3]), (5, [9, 6, 4]), (9, [11, 7, 5])])
def test_highest_rank_applies_and_follows_the_level(level, expected):
    bard = build_bard(level)
    assert [bard.get_value(name) for name in bard.traits] == expected


def test_rank_pick_offers_only_eligible_traits_from_its_level():
    bard = build_bard(6)
    system, sheet = bard.system, bard.sheet
    assert list(get_question(system, sheet, "Class: Expertise").options) == ["Stealth", "Climbing"]
    assert list(get_question(system, sheet, "Class: Mastery").options) == ["Climbing", "Swimming"]
    assert get_question(system, build_bard(5).sheet, "Class: Mastery") is None


def test_points_are_capped_for_each_trait():
    bard = build_bard(1)
    sheet = allocate_points(bard, "Skill points", {"Swimming": 4})
    with pytest.raises(UserError, match="at most 4"):
        allocate_points(replace_sheet(bard, sheet), "Skill points", {"Swimming": 1})
    with pytest.raises(UserError, match="can't raise Stealth above 8"):
        allocate_points(bard, "Skill points", {"Stealth": 2})


def buy_scores(system, line, draft=None):
    method = system.file.methods["buy"]
    draft = draft or steps.select_method(system, Draft(), method, 1, create_recorder())
    return steps.advance_stage(system, steps.enter_scores(system, draft, line))


def test_point_buy_steps_between_die_sizes():
    system = build_validated_character(CREATION).system
    draft = steps.select_method(system, Draft(), system.file.methods["buy"], 1, create_recorder())
    draft = steps.spend_points(system, draft, "Body", 1)
    assert draft.scores.assigned == {"Body": 6, "Mind": 4}
    with pytest.raises(UserError, match="aren't finished"):
        steps.advance_stage(system, draft)
    with pytest.raises(UserError, match="Choose from 4, 6 or 8"):
        steps.enter_scores(system, draft, "Body 5")


def test_requirement_excludes_the_options_own_bonus():
    system = build_validated_character(CREATION).system
    with pytest.raises(UserError, match="Knight needs Body >= 8, and this character has Body 6"):
        steps.apply_answers(system, buy_scores(system, "6 6"), {"Class": ["Knight"]})


def test_lowering_a_score_clears_the_option_that_required_it():
    system = build_validated_character(CREATION).system
    draft = steps.apply_answers(system, buy_scores(system, "8 4"), {"Class": ["Knight"]})
    assert draft.profile.details == {"Class": "Knight"}
    assert not buy_scores(system, "6 6", steps.revisit_scores(system, draft)).profile.details


def test_migration_keeps_an_option_whose_requirement_is_unmet():
    evaluator = build_validated_character(CREATION, Body=4)
    sheet = replace(evaluator.sheet, profile=Profile("Ada", frozendict(Class="Knight")))
    assert convert_sheet(evaluator.system, sheet).profile.details == {"Class": "Knight"}


def test_pick_count_follows_the_scores_but_not_adjustments():
    system = build_validated_character(CREATION).system
    draft = buy_scores(system, "4 8")
    assert get_stage(system, draft) is DraftStage.CHOICES
    draft = steps.apply_answers(system, draft, {"Languages": ["Elvish", "Giant"]})
    assert list_option_notes(system, draft.profile, 1) == [("Languages", "Elvish, Giant")]
    adjusted_sheet = replace(draft.sheet, adjusted=frozendict(Mind=-4))
    assert remove_stale_picks(system, adjusted_sheet) == draft.profile
    assert not buy_scores(system, "8 4", steps.revisit_scores(system, draft)).profile.picks


@pytest.mark.parametrize(
    ("name", "faces", "expected"),
    [
        ("Omens", (3, 6, 4, 5), "9 crows, each worth 1d4"),
        ("Omens", (4, 1), "Rain"),
        ("Trades", (4, 4), "Cook"),
        ("Loot", (100,), "Gold"),
    ],
)
def test_random_table_rolls_its_row_and_inline_dice(name, faces, expected):
    system = build_validated_character(TABLES).system
    assert roll_on_table(system, name, create_recorder(*faces)) == expected


def test_first_roll_of_a_detail_stands():
    system = build_validated_character(TABLES).system
    method = system.file.methods["array"]
    draft = steps.select_method(system, Draft(), method, 1, create_recorder(1, 1))
    draft = steps.apply_answers(system, draft, {"Trade": ["Cook"]})
    assert SheetEvaluator(system, draft.sheet).get_value("Body") == 1
    # Changing the game and back empties the profile.
    draft = replace(grants.restart_draft(system, draft), profile=Profile())
    draft = steps.select_method(system, draft, method, 1, create_recorder(6, 6))
    assert draft.profile.details == {"Trade": "Smith"}


@pytest.mark.parametrize(
    ("source", "old", "new", "expected_message"),
    [
        (RANKS, 'rank = "Expertise"', 'rank = "Expertis"', "Line 26.*Did you mean Expertise"),
        (RANKS, '"Proficiency / 2"', '"Stealth"', "go in a circle"),
        (RANKS, '"level + 3"', '"1d6"', "can't roll dice"),
        (CREATION, "Body >= 8", "Body 8", "must be one comparison"),
        (CREATION, 'ask = "card"', 'ask = "first"', "after the scores"),
        (CREATION, "options.Page = {}", "required = true", "qualify for no option"),
        (CREATION, "(Mind - 4)", "(Mnd - 4)", "Mind"),
        (CREATION, "Languages", "Class", "no detail has"),
        (TABLES, "41 to 66", "42 to 66", "can give 41"),
        (TABLES, '"100" = "Gold"', '"100" = "Gold", "101" = "Air"', "never gives “101”"),
        (TABLES, "[[2d6]]", "[[2d6", "Close each"),
        (TABLES, '"smith"', '"smit"', "Did you mean Smith"),
        (TABLES, '"d100"', '"d100!"', "don't explode"),
    ],
    ids=lambda text: text[:20],
)
def test_invalid_creation_rule_is_reported(source, old, new, expected_message):
    with pytest.raises(UserError, match=expected_message):
        build_validated_character(source.replace(old, new))
