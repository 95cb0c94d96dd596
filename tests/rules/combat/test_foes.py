"""Tests for creatures, foes' sheets and the damage log."""

import tomllib
from copy import replace

import pytest

from rules import dice
from rules.combat import foes, tracking
from rules.combat.damage_log import (
    MAX_RECENT_ENTRIES,
    DamageEntry,
    append_entries,
    summarize_damage,
)
from rules.combat.initiative import Foe
from rules.combat.participants import Participant
from rules.common.errors import UserError
from rules.game_system.action_syntax import parse_save
from rules.game_system.creature_schema import Creature, compute_average_hit_points
from rules.game_system.diff import diff_public_rules
from rules.game_system.loader import load_bundled_systems
from rules.game_system.redaction import get_public_source
from rules.sheet.resources import parse_change
from rules.validation.validator import parse_system_file
from tests.support.fights import CREATURE_SYSTEM_SOURCE, MARSH_KING_SOURCE
from tests.support.sheets import create_recorder
from tests.support.system_files import SMALL_SYSTEM_SOURCE

FIFTH = load_bundled_systems()["fifth"]


def parse_source(source):
    return parse_system_file(source.encode())


def build_participant(system, name):
    return Participant(-1, system, foes.find_creature_foe(system, name))


def apply_change(participant, resource, change_text):
    resource = tracking.resolve_resource(participant, resource)
    change = parse_change(None, change_text)
    update = tracking.apply_change(participant, resource, change, create_recorder())
    return participant.replace_sheet(update.sheet)


def test_srd_numbers_override_formulas():
    dragon = build_participant(FIFTH, " adult red DRAGON")
    names = ["STR", "Strength save", "Constitution save", "Perception", "HP"]
    values = [dragon.evaluator.get_value(FIFTH.resolve_name(name)) for name in names]
    assert values == [27, 8, 13, 13, 256]
    assert (dragon.name, dragon.defence) == ("Adult Red Dragon", 19)
    assert dragon.creature.immune == ("fire",)


@pytest.mark.parametrize(
    ("creature", "action", "expected_fields"),
    [
        ("Goblin", "Scimitar", {"attack": "4", "damage": "1d6[slashing] + 2"}),
        ("Adult Red Dragon", "Multiattack", {"includes": ("Bite", "Claw", "Claw")}),
        ("Adult Red Dragon", "Fire Breath", {"save": "DEX 21 half", "targets": "several"}),
        ("Adult Brass Dragon", "Sleep Breath", {"condition": "Unconscious", "rounds": 100}),
        ("Assassin", "Shortsword", {"damage": "1d6[piercing] + 3"}),
        ("Assassin", "Shortsword", {"save": "CON 15 half", "save_damage": "7d6[poison]"}),
        ("Wolf", "Bite", {"attack": "4", "save": "STR 11", "condition": "Prone"}),
        ("Veteran", "Multiattack", {"includes": ("Longsword", "Longsword", "Shortsword")}),
        ("Bandit Captain", "Multiattack 2", {"includes": ("Dagger", "Dagger")}),
    ],
)
def test_srd_action_matches_stat_block(creature, action, expected_fields):
    converted_action = FIFTH.creatures.entries[creature].actions[action]
    assert {key: getattr(converted_action, key) for key in expected_fields} == expected_fields


def test_every_srd_creature_is_usable():
    assert len(FIFTH.creatures.entries) > 300
    for name, creature in FIFTH.creatures.entries.items():
        assert all(map(FIFTH.expand_name, creature.numbers)), name
        for action in creature.actions.values():
            assert set(action.includes) <= creature.actions.keys(), name
            assert not action.damage or dice.parse_formula(action.damage)
            assert not action.save or parse_save(FIFTH, action.save).check.endswith(" save")


def test_foe_without_numbers_has_no_modifiers_or_defence():
    foe = Participant(-1, FIFTH, Foe("Thug", 1))
    assert foe.evaluator.get_value("Dexterity save") == 0
    assert (foe.defence, foe.health_resource, foe.state) == (None, None, None)


def test_foe_shares_absorption_and_has_only_given_resources():
    system = parse_source(CREATURE_SYSTEM_SOURCE + MARSH_KING_SOURCE)
    king = apply_change(build_participant(system, "Marsh King"), "ward", "+5")
    king = apply_change(apply_change(king, "hit points", "-8"), "mana", "-1")
    assert king.evaluator.current_values == {"HP": 4318, "Ward": 0, "Mana": 2}
    with pytest.raises(UserError, match="has no Mana"):
        apply_change(Participant(-1, system, Foe("Rat", 1)), "mana", "-1")


@pytest.mark.parametrize("source", [SMALL_SYSTEM_SOURCE, CREATURE_SYSTEM_SOURCE])
@pytest.mark.parametrize(
    ("damage", "expected_state"), [(0, "unhurt"), (4, "hurt"), (5, "bloodied"), (99, "down")]
)
def test_state_follows_hit_points_in_any_game(source, damage, expected_state):
    foe = Participant(-1, parse_source(source), Foe("Rat", 1, hit_points=10, maximum=10))
    foe = apply_change(foe, "hp", f"-{damage}")
    assert (foe.state, foe.foe.hit_points) == (expected_state, max(10 - damage, 0))
    assert replace(foe, system=FIFTH).state == expected_state


@pytest.mark.parametrize(
    ("formula", "expected"), [("7", 7), ("2d6", 7), ("2D8 + 2", 11), ("d4 - 5", 1), ("", None)]
)
def test_creature_has_average_hit_points(formula, expected):
    assert compute_average_hit_points(Creature(hp=formula)) == expected


@pytest.mark.parametrize(
    ("line", "expected_message"),
    [
        ('hp = "Body * 2"', "plain dice"),
        ("hp = 0", "number from 1"),
        ('initiative = "fast"', "bonus to the roll"),
        ("numbers = { Bdy = 3 }", "Body"),
        ("numbers = { HP = 3 }", "hp = 3"),
    ],
)
def test_invalid_creature_names_its_line(line, expected_message):
    source = f"{CREATURE_SYSTEM_SOURCE}[creatures.Rat]\n{line}"
    with pytest.raises(UserError, match=f"Line {source.count('\n') + 1}.*{expected_message}"):
        parse_source(source)


@pytest.mark.parametrize("game", ["eightfold", "runic", "fifth"])
def test_public_source_lacks_only_creatures(game):
    original = load_bundled_systems()[game]
    assert get_public_source(original) == original.source
    system = parse_source(original.source + "\n# 4321\n[creatures.King]\nhp = 4321\n")
    public_source = get_public_source(system)
    assert "4321" not in public_source
    assert tomllib.loads(public_source) == tomllib.loads(original.source)
    public_system = parse_source(public_source)
    assert public_system.file.model_dump_json() == original.file.model_dump_json()
    assert not diff_public_rules(system, public_system)


def test_damage_log_stays_bounded_and_keeps_totals():
    log = ()
    for undo_id in range(1, 2 * MAX_RECENT_ENTRIES + 1):
        log = append_entries(log, [DamageEntry(undo_id, 7, -1, 2)])
    assert len(log) == MAX_RECENT_ENTRIES + 1
    summary = summarize_damage(log, {2 * MAX_RECENT_ENTRIES})
    assert summary.dealt[7] == summary.taken[-1] == 4 * MAX_RECENT_ENTRIES - 2
