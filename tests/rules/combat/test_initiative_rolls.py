"""Initiative rolls under different system rules."""

import pytest

from rules.combat.initiative_rolls import roll_foe_initiative, roll_initiative
from tests.support.sheets import (
    EIGHTFOLD,
    build_eightfold,
    build_runic,
    build_small_character,
    create_recorder,
)

POOL_RULES = 'check = { roll = "(value)d6t5", difficulty = 1 }\n'


def test_initiative_uses_configured_check():
    assert roll_initiative(build_eightfold(AGI=16), create_recorder(10)).total == 13
    assert roll_initiative(build_runic(race="Dracokin"), create_recorder(10)).total == 6


@pytest.mark.parametrize(("rules_toml", "total"), [('initiative.roll = "d10 + Mind"', 9), ("", 5)])
def test_initiative_uses_formula_or_unmodified_roll(rules_toml, total):
    assert (
        roll_initiative(build_small_character(rules_toml, Mind=4), create_recorder(5)).total
        == total
    )


@pytest.mark.parametrize(
    ("system", "bonus", "total"),
    [
        (EIGHTFOLD, "+3", 8),
        (EIGHTFOLD, "", 5),
        (build_small_character('initiative.roll = "d10 + Mind"').system, "–2", 3),
        (build_small_character(POOL_RULES).system, "1", 1),
    ],
)
def test_foe_bonus_replaces_sheet_values(system, bonus, total):
    assert roll_foe_initiative(system, bonus, create_recorder(5)).total == total


def test_initiative_rolls_empty_pool_of_its_check():
    rules_toml = (
        'initiative.check = "Body"\ncheck = { roll = "(value)d6kh1", empty_pool = "2d6kl1" }'
    )
    evaluator = build_small_character(rules_toml, Body=0)
    assert roll_initiative(evaluator, create_recorder(5, 3)).total == 3
    assert roll_foe_initiative(evaluator.system, "", create_recorder(5, 3)).total == 3
    assert roll_foe_initiative(evaluator.system, "2", create_recorder(5, 3)).total == 5
