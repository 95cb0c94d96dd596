"""Cases in which two mechanisms of a sheet affect the same value."""

from copy import replace
from unittest.mock import Mock

import pytest

from rules import dice
from rules.character.editing import edit_profile
from rules.checks.group_checks import can_dice_reveal_difficulty
from rules.checks.resolution import prepare_check
from rules.common.errors import UserError
from rules.rolls.model import CheckParameters
from rules.sheet import counters, fitting, inventory, level_choices, point_allocation, spells, undo
from rules.sheet.bonuses import parse_bonuses
from rules.sheet.fitting import fit_sheet
from rules.sheet.migration import convert_sheet
from rules.sheet.model import (
    TRAINED_RANK,
    AppliedCondition,
    DeathSaveTally,
    Profile,
    ResourceCounter,
)
from rules.sheet.printout_builder import build_printout
from rules.sheet.rest_spending import spend_resource
from rules.sheet.rests import apply_rest
from rules.validation.validator import parse_system_file
from tests.support.actions import build_participant
from tests.support.fifth import FIFTH, build_classed_character
from tests.support.sheets import (
    build_small_character,
    create_recorder,
    level_up_sheet,
    replace_sheet,
    resolve_sheet,
)


def replace_fields(evaluator, **fields):
    return replace_sheet(evaluator, replace(evaluator.sheet, **fields))


def equip_item(evaluator, name):
    sheet = inventory.add_items(evaluator.sheet, {name: 1})
    return replace_sheet(evaluator, inventory.equip_item(evaluator.system, sheet, name))


def apply_choice(evaluator, label, answer):
    questions = {entry.label: entry for entry in level_choices.list_level_choices(evaluator)}
    return replace_sheet(
        evaluator,
        level_choices.apply_level_choice(evaluator, questions[label], [answer], create_recorder()),
    )


def add_item(evaluator, name, quantity=1):
    return replace_sheet(evaluator, inventory.add_items(evaluator.sheet, {name: quantity}))


def remove_item(evaluator, name):
    return replace_sheet(evaluator, inventory.remove_item(evaluator.sheet, name, 1))


def add_spell(evaluator, name):
    return replace_sheet(evaluator, spells.add_spell(evaluator.sheet, name))


def remove_spell(evaluator, name):
    return replace_sheet(evaluator, spells.remove_spell(evaluator.sheet, name))


def add_counter(evaluator, name):
    return replace_sheet(evaluator, counters.add_counter(evaluator, name)[1])


def remove_counter(evaluator, name):
    return replace_sheet(evaluator, counters.remove_counter(evaluator, name)[1])


@pytest.mark.parametrize("name", ["Wizard level", "wizard  LEVEL", "Other level"])
def test_custom_name_cannot_shadow_level_variable(name):
    with pytest.raises(UserError, match="already has a meaning"):
        counters.add_counter(build_classed_character({"Wizard": 1}), name, "20")
    with pytest.raises(UserError, match="can't be a trait's name"):
        parse_bonuses(FIFTH, f"{name} (STR) +5")


@pytest.mark.parametrize("name", ["Wizard level", "current HP"])
def test_conversion_renames_counter_that_shadows_variable(name):
    sheet = build_classed_character({"Wizard": 1}).sheet
    sheet = replace(sheet, counters=frozendict({name: ResourceCounter(name)}))

    converted_sheet = convert_sheet(FIFTH, sheet)

    assert list(converted_sheet.counters) == [f"{name} (own)"]
    assert convert_sheet(FIFTH, converted_sheet) == converted_sheet


ENTRY_OPERATIONS = [
    (add_item, remove_item, inventory.MAX_DISTINCT_ITEMS),
    (add_spell, remove_spell, spells.MAX_KNOWN_SPELLS),
    (add_counter, remove_counter, counters.MAX_COUNTERS),
]


