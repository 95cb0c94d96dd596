"""The text of a use's card. It never includes a defence, or a foe's hit points."""

from collections.abc import Iterator

from bot.features.actions.service.saving import UseViewModel
from bot.features.actions.state import Consent, ParticipantEntry
from bot.ui.components import format_subtext
from bot.ui.text import escape_markdown, format_markdown, get_utf16_length, truncate_text
from bot.ui.widgets.dice_text import format_breakdown
from bot.ui.widgets.inline_lists import join_nonbreaking_items, join_with_dots
from bot.ui.widgets.lists import escape_and_truncate, format_entries
from rules.combat.actions import damage
from rules.combat.actions.model import Amount, Attempt, StoredCheck, StoredRoll, Strike
from rules.combat.actions.resolution import ACTOR_INDEX
from rules.common.text import format_number

_MAX_NAME_LENGTH = 40
_MAX_BREAKDOWN_LENGTH = 250


def get_participant_name(view: UseViewModel, index: int) -> str:
    participant = view.participants.get(index)
    return participant.name if participant else "Someone who left"


def format_body(view: UseViewModel, max_length: int) -> list[str]:
    """Return the rolls, then the results. The dice are omitted if they exceed `max_length`."""
    entries = [
        (index, entry)
        for index, entry in enumerate(view.use.entries)
        if entry.effects.impacts or entry.changes
    ]
    entries.sort(key=lambda pair: pair[0] == ACTOR_INDEX)
    result_lines = format_entries(
        entries, lambda pair, length: _format_result(view, *pair, length), max_length // 2
    )
    max_length -= get_utf16_length("\n".join(result_lines))
    lines = [line for strike in view.use.resolution.strikes for line in _iter_lines(view, strike)]
    if get_utf16_length("\n".join(lines)) > max_length:
        lines = [line for line in lines if not line.startswith("-# ")]
        lines.append(format_subtext("/dice log shows the dice."))
    while get_utf16_length("\n".join(lines)) > max_length:
        del lines[-2]
    return [*lines, *result_lines]


def _iter_lines(view: UseViewModel, strike: Strike) -> Iterator[str]:
    prefix = "" if strike.name == view.use.resolution.name else escape_markdown(strike.name)
    for attempt in strike.attempts:
        index = attempt.target_index
        name = "" if index is None else _format_name(view, index)
        if attempt.attack:
            subject = join_with_dots(prefix, f"at {name}" if name else "To hit")
            yield join_with_dots(
                f"{subject[0].upper()}{subject[1:]}: {_format_total(attempt.attack)}",
                _format_attack_verdict(attempt),
            )
            yield _format_check_dice(attempt.attack)
        if attempt.save:
            yield join_with_dots(
                f"{name}, {escape_markdown(strike.save_check)}: {_format_total(attempt.save)}",
                _format_save_verdict(attempt),
            )
            yield _format_check_dice(attempt.save)
        elif strike.save_check and index is None:
            yield escape_markdown(format_save(strike))
    is_critical = any(map(damage.is_critical, strike.attempts))
    if not all(map(damage.is_missed, strike.attempts)):
        yield from _iter_amount_lines("Damage", strike.damage, is_critical=is_critical)
        yield from _iter_amount_lines("Healing", strike.healing, is_critical=False)
    if strike.condition and strike.attempts[0].target_index is None:
        yield format_markdown(t"Condition: {strike.condition}")


def format_save(strike: Strike) -> str:
    difficulty = "" if strike.save_difficulty is None else f" against {strike.save_difficulty}"
    return strike.save_check + difficulty + " for half" * strike.is_half_on_save


def _format_name(view: UseViewModel, index: int) -> str:
    return escape_and_truncate(get_participant_name(view, index), _MAX_NAME_LENGTH)


def _format_total(check: StoredCheck) -> str:
    total = check.result.total
    return f"**{format_number(check.roll.replay_result().total if total is None else total)}**"


def _format_attack_verdict(attempt: Attempt) -> str:
    verdict = damage.get_verdict(attempt)
    outcome = escape_markdown(attempt.attack.result.outcome) if attempt.attack else ""
    if verdict is None:
        return join_with_dots(outcome, "" if attempt.target_index is None else "a GM decides")
    label = "**Critical hit**" if damage.is_critical(attempt) else "**Hit**" if verdict else "Miss"
    is_redundant = outcome.lower() in ("hit", "miss", "critical hit")
    return join_with_dots(label, "" if is_redundant else outcome)


def _format_save_verdict(attempt: Attempt) -> str:
    if not attempt.attack and damage.get_verdict(attempt) is None:
        return "a GM decides"
    return "Saves" if damage.is_saved(attempt) else "**Fails**"


def _format_check_dice(check: StoredCheck) -> str:
    late_bonuses = (f"then {_format_dice(bonus)} added" for bonus in check.late_bonuses)
    text = _format_dice(check.roll) + escape_and_truncate(check.note, _MAX_BREAKDOWN_LENGTH)
    return format_subtext(", ".join([text, *late_bonuses]))


def _format_dice(roll: StoredRoll) -> str:
    return format_breakdown(roll.replay_result(), max_length=_MAX_BREAKDOWN_LENGTH)


def _iter_amount_lines(
    noun: str, amounts: tuple[Amount, ...], *, is_critical: bool
) -> Iterator[str]:
    if not amounts:
        return
    totals: dict[str, int] = {}
    for amount in amounts:
        total = damage.compute_amount(amount, is_critical_hit=is_critical)
        totals[amount.damage_type] = totals.get(amount.damage_type, 0) + total
    yield f"{noun}: " + " + ".join(
        f"**{max(0, total)}** {escape_and_truncate(damage_type, _MAX_NAME_LENGTH)}".rstrip()
        for damage_type, total in totals.items()
    )
    for amount in amounts:
        text = _format_dice(amount.roll)
        if is_critical and amount.critical_roll:
            text += f" + {_format_dice(amount.critical_roll)} critical"
        elif is_critical and amount.critical_rule in ("maximum", "double total"):
            text += f", critical: {amount.critical_rule}"
        yield format_subtext(f"{escape_markdown(amount.source)}: {text}" if amount.source else text)


def _format_result(view: UseViewModel, index: int, entry: ParticipantEntry, max_length: int) -> str:
    effects = entry.effects
    notes = dict.fromkeys(note for impact in effects.impacts for note in impact.notes)
    parts = [
        *[f"{effects.total_damage} damage"] * bool(effects.total_damage or notes),
        *[f"{effects.total_healing} healing"] * bool(effects.total_healing),
        *notes,
        *dict.fromkeys(
            f"keeps {impact.retained_condition}, which only a GM can replace"
            for impact in effects.impacts
            if impact.retained_condition
        ),
    ]
    if entry.is_applied:
        parts += entry.changes
    else:
        parts += dict.fromkeys(impact.condition for impact in effects.impacts if impact.condition)
        status = "waits for Apply" if index in view.participants else "not applied"
        parts.append("declined" if entry.consent is Consent.DECLINED else status)
    text = f"**{_format_name(view, index)}**: "
    parts = [escape_markdown(part) for part in parts or ["no change"]]
    # A truncated part could display a wrong number, so whole parts are dropped.
    while len(parts) > 1 and get_utf16_length(text + join_nonbreaking_items(*parts)) > max_length:
        parts.pop()
    return truncate_text(text + join_nonbreaking_items(*parts), max_length)
