"""Check rules that tests append to the small system."""

from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import Profile, Sheet
from rules.validation.validator import parse_system_file
from tests.support.sheets import build_scores
from tests.support.system_files import SMALL_SYSTEM_SOURCE

SEVERAL_RULES = """
[traits]
Poison = { formula = "14", group = "Saves" }
[check]
roll = "1d20"
passes = "at most"
target = "value"
[checks.Attack]
also_for = ["Body"]
[checks.Save]
used_for = ["Saves"]
roll = "1d20"
target = "value"
[checks."Death save"]
roll = "1d20"
target = 10
"""
PERCENTILE_DEGREES = """
[check]
roll = "1d100"
passes = "at most"
target = "value"
[check.degrees]
Fumble = { when = "total = 100 or total >= 96 and target < 50", passes = false, critical = true }
Extreme = { when = "total <= target / 5" }
Hard = { when = "total <= target / 2" }
Success = { when = "total <= target" }
Failure = {}
"""
HIGHEST_OF_POOL = """
[check]
roll = "(value)d6kh1"
empty_pool = "2d6kl1"
target = 4
[check.degrees]
Critical = { when = "count(6) >= 2 and value > 0", critical = true }
Success = { when = "total = 6" }
Partial = { when = "total >= 4" }
Failure = {}
"""
STEPPED_DEGREES = """
[check]
step_up = ["natural = 20"]
step_down = ["natural = 1"]
[check.degrees]
"Critical success" = { when = "total >= target + 10", passes = true, critical = true }
Success = { when = "total >= target", passes = true }
Failure = { when = "total > target - 10", passes = false }
"Critical failure" = { passes = false, critical = true }
"""
PAIRS_OF_TENS = """
[check]
roll = "(value)d10t6"
total = "total + 2 * (count(10) / 2)"
"""


def build_validated_character(extra_source, **stats):
    """Validate the small system extended by `extra_source`, and return a character's evaluator."""
    system = parse_system_file((SMALL_SYSTEM_SOURCE + extra_source).encode())
    return SheetEvaluator(system, Sheet(Profile("Ada"), build_scores(system, 0, stats)))
