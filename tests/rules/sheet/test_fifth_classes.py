"""The classes of the bundled fifth-edition system, checked against the SRD 5.1 data."""

from copy import replace

import pytest

from rules.checks.condition_effects import collect_check_effects
from rules.common.errors import UserError
from rules.formats.character_file import parse_character_file, serialize_character
from rules.game_system.compendium.srd import open_database
from rules.sheet import inventory, level_choices, point_allocation, spells
from rules.sheet.answers import apply_answers
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.resources import apply_amount
from rules.sheet.rest_spending import list_useful_costs
from rules.sheet.rests import apply_rest
from tests.support.fifth import FIFTH, build_classed_character
from tests.support.sheets import create_recorder, level_up_sheet

SLOT_NAMES = [f"Level {level} slots" for level in range(1, 10)]
VALUE_BY_SRD_KEY = {
    "rage_count": "Rage",
    "rage_damage_bonus": "Rage damage",
    "bardic_inspiration_die": "Inspiration die",
    "channel_divinity_charges": "Channel Divinity",
    "action_surges": "Action Surge",
    "extra_attacks": "Extra attacks",
    "indomitable_uses": "Indomitable",
    "ki_points": "Ki",
    "unarmored_movement": "Speed",
    "sorcery_points": "Sorcery Points",
    **{f"mystic_arcanum_level_{level}": f"Level {level} arcanum" for level in range(6, 10)},
}
SRD_UNLIMITED = 9999


def list_slots(evaluator):
    return [count for count in map(evaluator.get_value, SLOT_NAMES) if count]


def equip_items(evaluator, *names):
    sheet = inventory.add_items(evaluator.sheet, dict.fromkeys(names, 1))
    for name in names:
        sheet = inventory.equip_item(FIFTH, sheet, name)
    return SheetEvaluator(FIFTH, sheet)


def set_current_values(evaluator, values):
    return SheetEvaluator(FIFTH, replace(evaluator.sheet, current=frozendict(values)))


def take_rest(evaluator, name):
    return SheetEvaluator(FIFTH, apply_rest(evaluator, name, create_recorder()).sheet)


def choose_option(evaluator, label, *answers):
    questions = {entry.label: entry for entry in level_choices.list_level_choices(evaluator)}
    sheet = level_choices.apply_level_choice(
        evaluator, questions[label], answers, create_recorder()
    )
    return SheetEvaluator(FIFTH, sheet)


