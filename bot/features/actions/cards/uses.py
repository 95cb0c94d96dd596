"""The card of a used action, and the modal that changes it."""

from discord import ButtonStyle

from bot.features.actions import routes
from bot.features.actions.cards.use_text import format_body, format_save, get_participant_name
from bot.features.actions.service.amendments import list_extra_offers
from bot.features.actions.service.picker import get_action_key
from bot.features.actions.service.saving import UseViewModel
from bot.features.characters.sheets.cards.portraits import get_portrait_reference
from bot.features.characters.undo.cards import build_undo_button
from bot.features.participants.cards import format_status_changes
from bot.ui.components import (
    MAX_SELECT_OPTIONS,
    AccentColor,
    Card,
    Component,
    build_button,
    build_button_rows,
    build_card,
    build_option,
    format_subtext,
)
from bot.ui.modals import Modal, build_choice_field, build_text_field
from bot.ui.text import escape_markdown, format_markdown, get_utf16_length, truncate_text
from bot.ui.widgets.inline_lists import join_with_dots
from bot.ui.widgets.lists import escape_and_truncate
from bot.ui.widgets.roll_summary import format_roll_reference
from rules.combat.actions import amendments, damage
from rules.combat.actions.amendments import Position
from rules.combat.actions.resolution import ACTOR_INDEX

ATTEMPT_KEY, ROLL_BONUS_KEY, AMOUNT_BONUS_KEY, CRITICAL_KEY = (
    "attempt",
    "roll",
    "amount",
    "critical",
)
_MAX_TEXT_LENGTH = 3750
_MAX_DESCRIPTION_LENGTH = 700
_MAX_EXTRA_BUTTONS = 10


def build_use_card(view: UseViewModel) -> Card:
    use, actor = view.use, view.participants.get(ACTOR_INDEX)
    resolution = use.resolution
    heading = format_markdown(t"**{get_participant_name(view, ACTOR_INDEX)}** · {resolution.name}")
    subheading = join_with_dots(
        f"Level {resolution.slot_level} slot" if resolution.slot_level else "",
        f"Attack {use.repeat_count + 1}" if use.repeat_count else "",
        *dict.fromkeys(
            escape_and_truncate(format_save(strike), 100)
            for strike in resolution.strikes[:1]
            if strike.save_check and strike.attempts[0].target_index is not None
        ),
        "Written by a player" * resolution.is_player_written,
    )
    head = [heading, format_subtext(subheading), *_format_description(view)]
    spent_items = [
        f"Spent {cost.amount} {escape_and_truncate(cost.name, 60)}"
        for cost in resolution.costs[:3]
        if actor and (actor.foe or cost.name not in actor.evaluator.resource_rules)
    ]
    footer = format_subtext(
        join_with_dots(
            *spent_items,
            "Changed with a GM's approval" * bool(resolution.amendment_count),
            *map(format_roll_reference, use.rolls[:1]),
            *(f"roll {roll.number}" for roll in use.rolls[1:]),
        )
    )
    other_text = format_status_changes(view.other_changes, 400)
    prompt, ruling_buttons = _build_ruling(view)
    body_length = _MAX_TEXT_LENGTH - get_utf16_length(
        "\n".join([*head, other_text, footer, prompt])
    )
    return build_card(
        *head,
        *format_body(view, body_length),
        other_text,
        footer,
        prompt,
        build_button_rows(*ruling_buttons),
        build_button_rows(*_build_extra_buttons(view), *_build_editing_buttons(view)),
        accent=AccentColor.PENDING if ruling_buttons else _get_accent(view),
        portrait=get_portrait_reference(actor.character) if actor and actor.character else None,
    )


def _format_description(view: UseViewModel) -> list[str]:
    """Format the action's text. It is subtext if the card also shows rolls, which matter more."""
    resolution, actor = view.use.resolution, view.participants.get(ACTOR_INDEX)
    text = escape_and_truncate(resolution.text, _MAX_DESCRIPTION_LENGTH)
    lines = list(map(format_subtext, text.splitlines())) if view.use.rolls else [text]
    is_truncated = text != escape_markdown(resolution.text)
    if is_truncated and actor and actor.system.spells.find_entry(resolution.name):
        lines.append(format_subtext("`/lookup` has the full text."))
    return lines


