"""Exercise any game system through the rules layer, with random choices."""

from rules.checks import resolution
from rules.combat.initiative_rolls import roll_initiative
from rules.creation import steps
from rules.fairness.dice_source import SeededDiceSource
from rules.game_system.reserved_names import BONUSES_LABEL
from rules.rolls.model import CheckParameters
from rules.rolls.recorder import RollRecorder
from rules.sheet import growth
from rules.sheet.answers import apply_answers
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import Profile, Sheet
from rules.sheet.printout_builder import build_printout
from rules.sheet.questions import build_questions


def simulate_character(system, random):
    """Create a character, add up to two levels, roll every check and return its evaluator."""
    recorder, profile = RollRecorder(SeededDiceSource(random.randbytes(32), 1)), Profile()
    while unanswered_questions := [
        candidate
        for candidate in build_questions(system, Sheet(profile, frozendict()))
        if candidate.is_missing
    ]:
        question = unanswered_questions[0]
        if question.options:
            options = [name for name, hint in question.options.items() if "Needs " not in hint]
            selections = random.sample(options, question.count)
        elif question.label == BONUSES_LABEL:
            selections = [", ".join(f"{name} d6/d4" for name in system.file.resources)]
        else:
            selections = ["Ada"]
        profile = apply_answers(system, Sheet(profile, frozendict()), {question.label: selections})
    score_roll = steps.roll_scores(
        system, random.choice(list(system.file.methods.values())), recorder
    )
    scores = (
        frozendict.fromkeys(system.file.stats, system.score_constraints.min or 0)
        | score_roll.assigned
    )
    sheet = growth.resolve_pending_terms(system, Sheet(profile, scores), recorder)
    while sheet.level < min(system.max_level, 3):
        sheet = growth.apply_level_up(system, sheet, recorder)
    evaluator = SheetEvaluator(system, sheet)
    build_printout(evaluator, "", "")
    roll_initiative(evaluator, recorder)
    for name in (*system.file.stats, *evaluator.traits):
        resolution.roll_check(evaluator, CheckParameters(name), recorder)
    return evaluator
