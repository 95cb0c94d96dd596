"""Build the questions about a character's profile."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from copy import replace
from dataclasses import dataclass
from enum import StrEnum

from rules import dice
from rules.common.text import (
    format_list,
    normalize_name,
)
from rules.game_system.reserved_names import (
    BONUSES_LABEL,
    LEVELS_SUFFIX,
    NAME_LABEL,
    OTHER_NAME_SUFFIX,
    OTHER_OPTION,
)
from rules.game_system.schema import Detail, Option, Pick
from rules.game_system.system import GameSystem
from rules.sheet.bonuses import list_required_resources
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import Bonus, Profile, Sheet
from rules.sheet.option_levels import format_option_levels
from rules.sheet.selections import format_pick_title
from rules.sheet.terms import get_trained_traits, iter_available_picks

MAX_NAME_LENGTH = 60
MAX_SHORT_TEXT_LENGTH = 100
MAX_LONG_TEXT_LENGTH = 1000
_MAX_MODAL_OPTIONS = 24


class QuestionLocation(StrEnum):
    FIRST = "first"
    """On the card, before any dice."""
    CARD = "card"
    """On the card, after the scores."""
    FORM = "form"
    EXTRA = "extra"


@dataclass(frozen=True, slots=True)
class Question:
    label: str
    location: QuestionLocation
    answers: tuple[str, ...]
    required: bool = False
    hint: str = ""
    max_length: int = MAX_SHORT_TEXT_LENGTH
    options: Mapping[str, str] | None = None
    """The hint for each option, or None for a free-text question."""
    count: int = 1
    pick_title: str = ""

    @property
    def title(self) -> str:
        """The displayed name. A pick's `label` is its stored key, which is not for display."""
        return self.pick_title or self.label

    @property
    def is_missing(self) -> bool:
        return self.required and len(self.answers) < self.count


def build_questions(system: GameSystem, sheet: Sheet) -> list[Question]:
    """Return the questions for `sheet` in display order. Some depend on its options and scores."""
    profile = sheet.profile
    questions = [
        Question(
            NAME_LABEL,
            QuestionLocation.FORM,
            _wrap_answer(profile.name),
            required=True,
            max_length=MAX_NAME_LENGTH,
        )
    ]
    for label, detail in system.file.details.items():
        if not detail.random:
            questions += _build_detail_questions(label, detail, profile)
    questions += build_pick_questions(system, sheet)
    if sheet.level > 1 and (levels_text := format_option_levels(system, profile, sheet.level)):
        label = f"{system.multiclass_label}{LEVELS_SUFFIX}"
        hint = f"To multiclass, list each with its levels, {sheet.level} in all."
        questions.append(
            Question(label, QuestionLocation.FORM, (levels_text,), hint=hint, max_length=200)
        )
    if system.file.creation.typed_bonuses:
        questions.append(_build_bonus_question(system, profile))
    return sorted(questions, key=lambda question: not question.required)


def _wrap_answer(answer: str) -> tuple[str, ...]:
    return (answer,) if answer else ()


def _build_detail_questions(label: str, detail: Detail, profile: Profile) -> Iterator[Question]:
    answers, location = _wrap_answer(profile.details.get(label, "")), QuestionLocation(detail.ask)
    if not detail.options:
        location = (
            QuestionLocation.EXTRA if location is QuestionLocation.EXTRA else QuestionLocation.FORM
        )
        max_length = MAX_LONG_TEXT_LENGTH if detail.long else MAX_SHORT_TEXT_LENGTH
        yield Question(label, location, answers, detail.required, detail.hint, max_length)
        return
    options = {name: _describe_option(option) for name, option in detail.options.items()}
    if detail.other:
        options[OTHER_OPTION] = "You give its name next"
    if location is not QuestionLocation.FIRST and len(options) > _MAX_MODAL_OPTIONS:
        location = QuestionLocation.CARD
    required = detail.required or location is QuestionLocation.FIRST
    yield Question(label, location, answers, required, detail.hint, options=options)
    if detail.other and answers == (OTHER_OPTION,):
        other_name_answers = _wrap_answer(profile.other_names.get(label, ""))
        yield Question(
            label + OTHER_NAME_SUFFIX,
            QuestionLocation.FORM,
            other_name_answers,
            required=True,
            max_length=MAX_NAME_LENGTH,
        )


