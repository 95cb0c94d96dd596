"""Resolution of actions, with scripted dice."""

from copy import replace
from fractions import Fraction
from types import SimpleNamespace

import pytest

from rules.combat.actions import amendments, effects, planning
from rules.combat.actions.amendments import Amendment
from rules.combat.actions.costs import list_available_slots
from rules.combat.actions.odds import StrikeInputs, compute_action_odds
from rules.combat.actions.planning import UseOptions
from rules.combat.actions.resolution import resolve_use
from rules.combat.initiative import Foe
from rules.combat.participants import Participant
from rules.common.errors import UserError
from rules.game_system.action_syntax import parse_save
from rules.rolls.recorder import RollRecorder
from rules.sheet import action_index, saved_actions
from rules.sheet.action_text import describe_action
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import SavedAction
from rules.validation.validator import parse_system_file
from tests.support.actions import FIFTH, build_fifth, build_participant
from tests.support.dice import ScriptedDice
from tests.support.sheets import build_small_character, create_recorder

FIGHTER = build_fifth("Ada", "Fighter", items=["Longsword", "Rapier", "Longbow"], STR=16, DEX=18)
WIZARD = build_fifth("Wren", "Wizard", 5, items=["Greataxe"], spells=FIFTH.spells.entries, INT=16)


def build_foe(creature="", defence=15, foe_id=-1):
    foe = Foe("Foe", added_by=1, hit_points=100, maximum=100, defence=defence, creature=creature)
    return Participant(foe_id, FIFTH, foe)


def use_action(evaluator, name, targets, faces, **options):
    participants = dict(enumerate([build_participant(evaluator), *targets]))
    source = ScriptedDice(*faces)
    action = planning.resolve_action(participants[0], name)
    resolution = resolve_use(
        participants, action, list(participants)[1:], UseOptions(**options), RollRecorder(source)
    )
    assert not source.remaining_count
    return participants, resolution


def list_damage(participants, resolution):
    return [
        effects.compute_effects(resolution, index, participant).total_damage
        for index, participant in participants.items()
        if index
    ]


@pytest.mark.parametrize(
    ("evaluator", "name", "expected"),
    [
        (FIGHTER, "Longsword", "+5 to hit, 1d8+3 slashing"),
        (FIGHTER, "Longsword, two-handed", "+5 to hit, 1d10+3 slashing"),
        (FIGHTER, "Rapier", "+6 to hit, 1d8+4 piercing"),
        (FIGHTER, "Longbow", "+6 to hit, 1d8+4 piercing"),
        (FIGHTER, "Unarmed strike", "+5 to hit, 4 bludgeoning"),
        (WIZARD, "Greataxe", "+0 to hit, 1d12+0 slashing"),
        (WIZARD, "Fire Bolt", "+6 to hit, 2d10 fire"),
        (WIZARD, "Fireball", "Dexterity save against 14 for half, 8d6 fire"),
        (WIZARD, "Eldritch Blast", "2 times, +6 to hit, 1d10 force"),
        (WIZARD, "Cure Wounds", "heals 1d8+3"),
    ],
)
def test_fifth_actions_need_no_setup(evaluator, name, expected):
    assert describe_action(action_index.resolve_action(evaluator, name)) == expected


def test_every_compendium_spell_resolves_with_every_slot():
    wizard = build_participant(SheetEvaluator(FIFTH, replace(WIZARD.sheet, level=20)))
    for action in planning.list_usable_actions(wizard):
        for slot_level in range(action.entry.level or 9, 10) if action.entry.level else [None]:
            for step in planning.list_steps(wizard, action, slot_level):
                assert planning.build_strike(step, slot_level).name == action.name


@pytest.mark.parametrize(
    ("faces", "defence", "expected_damage"),
    [((10, 4), 15, 7), ((9,), 15, 0), ((20, 4, 6), 30, 13), ((1,), 2, 0)],
)
def test_attack_hits_misses_and_doubles_dice(faces, defence, expected_damage):
    result = use_action(FIGHTER, "Longsword", [build_foe(defence=defence)], faces)
    assert list_damage(*result) == [expected_damage]


def test_one_damage_roll_is_halved_by_a_save_and_by_resistance():
    targets = [build_foe(), build_foe(foe_id=-2), build_foe("Fire Elemental", foe_id=-3)]
    targets.append(build_participant(build_fifth("Tam", "Rogue", race="Tiefling"), 2))
    result = use_action(WIZARD, "Fireball", targets, (13, 14, 1, 20, *[3] * 7, 6))
    assert list_damage(*result) == [27, 13, 0, 6]


