"""The choices that a level leaves open, which a player makes once and without approval."""

from collections.abc import Sequence
from copy import replace

from rules.common.errors import UserError
from rules.common.text import format_list
from rules.game_system.system import GameSystem
from rules.rolls.recorder import RollRecorder
from rules.sheet import growth
from rules.sheet.answers import apply_answers, remove_stale_picks
from rules.sheet.current_values import add_level_gains
from rules.sheet.equipment import remove_temporary_effects
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import Profile, Sheet
from rules.sheet.multiclass import find_multiclass_restriction
from rules.sheet.option_levels import filter_level_options, list_level_options
from rules.sheet.point_allocation import find_overspent_points
from rules.sheet.questions import Question, QuestionLocation, build_pick_questions


def list_level_choices(evaluator: SheetEvaluator) -> list[Question]:
    option_question = find_option_question(evaluator)
    return [*filter(None, [option_question]), *list_open_picks(evaluator)]


def list_open_picks(evaluator: SheetEvaluator) -> list[Question]:
    questions = build_pick_questions(evaluator.system, evaluator.sheet)
    return [
        replace(question, required=True)
        for question in sorted(questions, key=lambda question: not question.required)
        if len(question.answers) < question.count
    ]


def find_option_question(evaluator: SheetEvaluator) -> Question | None:
    """Return the question for the latest level's multiclass option, unless it is settled."""
    system, sheet = evaluator.system, evaluator.sheet
    names = list_level_options(system, sheet.profile, sheet.level)
    if len(names) < 2 or sheet.level in sheet.profile.level_options:
        return None
    label, earlier_names = system.multiclass_label or "", names[:-1]
    evaluator = SheetEvaluator(system, remove_temporary_effects(sheet))
    options = {
        name: f"{name} level {earlier_names.count(name) + 1}"
        for name in dict.fromkeys((*reversed(names), *system.file.details[label].options))
        if name in earlier_names
        or not find_multiclass_restriction(evaluator, list(dict.fromkeys((*earlier_names, name))))
    }
    title = f"{label} for level {sheet.level}"
    question = Question(title, QuestionLocation.CARD, (), required=True, options=options)
    return question if len(options) > 1 else None


def apply_level_choice(
    evaluator: SheetEvaluator, question: Question, answers: Sequence[str], recorder: RollRecorder
) -> Sheet:
    """Apply `answers` to one of `list_level_choices`, as if it had come with the level."""
    system, sheet = evaluator.system, evaluator.sheet
    if not answers or not set(answers) <= set(question.options or ()):
        raise UserError(f"That isn't offered for {question.title}. Choose from the card.")
    if not set(question.answers) <= set(answers):
        raise UserError(f"Keep {format_list(question.answers)}. Changing those needs Edit.")
    profile = (
        _set_level_option(evaluator, answers[0])
        if question == find_option_question(evaluator)
        else apply_answers(system, sheet, {question.label: answers})
    )
    after = SheetEvaluator(
        system, growth.resolve_pending_terms(system, replace(sheet, profile=profile), recorder)
    )
    if point_type := find_overspent_points(evaluator, after):
        raise UserError(
            f"This level's {point_type} are already placed, so it stays as it is. Ask the GM."
        )
    return add_level_gains(evaluator, after.sheet, allows_loss=True)


def remove_stale_level_choices(system: GameSystem, sheet: Sheet) -> Sheet:
    """Return `sheet` without the options and picks of the levels above its own."""
    sheet = replace(sheet, profile=filter_level_options(system, sheet.profile, sheet.level))
    return replace(sheet, profile=remove_stale_picks(system, sheet))


def _set_level_option(evaluator: SheetEvaluator, name: str) -> Profile:
    sheet = evaluator.sheet
    level_options = sheet.profile.level_options | {sheet.level: name}
    profile = replace(sheet.profile, level_options=level_options)
    return remove_stale_picks(evaluator.system, replace(sheet, profile=profile))