def build_amendment_modal(view: UseViewModel) -> Modal:
    resolution = view.use.resolution
    positions = amendments.list_positions(resolution)[:MAX_SELECT_OPTIONS]
    attempts = [amendments.get_attempt(resolution, position) for position in positions]
    has_attack = any(attempt.attack for attempt in attempts)
    fields = []
    if len(positions) > 1:
        options = [
            build_option(
                f"{number + 1}. {_describe_position(view, position)}", number, selected=not number
            )
            for number, position in enumerate(positions)
        ]
        fields.append(build_choice_field("Which roll", options, key=ATTEMPT_KEY))
    if has_attack or any(attempt.save for attempt in attempts):
        label = "Add to the attack" if has_attack else "Add to the save"
        fields.append(
            build_text_field(label, key=ROLL_BONUS_KEY, required=False, placeholder="1d4, or -2")
        )
    if any(strike.damage or strike.healing for strike in resolution.strikes):
        has_damage = any(strike.damage for strike in resolution.strikes)
        label = "Add to the damage" if has_damage else "Add to the healing"
        fields.append(
            build_text_field(label, key=AMOUNT_BONUS_KEY, required=False, placeholder="1d6, or 2")
        )
    if has_attack:
        options = [build_option("As rolled", 0, selected=True), build_option("Make it critical", 1)]
        fields.append(build_choice_field("Critical hit", options, key=CRITICAL_KEY))
    return Modal(truncate_text(f"Change {resolution.name}", 45), fields)


def _describe_position(view: UseViewModel, position: Position) -> str:
    resolution = view.use.resolution
    name = resolution.strikes[position[0]].name
    index = amendments.get_attempt(resolution, position).target_index
    return name if index is None else f"{name} on {get_participant_name(view, index)}"


def _build_ruling(view: UseViewModel) -> tuple[str, list[Component]]:
    """Return the question and the buttons of the first decision that the use waits for."""
    use, primary = view.use, ButtonStyle.primary
    positions = amendments.list_positions(use.resolution)
    if amendment := use.pending_amendment:
        strike = use.resolution.strikes[positions[amendment.attempt_number][0]]
        amount_noun = "damage" if strike.damage else "healing"
        requests = [
            amendment.roll_bonus and f"add {amendment.roll_bonus} to the roll",
            amendment.amount_bonus and f"add {amendment.amount_bonus} to the {amount_noun}",
            "make it critical" * amendment.is_critical,
        ]
        subject = _describe_position(view, positions[amendment.attempt_number])
        text = f"The player asks to {' and '.join(filter(None, requests))} ({subject})."
        return escape_and_truncate(text, 400) + " A GM decides.", [
            build_button(
                "Apply", routes.RULE_ON_AMENDMENT(use.id, use.revision, True), style=primary
            ),
            build_button("Decline", routes.RULE_ON_AMENDMENT(use.id, use.revision, False)),
        ]
    if position := amendments.find_undecided_position(use.resolution):
        number = positions.index(position)
        return f"GM: does {escape_and_truncate(_describe_position(view, position), 200)} hit?", [
            build_button("Hit", routes.RULE_ON_HIT(use.id, number, True), style=primary),
            build_button("Miss", routes.RULE_ON_HIT(use.id, number, False)),
        ]
    if any(use.entries[index].is_waiting for index in view.participants):
        return "The target's player or a GM decides.", [
            build_button("Apply", routes.ANSWER_CONSENT(use.id, True), style=primary),
            build_button("Decline", routes.ANSWER_CONSENT(use.id, False)),
        ]
    return "", []


def _build_extra_buttons(view: UseViewModel) -> list[Component]:
    use_id = view.use.id
    return [
        build_button(
            truncate_text(offer.name, 30) + (f" {offer.slot_level}" if offer.slot_level else ""),
            routes.REPEAT_ATTACK(use_id)
            if offer.is_repeat
            else routes.ADD_EXTRA(use_id, get_action_key(offer.name), offer.slot_level or 0),
            style=ButtonStyle.success,
        )
        for offer in sorted(list_extra_offers(view), key=lambda offer: offer.slot_level or 0)[
            :_MAX_EXTRA_BUTTONS
        ]
    ]


def _build_editing_buttons(view: UseViewModel) -> list[Component | None]:
    use = view.use
    is_amendable = use.resolution.amendment_count < amendments.MAX_AMENDMENTS and any(
        strike.damage or strike.healing or attempt.attack or attempt.save
        for strike in use.resolution.strikes
        for attempt in strike.attempts
    )
    return [
        build_button("Change", routes.AMEND(use.id)) if is_amendable else None,
        build_undo_button(use.id if use.has_undo else None),
    ]


def _get_accent(view: UseViewModel) -> AccentColor:
    attempts = [attempt for strike in view.use.resolution.strikes for attempt in strike.attempts]
    if attempts and all(map(damage.is_missed, attempts)):
        return AccentColor.MUTED
    if any(entry.effects.total_damage for entry in view.use.entries):
        return AccentColor.DANGER
    has_healing = any(entry.effects.total_healing for entry in view.use.entries)
    return AccentColor.SUCCESS if has_healing else AccentColor.DEFAULT
