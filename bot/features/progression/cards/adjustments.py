"""The card that announces a GM's adjustment to a sheet."""

from bot.features.characters.undo.cards import build_undo_button
from bot.features.progression.cards.point_buttons import build_point_buttons
from bot.features.progression.service.adjustments import AdjustmentViewModel
from bot.ui.components import (
    Card,
    build_button_rows,
    build_card,
    build_text_display,
    format_subtext,
)
from bot.ui.text import format_inline_code, format_markdown, format_mention
from bot.ui.widgets.dice_text import format_breakdown
from bot.ui.widgets.lists import join_complete_changes
from bot.ui.widgets.roll_summary import format_roll_reference
from rules.common.text import format_number
from rules.sheet import adjustments, diff


def build_adjustment_card(view: AdjustmentViewModel, gm_id: int) -> Card:
    before, after, name = view.sheet_change.before, view.sheet_change.after, view.name
    file = after.system.file
    old_value, new_value = (
        adjustments.get_adjustable_value(character.evaluator, name) for character in (before, after)
    )
    is_resource = name in file.resources or name in after.sheet.counters
    is_partly_spent = name in after.evaluator.resource_rules and any(
        character.evaluator.get_current_value(name) != character.evaluator.get_maximum(name)
        for character in (before, after)
    )
    excluded_names = [] if is_partly_spent else [name]
    derived_changes = diff.diff_values(before.evaluator, after.evaluator, excluded_names)
    characters_with_points = [after] if name in file.points and new_value > old_value else []
    may_be_damage = is_resource and new_value < old_value
    label = f"Maximum {name}" if is_resource else name
    return build_card(
        t"### {after.name}",
        t"**{label} {format_number(old_value)} → {format_number(new_value)}**",
        *(format_breakdown(result, max_length=500) for result in view.dice_results),
        join_complete_changes(derived_changes, 2000),
        build_text_display(format_markdown(t"> {view.reason}")),
        format_subtext(f"{format_inline_code(view.formula)} follows the sheet from now on.")
        if view.formula
        else "",
        format_subtext("This used today's numbers, and won't follow them.")
        if view.has_fixed_names
        else "",
        format_subtext("This changed the maximum. For damage, use `/track`.")
        if may_be_damage
        else "",
        format_subtext(
            f"Adjusted by {format_mention(gm_id)} for {format_mention(after.player_id)}"
        ),
        format_subtext(format_roll_reference(view.roll)) if view.roll else "",
        build_button_rows(
            *build_point_buttons(characters_with_points), build_undo_button(view.undo_id)
        ),
        pings=[character.player_id for character in characters_with_points],
    )
