"""A name with digits or punctuation works in a file's formulas, in checks and in rolls."""

import pytest

from rules import dice
from rules.checks.resolution import roll_check
from rules.rolls.model import CheckParameters
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import Profile, Sheet
from rules.validation.validator import parse_system_file
from tests.support.sheets import create_recorder
from tests.support.system_files import SMALL_SYSTEM_SOURCE


@pytest.mark.parametrize(
    "name", ["THAC0", "Zero-G", "Fighting (Brawl)", "Art/Craft", "Elec. Repair", "Law & Order"]
)
def test_name_resolves_in_formula_check_and_roll(name):
    source = f'[traits."{name}"]\nformula = "Body"\n[values.Half]\nformula = "{name}/2-1"'
    system = parse_system_file((SMALL_SYSTEM_SOURCE + source).encode())
    evaluator = SheetEvaluator(system, Sheet(Profile("Ada"), frozendict(Body=8, Mind=3)))
    assert evaluator.get_value("Half") == 3
    assert roll_check(evaluator, CheckParameters(name), create_recorder(5)).result.total == 13
    line = dice.parse_line(f"d20+{name.lower()}", evaluator.roll_names)
    assert dice.collect_names(line.statements[0].expr) == {name}