def test_higher_slot_adds_darts_that_are_divided_among_targets():
    targets = [build_foe(), build_foe(foe_id=-2)]
    participants, resolution = use_action(
        WIZARD, "Magic Missile", targets, (1, 2, 3, 4), slot_level=2
    )
    assert list_damage(participants, resolution) == [6, 8]
    assert [cost.name for cost in resolution.costs] == ["Level 2 slots"]


@pytest.mark.parametrize(("slot_level", "message"), [(2, "level 3 or higher"), (4, "no level 4")])
def test_unavailable_slot_is_refused(slot_level, message):
    with pytest.raises(UserError, match=message):
        use_action(WIZARD, "Fireball", [], (), slot_level=slot_level)


def test_late_bonus_turns_a_miss_into_a_hit_without_a_new_attack_roll():
    participants, resolution = use_action(FIGHTER, "Longsword", [build_foe()], (7,))
    for faces, expected_damage in (((2,), 0), ((1, 5), 8)):
        resolution = amendments.apply_amendment(
            participants, resolution, Amendment(roll_bonus="1d4"), create_recorder(*faces)
        )
        assert list_damage(participants, resolution) == [expected_damage]


def test_extras_are_offered_once_and_doubled_by_a_critical_hit():
    paladin = build_fifth("Pia", "Paladin", 5, items=["Longsword"], STR=16)
    participants, resolution = use_action(paladin, "Longsword", [build_foe()], (20, 1, 1))
    offers = list(amendments.iter_extra_offers(participants[0], resolution, 0))
    assert [(offer.name, offer.slot_level) for offer in offers] == [
        ("Divine Smite", 1),
        ("Divine Smite", 2),
        ("Extra Attack", None),
    ]
    resolution = amendments.apply_extra(
        participants, resolution, offers[1], create_recorder(*[2] * 6)
    )
    assert list_damage(participants, resolution) == [17]
    assert not list(amendments.iter_extra_offers(participants[0], resolution, 1))


@pytest.mark.parametrize(
    ("rule", "faces", "expected_damage"),
    [
        ("double dice", (2, 3), 6),
        ("double total", (2,), 6),
        ("maximum", (2,), 7),
        ("add maximum", (2,), 9),
        ("none", (2,), 3),
    ],
)
def test_critical_rules(rule, faces, expected_damage):
    evaluator = build_small_character(
        f'combat.critical = "{rule}"\nactions.Jab = {{ attack = "Body", damage = "1d6 + 1" }}\n'
        'check.degrees.Best = { when = "natural = 20", passes = true, critical = true }'
    )
    foe = replace(build_foe(), system=evaluator.system)
    assert list_damage(*use_action(evaluator, "Jab", [foe], (20, *faces))) == [expected_damage]


def test_defence_stays_out_of_a_roll_formula_that_would_display_it():
    evaluator = build_small_character(
        'actions.Jab = { attack = "Body", damage = "2" }\n'
        'check = { roll = "1d20 + value - difficulty", target = "0" }'
    )
    foe = replace(build_foe(defence=17), system=evaluator.system)
    _, resolution = use_action(evaluator, "Jab", [foe], (5,))
    assert "17" not in resolution.strikes[0].attempts[0].attack.roll.notation
    assert amendments.find_undecided_position(resolution) == (0, 0)


def test_exact_odds_of_an_attack():
    action = action_index.resolve_action(FIGHTER, "Longsword")
    check = planning.prepare_attack(action, None, UseOptions(), 15).check
    odds = compute_action_odds([StrikeInputs(check, planning.bind_damage(action, None))])
    assert (odds.hit_probability, odds.expected_damage) == (Fraction("0.55"), Fraction("4.35"))


