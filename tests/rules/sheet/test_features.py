"""Features from the compendium and from a system file, on sheets and in /lookup."""

import pytest

from rules.common.errors import UserError
from rules.game_system.articles import build_articles
from rules.sheet.features import build_feature_listing
from rules.validation.validator import parse_system_file
from tests.support.fifth import FIFTH, build_classed_character


def list_feature_names(evaluator):
    listing = build_feature_listing(evaluator)
    return {group.heading: [row.name for row in group.rows] for group in listing.groups}


def test_sheet_lists_features_by_class_level_and_subclass():
    picks = {"Class: Subclass": ["Evocation"]}
    names = list_feature_names(build_classed_character({"Wizard": 2, "Monk": 1}, picks))
    assert names == {
        "Wizard": ["Arcane Recovery", "Spellcasting: Wizard", "Arcane Tradition"],
        "Evocation": ["Arcane Tradition: Evocation", "Evocation Savant", "Sculpt Spells"],
        "Monk": ["Martial Arts", "Unarmored Defense (Monk)"],
    }


def test_every_srd_race_class_and_subclass_has_features():
    details = FIFTH.file.details
    names = {*details["Race"].options, *details["Class"].options}
    for option in details["Class"].options.values():
        names.update(option.picks["Subclass"].options)
    assert {name for name in names if name.lower() not in FIFTH.features_by_option} == {
        "Human",
        "Other",
    }


def test_lookup_has_the_full_text():
    [article] = build_articles(FIFTH, "sneak attack")
    assert article.facts == ("From: Rogue",)
    assert "finesse or a ranged weapon" in article.text


def test_unknown_option_of_a_feature_is_reported():
    with pytest.raises(UserError, match=r"Line \d+.*granted_by.*Wizard"):
        parse_system_file(f"{FIFTH.source}\n[features.Spark]\ngranted_by.Wizzard = 2\n".encode())
