"""The draft card section for assigning scores, spending points or entering scores."""

from copy import replace

from discord import ButtonStyle

from bot.features.characters.creation import routes
from bot.features.characters.creation.cards.common import (
    build_keep_button,
    build_request_button,
    build_restart_button,
    format_derived_preview,
    format_request_warning,
    format_stat_line,
)
from bot.features.characters.requests.cards.submission import build_request_status
from bot.features.characters.state import get_character_revision
from bot.ui.components import (
    CardItem,
    Component,
    build_button,
    build_button_rows,
    build_page_buttons,
    build_separator,
    build_text_display,
    format_subtext,
)
from bot.ui.modals import Modal, build_text_field
from bot.ui.text import escape_markdown, format_markdown, get_utf16_length
from bot.ui.widgets.inline_lists import DOT_SEPARATOR, join_nonbreaking_items
from bot.ui.widgets.scores import format_stat_chips
from rules.character.model import Character
from rules.common.errors import UserError
from rules.common.pagination import select_page
from rules.common.text import format_count, format_number, format_signed_number
from rules.creation.steps import get_scores, require_method
from rules.game_system.methods.base import InputMode, ScoreState
from rules.game_system.methods.point_buy import PointBuyMethod

_STATS_PER_PAGE = 6
_LARGE_INCREMENT = 5
_MAX_EXAMPLE_STATS = 3
_MAX_HINTS_LENGTH = 1000


def build_allocation_section(character: Character, page: int) -> list[CardItem]:
    method, scores = require_method(character.draft), get_scores(character.draft)
    is_complete = method.is_complete(character.system.score_constraints, scores)
    style = (
        ButtonStyle.primary
        if method.input_mode is InputMode.MANUAL and not is_complete
        else ButtonStyle.secondary
    )
    entry_button = build_button("Type them", routes.ENTER_SCORES(character.id), style=style)
    undo_button = build_button("Undo", routes.UNDO_ASSIGNMENT(get_character_revision(character)))
    return [
        *_format_stat_lines(character),
        format_derived_preview(character),
        build_separator(),
        *build_request_status(character),
        _format_allocation_status(character),
        _build_assign_buttons(character) if method.input_mode is InputMode.ASSIGN else None,
        _build_spend_buttons(character, page) if method.input_mode is InputMode.SPEND else None,
        format_request_warning(character),
        build_button_rows(
            build_keep_button(character, "Keep these scores") if is_complete else None,
            entry_button,
            undo_button if method.input_mode is InputMode.ASSIGN and scores.assigned else None,
            build_request_button(character),
            build_restart_button(character),
        ),
    ]


def build_scores_modal(character: Character) -> Modal:
    system, method = character.system, require_method(character.draft)
    scores = get_scores(character.draft)
    abbreviations = [system.get_short_name(stat) for stat in system.score_constraints.stats]
    if _is_pool(character):
        title, example_values = "Spend your points", [5, 3]
        hint = "The points to add to each stat. A minus takes some back."
    else:
        title = "Type your scores"
        hint = "Some stats with their scores, or just the numbers for all of them, in order."
        example_values = (
            method.get_unassigned_values(scores)
            or list(scores.assigned.values())
            or [system.score_constraints.max or 10]
        )
    example = ", ".join(
        f"{name} {value}"
        for name, value in zip(abbreviations[:_MAX_EXAMPLE_STATS], example_values, strict=False)
    )
    status = _format_allocation_status(character, include_prompt=False)
    description = format_markdown(t"{status:md}\n{', '.join(system.score_constraints.stats)}")
    return Modal(
        title,
        [
            build_text_display(description),
            build_text_field(
                "Scores", key=routes.SCORES_KEY, description=hint, placeholder=example
            ),
        ],
    )


def _is_pool(character: Character) -> bool:
    return (
        require_method(character.draft).input_mode is InputMode.SPEND and character.draft.has_rolled
    )


def _format_stat_lines(character: Character) -> list[str]:
    evaluator, stat_scores = character.evaluator, get_scores(character.draft).assigned
    hints = {name: escape_markdown(stat.hint) for name, stat in character.system.file.stats.items()}
    show_hints = sum(map(get_utf16_length, hints.values())) <= _MAX_HINTS_LENGTH
    lines = []
    for stat, chip in format_stat_chips(evaluator).items():
        score = evaluator.get_uncapped_score(stat)
        bonus = score - stat_scores.get(stat, 0)
        if _is_pool(character) and bonus and stat_scores[stat]:
            bonus_text = f" · {format_number(bonus)} + {stat_scores[stat]} = {format_number(score)}"
        else:
            bonus_text = f" · {format_signed_number(bonus)} bonus" if bonus else ""
        lines += [
            format_stat_line(character, stat, chip)
            + bonus_text
            + _format_increment_cost(character, stat),
            format_subtext(hints[stat] if show_hints else ""),
        ]
    return lines