@pytest.mark.parametrize(
    "text",
    ["DEX 15 half", "dex save DC 15, half", "DC 15 Dexterity (half)", " Dexterity  dc15 for half"],
)
def test_save_spellings(text):
    assert parse_save(FIFTH, text) == ("Dexterity save", "15", True)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"attack": "+5", "damage": "1d8[slashing] + str"}, "+5 to hit, 1d8+3 slashing"),
        ({"damage": "1d6 + 2 Fire + 1d4 cold"}, "1d6+2 fire + 1d4 cold"),
        ({"attack": "athletics", "condition": "Prone 2 rounds"}, "Athletics to hit, Prone"),
        ({"healing": "1d4", "cost": "1 second wind"}, "heals 1d4, costs 1 Second Wind"),
    ],
)
def test_saved_action_is_read_as_typed(fields, expected):
    _, sheet = saved_actions.add_action(FIGHTER, "Trick", SavedAction(**fields))
    action = action_index.resolve_action(SheetEvaluator(FIFTH, sheet), "Trick")
    assert describe_action(action) == expected


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "Give the action"),
        ({"attack": "d20+5"}, "only the bonus"),
        ({"save": "Luck 12"}, "In save"),
        ({"cost": "Mana 1"}, "no resource or item"),
        ({"damage": "1d"}, "In damage"),
    ],
)
def test_invalid_saved_action_is_refused(fields, message):
    with pytest.raises(UserError, match=message):
        saved_actions.add_action(FIGHTER, "Trick", SavedAction(**fields))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ('actions.Jab.damage = "1d6 + Bdy"', "actions.Jab.damage"),
        ('items.Axe.actions.Chop.save = "Luck 3"', "Chop.save: A save starts"),
        ('creatures.Rat.actions.Bite.cost = "Mana 1"', "Bite.cost: This names no"),
        ('spells.Zap.includes = ["Jab"]', "no action called “Jab”"),
        ('combat.defence = "Armour"', "no value called “Armour”"),
        ('actions.Jab.strikes = "1d4"', "can't roll dice"),
    ],
)
def test_mistake_in_a_system_file_names_its_line(source, message):
    with pytest.raises(UserError, match=f"Line 7.*{message}"):
        parse_system_file((build_small_character("").system.source + source).encode())


def test_saved_action_takes_the_extras_of_its_namesake():
    rogue = build_fifth("Tam", "Rogue", items=["Rapier"])
    _, sheet = saved_actions.add_action(rogue, "Rapier +1", SavedAction("+6", "1d8[piercing] + 4"))
    participants, resolution = use_action(
        SheetEvaluator(FIFTH, sheet), "Rapier +1", [build_foe("Wraith")], (9, 4)
    )
    assert list_damage(participants, resolution) == [8]
    offers = amendments.iter_extra_offers(participants[0], resolution, 0)
    assert [offer.name for offer in offers] == ["Sneak Attack"]


def test_every_compendium_creature_can_use_each_of_its_actions():
    target, recorder = (
        build_participant(FIGHTER),
        RollRecorder(SimpleNamespace(draw_face=lambda sides: sides)),
    )
    for name, creature in FIFTH.creatures.entries.items():
        actor = build_foe(name)
        for action in planning.list_usable_actions(actor):
            recorder.dice.clear()
            if action.name in creature.actions:
                resolution = resolve_use({0: actor, 1: target}, action, [1], UseOptions(), recorder)
                impacts = effects.compute_effects(resolution, 1, target).impacts
                assert len(impacts) == len(resolution.strikes), (name, action.name)


def test_arcanum_pays_only_for_a_spell_of_its_level():
    warlock = build_fifth("Vex", "Warlock", 11, spells=["Hellish Rebuke", "Circle of Death"])
    assert [
        list_available_slots(action_index.resolve_action(warlock, name))
        for name in warlock.sheet.spells
    ] == [{5: "Pact slots"}, {6: "Level 6 arcanum"}]


def test_saved_condition_resolves_as_in_condition_command():
    _, sheet = saved_actions.add_action(FIGHTER, "Trick", SavedAction(condition="stun 2 rounds"))
    assert (sheet.actions["Trick"].condition, sheet.actions["Trick"].rounds) == ("Stunned", 2)


def test_attack_dice_count_toward_dice_limit():
    _, sheet = saved_actions.add_action(FIGHTER, "Trick", SavedAction("+600d4"))
    targets = [build_foe(), build_foe(foe_id=-2)]
    with pytest.raises(UserError, match="1,000 dice at most"):
        use_action(SheetEvaluator(FIFTH, sheet), "Trick", targets, [1] * 1202)


@pytest.mark.parametrize(
    ("damage", "expected"),
    [
        ("1d8 + 3 + 1d6[fire]", "1d8+3 damage + 1d6 fire"),
        ("1d8 + 3[slashing]", "1d8+3 slashing"),
        ("3 + 1d8[slashing]", "3+1d8 slashing"),
    ],
)
def test_label_of_added_dice_leaves_leading_dice_untyped(damage, expected):
    _, sheet = saved_actions.add_action(FIGHTER, "Trick", SavedAction(damage=damage))
    action = action_index.index_actions(SheetEvaluator(FIFTH, sheet))["Trick"]
    assert describe_action(action) == expected
