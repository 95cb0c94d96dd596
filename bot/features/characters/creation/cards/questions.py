"""Render a system's questions as selects and modals, for drafts and for sheet editing."""

from collections.abc import Callable, Sequence
from itertools import batched, groupby
from operator import itemgetter

from bot.ui.components import (
    MAX_SELECT_OPTIONS,
    Component,
    build_button,
    build_option,
    build_select,
    build_text_display,
    format_subtext,
)
from bot.ui.modals import MAX_MODAL_FIELDS, Modal, build_choice_field, build_text_field
from bot.ui.route import SEPARATOR, CustomId, Route
from bot.ui.text import escape_markdown
from rules.common.errors import UserError
from rules.common.pagination import select_page
from rules.game_system.reserved_names import BONUSES_LABEL
from rules.sheet.questions import MAX_LONG_TEXT_LENGTH, Question, QuestionLocation

_SELECTS_PER_PAGE = 5
_MODAL_TITLES = {QuestionLocation.FORM: "Name and details", QuestionLocation.EXTRA: "More details"}


def build_select_page[Subject](
    profile_questions: Sequence[Question],
    locations: Sequence[QuestionLocation],
    page: int | None,
    route: Route[Subject, int],
    subject: Subject,
    *,
    include_labels: bool = True,
) -> tuple[list[Component], int, int]:
    """Return one page of selects, its index and the page count.

    If `page` is None, use the page of the first unanswered question.
    """
    selects = [
        (question, component)
        for question_index, question in enumerate(profile_questions)
        if question.location in locations
        for component in _build_selects(question, route, subject, question_index)
    ]
    if page is None:
        page = next(
            (index for index, (question, _) in enumerate(selects) if question.is_missing), 0
        )
        page //= _SELECTS_PER_PAGE
    page_selects, page, page_count = select_page(selects, page, _SELECTS_PER_PAGE)
    components = []
    for question, group in groupby(page_selects, key=itemgetter(0)):
        # An answer replaces the placeholder, which is a select's only label.
        if question.answers and include_labels:
            title = escape_markdown(format_select_title(question))
            components.append(build_text_display(format_subtext(title)))
        components += map(itemgetter(1), group)
    return components, page, page_count


def format_select_title(question: Question) -> str:
    return question.title + (f" (choose {question.count})" if question.count > 1 else "")


def _build_selects[Subject](
    question: Question,
    route: Route[Subject, int],
    subject: Subject,
    question_index: int,
) -> list[Component]:
    options = _build_options(question)
    selection_count = question.count
    title = format_select_title(question)
    chunks = list(batched(options, MAX_SELECT_OPTIONS, strict=False))
    return [
        build_select(
            title if len(chunks) == 1 else f"{title}: {chunk[0]['label']} to {chunk[-1]['label']}",
            chunk,
            # Discord requires unique custom_ids. The handler ignores the surplus `chunk_index`.
            CustomId(f"{route(subject, question_index)}{SEPARATOR}{chunk_index}"),
            min_values=selection_count if question.required else 0,
            max_values=selection_count,
        )
        for chunk_index, chunk in enumerate(chunks)
    ]


def _build_options(question: Question) -> list[Component]:
    return [
        build_option(name, description=hint, selected=name in question.answers)
        for name, hint in (question.options or {}).items()
    ]


def paginate_modal_questions(
    profile_questions: Sequence[Question], location: QuestionLocation
) -> list[tuple[Question, ...]]:
    matching_questions = [
        question for question in profile_questions if question.location is location
    ]
    return list(batched(matching_questions, MAX_MODAL_FIELDS, strict=False))


def find_next_modal_page(profile_questions: Sequence[Question]) -> tuple[QuestionLocation, int]:
    """Return the location and index of the first modal page that lacks a required answer.

    Default to the first page of the main modal.
    """
    for location in _MODAL_TITLES:
        for page, page_questions in enumerate(
            paginate_modal_questions(profile_questions, location)
        ):
            if any(question.is_missing for question in page_questions):
                return location, page
    return QuestionLocation.FORM, 0


def build_modal_buttons(
    profile_questions: Sequence[Question],
    build_modal_id: Callable[[QuestionLocation, int], CustomId],
) -> list[Component]:
    """Build one button per modal page, with the custom_id that `build_modal_id` returns for it."""
    return [
        build_button(_format_modal_title(location, page), build_modal_id(location, page))
        for location in _MODAL_TITLES
        for page in range(len(paginate_modal_questions(profile_questions, location)))
    ]


def build_question_modal(
    profile_questions: Sequence[Question], location: QuestionLocation, page: int, first_stat: str
) -> Modal:
    question_pages = paginate_modal_questions(profile_questions, location)
    if page >= len(question_pages):
        raise UserError("That form no longer applies. Use /roll-stats or /sheet to carry on.")
    return Modal(
        _format_modal_title(location, page),
        [build_question_field(question, first_stat) for question in question_pages[page]],
    )


def _format_modal_title(location: QuestionLocation, page: int) -> str:
    return _MODAL_TITLES[location] + (f" {page + 1}" if page else "")


def build_question_field(question: Question, first_stat: str) -> Component:
    # A question's label identifies it in the profile, so it is also the field's key.
    label, required = question.label, question.required
    if question.options is not None:
        return build_choice_field(
            label, _build_options(question), key=label, required=required, description=question.hint
        )
    is_bonus_field = label == BONUSES_LABEL
    return build_text_field(
        label,
        "".join(question.answers),
        key=label,
        required=required,
        multiline=question.max_length == MAX_LONG_TEXT_LENGTH and not is_bonus_field,
        description=question.hint,
        placeholder=f"{first_stat} +3" if is_bonus_field else "",
    )
