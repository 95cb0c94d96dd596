"""Conditions, death saves and concentration."""

from copy import replace

import pytest

from rules.checks import survival_saves
from rules.checks.condition_effects import collect_attack_effects
from rules.checks.resolution import build_check_metadata, roll_check
from rules.combat import foe_sheets
from rules.combat.initiative import Foe
from rules.common.errors import UserError
from rules.formats.character_file import parse_character_file, serialize_character
from rules.game_system.loader import load_bundled_systems
from rules.rolls.model import AdvantageMode, CheckParameters
from rules.sheet import concentration, conditions, undo
from rules.sheet.dying import DyingState, get_dying_state
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import CONCENTRATING, AppliedCondition, DeathSaveTally, Profile, Sheet
from rules.sheet.resources import apply_amount, set_resources
from rules.sheet.rests import apply_rest
from rules.validation.validator import parse_system_file
from tests.support.sheets import build_scores, build_small_character, create_recorder, replace_sheet
from tests.support.system_files import SMALL_SYSTEM_SOURCE

FIFTH = load_bundled_systems()["fifth"]


def build_fighter(*condition_names, level=1):
    """Return a fighter with no modifiers, and 10 HP at level 1."""
    profile = Profile("Ada", frozendict(Race="Tiefling", Class="Fighter"))
    sheet = Sheet(profile, build_scores(FIFTH, 10, {}), level)
    return add_conditions(SheetEvaluator(FIFTH, sheet), *condition_names)


def add_conditions(evaluator, *names):
    for name in names:
        sheet = conditions.add_condition(evaluator, name, AppliedCondition())
        evaluator = replace_sheet(evaluator, sheet)
    return evaluator


def change_health(evaluator, *amounts, is_critical=False):
    for amount in amounts:
        update = apply_amount(evaluator, "HP", amount, is_critical=is_critical)
        evaluator = replace_sheet(evaluator, update.sheet)
    return evaluator


def roll_death_saves(evaluator, *faces):
    for face in faces:
        check = CheckParameters(survival_saves.find_due_death_save(evaluator))
        result = roll_check(evaluator, check, create_recorder(face)).check_result
        evaluator = replace_sheet(evaluator, survival_saves.apply_death_save(evaluator, result))
    return evaluator


@pytest.mark.parametrize(
    ("names", "check", "faces", "total", "title"),
    [
        (
            ["Poisoned"],
            CheckParameters("Stealth"),
            (15, 4),
            4,
            "Stealth check with disadvantage (Poisoned)",
        ),
        (["Poisoned"], CheckParameters("DEX save"), (15,), 15, "Dexterity save"),
        (
            ["Restrained", "Haste"],
            CheckParameters("DEX save"),
            (9,),
            9,
            "Dexterity save, advantage and disadvantage cancel (Haste and Restrained)",
        ),
        (
            ["Poisoned", "Frightened"],
            CheckParameters("DEX", advantage_mode=AdvantageMode.ADVANTAGE),
            (9,),
            9,
            "Dexterity check, advantage and disadvantage cancel (Poisoned and Frightened)",
        ),
        (["Bless", "Bane"], CheckParameters("WIS save"), (10, 4, 1), 13, "Wisdom save"),
    ],
)
def test_conditions_change_checks(names, check, faces, total, title):
    rolled_check = roll_check(build_fighter(*names), check, create_recorder(*faces))
    assert rolled_check.result.total == total
    assert build_check_metadata(check, rolled_check).title == title


def test_automatic_failure_overrides_dice():
    check = CheckParameters("DEX save", difficulty=5)
    rolled_check = roll_check(build_fighter("Stunned"), check, create_recorder(20))
    assert rolled_check.check_result.passed is False


@pytest.mark.parametrize(
    ("target_condition", "tag", "expected_mode", "is_critical"),
    [
        ("Prone", "melee", AdvantageMode.ADVANTAGE, False),
        ("Prone", "ranged", AdvantageMode.DISADVANTAGE, False),
        ("Unconscious", "melee", AdvantageMode.ADVANTAGE, True),
        ("Unconscious", "ranged", None, False),
        ("Poisoned", "melee", None, False),
    ],
)
def test_target_conditions_change_attacks(target_condition, tag, expected_mode, is_critical):
    effects = collect_attack_effects(build_fighter(), build_fighter(target_condition), [tag])
    assert effects.resolve_advantage(None) is expected_mode
    assert bool(effects.criticals) is is_critical


def test_condition_bonus_changes_computed_and_given_defence():
    foe = foe_sheets.build_foe_evaluator(FIFTH, Foe("Orc", 1, hit_points=5, maximum=5))
    foe = replace_sheet(foe, replace(foe.sheet, set_values=frozendict({"Armour class": 13})))
    assert build_fighter("Shield of Faith").get_value("Armour class") == 12
    assert add_conditions(foe, "Slow").get_value("Armour class") == 11


def test_file_condition_changes_roll_under_check():
    evaluator = build_small_character(
        'check = { roll = "1d20", target = "value", passes = "at most" }\n'
        'conditions.Dazed = { bonuses = { "all checks" = -3 } }',
        Body=12,
    )
    rolled_check = roll_check(
        add_conditions(evaluator, "dazed"), CheckParameters("Body"), create_recorder(10)
    )
    assert (rolled_check.check_result.target, rolled_check.check_result.passed) == (9, False)


