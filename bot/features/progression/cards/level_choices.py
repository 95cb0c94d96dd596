"""The private card on which a player makes a level's choices."""

from bot.features.characters.creation.cards.questions import build_select_page
from bot.features.characters.service import CharacterViewModel
from bot.features.characters.sheets import routes as sheet_routes
from bot.features.characters.state import get_character_revision
from bot.features.progression import routes
from bot.features.progression.cards.point_buttons import build_point_buttons
from bot.ui.components import (
    AccentColor,
    Card,
    build_button,
    build_button_rows,
    build_card,
    format_subtext,
)
from bot.ui.text import escape_markdown
from rules.sheet import level_choices
from rules.sheet.option_levels import format_option_levels, list_level_options
from rules.sheet.point_allocation import list_allocatable_point_types
from rules.sheet.questions import QuestionLocation


def build_level_choices_card(view_model: CharacterViewModel) -> Card:
    character = view_model.character
    system, sheet, evaluator = character.system, character.sheet, character.evaluator
    questions = level_choices.list_level_choices(evaluator)
    # An answered question disappears, so the first page eventually offers every one.
    selects, _, _ = build_select_page(
        questions,
        [QuestionLocation.CARD],
        0,
        routes.SELECT_LEVEL_CHOICE,
        get_character_revision(character),
    )
    default_note = ""
    if level_choices.find_option_question(evaluator):
        name = list_level_options(system, sheet.profile, sheet.level)[-1]
        default_note = f"Level {sheet.level} is in {name} unless you choose another. "
    return build_card(
        t"## {character.name}, level {sheet.level}",
        escape_markdown(format_option_levels(system, sheet.profile, sheet.level)),
        escape_markdown(view_model.notice),
        format_subtext(
            escape_markdown(f"{default_note}A choice saves at once. Changing it needs the GM.")
        )
        if questions
        else "Nothing is left to choose here.",
        selects,
        build_button_rows(
            *build_point_buttons([character] if list_allocatable_point_types(evaluator) else []),
            build_button("Open sheet", sheet_routes.SHOW_SHEET_PAGE(character.id, 0)),
        ),
        accent=AccentColor.PENDING if questions else AccentColor.SUCCESS,
    )