@pytest.mark.parametrize(("add_entry", "remove_entry", "limit"), ENTRY_OPERATIONS)
def test_undo_of_removal_respects_entry_limit(add_entry, remove_entry, limit):
    before = build_small_character("")
    for index in range(limit):
        before = add_entry(before, f"Entry {index}")
    after = remove_entry(before, "Entry 0")
    patch = undo.create_patch(before, after)

    assert not undo.create_patch(
        after, replace_sheet(after, undo.revert_patch(after, patch).sheet)
    ).is_empty
    with pytest.raises(undo.UndoConflictError, match=f"more than {limit}"):
        undo.revert_patch(add_entry(after, "Another"), patch)


@pytest.mark.parametrize(("add_entry", "remove_entry", "_limit"), ENTRY_OPERATIONS)
def test_undo_of_removal_does_not_duplicate_respelled_entry(add_entry, remove_entry, _limit):
    before = add_entry(build_small_character(""), "rope")
    after = remove_entry(before, "rope")

    with pytest.raises(undo.UndoConflictError, match="two"):
        undo.revert_patch(add_entry(after, "Rope"), undo.create_patch(before, after))


def test_undo_of_removal_respects_quantity_limit():
    before = add_item(build_small_character(""), "Coin", 1_000_000)
    after = remove_item(before, "Coin")

    with pytest.raises(undo.UndoConflictError, match="more than 1,000,000"):
        undo.revert_patch(add_item(after, "Coin"), undo.create_patch(before, after))


def test_undo_does_not_restore_counter_that_new_system_defines():
    before = add_counter(build_small_character(""), "Luck")
    after = remove_counter(before, "Luck")
    migrated = build_small_character("resources.Luck = { formula = 3 }")
    migrated = replace_sheet(migrated, convert_sheet(migrated.system, after.sheet))

    with pytest.raises(undo.UndoConflictError, match="now defines Luck"):
        undo.revert_patch(migrated, undo.create_patch(before, after))


def test_level_choice_does_not_revive_dead_character():
    evaluator = replace_fields(
        level_up_sheet(build_classed_character({"Wizard": 1}, STR=15, INT=15)),
        current=frozendict(HP=0),
        death_saves=DeathSaveTally(failures=3),
    )

    after = apply_choice(evaluator, "Class for level 2", "Barbarian")

    assert after.get_maximum("HP") == evaluator.get_maximum("HP") + 3
    assert after.get_current_value("HP") == 0


def test_level_choice_grants_unlimited_resource():
    rules = """
    [levels]
    [resources.Gold]
    unlimited = true
    [details.Path.options.Trader.picks.Gift]
    count = 1
    level = 2
    options = { Purse = { bonuses = { Gold = 50 } }, Nothing = {} }
    """
    evaluator = build_small_character(rules)
    profile = replace(evaluator.sheet.profile, details=frozendict(Path="Trader"))
    evaluator = replace_fields(evaluator, profile=profile, current=frozendict(Gold=7))

    after = apply_choice(level_up_sheet(evaluator), "Path: Gift", "Purse")

    assert after.get_current_value("Gold") == 57


def test_option_cannot_be_picked_through_two_classes():
    evaluator = build_classed_character({"Fighter": 1, "Paladin": 2}, STR=15, CHA=15)

    evaluator = apply_choice(evaluator, "Class: Fighting style", "Defense")

    with pytest.raises(UserError, match="isn't offered"):
        apply_choice(evaluator, "Paladin: Fighting style", "Defense")


def test_level_gain_ignores_conditions():
    rules = """
    [levels]
    [values]
    Toughness = { formula = 2 }
    [resources]
    HP = { start = 10, per_level = "Toughness" }
    [conditions]
    Warded = { bonuses = { Toughness = 5 } }
    """
    evaluator = replace_fields(
        resolve_sheet(build_small_character(rules)),
        conditions=frozendict(Warded=AppliedCondition()),
    )

    assert level_up_sheet(evaluator).get_maximum("HP") == 12


