"""Validate a player's answers, and apply them to a profile."""

from collections.abc import Mapping, Sequence
from copy import replace

from rules.common.errors import UserError
from rules.common.text import (
    format_count,
    has_visible_characters,
    index_spellings,
    normalize_lines,
    normalize_whitespace,
    resolve_name,
)
from rules.game_system.reserved_names import (
    BONUSES_LABEL,
    LEVELS_SUFFIX,
    NAME_LABEL,
    OTHER_NAME_SUFFIX,
)
from rules.game_system.system import GameSystem
from rules.sheet.bonuses import parse_bonus_answer
from rules.sheet.model import Profile, Sheet
from rules.sheet.multiclass import parse_option_levels
from rules.sheet.questions import (
    MAX_LONG_TEXT_LENGTH,
    Question,
    build_pick_questions,
    build_questions,
)
from rules.sheet.requirements import require_new_options_allowed


def apply_answers(
    system: GameSystem, sheet: Sheet, answers: Mapping[str, Sequence[str]]
) -> Profile:
    profile = sheet.profile
    question_by_label = {question.label: question for question in build_questions(system, sheet)}
    for label, submitted_answers in answers.items():
        if label in question_by_label:
            texts = _validate_answers(question_by_label[label], submitted_answers)
            if label != f"{system.multiclass_label}{LEVELS_SUFFIX}":
                profile = _apply_answer(system, profile, label, texts)
            elif texts and texts != question_by_label[label].answers:
                profile = parse_option_levels(system, replace(sheet, profile=profile), texts[0])
    require_new_options_allowed(system, sheet, profile)
    return remove_stale_picks(system, replace(sheet, profile=profile))


def remove_stale_picks(system: GameSystem, sheet: Sheet) -> Profile:
    picks = {
        question.label: question.answers
        for question in build_pick_questions(system, sheet)
        if question.answers
    }
    return replace(sheet.profile, picks=frozendict(picks))


def _validate_answers(question: Question, submitted_answers: Sequence[str]) -> tuple[str, ...]:
    normalize_text = (
        normalize_lines if question.max_length == MAX_LONG_TEXT_LENGTH else normalize_whitespace
    )
    texts = [
        text for text in map(normalize_text, submitted_answers) if has_visible_characters(text)
    ]
    if not texts:
        if question.required:
            raise UserError(f"{question.title} can't be empty. Fill it in.")
        return ()
    if question.options is None:
        if len(texts[0]) > question.max_length:
            raise UserError(
                f"{question.label} is {len(texts[0]):,} characters long, and the most is"
                f" {question.max_length:,}. Shorten it."
            )
        return (texts[0],)
    spellings = index_spellings(question.options)
    selected_options = tuple(
        dict.fromkeys(resolve_name(text, spellings, "option") for text in texts)
    )
    if len(selected_options) != question.count:
        raise UserError(f"Choose {format_count(question.count, 'option')} for {question.title}.")
    return selected_options


def _apply_answer(
    system: GameSystem, profile: Profile, label: str, texts: tuple[str, ...]
) -> Profile:
    text = texts[0] if texts else ""
    if label == NAME_LABEL:
        return replace(profile, name=text)
    if label == BONUSES_LABEL:
        return replace(profile, bonuses=parse_bonus_answer(system, profile, text))
    if label in system.file.details:
        details = profile.details | {label: text}
        answered_details = {key: value for key, value in details.items() if value}
        level_options = profile.level_options
        if label == system.multiclass_label:
            # The levels of the former first option go to the new one.
            renames = {profile.details.get(label): text}
            level_options = frozendict(
                {level: renames.get(name, name) for level, name in level_options.items() if text}
            )
        return replace(profile, details=frozendict(answered_details), level_options=level_options)
    if (detail := label.removesuffix(OTHER_NAME_SUFFIX)) in system.file.details:
        return replace(profile, other_names=profile.other_names | {detail: text})
    return replace(profile, picks=profile.picks | {label: texts})
