"""The card for selecting a game system and method, shown before any dice are rolled."""

from collections.abc import Iterable

from discord import ButtonStyle

from bot.features.characters.creation import routes
from bot.features.characters.service import CreationOptions
from bot.ui.components import (
    MAX_COMPONENTS,
    Card,
    CardItem,
    build_button,
    build_button_rows,
    build_card,
    build_option,
    build_select,
    format_subtext,
)
from bot.ui.text import escape_markdown, format_markdown, get_utf16_length, truncate_text
from bot.ui.widgets.inline_lists import join_with_dots
from rules.common.text import format_number
from rules.game_system.methods import AnyMethod
from rules.game_system.methods.base import ScoreState
from rules.game_system.methods.distribution import compute_total_distribution
from rules.game_system.system import GameSystem

_FIXED_COMPONENT_COUNT = 4
_COMPONENTS_PER_SYSTEM = 3
_MAX_METHODS_LENGTH = 3000


def build_creation_options_card(creation_options: CreationOptions, notice: str = "") -> Card:
    method_count = sum(len(methods) for _, methods in creation_options)
    use_buttons = (
        method_count + _COMPONENTS_PER_SYSTEM * len(creation_options) + _FIXED_COMPONENT_COUNT
        <= MAX_COMPONENTS
    )
    components: list[CardItem] = []
    for system, methods in creation_options:
        components += [t"### {system.name}", format_subtext(escape_markdown(system.file.summary))]
        components += format_method_lines(system, methods.values(), method_count=method_count)
        if use_buttons:
            buttons = (
                build_button(
                    method.name,
                    routes.START_WITH_METHOD(system.id, method_key),
                    style=ButtonStyle.primary,
                )
                for method_key, method in methods.items()
            )
            components.append(build_button_rows(*buttons))
        else:
            options = [
                build_option(method.name, method_key) for method_key, method in methods.items()
            ]
            components.append(
                build_select(
                    f"{system.name} method", options, routes.START_WITH_SELECTED_METHOD(system.id)
                )
            )
    prompt = (
        "Choose a game and how to get your scores."
        if creation_options[1:]
        else "Choose your method."
    )
    return build_card(
        escape_markdown(notice),
        "## Make a character",
        f"{prompt} Your first roll stands.",
        *components,
    )


def format_method_lines(
    system: GameSystem, methods: Iterable[AnyMethod], *, method_count: int
) -> list[str]:
    """Return a description line and an expected-total line for each of `methods`.

    Descriptions are truncated so that `method_count` methods fit on one card.
    """
    lines = []
    for method in methods:
        name = format_markdown(t"**{method.name}:**")
        totals_text = format_subtext(_format_expected_total(system, method))
        max_length = _MAX_METHODS_LENGTH // method_count - get_utf16_length(name + totals_text)
        description = escape_markdown(method.hint or method.format_description())
        lines += [f"{name} {truncate_text(description, max_length)}", totals_text]
    return lines


def _format_expected_total(system: GameSystem, method: AnyMethod) -> str:
    if formulas := method.get_formulas(system.score_constraints):
        distribution = compute_total_distribution(formulas)
        return join_with_dots(
            f"Average total {distribution.mean:.1f}",
            f"give or take {distribution.standard_deviation:.1f}",
        )
    scores = method.get_unassigned_values(ScoreState())
    return f"Total {format_number(sum(scores))}" if scores else ""
