"""Run the examples in the system file tutorial and reference as written."""

import random
import re
from itertools import accumulate

import pytest

from rules.checks.resolution import roll_check
from rules.game_system.field_types import Section
from rules.rolls.model import CheckParameters
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import Profile, Sheet
from rules.validation.validator import parse_system_file
from tests.support.random_play import simulate_character
from tests.support.sheets import create_recorder
from tests.support.system_files import PROJECT_ROOT

TUTORIAL_TEXT = (PROJECT_ROOT / "docs" / "systems.md").read_text("utf-8")
REFERENCE_TEXT = "\n".join(
    text
    for path in sorted((PROJECT_ROOT / "docs").glob("*.md"))
    if "```toml" in (text := path.read_text("utf-8")) and path.name != "systems.md"
)
DOCUMENTATION_TEXT = TUTORIAL_TEXT + REFERENCE_TEXT
EXAMPLE_PATTERN = re.compile(r"```toml\n([^`]+)```")
MINIMAL_SOURCE, *TUTORIAL_STEPS = EXAMPLE_PATTERN.findall(TUTORIAL_TEXT)
ADDITIONS = [*accumulate(TUTORIAL_STEPS), *EXAMPLE_PATTERN.findall(REFERENCE_TEXT)]
CHECK_EXAMPLES = re.findall(
    r"```toml\n([^`]+)```\n\nWith a score of (\d+), dice showing ([\d ]+) pass, and dice showing"
    r" ([\d ]+) fail",
    DOCUMENTATION_TEXT,
)


@pytest.mark.parametrize("addition", ["", *ADDITIONS], ids=lambda text: text.split("\n")[0])
def test_each_example_is_playable_with_minimal_system(addition):
    system = parse_system_file((MINIMAL_SOURCE + addition).encode())
    assert simulate_character(system, random.Random(1)).sheet.profile.name == "Ada"


def test_check_examples_pass_and_fail_as_documented():
    assert len(CHECK_EXAMPLES) == DOCUMENTATION_TEXT.count("With a score of") > 0
    for addition, score, passing_faces, failing_faces in CHECK_EXAMPLES:
        system = parse_system_file((MINIMAL_SOURCE + addition).encode())
        evaluator = SheetEvaluator(system, Sheet(Profile("Ada"), frozendict(Brawn=int(score))))
        for faces, expected in ((passing_faces, True), (failing_faces, False)):
            rolled_check = roll_check(
                evaluator, CheckParameters("Brawn"), create_recorder(*map(int, faces.split()))
            )
            assert rolled_check.check_result.passed is expected, addition


def test_every_schema_key_is_documented():
    sections = Section.__subclasses__()
    for section in sections:
        sections += section.__subclasses__()
    keys = {key for section in sections for key in section.model_fields}
    assert {
        key for key in keys if not re.search(rf"`{key}`|\b{key}( =|\.|\])", DOCUMENTATION_TEXT)
    } == set()
