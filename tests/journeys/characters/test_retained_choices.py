"""A change to a draft discards only the choices that it invalidates."""

from copy import replace

import pytest

from rules.character.draft import Draft
from rules.character.grant import Grant
from rules.common.errors import UserError
from rules.creation import grants, steps
from rules.game_system.loader import load_bundled_systems
from rules.game_system.methods.base import ScoreRoll, ScoreState
from rules.game_system.ruling import Ruling
from rules.rolls.recorder import RollRecorder
from rules.sheet.answers import apply_answers
from rules.sheet.model import Profile, Sheet
from rules.sheet.questions import build_questions
from tests.support.dice import ScriptedDice


def test_background_discards_only_clashing_skill_picks():
    system = load_bundled_systems()["fifth"]
    profile = apply_answers(system, Sheet(Profile(), frozendict()), {"Class": ["Rogue"]})
    label = next(
        question.label
        for question in build_questions(system, Sheet(profile, frozendict()))
        if question.label.startswith("Class: ") and "Insight" in question.options
    )
    profile = apply_answers(
        system,
        Sheet(profile, frozendict()),
        {label: ["Stealth", "Insight", "Acrobatics", "Deception"]},
    )
    profile = apply_answers(system, Sheet(profile, frozendict()), {"Background": ["Acolyte"]})
    [question] = (
        question
        for question in build_questions(system, Sheet(profile, frozendict()))
        if question.label == label
    )
    assert question.answers == ("Stealth", "Acrobatics", "Deception")
    assert question.is_missing


def test_rerolled_die_keeps_placed_points():
    system, dice = load_bundled_systems()["runic"], ScriptedDice()
    method = system.file.methods["pool"]
    rolls = (ScoreRoll(5, (5,), ()),) * method.count
    assigned = method.get_initial_scores(system.score_constraints, rolls)
    assigned |= {"Strength": 15, "Speed": 15}
    draft = Draft(method, scores=ScoreState(rolls, assigned), grants=(Grant(1, Ruling.D6, 2),))
    dice.queue_faces(2)
    draft = grants.reroll_die(system, draft, 0, RollRecorder(dice))
    assert draft.scores.assigned == assigned

    draft = replace(draft, dice_final=True)
    with pytest.raises(UserError, match="aren't finished"):
        steps.advance_stage(system, draft)
    with pytest.raises(UserError, match="3 points too many"):
        steps.spend_points(system, draft, "Speed", 1)
    for _ in range(3):
        draft = steps.spend_points(system, draft, "Speed", -1)
    assert steps.advance_stage(system, draft).scores_confirmed
