"""The card and modal for editing a posted sheet."""

from functools import partial

from discord import ButtonStyle

from bot.features.characters.creation.cards.questions import (
    build_modal_buttons,
    build_select_page,
    format_select_title,
)
from bot.features.characters.requests.cards.submission import (
    build_request_controls,
    build_request_status,
)
from bot.features.characters.requests.routes import SUBMIT_CHANGE_REQUEST
from bot.features.characters.service import CharacterViewModel
from bot.features.characters.sheets import routes
from bot.features.characters.sheets.cards.import_notes import format_import_notes
from bot.features.characters.sheets.cards.portraits import build_portrait_removal_button
from bot.features.characters.state import get_character_revision
from bot.ui.components import (
    AccentColor,
    Card,
    CardItem,
    build_button,
    build_button_rows,
    build_card,
    build_page_buttons,
    build_separator,
    format_subtext,
)
from bot.ui.modals import MAX_MODAL_FIELDS, Modal, build_text_field
from bot.ui.text import escape_markdown
from bot.ui.widgets.lists import join_complete_changes
from rules.character.editing import describe_proposal, get_edited_sheet
from rules.character.model import Character
from rules.common.text import format_list, format_number
from rules.sheet.questions import QuestionLocation, build_questions

_MAX_PROPOSAL_LENGTH = 2000
_MAX_MODAL_BUTTONS_WITH_LABELS = 5
"""With more, the labels of the selects could exceed Discord's limit of components."""


def build_edit_card(view_model: CharacterViewModel, page: int | None = None) -> Card:
    character = view_model.character
    if update := character.imported_update:
        return build_card(
            escape_markdown(view_model.notice),
            t"## Updating {character.name}",
            format_import_notes(update.source, update.notes),
            *_build_proposal_section(view_model),
            accent=AccentColor.PENDING,
        )
    profile_questions = build_questions(character.system, get_edited_sheet(character))
    character_revision = get_character_revision(character)
    modal_buttons = build_modal_buttons(
        profile_questions, partial(routes.OPEN_QUESTION_MODAL, character.id)
    )
    has_room = len(modal_buttons) <= _MAX_MODAL_BUTTONS_WITH_LABELS
    selects, page, page_count = build_select_page(
        profile_questions,
        [QuestionLocation.FIRST, QuestionLocation.CARD],
        page,
        routes.SELECT_OPTIONS,
        character_revision,
        include_labels=has_room,
    )
    settable_names = _list_settable_values(character)
    override_button = (
        build_button(
            f"Set {settable_names[0]}" if len(settable_names) == 1 else "Set values",
            routes.OVERRIDE_VALUES(character.id),
        )
        if settable_names
        else None
    )
    return build_card(
        escape_markdown(view_model.notice),
        t"## Editing {character.name}",
        format_subtext("Text changes at once. A choice that moves a number waits for the GM."),
        t"-# You set {format_list(settable_names)} yourself: it saves at once, and is logged."
        if settable_names
        else None,
        build_separator() if selects and has_room else None,
        selects,
        build_button_rows(
            *build_page_buttons(page, page_count, routes.SHOW_EDITOR_PAGE, character.id)
        ),
        build_button_rows(
            *modal_buttons,
            override_button,
            build_portrait_removal_button(character),
            build_button("Back to sheet", routes.SHOW_SHEET_PAGE(character.id, 0)),
        ),
        *_build_proposal_section(view_model),
        accent=AccentColor.PENDING if character.proposal else AccentColor.DEFAULT,
    )


def build_overrides_modal(character: Character) -> Modal:
    overrides = character.sheet.set_values
    return Modal(
        "Set values",
        [
            build_text_field(
                name,
                format_number(overrides[name]) if name in overrides else "",
                key=name,
                required=False,
                description=f"Now {character.evaluator.format_value(name)}."
                " Leave it empty for the game's formula.",
            )
            for name in _list_settable_values(character)[:MAX_MODAL_FIELDS]
        ],
    )


def _list_settable_values(character: Character) -> list[str]:
    return [
        name for name, definition in character.system.file.values.items() if definition.settable
    ]


def _build_proposal_section(view_model: CharacterViewModel) -> list[CardItem]:
    character = view_model.character
    character_revision = get_character_revision(character)
    if character.proposal is None:
        return []
    if view_model.viewer_is_gm:
        next_button = build_button(
            "Approve", routes.APPROVE_PROPOSAL(character_revision), style=ButtonStyle.success
        )
    else:
        next_button = build_button(
            "Ask GM", SUBMIT_CHANGE_REQUEST(character_revision), style=ButtonStyle.primary
        )
    is_own = view_model.viewer_id == character.player_id
    is_waiting = character.open_request and not view_model.viewer_is_gm
    discard_button = build_button("Drop change", routes.DISCARD_PROPOSAL(character.id))
    profile_questions = build_questions(character.system, get_edited_sheet(character))
    unanswered_question = next(
        (
            question
            for question in profile_questions
            if question.is_missing and not character.imported_update
        ),
        None,
    )
    return [
        build_separator(),
        "**Not on the sheet until approved:** "
        + join_complete_changes(describe_proposal(character), _MAX_PROPOSAL_LENGTH),
        *(build_request_status(character) if is_own else ()),
        t"Next, **{format_select_title(unanswered_question)}**." if unanswered_question else "",
        build_button_rows(
            None if is_waiting or unanswered_question else next_button, discard_button
        ),
        build_request_controls(character) if is_own else None,
    ]