POINT_CAP_RULES = """
points.Boosts = { spend_on = "stats", start = 5, max_value = 10 }
items.Belt = { bonuses = { Body = 3 } }
items.Shackles = { bonuses = { Body = -3 } }
"""


@pytest.mark.parametrize("item", ["Belt", "Shackles"])
def test_point_cap_ignores_equipped_items(item):
    evaluator = equip_item(resolve_sheet(build_small_character(POINT_CAP_RULES, Body=9)), item)

    sheet = point_allocation.allocate_points(evaluator, "Boosts", {"Body": 1})

    assert sheet.placed["Boosts"] == {"Body": 1}
    with pytest.raises(UserError, match="can't raise Body above 10"):
        point_allocation.allocate_points(evaluator, "Boosts", {"Body": 2})


def test_conversion_keeps_points_on_trait_with_entered_training():
    rules = """
    traits.Lore = { stat = "Mind" }
    points.Study = { spend_on = "traits", start = 2, only_trained = true }
    """
    evaluator = replace_fields(
        build_small_character(rules),
        ranks=frozendict(Lore=TRAINED_RANK),
        placed=frozendict(Study=frozendict(Lore=2)),
    )

    assert convert_sheet(evaluator.system, evaluator.sheet) == evaluator.sheet


SHARED_RECOVERY_RULES = """
[resources]
Minor = { formula = 4, group = "Slots" }
Major = { formula = 4, group = "Slots" }
[rests]
Nap = { recover_shared = { Slots = 5 } }
Night = { includes = "Nap", recover = { Slots = "all" } }
Vigil = { includes = "Nap", recover = { Minor = 1 } }
"""


@pytest.mark.parametrize(
    ("rest", "expected"), [("Nap", (4, 1)), ("Night", (4, 4)), ("Vigil", (1, 4))]
)
def test_own_effect_of_rest_replaces_included_shared_recovery(rest, expected):
    evaluator = replace_fields(
        build_small_character(SHARED_RECOVERY_RULES), current=frozendict(Minor=0, Major=0)
    )

    current = apply_rest(evaluator, rest, create_recorder()).sheet.current

    assert (current["Minor"], current["Major"]) == expected


def test_spending_rolls_dice_value():
    rules = """
    values.Recovery = { formula = "1d6", show = "dice" }
    resources = { HP = { formula = 10 }, Rations = { formula = 2 } }
    rests.Nap.spend.Rations = { HP = "Recovery + 1" }
    """
    evaluator = replace_fields(build_small_character(rules), current=frozendict(HP=1))

    update = spend_resource(evaluator, "Nap", "Rations", create_recorder(4))

    assert update.sheet.current["HP"] == 6


def test_dice_bonus_of_compendium_condition_skips_value_named_like_its_subject():
    rules = """
    compendium = "srd-5.1"
    values.Attacks = { formula = 2 }
    """
    evaluator = replace_fields(
        build_small_character(rules), conditions=frozendict(Bless=AppliedCondition())
    )

    assert evaluator.get_value("Attacks") == 2


def test_entered_training_on_trait_that_the_training_bonus_reads_terminates():
    rules = """
    scores.trained = "Focus"
    traits = { Focus = { formula = 2 }, Lore = { stat = "Mind" } }
    """
    evaluator = build_small_character(rules)

    sheet = fit_sheet(evaluator.system, evaluator.sheet, {"Focus": 4}, infer_training=True)

    assert replace_sheet(evaluator, sheet).get_value("Focus") == 4


def test_trait_with_rank_is_marked_as_trained_on_printout():
    rules = """
    ranks.Expert = 4
    traits = { Lore = { stat = "Mind" }, Climb = { stat = "Body" } }
    details.Path.options.Sage.ranks.Expert = ["Lore"]
    """
    evaluator = replace_fields(
        build_small_character(rules), profile=Profile("Ada", frozendict(Path="Sage"))
    )

    traits = build_printout(evaluator, "", "").traits

    assert [trait.name for trait in traits if trait.trained] == ["Lore"]


