"""The card that compares rolled dice with their expected distribution."""

from bot.features.fairness import routes
from bot.features.fairness.service.luck import LuckViewModel
from bot.ui.components import (
    AccentColor,
    Card,
    Component,
    File,
    build_button,
    build_button_rows,
    build_card,
    build_image,
    build_option,
    build_select,
    format_subtext,
)
from bot.ui.text import format_mention
from bot.ui.widgets.inline_lists import join_with_dots
from bot.workers.luck import LuckAnalysis
from rules.common.text import format_count
from rules.dice.odds_formatting import format_decimal
from rules.fairness.dice_statistics import DieStatistics


def build_luck_card(view: LuckViewModel, viewer_id: int | None = None) -> Card:
    """Build the luck card. Without `viewer_id` it is public and has no interactive components."""
    title = f"### Luck of {format_mention(view.player_id) if view.player_id else 'the table'}"
    if view.analysis is None:
        return build_card(title, "No public dice to judge in this channel. Roll some with `/roll`.")
    die, chart = view.analysis.charted_die, File("luck.png", view.analysis.chart)
    sample_text = (
        f"{'the latest ' * view.is_truncated}{format_count(view.roll_count, 'public roll')}"
    )
    return build_card(
        title,
        f"**d{die.sides}:** {die.summary}",
        build_image(chart, f"A bar chart of how often each face of a d{die.sides} showed"),
        format_subtext(join_with_dots(f"Average {_format_average(die)}", f"from {sample_text}")),
        _build_controls(view, view.analysis, viewer_id) if viewer_id else None,
        accent=AccentColor.PENDING if die.is_unusual else AccentColor.DEFAULT,
        files=[chart],
    )


def _format_average(die: DieStatistics) -> str:
    return f"{format_decimal(die.mean)} against {format_decimal(die.expected_mean)} expected"


def _build_controls(view: LuckViewModel, analysis: LuckAnalysis, viewer_id: int) -> list[Component]:
    table_id, player_id, selected_die = view.table_id, view.player_id, analysis.charted_die
    die_options = [
        build_option(
            f"d{die.sides}",
            die.sides,
            join_with_dots(f"{die.sample_size:,} rolled", "unusual" * die.is_unusual),
            selected=die.sides == selected_die.sides,
        )
        for die in analysis.die_statistics
    ]
    label, target_player_id = ("Whole table", 0) if player_id else ("My dice", viewer_id)
    buttons = build_button_rows(
        build_button(label, routes.SHOW_LUCK(table_id, target_player_id)),
        build_button("Post to table", routes.POST_LUCK(table_id, player_id, selected_die.sides)),
    )
    if len(die_options) == 1:
        return buttons
    return [
        build_select("Size of die", die_options, routes.SHOW_LUCK(table_id, player_id)),
        *buttons,
    ]
