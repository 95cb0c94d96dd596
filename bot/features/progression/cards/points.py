"""The card and modal for allocating a sheet's unspent points."""

from itertools import batched

from discord import ButtonStyle

from bot.features.characters.sheets import routes as sheet_routes
from bot.features.progression import routes
from bot.features.progression.service.points import AllocationViewModel
from bot.ui.components import (
    MAX_SELECT_OPTIONS,
    Card,
    Component,
    build_button,
    build_button_rows,
    build_card,
    build_option,
    build_select,
    build_separator,
    build_text_display,
    format_subtext,
)
from bot.ui.modals import Modal, build_text_field
from bot.ui.text import escape_markdown, format_markdown, truncate_text
from bot.ui.widgets.inline_lists import join_with_dots
from bot.ui.widgets.scores import format_stat_chips, format_two_columns
from rules.common.text import format_count, format_number
from rules.sheet import point_allocation
from rules.sheet.evaluator import SheetEvaluator

_MAX_TARGET_BUTTONS = 12
_MAX_LIST_LENGTH = 1500
_UNSAVED_NOTICE = "Press **Place** to save. After that, only a GM can move them."


def build_points_card(view_model: AllocationViewModel) -> Card:
    point_type, entries = view_model.point_type, view_model.entries
    allocation_revision = view_model.allocation_revision
    before = view_model.character.evaluator
    after = point_allocation.preview_allocation(before, point_type, entries)
    pending_count = sum(entries.values())
    apply_button = build_button(
        f"Place {format_count(pending_count, 'point')}",
        routes.APPLY_ALLOCATION(allocation_revision),
        style=ButtonStyle.success,
    )
    point_types = list(before.system.file.points)
    type_buttons = [
        build_button(
            f"{other_type} ({before.get_remaining_points(other_type)})",
            routes.SWITCH_POINT_TYPE(allocation_revision.character_id, type_index),
        )
        for type_index, other_type in enumerate(point_types)
        if other_type != point_type
        and other_type in point_allocation.list_allocatable_point_types(before)
    ]
    is_for_stats = before.system.file.points[point_type].spend_on == "stats"
    has_remaining_points = bool(after.get_remaining_points(point_type))
    derived_text = join_with_dots(*_format_derived_changes(before, after, view_model))
    return build_card(
        t"{view_model.character_view.notice}",
        t"## {point_type}",
        format_subtext(escape_markdown(view_model.character.name)),
        format_two_columns(format_stat_chips(after).values()) if is_for_stats else "",
        truncate_text("\n".join(_format_allocation_sums(after, view_model)), _MAX_LIST_LENGTH),
        format_subtext(truncate_text(escape_markdown(derived_text), _MAX_LIST_LENGTH)),
        build_separator(),
        _format_remaining_points(view_model) if has_remaining_points or not entries else "",
        format_subtext(_UNSAVED_NOTICE if entries else ""),
        _build_add_controls(after, view_model) if has_remaining_points else None,
        build_button_rows(
            apply_button, build_button("Clear", routes.CLEAR_ALLOCATION(allocation_revision))
        )
        if entries
        else None,
        build_button_rows(
            build_button("Type them", routes.ENTER_POINTS(allocation_revision)),
            build_button(
                "Back to sheet", sheet_routes.SHOW_SHEET_PAGE(allocation_revision.character_id, 0)
            ),
        ),
        build_button_rows(*type_buttons),
    )


def build_points_modal(view_model: AllocationViewModel) -> Modal:
    target_names = point_allocation.list_point_targets(
        view_model.character.evaluator, view_model.point_type
    )
    example = ", ".join(
        f"{name} {points}" for name, points in zip(target_names, (2, 1), strict=False)
    )
    names_text = truncate_text(escape_markdown(", ".join(target_names)), _MAX_LIST_LENGTH)
    description = f"{_format_remaining_points(view_model)}\n{names_text}"
    hint = "The points to add to each. A minus takes some back."
    return Modal(
        view_model.point_type,
        [
            build_text_display(description),
            build_text_field(
                "Points", key=routes.POINTS_KEY, description=hint, placeholder=example
            ),
        ],
    )


def _format_remaining_points(view_model: AllocationViewModel) -> str:
    unspent_count = view_model.character.evaluator.get_remaining_points(view_model.point_type)
    remaining_count = unspent_count - sum(view_model.entries.values())
    return f"**{format_count(remaining_count, 'point')}** left to place."


def _format_allocation_sums(after: SheetEvaluator, view_model: AllocationViewModel) -> list[str]:
    step = after.system.file.points[view_model.point_type].step
    return [
        format_markdown(
            t"**{name}** {format_number(after.get_value(name) - points * step)} + {points * step}"
            t" = **{format_number(after.get_value(name))}**"
        )
        for name, points in view_model.entries.items()
    ]


def _format_derived_changes(
    before: SheetEvaluator, after: SheetEvaluator, view_model: AllocationViewModel
) -> list[str]:
    """Describe the change to each derived value that the pending allocation affects."""
    derived_names = (*after.resources, *after.visible_values, *after.traits)
    return [
        f"{name} {before.format_value(name)} → {after.format_value(name)}"
        for name in derived_names
        if name not in view_model.entries and before.get_value(name) != after.get_value(name)
    ]


def _build_add_controls(
    evaluator: SheetEvaluator, view_model: AllocationViewModel
) -> list[Component]:
    system, allocation_revision = evaluator.system, view_model.allocation_revision
    targets = list(enumerate(point_allocation.list_point_targets(evaluator, view_model.point_type)))
    step = system.file.points[view_model.point_type].step
    if len(targets) <= _MAX_TARGET_BUTTONS:
        buttons = (
            build_button(
                f"{system.get_short_name(name) if name in system.file.stats else name} +{step}",
                routes.ADD_POINT(allocation_revision, target_index),
                style=ButtonStyle.primary,
            )
            for target_index, name in targets
        )
        return build_button_rows(*buttons, buttons_per_row=3)
    targets.sort(key=lambda target: target[1])
    chunks = list(batched(targets, MAX_SELECT_OPTIONS, strict=False))
    return [
        build_select(
            join_with_dots(
                "Add 1 point", f"{chunk[0][1]} to {chunk[-1][1]}" if len(chunks) > 1 else ""
            ),
            [
                build_option(f"{name} {evaluator.format_value(name)}", target_index)
                for target_index, name in chunk
            ],
            routes.ADD_SELECTED_POINT(allocation_revision, chunk_index),
        )
        for chunk_index, chunk in enumerate(chunks)
    ]
