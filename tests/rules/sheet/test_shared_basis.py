"""Sheets that differ only in play state share computed values, but never a stale one."""

from copy import replace

import pytest

from rules.game_system.loader import load_system
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import Profile, Sheet

SYSTEM = load_system("""
format = 2
id = "sharing"
name = "Sharing"
stats = { Might = { takes_damage = true }, Wits = {} }
methods.roll = { kind = "roll", name = "Roll", dice = "3d6" }
resources = { HP = { formula = "Wits" }, Fury = { formula = "Wounds" } }
values.Wounds.formula = "HP - current HP"
values.Load.formula = "Might * 2"
values.Guard.formula = "Wits"
""")
SHEET = Sheet(
    Profile("Ada"),
    frozendict(Might=10, Wits=8),
    adjustment_formulas=frozendict(Guard=frozendict({"current HP": 1})),
)


@pytest.mark.parametrize("first_name", ["Wounds", "Fury", "Might", "Load", "Guard"])
def test_values_follow_the_current_values_of_each_sheet(first_name):
    healthy = SheetEvaluator(SYSTEM, SHEET)
    healthy.get_value(first_name)
    wounded = SheetEvaluator(SYSTEM, replace(SHEET, current=frozendict(HP=5, Might=4)))
    names = ("Fury", "Wounds", "Load", "Guard")

    assert [healthy.get_value(name) for name in names] == [0, 0, 20, 16]
    assert healthy.resources == ["HP"]
    assert [wounded.get_value(name) for name in names] == [3, 3, 8, 13]
    assert wounded.resources == ["HP", "Fury"]
