"""Public cards for a fight: the initiative order, the turn notice and the summary."""

from collections.abc import Mapping

from discord import ButtonStyle

from bot.features.actions.cards.picker import build_turn_controls
from bot.features.characters.sheets.cards.save_buttons import build_save_buttons
from bot.features.combat import routes
from bot.features.combat.service.fights import FightViewModel
from bot.features.participants.cards import format_status_changes
from bot.features.participants.service.status import StatusChange
from bot.features.participants.state import TurnStart
from bot.ui.components import (
    AccentColor,
    Card,
    Component,
    build_button,
    build_button_rows,
    build_card,
    build_section,
    build_separator,
    format_subtext,
)
from bot.ui.route import Route
from bot.ui.text import format_mention, get_utf16_length
from bot.ui.widgets.inline_lists import join_with_dots
from bot.ui.widgets.lists import escape_and_truncate, format_entries, join_complete_changes
from bot.ui.widgets.roll_summary import format_roll_reference
from rules.checks.survival_saves import find_due_death_save
from rules.combat.damage_log import DamageSummary
from rules.combat.initiative import Combatant, TurnPosition
from rules.combat.participants import HealthState, Participant
from rules.common.text import format_count, format_number
from rules.rolls.model import RollReference
from rules.sheet.conditions import list_condition_labels
from rules.sheet.dying import format_health_state

_MAX_NAME_LENGTH = 130
_MAX_ENDED_LENGTH = 300
_MAX_STATUS_LENGTH = 600
_DETAIL_SEPARATOR = " · "
_MAX_FALLEN_LENGTH = 600
_MAX_ENTRIES_LENGTH = 3000


def build_fight_card(view: FightViewModel) -> Card:
    fight, order = view.fight, view.order
    if fight.ended:
        duration_text = (
            f" after {format_count(order.position.round, 'round')}" if order.position.round else ""
        )
        resume_button = build_button("Resume", routes.SET_ENDED(fight.key, False))
        return build_card(
            build_section(f"**The fight is over**{duration_text}.", resume_button),
            accent=AccentColor.MUTED,
        )
    has_started = order.position.round > 0
    return build_card(
        f"## Round {order.position.round}" if has_started else "## Roll for initiative",
        _format_current_turn(view)
        if has_started
        else "Players press **Join**. The GM adds foes, and starts.",
        build_separator() if order.combatants else None,
        *_format_order(view),
        _format_ended_conditions(view),
        format_subtext(format_roll_reference(RollReference(*fight.last_roll)))
        if fight.last_roll
        else "",
        build_button_rows(
            _build_advance_button(view, routes.ADVANCE_TURN, "Next turn", has_started=True),
            build_button("Back", routes.REWIND_TURN(fight.key, order.position)),
        )
        if has_started
        else None,
        build_button_rows(
            None
            if has_started
            else _build_advance_button(view, routes.ADVANCE_TURN, "Start", has_started=False),
            build_button(
                "Join",
                routes.JOIN_FIGHT(fight.key),
                style=ButtonStyle.secondary if has_started else ButtonStyle.primary,
            ),
            build_button("Join with…", routes.JOIN_WITH_OPTIONS(fight.key)),
        ),
        build_button_rows(
            build_button("Add foes", routes.ADD_FOES(fight.key)),
            build_button("Manage", routes.MANAGE_FIGHT(fight.key)),
            build_button("End", routes.SET_ENDED(fight.key, True)),
        ),
        accent=AccentColor.DEFAULT if has_started else AccentColor.PENDING,
    )


def build_turn_notice(view: FightViewModel) -> Card:
    """Build the notice that pings the current player.

    It is a new message because edits do not ping.
    """
    participant, player_id = view.current_participant, view.current_player_id
    labels = list_status_labels(participant) if participant else []
    enemies = [combatant for combatant in view.order.combatants if combatant.is_enemy]
    return build_card(
        join_with_dots(_format_current_turn(view), f"round {view.order.position.round}"),
        format_subtext(join_complete_changes(labels, _MAX_STATUS_LENGTH)),
        _format_ended_conditions(view),
        build_button_rows(*_build_death_save_buttons(view)),
        build_turn_controls(participant) if participant else None,
        build_button_rows(
            _build_advance_button(
                view, routes.END_TURN, "End turn" if player_id else "Next turn", has_started=True
            ),
            build_button("Show fight", routes.SHOW_FIGHT(view.fight.key)),
            build_button(
                "End fight", routes.END_FROM_NOTICE(view.fight.key), style=ButtonStyle.success
            )
            if enemies and all(enemy.is_down for enemy in enemies)
            else None,
        ),
        pings=[player_id] if player_id else [],
    )


