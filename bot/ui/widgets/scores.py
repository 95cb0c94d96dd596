"""Format scores, dice and luck consistently across cards."""

from collections.abc import Iterable, Sequence
from itertools import batched

from bot.ui.text import escape_markdown
from bot.ui.widgets.inline_lists import join_nonbreaking_items
from rules.common.text import format_number, format_signed_number
from rules.game_system.methods.base import ScoreRoll
from rules.sheet.evaluator import SheetEvaluator

_MAX_DERIVED_VALUES = 10


def format_stat_chips(evaluator: SheetEvaluator) -> dict[str, str]:
    """Return a chip such as `STR 14 +2` for each stat, padded to equal width so that rows align."""
    system, assigned_scores = evaluator.system, evaluator.sheet.scores
    stats = system.score_constraints.stats
    columns = [
        _pad_cells([system.get_short_name(stat).replace("`", "ˋ") for stat in stats], "<"),
        _pad_cells(
            [
                format_number(evaluator.get_value(stat)) if stat in assigned_scores else "?"
                for stat in stats
            ],
            ">",
        ),
    ]
    if system.has_modifiers and assigned_scores:
        modifiers = [
            format_signed_number(evaluator.get_modifier(stat)) if stat in assigned_scores else "?"
            for stat in stats
        ]
        columns.append(_pad_cells(modifiers, ">"))
    return {stat: f"`{' '.join(cells)}`" for stat, *cells in zip(stats, *columns, strict=True)}


def _pad_cells(cells: Sequence[str], alignment: str) -> list[str]:
    width = max(map(len, cells))
    return [f"{cell:{alignment}{width}}" for cell in cells]


def format_two_columns(chips: Iterable[str]) -> str:
    """Lay out `chips` two per line, which fits a phone screen."""
    return "\n".join(map("  ".join, batched(chips, 2, strict=False)))


def format_faces(score_roll: ScoreRoll) -> str:
    dropped_faces = [f"~~{format_number(face)}~~" for face in score_roll.dropped]
    return " ".join([*map(format_number, score_roll.kept), *dropped_faces])


def format_derived_values(evaluator: SheetEvaluator) -> str:
    """Format the current resources and values, or return "" until every stat has a score."""
    if len(evaluator.sheet.scores) < len(evaluator.system.file.stats):
        return ""
    # Grouped and empty resources would displace the values that the scores change.
    resource_names = [
        name
        for name in evaluator.resources
        if not evaluator.resource_rules[name].group
        and (evaluator.get_initial_value(name) or evaluator.list_pending_dice(name))
    ]
    names = (*resource_names, *evaluator.visible_values)
    entries = [
        f"{escape_markdown(name)} **{escape_markdown(evaluator.format_value(name))}**"
        for name in names[:_MAX_DERIVED_VALUES]
    ]
    return join_nonbreaking_items(*entries, "…" if names[_MAX_DERIVED_VALUES:] else "")


def format_percentage(fraction: float) -> str:
    """Format `fraction` as a whole percentage, never rounding it to 0% or 100%."""
    if 0 < fraction < 0.005:
        return "under 1%"
    return "over 99%" if 0.995 <= fraction < 1 else f"{fraction:.0%}"


def format_luck_line(total: int, fraction_below: float, label: str = "Total") -> str:
    percentage = format_percentage(fraction_below)
    return f"{label} **{format_number(total)}**, better than {percentage} of rolls"
