"""Draft card sections for the questions asked before the dice and after the scores."""

from collections.abc import Iterable
from itertools import starmap

from discord import ButtonStyle

from bot.features.characters.creation import routes
from bot.features.characters.creation.cards.common import (
    build_modal_button,
    build_restart_button,
    format_derived_preview,
)
from bot.features.characters.creation.cards.questions import build_select_page, format_select_title
from bot.features.characters.requests.cards.submission import build_request_status
from bot.features.characters.state import get_character_revision
from bot.ui.components import (
    CardItem,
    build_button,
    build_button_rows,
    build_page_buttons,
    build_separator,
    format_subtext,
)
from bot.ui.text import escape_markdown, format_markdown, truncate_text
from bot.ui.widgets.inline_lists import join_nonbreaking_items
from bot.ui.widgets.scores import format_stat_chips, format_two_columns
from rules.character.draft import DraftStage, find_missing_prerequisite
from rules.character.model import Character
from rules.common.text import format_list, normalize_name
from rules.creation.steps import require_method
from rules.sheet.model import Bonus
from rules.sheet.questions import QuestionLocation, build_questions
from rules.sheet.terms import iter_selected_options

_MAX_BONUSES_LENGTH = 1200


def build_prepare_section(character: Character, page: int | None) -> list[CardItem]:
    system, draft = character.system, character.draft
    missing_location = find_missing_prerequisite(system, draft)
    if missing_location is QuestionLocation.FIRST:
        instruction, buttons = _format_choice_prompt(character, missing_location), []
    elif missing_location:
        instruction = "Next, name your character."
        buttons = [build_modal_button(character, "Name and details")]
    else:
        has_dice = bool(require_method(draft).get_formulas(system.score_constraints))
        instruction = "Ready. Once the dice are rolled, these choices stand." if has_dice else ""
        buttons = [
            build_button(
                "Roll the dice" if has_dice else "Choose scores",
                routes.GENERATE_SCORES(get_character_revision(character)),
                style=ButtonStyle.primary,
            )
        ]
        if system.file.creation.form_first:
            buttons.append(build_modal_button(character, "Name and details", ButtonStyle.secondary))
    return [
        *_build_question_selects(character, QuestionLocation.FIRST, page),
        *([] if missing_location is QuestionLocation.FIRST else format_bonus_lines(character)),
        build_separator(),
        instruction,
        build_button_rows(*buttons, build_restart_button(character)),
    ]


def build_choices_section(character: Character, page: int | None) -> list[CardItem]:
    character_revision, next_button = get_character_revision(character), None
    if character.stage is DraftStage.CHOICES:
        instruction = _format_choice_prompt(character, QuestionLocation.CARD)
    elif character.stage is DraftStage.FORM:
        instruction = "Next, name your character."
        next_button = build_modal_button(character, "Name and details")
    else:
        instruction = ""
        next_button = build_button(
            "Back to the preview",
            routes.SHOW_DRAFT_PAGE(character.id, routes.DEFAULT_PAGE),
            style=ButtonStyle.primary,
        )
    return [
        format_two_columns(format_stat_chips(character.evaluator).values()),
        format_derived_preview(character),
        build_separator(),
        *build_request_status(character),
        *_build_question_selects(character, QuestionLocation.CARD, page),
        instruction,
        build_button_rows(
            next_button,
            build_button("Back to scores", routes.REVISIT_SCORES(character_revision)),
            build_restart_button(character),
        ),
    ]


def format_bonus_lines(character: Character) -> list[str]:
    """List the bonuses already applied, so that the player enters only the remaining ones."""
    system, profile = character.system, character.draft.profile
    applied_lines = [
        _format_bonus_line(name, starmap(Bonus, option.bonuses.items()))
        for _, name, option in iter_selected_options(system, profile)
        if option.bonuses
    ]
    if profile.bonuses:
        applied_lines.append(_format_bonus_line("Typed", profile.bonuses))
    if new_traits := [
        bonus.target
        for bonus in profile.bonuses
        if normalize_name(bonus.target) not in system.spellings
    ]:
        applied_lines.append(format_markdown(t"**New traits:** {format_list(new_traits)}"))
    heading = format_subtext("Bonuses already applied") if applied_lines else ""
    prompt = format_subtext(escape_markdown(system.file.creation.typed_bonuses))
    return [heading, truncate_text("\n".join(applied_lines), _MAX_BONUSES_LENGTH), prompt]


def _format_bonus_line(source_name: str, bonuses: Iterable[Bonus]) -> str:
    return format_markdown(t"**{source_name}:** {join_nonbreaking_items(*map(str, bonuses))}")


def _build_question_selects(
    character: Character, location: QuestionLocation, page: int | None
) -> list[CardItem]:
    profile_questions = build_questions(character.system, character.draft.sheet)
    selects, page, page_count = build_select_page(
        profile_questions,
        [location],
        page,
        routes.SELECT_OPTIONS,
        get_character_revision(character),
    )
    page_route = (
        routes.SHOW_CHOICES if character.stage is DraftStage.PREVIEW else routes.SHOW_DRAFT_PAGE
    )
    return [
        selects,
        build_button_rows(*build_page_buttons(page, page_count, page_route, character.id)),
    ]


def _format_choice_prompt(character: Character, location: QuestionLocation) -> str:
    """Prompt for all unanswered details at once, then for each dependent pick in turn."""
    profile_questions = build_questions(character.system, character.draft.sheet)
    unanswered_questions = [
        question
        for question in profile_questions
        if question.is_missing and question.location is location
    ]
    if detail_labels := [
        question.label.lower()
        for question in unanswered_questions
        if question.label in character.system.file.details
    ]:
        return format_markdown(t"Choose your {format_list(detail_labels)}.")
    return format_markdown(t"Next, **{format_select_title(unanswered_questions[0])}**.")
