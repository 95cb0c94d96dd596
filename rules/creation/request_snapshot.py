"""Build and compare the snapshots on which a GM's ruling is based."""

import json
from collections import Counter
from copy import replace
from hashlib import sha256
from typing import NamedTuple

from rules.character.draft import count_relevant_erasures, describe_import, list_manual_values
from rules.character.editing import describe_proposal, diff_proposal
from rules.character.model import Character, CharacterStatus
from rules.character.request import Request, RequestSnapshot, RequestType
from rules.game_system.methods.distribution import compute_total_distribution
from rules.game_system.ruling import Ruling
from rules.sheet.evaluator import SheetEvaluator

_CHECKSUM_LENGTH = 16


class _Heading(NamedTuple):
    system_name: str
    method_name: str | None
    import_source: str | None
    ordinal: int


class _Facts(NamedTuple):
    """The parts of a sheet that a request displays. None or empty means not displayed."""

    name: str | None = None
    status: CharacterStatus | None = None
    level: int | None = None
    details: tuple[tuple[str, str], ...] = ()
    values: tuple[tuple[str, str], ...] = ()


def build_snapshot(
    character: Character, request_type: RequestType, rulings: tuple[Ruling, ...]
) -> RequestSnapshot:
    system, draft = character.system, character.draft
    heading = _Heading(
        system.name,
        draft.method.name if draft.method else None,
        draft.import_source if draft.imported_sheet else None,
        character.ordinal,
    )
    facts = _collect_facts(character, request_type)
    is_change = request_type is RequestType.CHANGE
    # The text is formatted from these values alone, so the checksum covers all that it displays.
    displayed_values = (heading, facts, diff_proposal(character) if is_change else None)
    snapshot = RequestSnapshot(
        _format_heading(heading),
        rulings,
        facts=_format_facts(facts),
        checksum=sha256(json.dumps(displayed_values).encode()).hexdigest()[:_CHECKSUM_LENGTH],
    )
    if is_change:
        update = character.imported_update
        warnings = (f"The whole sheet is from {update.source}", *update.notes) if update else ()
        return replace(
            snapshot, manual_values=describe_proposal(character), import_warnings=warnings
        )
    is_restart = request_type is RequestType.RESTART
    snapshot = replace(
        snapshot,
        scores=_list_scores(character, request_type),
        attempts=draft.attempts,
        manual_values=() if is_restart else list_manual_values(system, draft),
        import_warnings=draft.import_warnings if request_type is RequestType.APPROVAL else (),
        advice=system.file.creation.advice if request_type is RequestType.DICE else "",
    )
    return _add_dice(character, snapshot if is_restart else _add_history(character, snapshot))


def has_same_values(request: Request, snapshot: RequestSnapshot) -> bool:
    """Return whether `snapshot` differs from `request.snapshot` in wording at most."""
    stored_snapshot = request.snapshot
    if not stored_snapshot.checksum:
        # The stored text is the only record of the values.
        return replace(snapshot, checksum="") == stored_snapshot
    snapshot = replace(snapshot, heading=stored_snapshot.heading, facts=stored_snapshot.facts)
    if request.request_type is RequestType.CHANGE:
        snapshot = replace(snapshot, manual_values=stored_snapshot.manual_values)
    return snapshot == stored_snapshot


def _add_history(character: Character, snapshot: RequestSnapshot) -> RequestSnapshot:
    """Add the earlier rulings and erasures that are relevant to a draft's request."""
    draft = character.draft
    held_counts: Counter[Ruling] = Counter()
    used_counts: Counter[Ruling] = Counter()
    for grant in draft.grants:
        if grant.remaining_uses or grant.awaits_roll:
            held_counts[grant.kind] += grant.remaining_uses
        if grant.use_count:
            used_counts[grant.kind] += grant.use_count
    return replace(
        snapshot,
        held_grants=tuple(held_counts.items()),
        used_grants=tuple(used_counts.items()),
        removed_values=tuple(
            value for value in draft.approved_values if value not in snapshot.manual_values
        ),
        erasure_count=count_relevant_erasures(character.system, draft),
    )


def _add_dice(character: Character, snapshot: RequestSnapshot) -> RequestSnapshot:
    draft, constraints = character.draft, character.system.score_constraints
    if not (draft.method and draft.scores and draft.has_rolled):
        return snapshot
    if character.posted_sheet and draft.scores.assigned.keys() != set(constraints.stats):
        return snapshot  # The sheet was migrated to a system with different stats.
    distribution = compute_total_distribution(draft.method.get_formulas(constraints))
    return replace(
        snapshot,
        dice=tuple(score_roll.total for score_roll in draft.scores.rolls),
        fraction_below=distribution.get_probability_below(draft.scores.rolled_total),
        fraction_above=distribution.get_probability_above(draft.scores.rolled_total),
    )


def _list_scores(character: Character, request_type: RequestType) -> tuple[tuple[str, int], ...]:
    system, draft = character.system, character.draft
    is_dice_request = request_type is RequestType.DICE
    # A dice request omits scores that the player can still reassign.
    if is_dice_request and not draft.is_fixed_order:
        return ()
    scores, evaluator = draft.sheet.scores, SheetEvaluator(system, draft.sheet)
    return tuple(
        (
            system.get_short_name(stat),
            scores[stat] if is_dice_request else evaluator.get_value(stat),
        )
        for stat in system.score_constraints.stats
        if stat in scores
    )


def _collect_facts(character: Character, request_type: RequestType) -> _Facts:
    if request_type is RequestType.CHANGE:
        return _Facts(character.name)
    if request_type is RequestType.RESTART:
        return _Facts(character.name, character.status)
    file, profile = character.system.file, character.sheet.profile
    details = tuple(
        (label, profile.get_display_value(label))
        for label, detail in file.details.items()
        if detail.options and label in profile.details
    )
    if request_type is RequestType.DICE:
        return _Facts(details=details)
    evaluator = character.evaluator
    values = tuple(
        (name, evaluator.format_value(name))
        for name in (*evaluator.resources, *evaluator.visible_values)
    )
    level = character.sheet.level if file.levels else None
    return _Facts(character.name, level=level, details=details, values=values)


def _format_heading(heading: _Heading) -> str:
    method_text = (
        heading.method_name or "starting again"
        if heading.import_source is None
        else describe_import(heading.import_source)
    )
    return f"{heading.system_name} · {method_text} · character {heading.ordinal}"


def _format_facts(facts: _Facts) -> tuple[str, ...]:
    if facts.status:
        return (f"{facts.name or 'An earlier character'} ({facts.status})",)
    return (
        *([] if facts.name is None else [facts.name]),
        *([] if facts.level is None else [f"Level {facts.level}"]),
        *(f"{label}: {value}" for label, value in facts.details),
        *(f"{name} {value}" for name, value in facts.values),
    )
