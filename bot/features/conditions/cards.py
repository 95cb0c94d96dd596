"""Cards for changed conditions, and for a save that is due."""

from collections.abc import Iterator

from bot.features.characters.sheets.cards.save_buttons import build_save_buttons
from bot.features.characters.undo.cards import build_undo_button
from bot.features.conditions.service.changes import ConditionsViewModel
from bot.features.participants.cards import format_status_changes
from bot.ui.components import (
    AccentColor,
    Card,
    build_button_rows,
    build_card,
    format_subtext,
)
from bot.ui.widgets.lists import escape_and_truncate
from rules.combat.participants import Participant
from rules.common.text import find_closest_name, format_list
from rules.game_system.condition_summary import list_condition_effects
from rules.game_system.system import GameSystem
from rules.sheet import concentration
from rules.sheet.conditions import list_condition_labels
from rules.sheet.dying import DyingState
from rules.sheet.model import CONCENTRATING

_MAX_NOTE_LENGTH = 400
_MAX_CHANGES_LENGTH = 2400


def build_change_card(view: ConditionsViewModel) -> Card:
    target, saved = view.first_target, view.saved
    notes = [] if view.is_removal else list(_describe_condition(target.system, view.name))
    if view.immune_names:
        notes.append(f"Normally immune: {format_list(view.immune_names)}")
    return build_card(
        format_status_changes(saved.status_changes, _MAX_CHANGES_LENGTH)
        or t"**{target.name}** · {view.name} is unchanged.",
        *(format_subtext(escape_and_truncate(note, _MAX_NOTE_LENGTH)) for note in notes),
        build_button_rows(build_undo_button(saved.undo_id)),
    )


def _describe_condition(system: GameSystem, name: str) -> Iterator[str]:
    if condition := system.conditions.find_entry(name):
        # A compendium's text restates the effects at length, and /lookup shows it.
        effects = list_condition_effects(condition)
        if condition.text and (name in system.file.conditions or not effects):
            yield " ".join(condition.text.split())
        if effects:
            yield " · ".join(effects)
    elif name not in (CONCENTRATING, DyingState.STABLE) and system.conditions.entries:
        suggestion = find_closest_name(name, system.conditions.spellings, cutoff=0.75)
        advice = f" Did you mean {suggestion}?" if suggestion else ""
        yield f"It isn't in this game's list, so it changes no rolls.{advice}"


def build_closed_prompt(caster: Participant) -> Card:
    is_due = bool(concentration.get_pending_saves(caster.sheet))
    status = "offered again below" if is_due else "no longer due"
    return build_card(
        t"**{caster.name}** · The concentration save is {status}.", accent=AccentColor.MUTED
    )


def build_save_prompt(participant: Participant) -> Card:
    """Build the card that offers the save that `participant` is due, or says that none is."""
    evaluator = participant.evaluator
    buttons = build_save_buttons(participant.id, evaluator)
    if not buttons:
        return build_card(t"**{participant.name}** has no save to roll.", accent=AccentColor.MUTED)
    if pending_saves := concentration.get_pending_saves(participant.sheet):
        subject = participant.sheet.conditions[CONCENTRATING].subject
        difficulty = concentration.compute_difficulty(evaluator, pending_saves[0])
        status = "must save to keep concentrating" + (f" on {subject}" if subject else "")
        status += "" if difficulty is None else f" · difficulty {difficulty}"
    else:
        status = f"· {list_condition_labels(evaluator)[0]}"
    return build_card(
        t"**{participant.name}** {status}", build_button_rows(*buttons), accent=AccentColor.PENDING
    )
