"""Buttons and text that several draft stages share."""

from discord import ButtonStyle

from bot.features.characters.creation import routes
from bot.features.characters.creation.cards.questions import find_next_modal_page
from bot.features.characters.requests.routes import SUBMIT_REQUEST
from bot.features.characters.state import get_character_revision
from bot.ui.components import Component, build_button, format_subtext
from bot.ui.text import format_markdown
from bot.ui.widgets.scores import format_derived_values
from rules.character.draft import DraftStage, get_stage_after_scores
from rules.character.model import Character
from rules.game_system.ruling import Ruling
from rules.sheet.questions import build_questions


def build_keep_button(
    character: Character, label: str, style: ButtonStyle = ButtonStyle.primary
) -> Component:
    """Build the button that confirms the scores.

    If the next stage is a modal, the button opens it directly, which saves one click.
    """
    system, draft = character.system, character.draft
    are_scores_complete = character.stage is DraftStage.ALLOCATION or draft.is_fixed_order
    if are_scores_complete and get_stage_after_scores(system, draft) is DraftStage.FORM:
        return build_modal_button(character, label, style, confirm_scores=True)
    return build_button(label, routes.ADVANCE_STAGE(get_character_revision(character)), style=style)


def build_modal_button(
    character: Character,
    label: str,
    style: ButtonStyle = ButtonStyle.primary,
    *,
    confirm_scores: bool = False,
) -> Component:
    location, page = find_next_modal_page(build_questions(character.system, character.draft.sheet))
    return build_button(
        label,
        routes.OPEN_QUESTION_MODAL(
            get_character_revision(character), confirm_scores, location, page
        ),
        style=style,
    )


def build_request_button(
    character: Character, style: ButtonStyle = ButtonStyle.secondary
) -> Component | None:
    if character.open_request or not character.draft.has_rolled:
        return None
    return build_button("Ask GM", SUBMIT_REQUEST(get_character_revision(character)), style=style)


def format_request_warning(character: Character) -> str:
    return format_request_effect(character) if build_request_button(character) else ""


def format_request_effect(character: Character) -> str:
    return format_subtext(
        "You are the GM here: **Ask GM** posts a card for you to rule on."
        if character.is_at_personal_table
        else "**Ask GM** shows everyone your scores."
    )


def format_stat_line(character: Character, stat: str, chip: str) -> str:
    """Return `chip`, followed by the full name of `stat` if the chip abbreviates it."""
    is_abbreviated = character.system.get_short_name(stat) != stat
    return format_markdown(t"{chip:md} **{stat}**") if is_abbreviated else chip


def format_derived_preview(character: Character) -> str:
    """Format the derived values, or return an empty string while choices are pending.

    For example, hit points would evaluate to 0 before a class is selected.
    """
    has_pending_choices = (
        get_stage_after_scores(character.system, character.draft) is DraftStage.CHOICES
    )
    return "" if has_pending_choices else format_derived_values(character.evaluator)


def build_restart_button(character: Character) -> Component | None:
    draft = character.draft
    if draft.has_rolled and not draft.count_remaining_uses(Ruling.RESTART):
        return None
    style = ButtonStyle.danger if draft.has_rolled else ButtonStyle.secondary
    return build_button(
        "Start over", routes.RESTART_DRAFT(get_character_revision(character)), style=style
    )
