"""The bundled fifth-edition system, checked against the System Reference Document 5.1."""

from copy import replace

import pytest

from rules.checks.resolution import roll_check
from rules.game_system.loader import load_bundled_systems
from rules.rolls.model import CheckParameters
from rules.sheet import adjustments, resources
from rules.sheet.answers import apply_answers
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import Profile, Sheet
from rules.sheet.questions import build_questions
from tests.support.sheets import build_scores, create_recorder, level_up_sheet, replace_sheet

FIFTH = load_bundled_systems()["fifth"]


def build_fifth_character(race="Tiefling", character_class="Fighter", level=1, picks=None, **stats):
    profile = Profile("Ada", frozendict(Race=race, Class=character_class))
    scores = build_scores(FIFTH, 10, stats)
    sheet = Sheet(apply_answers(FIFTH, Sheet(profile, scores, level), picks or {}), scores, level)
    return SheetEvaluator(FIFTH, sheet)


@pytest.mark.parametrize(
    ("race", "bonuses", "speed"),
    [
        ("Dragonborn", (2, 0, 0, 0, 0, 1), 30),
        ("Hill Dwarf", (0, 0, 2, 0, 1, 0), 25),
        ("High Elf", (0, 2, 0, 1, 0, 0), 30),
        ("Rock Gnome", (0, 0, 1, 2, 0, 0), 25),
        ("Half-Elf", (0, 0, 0, 0, 0, 2), 30),
        ("Half-Orc", (2, 0, 1, 0, 0, 0), 30),
        ("Lightfoot Halfling", (0, 2, 0, 0, 0, 1), 25),
        ("Human", (1, 1, 1, 1, 1, 1), 30),
        ("Tiefling", (0, 0, 0, 1, 0, 2), 30),
    ],
)
def test_a_race_gives_its_bonuses_and_speed(race, bonuses, speed):
    evaluator = build_fifth_character(race)
    assert tuple(evaluator.get_value(stat) - 10 for stat in FIFTH.file.stats) == bonuses
    assert evaluator.format_value("Speed") == f"{speed} ft"


@pytest.mark.parametrize(
    ("character_class", "hit_die", "saves", "skill_count", "option_count"),
    [
        ("Barbarian", 12, "STR CON", 2, 6),
        ("Bard", 8, "DEX CHA", 3, 18),
        ("Cleric", 8, "WIS CHA", 2, 5),
        ("Druid", 8, "INT WIS", 2, 8),
        ("Fighter", 10, "STR CON", 2, 8),
        ("Monk", 8, "STR DEX", 2, 6),
        ("Paladin", 10, "WIS CHA", 2, 6),
        ("Ranger", 10, "STR DEX", 3, 8),
        ("Rogue", 8, "DEX INT", 4, 11),
        ("Sorcerer", 6, "CON CHA", 2, 6),
        ("Warlock", 8, "WIS CHA", 2, 7),
        ("Wizard", 6, "INT WIS", 2, 6),
    ],
)
def test_a_class_gives_its_hit_die_saves_and_skills(
    character_class, hit_die, saves, skill_count, option_count
):
    evaluator = build_fifth_character(character_class=character_class)
    [pick] = [
        question
        for question in build_questions(FIFTH, evaluator.sheet)
        if "Skills" in question.label
    ]
    assert evaluator.get_value("HP") == hit_die
    assert evaluator.trained_traits == {
        FIFTH.resolve_name(f"{stat} save") for stat in saves.split()
    }
    assert (pick.count, len(pick.options)) == (skill_count, option_count)


@pytest.mark.parametrize(
    ("stat", "skills"),
    [
        ("STR", "Athletics"),
        ("DEX", "Acrobatics, Sleight of Hand, Stealth"),
        ("INT", "Arcana, History, Investigation, Nature, Religion"),
        ("WIS", "Animal Handling, Insight, Medicine, Perception, Survival"),
        ("CHA", "Deception, Intimidation, Performance, Persuasion"),
    ],
)
def test_each_skill_derives_from_its_ability(stat, skills):
    evaluator = build_fifth_character(**{stat: 18})
    assert (
        ", ".join(skill for skill in FIFTH.expand_name("Skills") if evaluator.get_value(skill) >= 4)
        == skills
    )


def test_proficiency_increases_every_four_levels():
    proficiencies = [
        build_fifth_character(level=level).get_value("Proficiency")
        for level in (1, 4, 5, 8, 9, 13, 17, 20)
    ]
    assert proficiencies == [2, 2, 3, 3, 4, 5, 6, 6]


def test_a_change_of_constitution_applies_to_every_level():
    fighter = level_up_sheet(level_up_sheet(build_fifth_character(CON=14)))
    assert fighter.get_value("HP") == 10 + 2 * 6 + 3 * 2
    sheet = adjustments.adjust_value(fighter, "Constitution", 2)
    assert replace_sheet(fighter, sheet).get_value("HP") == 31


def test_a_hill_dwarf_gains_one_more_hit_point_a_level():
    dwarf = level_up_sheet(level_up_sheet(build_fifth_character("Hill Dwarf", CON=8)))
    assert dwarf.get_value("HP") == 10 + 2 * 6 + 3


def test_a_half_elf_raises_two_other_abilities():
    evaluator = build_fifth_character(
        "Half-Elf", picks={"Race: Abilities to raise by 1": ["Strength", "Wisdom"]}
    )
    assert [evaluator.get_value(stat) for stat in FIFTH.file.stats] == [11, 10, 10, 10, 11, 12]


def test_racial_skill_is_excluded_from_class_picks():
    questions = build_questions(FIFTH, build_fifth_character("High Elf").sheet)
    assert (
        "Perception"
        not in next(question for question in questions if "Skills" in question.label).options
    )


def test_proficient_check_passes_when_total_equals_difficulty():
    evaluator = build_fifth_character(
        picks={"Class: Skills": ["Athletics", "History"]}, STR=15, DEX=8
    )
    check_results = [
        roll_check(evaluator, CheckParameters("Athletics", 15), create_recorder(face)).check_result
        for face in (11, 10)
    ]
    assert [check_result.passed for check_result in check_results] == [True, False]
    assert evaluator.get_value("Armour class") == 9


@pytest.mark.parametrize(("level", "expected"), [(1, 2), (5, 3)])
def test_adjustment_by_proficiency_follows_the_level(level, expected):
    fighter = build_fifth_character()
    change = resources.parse_change(fighter, "+proficiency")
    formula = adjustments.find_followed_formula(fighter, "Stealth", change)
    sheet = replace(adjustments.adjust_by_formula(fighter, "Stealth", formula, 1), level=level)
    assert SheetEvaluator(FIFTH, sheet).get_value("Stealth") == expected
