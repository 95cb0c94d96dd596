"""The draft card: one ephemeral message that shows the draft's current stage."""

from functools import partial

from discord import ButtonStyle, ComponentType

from bot.features.characters.creation import routes
from bot.features.characters.creation.cards.allocation_stage import build_allocation_section
from bot.features.characters.creation.cards.choices_stage import (
    build_choices_section,
    build_prepare_section,
)
from bot.features.characters.creation.cards.common import (
    build_restart_button,
    format_request_effect,
)
from bot.features.characters.creation.cards.dice_stage import build_dice_section
from bot.features.characters.creation.cards.draft_start import build_creation_options_card
from bot.features.characters.creation.cards.questions import build_modal_buttons
from bot.features.characters.requests.cards.submission import (
    build_request_controls,
    build_request_status,
)
from bot.features.characters.requests.routes import SUBMIT_REQUEST
from bot.features.characters.service import CharacterViewModel
from bot.features.characters.sheets.cards.import_notes import format_import_notes
from bot.features.characters.sheets.cards.sheet_text import build_sheet_page, count_pages
from bot.features.characters.sheets.routes import SHOW_SHEET_PAGE
from bot.features.characters.state import get_character_revision
from bot.ui.components import (
    AccentColor,
    Card,
    CardItem,
    Component,
    build_button,
    build_button_rows,
    build_card,
    build_page_buttons,
    build_separator,
    format_subtext,
)
from bot.ui.text import escape_markdown, format_markdown, format_mention
from bot.ui.widgets.inline_lists import join_with_dots
from rules.character.draft import PAPER_SOURCE, DraftStage, count_relevant_erasures
from rules.character.model import Character
from rules.character.request import RequestType
from rules.common.text import format_count
from rules.creation.request_lifecycle import is_awaiting_approval
from rules.sheet.questions import QuestionLocation, build_questions


def build_draft_card(view_model: CharacterViewModel, page: int | None = None) -> Card:
    """Build the card for the current stage. `page` applies to that stage's paginated list."""
    character = view_model.character
    if view_model.viewer_id != character.player_id:
        return _build_read_only_card(view_model, page or 0)
    if character.stage is DraftStage.METHOD:
        return build_creation_options_card(view_model.creation_options, view_model.notice)
    if character.stage is DraftStage.PREVIEW:
        return _assemble_card(view_model, *_build_preview_section(view_model, page or 0))
    return _assemble_card(
        view_model, *_format_heading(character), *_build_stage_section(character, page)
    )


def build_choices_card(view_model: CharacterViewModel, page: int) -> Card:
    """Build the card for changing the selections of a completed draft."""
    character = view_model.character
    return _assemble_card(
        view_model, *_format_heading(character), *build_choices_section(character, page)
    )


def _assemble_card(view_model: CharacterViewModel, *components: CardItem) -> Card:
    character = view_model.character
    accent = AccentColor.PENDING if character.open_request else AccentColor.DEFAULT
    return build_card(
        escape_markdown(view_model.notice),
        *components,
        build_request_controls(character),
        accent=accent,
    )


def _format_heading(character: Character, default_name: str = "Your character") -> list[str]:
    method = character.draft.method
    subtitle = join_with_dots(character.system.name, method.name if method else "", "private draft")
    return [
        format_markdown(t"## {character.name or default_name}"),
        format_subtext(escape_markdown(subtitle)),
    ]


def _build_stage_section(character: Character, page: int | None) -> list[CardItem]:
    if character.stage is DraftStage.PREPARE:
        return build_prepare_section(character, page)
    if character.stage is DraftStage.DICE:
        return build_dice_section(character)
    if character.stage is DraftStage.ALLOCATION:
        return build_allocation_section(character, page or 0)
    return build_choices_section(character, page)


def _build_preview_section(view_model: CharacterViewModel, page: int) -> list[CardItem]:
    character = view_model.character
    character_revision = get_character_revision(character)
    draft = character.draft
    is_converted = draft.import_source not in ("", PAPER_SOURCE)
    components = build_sheet_page(character, page, include_credit=False).components
    page_count, request = count_pages(character), character.open_request
    if not is_awaiting_approval(character, view_model.table):
        instruction = "This is a private preview. Post it when you're happy."
        evaluator = character.evaluator
        names = (*evaluator.resources, *evaluator.visible_values, *evaluator.traits)
        if any(map(evaluator.list_pending_dice, names)):
            instruction += " Its dice are rolled then."
        next_button = build_button(
            "Post to table", routes.POST_DRAFT(character_revision), style=ButtonStyle.success
        )
    elif request and request.request_type is RequestType.APPROVAL:
        instruction, next_button = "", None
    else:
        instruction = "This needs the GM's approval."
        if erasure_count := count_relevant_erasures(character.system, character.draft):
            count_text = format_count(erasure_count, "character")
            instruction += f" Players erased {count_text} at this table."
        instruction += f"\n{format_request_effect(character)}"
        next_button = build_button(
            "Ask GM", SUBMIT_REQUEST(character_revision), style=ButtonStyle.primary
        )
    notes_section: list[CardItem] = [
        format_import_notes(draft.import_source, draft.import_warnings),
        build_separator(),
    ]
    page_buttons = build_page_buttons(
        min(page, page_count - 1), page_count, routes.SHOW_DRAFT_PAGE, character.id
    )
    return [
        components,
        build_button_rows(*page_buttons),
        build_separator(),
        *(notes_section if is_converted and page == 0 else ()),
        *build_request_status(character),
        instruction,
        build_button_rows(next_button),
        build_button_rows(*_build_edit_buttons(character), build_restart_button(character)),
    ]


def _build_edit_buttons(character: Character) -> list[Component]:
    if character.draft.import_source == PAPER_SOURCE:
        return [build_button("Change numbers", routes.SHOW_ENTRY_PAGE(0))]
    if character.draft.imported_sheet:
        return []
    profile_questions = build_questions(character.system, character.draft.sheet)
    character_revision = get_character_revision(character)
    buttons = build_modal_buttons(
        profile_questions, partial(routes.OPEN_QUESTION_MODAL, character_revision, False)
    )
    if any(question.location is QuestionLocation.CARD for question in profile_questions):
        buttons.append(build_button("Change choices", routes.SHOW_CHOICES(character.id, 0)))
    return [*buttons, build_button("Back to scores", routes.REVISIT_SCORES(character_revision))]


def _build_read_only_card(view_model: CharacterViewModel, page: int) -> Card:
    character = view_model.character
    header = format_subtext(
        f"{format_mention(character.player_id)}'s draft, which only they can change"
    )
    if character.stage is DraftStage.PREVIEW:
        components = build_sheet_page(character, page, include_credit=False).components
        page_count = count_pages(character)
        page_controls = build_button_rows(
            *build_page_buttons(
                min(page, page_count - 1), page_count, SHOW_SHEET_PAGE, character.id
            )
        )
        return build_card(header, components, page_controls, accent=AccentColor.MUTED)
    if character.stage in (DraftStage.METHOD, DraftStage.PREPARE):
        return build_card(header, "No dice are rolled yet.", accent=AccentColor.MUTED)
    [card_container] = build_card(
        header, *_format_heading(character, "No name yet"), *_build_stage_section(character, None)
    ).components
    separator_index = next(
        index
        for index, component in enumerate(card_container["components"])
        if component["type"] == ComponentType.separator.value
    )
    return build_card(card_container["components"][:separator_index], accent=AccentColor.MUTED)
