"""The card with an expression's exact probabilities and chart."""

from bot.features.fairness.service.odds import OddsViewModel
from bot.ui.components import Card, File, build_card, build_image, format_subtext
from bot.ui.text import format_inline_code, truncate_text
from bot.ui.widgets.inline_lists import join_with_dots
from bot.ui.widgets.lists import escape_and_truncate
from rules import dice
from rules.checks.resolution import format_check_title
from rules.common.text import format_number
from rules.dice.odds_formatting import format_decimal, format_probability, format_truncation_note

_MAX_NOTATION_LENGTH = 600
_MAX_OUTCOME_LENGTH = 60


def build_odds_card(view: OddsViewModel) -> Card:
    statistics, chart = view.statistics, File("odds.png", view.statistics.chart)
    notation_text = format_inline_code(
        truncate_text(dice.format_line_notation(view.line), _MAX_NOTATION_LENGTH)
    )
    sum_prefix = "the sum of " if view.line.statements[0].repeat_count > 1 else ""
    title = t"Odds of {sum_prefix}{notation_text:md}"
    if view.check:
        check_title = format_check_title(view.check.name) + view.check.title_suffix
        title = t"**{check_title}**: odds of {notation_text:md}"
    if view.character_name:
        title += t" for **{view.character_name}**"
    headline, *other_lines = _format_statistics(view)
    range_text = f"{format_number(statistics.min_total)} to {format_number(statistics.max_total)}"
    has_no_target = view.target is None and statistics.pass_probability is None
    return build_card(
        title,
        f"## {headline}",
        *other_lines,
        format_subtext(
            join_with_dots(
                f"Give or take {format_decimal(statistics.deviation)}", f"from {range_text}"
            )
        ),
        build_image(chart, f"A bar chart of the chance of each total, from {range_text}"),
        format_subtext(format_truncation_note(statistics.explosion_depth)),
        format_subtext("Add a `target` for the chance of reaching it." if has_no_target else ""),
        files=[chart],
    )


def _format_statistics(view: OddsViewModel) -> list[str]:
    statistics, lines = view.statistics, []
    if view.target is not None and statistics.target_probability is not None:
        probability_text = format_probability(statistics.target_probability)
        lines.append(f"{format_number(view.target)} or more: {probability_text}")
    if statistics.pass_probability is not None:
        lines.append(f"Passes: {format_probability(statistics.pass_probability)}")
    lines += (
        f"{escape_and_truncate(outcome, _MAX_OUTCOME_LENGTH)}: {format_probability(probability)}"
        for outcome, probability in statistics.outcome_probabilities
    )
    average_line = f"Average {format_decimal(statistics.mean)}"
    # The first line is the headline, which one of several outcomes must not be.
    has_headline = len(lines) > len(statistics.outcome_probabilities)
    return [*lines, average_line] if has_headline else [average_line, *lines]
