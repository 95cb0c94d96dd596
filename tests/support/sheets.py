"""Builders for the sheets and minimal systems that tests of the rules use."""

from rules.game_system.loader import load_bundled_systems, load_system
from rules.rolls.recorder import RollRecorder
from rules.sheet import growth
from rules.sheet.bonuses import parse_bonuses
from rules.sheet.current_values import settle_resources
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import Profile, Sheet
from tests.support.dice import ScriptedDice

EIGHTFOLD, RUNIC = load_bundled_systems()["eightfold"], load_bundled_systems()["runic"]

_SMALL_SYSTEM_SOURCE = """
format = 1
id = "small"
name = "Small"
stats = { Body = {}, Mind = {} }
methods.typed = { kind = "manual", name = "Typed" }
"""


def create_recorder(*faces):
    return RollRecorder(ScriptedDice(*faces))


def build_scores(system, default_score, overrides):
    resolved_overrides = {system.resolve_name(stat): score for stat, score in overrides.items()}
    return frozendict.fromkeys(system.file.stats, default_score) | resolved_overrides


def build_eightfold(magic="None", **stats):
    sheet = Sheet(Profile("Mira", frozendict(Magic=magic)), build_scores(EIGHTFOLD, 10, stats))
    return SheetEvaluator(EIGHTFOLD, sheet)


def build_runic(element="Water", race="Other", profession="Warrior", bonuses="", **stats):
    details = frozendict(Element=element, Race=race, Profession=profession)
    profile = Profile("Kael", details, bonuses=parse_bonuses(RUNIC, bonuses))
    return SheetEvaluator(RUNIC, Sheet(profile, build_scores(RUNIC, 9, stats)))


def build_small_character(extra_source, **stats):
    """Return the evaluator of a character in a two-stat system extended by `extra_source`."""
    system = load_system(_SMALL_SYSTEM_SOURCE + extra_source)
    return SheetEvaluator(system, Sheet(Profile("Ada"), build_scores(system, 0, stats)))


def resolve_sheet(evaluator, *faces):
    """Return `evaluator` with its pending terms resolved as on posting, using exactly `faces`."""
    return _apply_with_dice(growth.resolve_pending_terms, evaluator, faces)


def level_up_sheet(evaluator, *faces):
    """Return `evaluator` one level higher, using exactly `faces`."""
    return _apply_with_dice(growth.apply_level_up, evaluator, faces)


def _apply_with_dice(operation, evaluator, faces):
    dice = ScriptedDice(*faces)
    sheet = operation(evaluator.system, evaluator.sheet, RollRecorder(dice))
    assert not dice.remaining_count, "Some scripted faces were not used"
    return SheetEvaluator(evaluator.system, sheet)


def replace_sheet(evaluator, sheet):
    return SheetEvaluator(evaluator.system, sheet)


def save_sheet(evaluator, sheet):
    return replace_sheet(evaluator, settle_resources(replace_sheet(evaluator, sheet)))