def build_summary_card(view: FightViewModel, summary: DamageSummary) -> Card:
    """Build an ended fight's summary. A foe's damage taken could reveal its hit points."""
    combatants = view.order.combatants
    fallen_names = [
        participant.name
        for participant in (view.participants[combatant.id] for combatant in combatants)
        if participant.state is HealthState.DOWN or participant.id in summary.fallen_ids
    ]
    totals = {
        combatant.id: join_with_dots(
            f"dealt {summary.dealt[combatant.id]:,}",
            "" if combatant.is_enemy else f"took {summary.taken[combatant.id]:,}",
        )
        for combatant in combatants
        if summary.dealt[combatant.id] or (summary.taken[combatant.id] and not combatant.is_enemy)
    }

    def format_entry(combatant: Combatant, max_length: int) -> str:
        suffix = f"** {totals[combatant.id]}"
        return f"**{format_combatant_name(view, combatant, max_length - len(suffix) - 2)}{suffix}"

    listed_combatants = sorted(
        (combatant for combatant in combatants if combatant.id in totals),
        key=lambda combatant: (combatant.is_enemy, -summary.dealt[combatant.id]),
    )
    return build_card(
        f"## The fight took {format_count(view.order.position.round, 'round')}",
        *format_entries(listed_combatants, format_entry, _MAX_ENTRIES_LENGTH),
        f"Fell: {join_complete_changes(fallen_names, _MAX_FALLEN_LENGTH)}"
        if fallen_names
        else "Nobody fell.",
        _format_changes(view, view.ended_conditions),
        accent=AccentColor.MUTED,
    )


def list_status_labels(participant: Participant) -> list[str]:
    """Return the public state and conditions of `participant`, as plain text."""
    has_own_label = bool(format_health_state(participant.evaluator))
    state = [participant.state.value] if participant.state and not has_own_label else []
    return [*state, *list_condition_labels(participant.evaluator)]


def _format_order(view: FightViewModel) -> list[str]:
    """Format each combatant. Entries are shortened only if the card cannot hold them all."""
    order = view.order
    column_width = max(
        (len(format_number(combatant.initiative)) for combatant in order.combatants), default=0
    )
    labels_by_id = {
        combatant.id: [
            *list_status_labels(view.participants[combatant.id]),
            *(["companion"] if combatant.foe and not combatant.is_enemy else []),
            *(
                [combatant.modifier_text]
                if combatant.modifier_text and not combatant.foe and not order.position.round
                else []
            ),
        ]
        for combatant in order.combatants
    }

    def format_entry(combatant: Combatant, max_length: int) -> str:
        is_current = combatant.id == order.position.combatant_id
        is_down = view.participants[combatant.id].state is HealthState.DOWN
        max_length -= column_width + len("`` ") + len("**** ◀") * is_current + len("~~~~") * is_down
        labels = labels_by_id[combatant.id]
        state_length = len(_DETAIL_SEPARATOR + "bloodied · …") if labels else 0
        name = format_combatant_name(
            view, combatant, min(max_length - state_length, _MAX_NAME_LENGTH)
        )
        details = join_complete_changes(
            labels, max_length - get_utf16_length(name + _DETAIL_SEPARATOR)
        )
        name = f"~~{name}~~" if is_down else name
        name = f"**{name}** ◀" if is_current else name
        initiative_text = f"`{format_number(combatant.initiative):>{column_width}}`"
        return f"{initiative_text} {name}{_DETAIL_SEPARATOR if details else ''}{details}"

    lines = [format_entry(combatant, _MAX_STATUS_LENGTH) for combatant in order.combatants]
    if get_utf16_length("\n".join(lines)) <= _MAX_ENTRIES_LENGTH:
        return lines
    return format_entries(order.combatants, format_entry)


def format_combatant_name(
    view: FightViewModel, combatant: Combatant, max_length: int = _MAX_NAME_LENGTH
) -> str:
    """Return the escaped name, truncated to `max_length`. A foe's number is never truncated."""
    if foe := combatant.foe:
        return escape_and_truncate(foe.name, max_length - len(foe.suffix)) + foe.suffix
    return escape_and_truncate(view.characters[combatant.id].name, max_length)


def _get_turn_start(view: FightViewModel) -> TurnStart | None:
    turn_start = view.fight.turn_start
    return turn_start if turn_start and turn_start.position == view.order.position else None


def _format_ended_conditions(view: FightViewModel) -> str:
    turn_start = _get_turn_start(view)
    return _format_changes(view, turn_start.ended_conditions) if turn_start else ""


def _format_changes(view: FightViewModel, texts_by_id: Mapping[int, tuple[str, ...]]) -> str:
    changes = [
        StatusChange(view.participants[key].name, list(texts))
        for key, texts in texts_by_id.items()
        if key in view.participants
    ]
    return format_status_changes(changes, _MAX_ENDED_LENGTH)


def _build_death_save_buttons(view: FightViewModel) -> list[Component]:
    """Offer a dying combatant its save until it has rolled one in this turn."""
    participant, turn_start = view.current_participant, _get_turn_start(view)
    if participant is None or find_due_death_save(participant.evaluator) is None:
        return []
    if view.fight.has_death_save(participant.id):
        return []
    if turn_start and turn_start.tally != participant.sheet.death_saves:
        return []
    return build_save_buttons(participant.id, participant.evaluator)


def _format_current_turn(view: FightViewModel) -> str:
    combatant, player_id = view.order.current_combatant, view.current_player_id
    turn_text = f"**{format_combatant_name(view, combatant)}** is up" if combatant else ""
    return join_with_dots(turn_text, format_mention(player_id) if player_id else "")


def _build_advance_button(
    view: FightViewModel, route: Route[int, TurnPosition], label: str, *, has_started: bool
) -> Component:
    style = ButtonStyle.primary if has_started else ButtonStyle.success
    fight, is_empty = view.fight, not view.order.combatants
    return build_button(
        label, route(fight.key, fight.order.position), style=style, disabled=is_empty
    )
