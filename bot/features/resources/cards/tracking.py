"""Cards for a resource change, and the prompt for its direction."""

from bot.features.characters.undo.cards import build_undo_button
from bot.features.participants.cards import format_status_changes
from bot.features.resources import routes
from bot.features.resources.service.tracking import TrackingViewModel
from bot.ui.components import (
    AccentColor,
    Card,
    build_button,
    build_button_rows,
    build_card,
    format_subtext,
)
from bot.ui.text import format_markdown, truncate_text
from bot.ui.widgets.resource_bar import format_resource_bar
from bot.ui.widgets.roll_summary import format_roll_reference, format_roll_summary
from rules.common.text import format_number, format_signed_number
from rules.game_system.schema import Resource
from rules.sheet import printout
from rules.sheet.dying import DyingState, get_dying_state
from rules.sheet.resources import Direction, ResourceChange

_DIRECTION_LABELS = {Direction.LOSE: "Lose", Direction.GAIN: "Gain", Direction.SET: "Set to"}
_MAX_ROLL_LENGTH = 1500


def build_tracking_card(view: TrackingViewModel) -> Card:
    change = view.tracked_change.applied_change
    return _build_direction_prompt(view) if change is None else _build_change_card(view, change)


def _build_direction_prompt(view: TrackingViewModel) -> Card:
    participant, tracked_change = view.participant, view.tracked_change
    evaluator, resource = participant.evaluator, tracked_change.resource
    amount_text = tracked_change.input_text
    buttons = (
        build_button(
            f"{verb} {truncate_text(amount_text, 20)}",
            routes.CHOOSE_DIRECTION(tracked_change.id, direction),
        )
        for direction, verb in _DIRECTION_LABELS.items()
    )
    return build_card(
        t"Does **{participant.name}** lose or gain **{amount_text}** {resource}?",
        format_resource_bar(evaluator.get_resource(resource))
        if resource in evaluator.resource_rules
        else "",
        format_subtext("Next time, start with `-`, `+` or `=`."),
        build_button_rows(*buttons),
        accent=AccentColor.PENDING,
    )


def _build_change_card(view: TrackingViewModel, change: ResourceChange) -> Card:
    tracked_change, roll = view.tracked_change, view.roll
    changes = (*tracked_change.absorbed_changes, change)
    total_amount = sum(entry.amount for entry in changes)
    changes_text = "\n".join(map(_format_change, changes))
    rule = view.participant.evaluator.resource_rules.get(change.resource) or Resource()
    # A gain is harmful for a resource that counts up to a maximum, such as stress.
    is_improvement = (total_amount > 0) != (rule.initial == "0" and not rule.unlimited)
    is_dead = (
        change.resource == view.participant.health_resource
        and get_dying_state(view.participant.evaluator) is DyingState.DEAD
    )
    bar = printout.Resource(change.resource, change.after, change.maximum)
    return build_card(
        t"**{view.participant.name}** · {changes_text:md}",
        "" if rule.unlimited else format_resource_bar(bar),
        format_subtext(
            "It doesn't add up: the higher amount stands."
            if rule.keep_highest and change.before and total_amount >= 0
            else ""
        ),
        format_status_changes(view.status_changes),
        format_subtext(
            "Healing doesn't raise the dead. Setting it does, as in `=1`."
            if is_dead and not (total_amount or view.status_changes)
            else ""
        ),
        format_roll_summary(roll, max_length=_MAX_ROLL_LENGTH) if roll else "",
        format_subtext(_format_excess(change)),
        format_subtext(format_roll_reference(roll) if roll else ""),
        build_button_rows(
            build_undo_button(tracked_change.id if total_amount or view.status_changes else None)
        ),
        accent=(AccentColor.SUCCESS if is_improvement else AccentColor.DANGER)
        if total_amount
        else AccentColor.MUTED,
    )


def _format_change(change: ResourceChange) -> str:
    if not change.amount:
        return format_markdown(t"{change.resource} stays at {format_number(change.after)}")
    return format_markdown(t"{change} ({format_signed_number(change.amount)})")


def _format_excess(change: ResourceChange) -> str:
    excess = abs(change.unclamped - change.after)
    return format_markdown(t"{change.limit_note} That was {excess:,} too far.") if excess else ""