@pytest.mark.parametrize("class_name", FIFTH.file.details["Class"].options)
def test_each_level_matches_the_srd(class_name):
    with open_database() as database:
        records = [row for row in database.levels if row.index.startswith(f"{class_name.lower()}-")]
        [hit_die] = [row.hit_die for row in database.classes if row.name == class_name]
    assert len(records) == 20
    for record in records:
        level, evaluator = record.level, build_classed_character({class_name: record.level})
        specific = record.class_specific.model_dump(exclude_none=True)
        casting = record.spellcasting.model_dump(exclude_none=True) if record.spellcasting else {}
        slots = [casting.get(f"spell_slots_level_{number}", 0) for number in range(1, 10)]
        expected = {
            name: specific[key]
            for key, name in VALUE_BY_SRD_KEY.items()
            if specific.get(key, SRD_UNLIMITED) != SRD_UNLIMITED
        }
        expected |= {"Proficiency": record.prof_bonus, f"Hit dice d{hit_die}": level}
        base_hit_points = hit_die + (level - 1) * (hit_die // 2 + 1)
        expected["HP"] = base_hit_points + level * evaluator.get_modifier("Constitution")
        improvements = [
            feature
            for row in records
            for feature in row.features
            if row.level <= level and feature.name == "Ability Score Improvement"
        ]
        expected["Ability points"] = 2 * len(improvements)
        if class_name == "Warlock":
            expected |= {"Pact slots": max(slots), "Pact slot level": slots.index(max(slots)) + 1}
            slots = [0] * 9
        if "sneak_attack" in specific:
            expected["Sneak Attack dice"] = specific["sneak_attack"]["dice_count"]
        if "martial_arts" in specific:
            expected["Martial Arts die"] = specific["martial_arts"]["dice_value"]
        expected |= dict(zip(SLOT_NAMES, slots, strict=True))
        assert {name: evaluator.get_value(name) for name in expected} == expected, level


@pytest.mark.parametrize(
    ("class_levels", "expected"),
    [
        ({"Wizard": 1}, [2]),
        ({"Wizard": 5}, [4, 3, 2]),
        ({"Paladin": 2, "Sorcerer": 3}, [4, 3]),
        ({"Paladin": 5, "Fighter": 2}, [4, 2]),
        ({"Paladin": 5, "Warlock": 2}, [4, 2]),
        ({"Paladin": 3, "Sorcerer": 1}, [3]),
        ({"Ranger": 4, "Wizard": 3}, [4, 3, 2]),
    ],
)
def test_spell_slots_follow_the_caster_level(class_levels, expected):
    assert list_slots(build_classed_character(class_levels)) == expected


def test_short_rest_restores_pact_slots_but_not_spell_slots():
    caster = build_classed_character({"Warlock": 5, "Bard": 1})
    assert (caster.get_value("Pact slots"), caster.get_value("Pact slot level")) == (2, 3)
    values = {"Pact slots": 0, "Level 1 slots": 0, "Bardic Inspiration": 0}
    rested = take_rest(set_current_values(caster, values), "Short rest")
    assert [rested.get_current_value(name) for name in values] == [2, 0, 0]


@pytest.mark.parametrize(
    ("class_levels", "expected"),
    [({"Fighter": 1}, [1, 0]), ({"Fighter": 5}, [2, 0]), ({"Wizard": 5, "Fighter": 1}, [1, 2])],
)
def test_long_rest_returns_half_of_all_hit_dice(class_levels, expected):
    values = {"Hit dice d10": 0, "Hit dice d6": 0, "Temp HP": 4, "GP": 7}
    rested = take_rest(
        set_current_values(build_classed_character(class_levels), values), "Long rest"
    )
    assert [rested.get_current_value(name) for name in values] == [*expected, 0, 7]


def test_temporary_hit_points_absorb_damage():
    fighter = set_current_values(build_classed_character({"Fighter": 1}), {"Temp HP": 5})
    assert [change.after for change in apply_amount(fighter, "HP", -8).changes] == [0, 7]


@pytest.mark.parametrize(
    ("class_name", "stats", "items", "expected"),
    [
        ("Barbarian", {"Dexterity": 12, "Constitution": 16}, (), 14),
        ("Barbarian", {"Dexterity": 12, "Constitution": 16}, ("Shield",), 16),
        ("Barbarian", {"Dexterity": 12, "Constitution": 16}, ("Leather Armor",), 12),
        ("Monk", {"Dexterity": 16, "Wisdom": 12}, (), 14),
        ("Monk", {"Dexterity": 16, "Wisdom": 12}, ("Shield",), 15),
        ("Fighter", {"Dexterity": 16}, ("Chain Mail", "Shield"), 18),
    ],
)
def test_armour_class(class_name, stats, items, expected):
    evaluator = equip_items(build_classed_character({class_name: 1}, **stats), *items)
    assert evaluator.get_value("Armour class") == expected


def test_heavy_armour_hinders_stealth_and_slows_a_weak_wearer():
    for strength, expected in ((12, -10), (13, 0)):
        fighter = build_classed_character({"Fighter": 1}, Strength=strength)
        fighter = equip_items(fighter, "Chain Mail")
        assert fighter.get_value("Speed") == expected
    assert collect_check_effects(fighter, "Stealth").disadvantages == ("Chain Mail",)
    assert collect_check_effects(fighter, "Athletics").disadvantages == ()


def test_dead_character_cannot_spend_hit_dice():
    fighter = build_classed_character({"Fighter": 1})
    for damage, expected in ((10, ["Hit dice d10"]), (20, [])):
        damaged = SheetEvaluator(FIFTH, apply_amount(fighter, "HP", -damage).sheet)
        assert list_useful_costs(damaged, "Short rest") == expected


def test_defense_style_needs_armour():
    fighter = build_classed_character({"Fighter": 1}, {"Class: Fighting style": ["Defense"]})
    assert fighter.get_value("Armour class") == 10
    assert equip_items(fighter, "Chain Mail").get_value("Armour class") == 17


@pytest.mark.parametrize(("level", "expected"), [(1, 7), (5, 9)])
def test_expertise_doubles_proficiency(level, expected):
    picks = {
        "Class: Skills": ["Stealth", "Insight", "Deception", "Acrobatics"],
        "Class: Expertise": ["Stealth", "Insight"],
    }
    rogue = build_classed_character({"Rogue": level}, picks, Dexterity=16)
    assert rogue.get_value("Stealth") == expected


def test_jack_of_all_trades_starts_at_bard_level_two():
    for class_levels, expected in (({"Fighter": 3, "Bard": 1}, 0), ({"Fighter": 2, "Bard": 2}, 1)):
        evaluator = build_classed_character(class_levels)
        assert evaluator.get_value("Arcana") == evaluator.get_value("Initiative") == expected


def test_only_the_first_class_gives_saves_and_a_full_hit_die():
    evaluator = build_classed_character({"Wizard": 2, "Fighter": 3}, Constitution=14)
    assert evaluator.trained_traits == {"Intelligence save", "Wisdom save"}
    assert evaluator.get_value("HP") == 6 + 4 + 3 * 6 + 5 * 2
    assert evaluator.get_value("Ability points") == 0


def test_each_class_casts_with_its_own_ability_and_level():
    caster = build_classed_character({"Cleric": 5, "Wizard": 1}, Wisdom=18, Intelligence=14)
    for name, expected in (("Bless", (7, 15)), ("Magic Missile", (5, 13))):
        get_value = spells.get_casting_evaluator(caster, name).get_value
        assert (get_value("Spell attack"), get_value("Spell save DC")) == expected
    assert "up to level 1" in spells.find_restriction(caster, "Fireball")
    assert spells.find_restriction(caster, "Revivify") == ""
    assert "Spell attack" not in build_classed_character({"Fighter": 5}).visible_values


def test_ability_points_stop_at_twenty():
    fighter = build_classed_character({"Fighter": 6}, Strength=18)
    point_allocation.allocate_points(fighter, "Ability points", {"Strength": 2, "Wisdom": 2})
    with pytest.raises(UserError, match="above 20"):
        point_allocation.allocate_points(fighter, "Ability points", {"Strength": 3})


def test_new_class_needs_the_prerequisites_of_both_classes():
    wizard = build_classed_character({"Wizard": 2}, Intelligence=13, Dexterity=13)
    assert list(level_choices.find_option_question(wizard).options) == [
        "Wizard",
        "Fighter",
        "Rogue",
    ]
    assert not level_choices.find_option_question(
        build_classed_character({"Wizard": 2}, Dexterity=13)
    )


def test_choosing_a_class_replaces_the_level_gain_and_keeps_damage():
    wizard = build_classed_character({"Wizard": 1}, Intelligence=13, Dexterity=13)
    wizard = level_up_sheet(set_current_values(wizard, {"HP": 2, "Level 1 slots": 1}))
    evaluator = choose_option(wizard, "Class for level 2", "Rogue")
    assert str(evaluator.get_resource("HP")) == "HP 7/11"
    assert evaluator.get_current_value("Level 1 slots") == 1
    assert level_choices.find_option_question(evaluator) is None
    evaluator = choose_option(evaluator, "Rogue: Skills", "Stealth")
    assert level_up_sheet(evaluator).option_levels == {"Wizard": 1, "Rogue": 2}
    _, imported_sheet = parse_character_file(serialize_character(FIFTH, evaluator.sheet))
    assert imported_sheet.profile == evaluator.sheet.profile


def test_placed_ability_points_prevent_a_change_of_class():
    wizard = build_classed_character({"Wizard": 4}, Intelligence=13, Dexterity=13)
    sheet = point_allocation.allocate_points(wizard, "Ability points", {"Wisdom": 2})
    with pytest.raises(UserError, match="already placed"):
        choose_option(SheetEvaluator(FIFTH, sheet), "Class for level 4", "Rogue")


def test_subclass_has_bonuses_and_picks():
    sorcerer = build_classed_character({"Sorcerer": 3}, {"Class: Subclass": ["Draconic"]})
    assert (sorcerer.get_value("HP"), sorcerer.get_value("Armour class")) == (17, 13)
    picks = {"Class: Subclass": ["Lore"], "Lore: Skills": ["Arcana", "Nature", "Religion"]}
    assert build_classed_character({"Bard": 3}, picks).get_value("Nature") == 2


def test_other_class_takes_its_hit_die_and_slots_from_picks():
    picks = {"Class: Hit die": ["d8"], "Class: Spellcasting": ["Half caster, INT"]}
    evaluator = build_classed_character({"Other": 5}, picks, Intelligence=16)
    assert [evaluator.get_value(name) for name in ("HP", "Spell save DC")] == [28, 14]
    assert list_slots(evaluator) == [4, 2]


@pytest.mark.parametrize(
    "text", ["Paladin 2, Sorcerer 3", " paladin 2 / SORCERER 3 ", "Paladin:2 and Sorcerer3."]
)
def test_typed_class_levels_are_parsed(text):
    sheet = build_classed_character({"Paladin": 5}, Strength=13, Charisma=13).sheet
    profile = apply_answers(FIFTH, sheet, {"Class levels": [text]})
    evaluator = SheetEvaluator(FIFTH, replace(sheet, profile=profile))
    assert evaluator.option_levels == {"Paladin": 2, "Sorcerer": 3}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Paladin 2, Sorcerer 2", "5 in all"),
        ("Paladin 5, Sorcerer", "5 in all"),
        ("Paladin 2, Sorceror 3", "Sorcerer"),
        ("Paladin 2, Wizard 3", "Wizard needs INT >= 13"),
    ],
)
def test_invalid_class_levels_are_refused(text, message):
    sheet = build_classed_character({"Paladin": 5}, Strength=13, Charisma=13).sheet
    with pytest.raises(UserError, match=message):
        apply_answers(FIFTH, sheet, {"Class levels": [text]})
