"""The buttons on a turn's card, and the private card that picks an action's targets."""

from copy import replace
from math import ceil

from discord import ButtonStyle

from bot.features.actions import routes
from bot.features.actions.service.picker import PAGE_SIZE, PickerViewModel, get_action_key
from bot.ui.components import (
    Card,
    CardItem,
    Component,
    build_button,
    build_button_rows,
    build_card,
    build_option,
    build_select,
    build_separator,
    format_subtext,
)
from bot.ui.text import truncate_text
from bot.ui.widgets.lists import escape_and_truncate
from rules.combat.actions.planning import list_usable_actions
from rules.combat.participants import Participant
from rules.sheet.action_text import describe_action

NO_TARGET = 0
_MAX_ACTION_BUTTONS = 9
_MAX_TARGET_BUTTONS = 10
_MAX_OTHER_ACTION_BUTTONS = 5
"""With the most target and option buttons, a card stays within Discord's 40 components."""
_MAX_LABEL_LENGTH = 30
_MAX_SUMMARY_LENGTH = 1000


def build_turn_controls(participant: Participant) -> list[Component]:
    """Build the rows that start `participant`'s action. They never name a foe's actions."""
    actions = list_usable_actions(participant)
    if not actions or not participant.can_act:
        return []
    if not participant.player_id:
        return build_button_rows(build_button("Act", routes.PICK_ACTION(participant.id, 0)))
    actions.sort(key=lambda action: not action.entry.has_effects)
    buttons = [
        build_button(
            truncate_text(action.name, _MAX_LABEL_LENGTH),
            routes.PICK_ACTION(participant.id, get_action_key(action.name)),
        )
        for action in actions[:_MAX_ACTION_BUTTONS]
    ]
    if len(actions) > _MAX_ACTION_BUTTONS:
        buttons.append(build_button("More", routes.PICK_ACTION(participant.id, 0)))
    return build_button_rows(*buttons)


def build_picker_card(view: PickerViewModel) -> Card:
    summary = describe_action(view.action, view.picker.slot_level or None)
    return build_card(
        t"**{view.actor.name}** · {view.action.name}",
        format_subtext(escape_and_truncate(summary, _MAX_SUMMARY_LENGTH)),
        _build_target_rows(view),
        _build_slot_select(view),
        *_build_action_controls(view),
        build_button_rows(*_build_option_buttons(view)),
    )


def _build_target_rows(view: PickerViewModel) -> list[Component]:
    picker, candidates = view.picker, view.page_candidates
    if not candidates:
        route = routes.USE_ON_TARGET(picker, NO_TARGET)
        return build_button_rows(build_button("Use", route, style=ButtonStyle.primary))
    rows = _build_area_button(view) if view.is_area else _build_target_buttons(view)
    if view.is_area or view.target_limit > 1 or len(view.candidates) > _MAX_TARGET_BUTTONS:
        options = [
            build_option(
                candidate.label,
                candidate.id,
                selected=view.is_cumulative and candidate.id in view.selected_ids,
            )
            for candidate in candidates
        ]
        rows.append(
            build_select(
                ("Targets" if view.target_limit > 1 else "Another target")
                + _format_page_suffix(picker.target_page, len(view.candidates)),
                options,
                routes.SELECT_TARGETS(picker),
                min_values=int(not view.is_cumulative),
                max_values=min(view.target_limit, len(options)),
            )
        )
    return rows


def _build_target_buttons(view: PickerViewModel) -> list[Component]:
    """Build rows of the likely targets, then of the others."""
    names = [candidate.name for candidate in view.candidates]
    buttons: dict[bool, list[Component]] = {True: [], False: []}
    for candidate in view.candidates[:_MAX_TARGET_BUTTONS]:
        is_likely = candidate.id in view.likely_ids
        label = candidate.label if names.count(candidate.name) > 1 else candidate.name
        buttons[is_likely].append(
            build_button(
                truncate_text(label, _MAX_LABEL_LENGTH),
                routes.USE_ON_TARGET(view.picker, candidate.id),
                style=ButtonStyle.primary if is_likely else ButtonStyle.secondary,
            )
        )
    return [*build_button_rows(*buttons[True]), *build_button_rows(*buttons[False])]