def _format_increment_cost(character: Character, stat: str) -> str:
    """Format the cost of raising `stat` by 1, or return "" if it is at most 1 point."""
    method, scores = require_method(character.draft), get_scores(character.draft)
    after = _preview_step(character, stat, 1) if method.input_mode is InputMode.SPEND else None
    cost = method.get_remaining_points(scores) - method.get_remaining_points(after) if after else 1
    step = _format_step(character, stat, 1)
    return DOT_SEPARATOR + join_nonbreaking_items(f"{step} costs {cost}") if cost > 1 else ""


def _format_step(character: Character, stat: str, delta: int) -> str:
    """Format the change of score that a step makes, which exceeds 1 between die sizes."""
    method, score = (
        require_method(character.draft),
        get_scores(character.draft).assigned.get(stat, 0),
    )
    if isinstance(method, PointBuyMethod):
        steps = (abs(other - score) for other in method.costs if (other - score) * delta > 0)
        nearest_step = min(abs(other - score) for other in method.costs if other != score)
        delta *= min(steps, default=nearest_step)
    return format_signed_number(delta)


def _preview_step(character: Character, stat: str, delta: int) -> ScoreState | None:
    """Return the scores after adding `delta` to `stat`, or None if the method rejects it."""
    method, scores = require_method(character.draft), get_scores(character.draft)
    try:
        return replace(
            scores,
            assigned=method.apply_step(character.system.score_constraints, scores, stat, delta),
        )
    except UserError:
        return None


def _format_allocation_status(character: Character, *, include_prompt: bool = True) -> str:
    method, scores = require_method(character.draft), get_scores(character.draft)
    if method.input_mode is InputMode.SPEND:
        remaining_points = method.get_remaining_points(scores)
        if remaining_points < 0:
            excess_text = format_count(-remaining_points, "point")
            return f"Your pool is smaller now. Take back **{excess_text}**."
        return (
            f"**{format_count(remaining_points, 'point')}** left to spend."
            if remaining_points
            else "Every point is spent."
        )
    if method.input_mode is InputMode.MANUAL:
        is_complete = method.is_complete(character.system.score_constraints, scores)
        prefix = "" if is_complete else "Type your scores. "
        return f"{prefix}The GM approves the scores before the sheet is posted."
    unassigned_scores = [format_number(value) for value in method.get_unassigned_values(scores)]
    if not unassigned_scores:
        return "Every number is assigned."
    prompt = f"\nWhich stat gets the **{unassigned_scores[0]}**?" if include_prompt else ""
    return f"Left to assign: {', '.join(unassigned_scores)}{prompt}"


def _build_assign_buttons(character: Character) -> list[Component]:
    system = character.system
    stat_scores = get_scores(character.draft).assigned
    character_revision = get_character_revision(character)
    buttons = (
        build_button(
            system.get_short_name(stat),
            routes.ASSIGN_SCORE(character_revision, index),
            style=ButtonStyle.primary,
        )
        for index, stat in enumerate(system.score_constraints.stats)
        if stat not in stat_scores
    )
    return build_button_rows(*buttons, buttons_per_row=4)


def _build_spend_buttons(character: Character, page: int) -> list[Component]:
    stats = character.system.score_constraints.stats
    deltas = (-1, 1, _LARGE_INCREMENT) if _is_pool(character) else (-1, 1)
    page_size = _STATS_PER_PAGE if len(stats) <= _STATS_PER_PAGE else _STATS_PER_PAGE - 1
    stat_indexes, page, page_count = select_page(range(len(stats)), page, page_size)
    buttons = [
        _build_step_button(character, stat_index, delta, page)
        for stat_index in stat_indexes
        for delta in deltas
    ]
    page_buttons = build_page_buttons(page, page_count, routes.SHOW_DRAFT_PAGE, character.id)
    step_rows = build_button_rows(*buttons, buttons_per_row=len(deltas))
    return step_rows + build_button_rows(*page_buttons)


def _build_step_button(character: Character, stat_index: int, delta: int, page: int) -> Component:
    system = character.system
    stat = system.score_constraints.stats[stat_index]
    return build_button(
        f"{system.get_short_name(stat)} {_format_step(character, stat, delta)}",
        routes.SPEND_POINTS(get_character_revision(character), stat_index, delta, page),
        style=ButtonStyle.primary if delta > 0 else ButtonStyle.secondary,
        disabled=_preview_step(character, stat, delta) is None,
    )