def test_exclusive_condition_replaces_its_group():
    assert list(build_fighter("Exhaustion 1", "Exhaustion 2").sheet.conditions) == ["Exhaustion 2"]


@pytest.mark.parametrize(
    ("faces", "expected_state", "expected_tally", "expected_health"),
    [
        ((10, 9), DyingState.DYING, (1, 1), 0),
        ((1,), DyingState.DYING, (0, 2), 0),
        ((9, 20), DyingState.UP, (0, 0), 1),
        ((10, 2, 11, 19), DyingState.STABLE, (3, 1), 0),
        ((9, 1), DyingState.DEAD, (0, 3), 0),
    ],
)
def test_death_saves(faces, expected_state, expected_tally, expected_health):
    evaluator = roll_death_saves(change_health(build_fighter(), -10), *faces)
    assert get_dying_state(evaluator) is expected_state
    assert evaluator.sheet.death_saves == DeathSaveTally(*expected_tally)
    assert evaluator.get_current_value("HP") == expected_health


@pytest.mark.parametrize(
    ("amounts", "is_critical", "expected_failures"),
    [
        ((-19,), False, 0),
        ((-20,), False, 3),
        ((-10, -9), False, 1),
        ((-10, -1), True, 2),
        ((-10, -10), False, 3),
        ((-10, -1, 1), False, 0),
    ],
)
def test_damage_at_zero(amounts, is_critical, expected_failures):
    evaluator = change_health(build_fighter(), *amounts, is_critical=is_critical)
    assert evaluator.sheet.death_saves.failures == expected_failures


def test_damage_restarts_tally_of_stable_character():
    stable = roll_death_saves(change_health(build_fighter(), -10), 2, 10, 10, 10)
    assert change_health(stable, -1).sheet.death_saves == DeathSaveTally(0, 1)


def test_only_setting_health_revives():
    dead = change_health(build_fighter(), -20)
    rested_sheet = apply_rest(dead, "Long rest", create_recorder()).sheet
    revived_sheet = set_resources(dead, {"HP": 1}, is_override=True).sheet
    assert get_dying_state(change_health(dead, 5)) is DyingState.DEAD
    assert get_dying_state(replace_sheet(dead, rested_sheet)) is DyingState.DEAD
    assert get_dying_state(replace_sheet(dead, revived_sheet)) is DyingState.UP


def test_foe_has_no_death_saves():
    foe = foe_sheets.build_foe_evaluator(FIFTH, Foe("Orc", 1, hit_points=5, maximum=5))
    assert conditions.list_condition_labels(change_health(foe, -5, -5)) == []


@pytest.mark.parametrize(
    ("damage", "face", "is_kept"), [(5, 6, True), (5, 5, False), (25, 8, True), (25, 7, False)]
)
def test_concentration_save(damage, face, is_kept):
    # The save has a bonus of +4.
    caster = change_health(build_fighter(CONCENTRATING, level=10), -damage)
    sheet = survival_saves.roll_concentration_save(caster, create_recorder(face)).sheet
    assert (CONCENTRATING in sheet.conditions) is is_kept
    assert concentration.get_pending_saves(sheet) == ()


def test_dropping_or_incapacitation_ends_concentration():
    assert not change_health(build_fighter(CONCENTRATING), -10).sheet.conditions
    assert list(build_fighter(CONCENTRATING, "Stunned").sheet.conditions) == ["Stunned"]


def test_undo_restores_concentration_and_clears_tally():
    before = build_fighter(CONCENTRATING)
    after = change_health(before, -10)
    sheet = undo.revert_patch(roll_death_saves(after, 5), undo.create_patch(before, after)).sheet
    assert (sheet.conditions, sheet.death_saves) == (before.sheet.conditions, DeathSaveTally())


def test_character_file_keeps_conditions_and_tally():
    sheet = change_health(build_fighter("Prone", "Hexed"), -10, -1).sheet
    _, imported_sheet = parse_character_file(serialize_character(FIFTH, sheet))
    assert imported_sheet.conditions == sheet.conditions
    assert imported_sheet.death_saves == DeathSaveTally(0, 1)


@pytest.mark.parametrize(
    ("source", "expected_message"),
    [
        ('[conditions.Dazed]\ndisadvantage = ["Bodi"]', "Body"),
        ('[conditions.Dazed]\ncritical = ["Body"]', "Only attacks"),
        ('[conditions.Dazed]\nincludes = ["Prone"]', "condition"),
        ('[conditions.Dazed]\nbonuses = { Body = "Luck" }', "Luck"),
        ('[values.Guard]\n[conditions.Dazed]\nbonuses = { Guard = "1d4" }', "can't roll dice"),
        (
            '[check]\nroll = "(value)d6"\n[conditions.Dazed]\nbonuses = { Body = "1d4" }',
            "Give a number",
        ),
        ("[dying]", "needs health"),
        ('[resources.HP]\nformula = 5\n[dying]\ncheck = "Body"', "needs a difficulty"),
        ('[concentration]\ncheck = "Mind"\ndifficulty = "1d6 + damage"', "Use only numbers"),
    ],
)
def test_file_mistake_names_line_and_fix(source, expected_message):
    with pytest.raises(UserError, match=expected_message) as error:
        parse_system_file((SMALL_SYSTEM_SOURCE + source).encode())
    assert "line" in str(error.value).lower()