def _build_area_button(view: PickerViewModel) -> list[Component]:
    target_count = len(view.likely_ids)
    if not 0 < target_count <= view.target_limit:
        return []
    label = f"All {'enemies' if view.is_harmful else 'allies'} ({target_count})"
    route = routes.USE_ON_SIDE(view.picker)
    return build_button_rows(build_button(label, route, style=ButtonStyle.primary))


def _build_slot_select(view: PickerViewModel) -> Component | None:
    if len(view.slots) < 2:
        return None
    options = [
        build_option(
            f"Level {level} slot",
            level,
            f"{view.actor.evaluator.get_current_value(resource)} left",
            selected=level == view.picker.slot_level,
        )
        for level, resource in list(view.slots.items())[:PAGE_SIZE]
    ]
    return build_select("Slot", options, routes.SELECT_SLOT(view.picker))


def _build_action_controls(view: PickerViewModel) -> list[CardItem]:
    """Offer the other actions. A foe's first ones are buttons, since a select takes two taps."""
    other_names = [action.name for action in view.actions if action.name != view.action.name]
    button_names = [] if view.actor.player_id else other_names[:_MAX_OTHER_ACTION_BUTTONS]
    buttons = (
        build_button(
            truncate_text(name, _MAX_LABEL_LENGTH),
            routes.SHOW_PICKER(replace(view.picker, action_key=get_action_key(name), slot_level=0)),
        )
        for name in button_names
    )
    return [
        format_subtext("Or use:" if button_names else ""),
        build_button_rows(*buttons),
        _build_action_select(view) if other_names != button_names else None,
        build_separator() if button_names else None,
    ]


def _build_action_select(view: PickerViewModel) -> Component:
    options = [
        build_option(action.name, get_action_key(action.name), describe_action(action))
        for action in view.actions[view.picker.action_page * PAGE_SIZE :][:PAGE_SIZE]
    ]
    placeholder = "Another action" + _format_page_suffix(view.picker.action_page, len(view.actions))
    return build_select(placeholder, options, routes.SELECT_ACTION(view.picker))


def _build_option_buttons(view: PickerViewModel) -> list[Component]:
    picker, buttons = view.picker, []
    if view.is_cumulative and view.selected_ids:
        label = f"Use on {len(view.selected_ids)}"
        buttons.append(
            build_button(label, routes.USE_ON_SELECTION(picker), style=ButtonStyle.primary)
        )
    for label, edge in (("Advantage", 1), ("Disadvantage", -1)) * view.has_attack:
        is_selected = picker.edge == edge
        buttons.append(
            build_button(
                "✓ " * is_selected + label,
                routes.SHOW_PICKER(replace(picker, edge=0 if is_selected else edge)),
                style=ButtonStyle.success if is_selected else ButtonStyle.secondary,
            )
        )
    if view.candidates:
        buttons.append(build_button("No target", routes.USE_ON_TARGET(picker, NO_TARGET)))
    if view.can_end_turn:
        buttons.append(
            build_button(
                "✓ " * (not picker.keeps_turn) + "Then next turn",
                routes.SHOW_PICKER(replace(picker, keeps_turn=not picker.keeps_turn)),
                style=ButtonStyle.secondary if picker.keeps_turn else ButtonStyle.success,
            )
        )
    if len(view.candidates) > PAGE_SIZE:
        page = _get_next_page(picker.target_page, len(view.candidates))
        buttons.append(
            build_button("More targets", routes.SHOW_PICKER(replace(picker, target_page=page)))
        )
    if len(view.actions) > PAGE_SIZE:
        page = _get_next_page(picker.action_page, len(view.actions))
        buttons.append(
            build_button("More actions", routes.SHOW_PICKER(replace(picker, action_page=page)))
        )
    return buttons


def _format_page_suffix(page_index: int, item_count: int) -> str:
    """Number a select's page, since its placeholder is all that a page button visibly changes."""
    page_count = ceil(item_count / PAGE_SIZE)
    return f" ({page_index + 1} of {page_count})" if page_count > 1 else ""


def _get_next_page(page_index: int, item_count: int) -> int:
    return page_index + 1 if (page_index + 1) * PAGE_SIZE < item_count else 0