@pytest.mark.parametrize(
    "effect",
    [
        'details.Path.options.Sage.immune = ["fire"]',
        'details.Path.options.Sage.actions.Bolt.damage = "9d6"',
        "details.Path.options.Sage.attack_bonuses.melee = 5",
        'details.Path.options.Sage = {}\nspells.Bolt.available_to = ["sage"]',
    ],
)
def test_editing_option_with_effect_in_play_needs_approval(effect):
    evaluator = replace_fields(
        build_small_character(f"details.Path.options.Farmer = {{}}\n{effect}"),
        profile=Profile("Ada", frozendict(Path="Farmer")),
    )

    character = edit_profile(build_participant(evaluator).character, {"Path": ["Sage"]})

    assert character.sheet.profile.details["Path"] == "Farmer"
    assert character.proposal.details["Path"] == "Sage"


def test_fitting_does_not_rebuild_questions_for_each_bonus_pick(monkeypatch):
    rules = "".join(
        f'creation.picks.Boost{index} = {{ count = 1, among = ["Body", "Mind"], bonus = 1 }}\n'
        for index in range(12)
    )
    evaluator, spy = build_small_character(rules), Mock(wraps=fitting.build_questions)
    monkeypatch.setattr(fitting, "build_questions", spy)

    sheet = fit_sheet(evaluator.system, evaluator.sheet, {"Body": 20, "Mind": 3})

    assert sheet.scores == {"Body": 8, "Mind": 3}
    assert spy.call_count <= 2


def test_case_that_compares_difficulty_accepts_and_reveals_it():
    rules = """
    [check]
    roll = "1d20"
    target = "value"
    cases = { "difficulty > 2" = "1d100" }
    """
    check = prepare_check(build_small_character(rules), CheckParameters("Body", 3))

    assert dice.format_notation(check.expr) == "1d100"
    assert can_dice_reveal_difficulty(check)


def test_system_file_with_too_many_picks_is_rejected():
    picks = ", ".join(f'P{index} = {{ count = 1, names = ["A"] }}' for index in range(12))
    options = "".join(f"options.O{index}.picks = {{ {picks} }}\n" for index in range(26))
    source = build_small_character(f"[levels]\n[details.Path]\nmulticlass = true\n{options}")

    with pytest.raises(UserError, match="312 picks, and the limit is 300"):
        parse_system_file(source.system.source.encode())


def test_undo_of_level_removes_its_choices():
    before = build_classed_character({"Wizard": 1}, STR=15, INT=15)
    after = level_up_sheet(before)
    latest = apply_choice(after, "Class for level 2", "Fighter")
    latest = apply_choice(latest, "Fighter: Fighting style", "Defense")

    sheet = undo.revert_patch(latest, undo.create_patch(before, after)).sheet

    assert sheet.profile == before.sheet.profile


def test_equipped_item_gives_no_points_to_allocate():
    rules = """
    points.Study = { spend_on = "stats" }
    details.Path.options.Sage.bonuses.Study = "Mind"
    items.Circlet.bonuses.Mind = 3
    """
    evaluator = replace_fields(
        build_small_character(rules, Mind=1), profile=Profile("Ada", frozendict(Path="Sage"))
    )

    with pytest.raises(UserError, match="there are 1 to place"):
        point_allocation.allocate_points(equip_item(evaluator, "Circlet"), "Study", {"Body": 2})


def test_equipped_item_does_not_meet_multiclass_requirement():
    rules = """
    items.Circlet.bonuses.Mind = 3
    [levels]
    [details.Path]
    multiclass = true
    options = { Knight = {}, Sage = { multiclass_requires = "Mind >= 3" } }
    """
    evaluator = replace_fields(
        build_small_character(rules), profile=Profile("Ada", frozendict(Path="Knight")), level=2
    )

    assert level_choices.list_level_choices(equip_item(evaluator, "Circlet")) == []