def _build_bonus_question(system: GameSystem, profile: Profile) -> Question:
    answers = _wrap_answer(", ".join(map(str, profile.bonuses)))
    if required_resources := list_required_resources(system, profile):
        hint = (
            f"Include {format_list(required_resources)}, at creation and each level:"
            f" {required_resources[0]} d10/d6"
        )
    else:
        hint = "Only those that the card doesn't show yet. The GM approves them."
    return Question(
        BONUSES_LABEL,
        QuestionLocation.FORM,
        answers,
        required=bool(required_resources),
        hint=hint,
        max_length=MAX_LONG_TEXT_LENGTH,
    )


def _describe_option(option: Option) -> str:
    requirement = option.requires and f"Needs {option.requires}"
    return ". ".join(filter(None, (requirement, option.hint or _summarize_option(option))))


def _summarize_option(option: Option) -> str:
    bonuses = [str(Bonus(name, amount)) for name, amount in option.bonuses.items()]
    starting_resources = [
        f"{name} {growth.start}" for name, growth in option.resources.items() if growth.start
    ]
    return ", ".join(starting_resources + bonuses)


def build_pick_questions(system: GameSystem, sheet: Sheet) -> Iterator[Question]:
    """Yield a question per pick. No option, training or rank can be picked twice."""
    picks = dict(iter_available_picks(system, sheet.profile, sheet.level))
    # Picked options offer picks of their own, so their answers apply from the start.
    picked_options = {
        key: sheet.profile.picks.get(key, ()) for key, pick in picks.items() if pick.options
    }
    profile = replace(sheet.profile, picks=frozendict(picked_options))
    ranked_traits: defaultdict[str, set[str]] = defaultdict(set)
    taken_options: set[str] = set()
    trained_traits = get_trained_traits(system, profile, sheet.level)
    # A pick that depends on the answers to others comes after them.
    for key, pick in sorted(
        picks.items(),
        key=lambda item: (item[1].level, item[1].only_trained, item[1].fixed_count is None),
    ):
        excluded_names = (
            taken_options if pick.options else ranked_traits[normalize_name(pick.rank or "")]
        )
        choices = [
            name
            for name in dict.fromkeys(pick.names or pick.options) or system.expand_names(pick.among)
            if name not in (trained_traits if pick.gives_training else excluded_names)
            and (name in trained_traits or not pick.only_trained)
        ]
        count = min(_compute_pick_count(system, sheet, profile, pick), len(choices))
        if count < 1:
            continue
        valid_answers = tuple(name for name in sheet.profile.picks.get(key, ()) if name in choices)
        # The picks that remain valid are retained, so the answer may be incomplete.
        answers = valid_answers if len(valid_answers) <= count else ()
        profile = replace(profile, picks=profile.picks | {key: answers})
        excluded_names.update(answers if pick.rank or pick.options else ())
        trained_traits.update(answers if pick.gives_training else ())
        options = {
            name: _describe_option(pick.options[name]) if pick.options else "" for name in choices
        }
        yield Question(
            key,
            QuestionLocation.CARD,
            answers,
            not pick.optional,
            options=options,
            count=count,
            pick_title=format_pick_title(profile, key),
        )


def _compute_pick_count(system: GameSystem, sheet: Sheet, profile: Profile, pick: Pick) -> int:
    """Evaluate the count without the changes made in play, so that they take no answer away."""
    if pick.fixed_count is not None:
        return pick.fixed_count
    evaluator = SheetEvaluator(system, Sheet(profile, sheet.scores, sheet.level))
    return dice.evaluate_formula(system.parse_formula(pick.count), evaluator.get_value)
