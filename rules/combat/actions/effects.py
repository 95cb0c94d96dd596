"""Compute and apply what a resolved action does to each participant."""

from copy import replace
from dataclasses import dataclass

from rules.combat.actions import costs, damage
from rules.combat.actions.model import Attempt, Cost, Resolution, Strike
from rules.combat.actions.resolution import ACTOR_INDEX
from rules.combat.participants import Participant
from rules.combat.resistances import Resistances, collect_resistances
from rules.common.text import index_spellings, normalize_name
from rules.sheet import concentration, conditions, diff, resources
from rules.sheet.model import CONCENTRATING, AppliedCondition, Sheet


@dataclass(frozen=True, slots=True)
class Impact:
    """One strike's effect on one target. The amounts are not clamped to its health."""

    damage: int = 0
    healing: int = 0
    is_critical: bool = False
    resource: str = ""
    condition: str = ""
    rounds: int | None = None
    notes: tuple[str, ...] = ()
    retained_condition: str = ""
    """The target's condition that the strike's own was not allowed to replace."""
    blocked_condition: str = ""
    """The strike's condition, if `retained_condition` is set."""


@dataclass(frozen=True, slots=True)
class Effects:
    impacts: tuple[Impact, ...] = ()
    costs: tuple[Cost, ...] = ()
    concentration_subject: str = ""
    concentration_rounds: int | None = None

    @property
    def total_damage(self) -> int:
        return sum(impact.damage for impact in self.impacts)

    @property
    def total_healing(self) -> int:
        return sum(impact.healing for impact in self.impacts)

    @property
    def needs_consent(self) -> bool:
        return any(impact.damage or impact.condition for impact in self.impacts)


def compute_effects(
    resolution: Resolution,
    index: int,
    participant: Participant,
    resistances: Resistances | None = None,
) -> Effects:
    """Return the effects on `participant`, which is at `index`. Undecided attempts have none.

    `resistances` defaults to the participant's current ones.
    """
    resistances = resistances or collect_resistances(participant)
    impacts = tuple(
        _compute_impact(participant, resistances, strike, attempt)
        for strike in resolution.strikes
        for attempt in strike.attempts
        if attempt.target_index == index and damage.get_verdict(attempt) is not None
        if not damage.is_missed(attempt)
    )
    if index != ACTOR_INDEX:
        return Effects(impacts)
    subject = resolution.name * resolution.needs_concentration
    return Effects(impacts, resolution.costs, subject, resolution.concentration_rounds)


def apply_effects(
    participant: Participant,
    effects: Effects,
    concentration_id: int | None,
    actor_id: int | None = None,
) -> Participant:
    """Return `participant` after `effects`. `concentration_id` holds the new conditions."""
    if effects.costs:
        participant = participant.replace_sheet(
            costs.pay_costs(participant.evaluator, effects.costs)
        )
    if effects.concentration_subject:
        applied = AppliedCondition(
            effects.concentration_rounds,
            concentration_id=concentration_id,
            subject=effects.concentration_subject,
        )
        participant = _add_condition(participant, CONCENTRATING, applied)
    for impact in effects.impacts:
        resource = _find_resource(participant, impact.resource)
        for amount in (-impact.damage, impact.healing):
            if amount and resource:
                update = resources.apply_amount(
                    participant.evaluator, resource, amount, is_critical=impact.is_critical
                )
                participant = participant.replace_sheet(update.sheet)
        if impact.condition:
            applied = AppliedCondition(
                impact.rounds,
                concentration_id=concentration_id,
                source_id=actor_id if participant.foe else None,
            )
            participant = _add_condition(participant, impact.condition, applied)
    return participant


def remove_conditions(effects: Effects) -> Effects:
    impacts = tuple(replace(impact, condition="") for impact in effects.impacts)
    return replace(effects, impacts=impacts)


def block_replacing_conditions(
    effects: Effects, applied_effects: Effects, target: Participant, actor_id: int
) -> Effects:
    """Return `effects` without the conditions that would replace one that `actor_id` did not add.

    A condition that `applied_effects` has already added or blocked keeps that outcome.
    """
    retained_names = {
        impact.condition or impact.blocked_condition: impact.retained_condition
        for impact in applied_effects.impacts
    }

    def block_condition(impact: Impact) -> Impact:
        if not impact.condition:
            return impact
        if (retained_name := retained_names.get(impact.condition)) is None:
            foreign_names = (
                name
                for name in conditions.list_replaced_conditions(target.evaluator, impact.condition)
                if target.sheet.conditions[name].source_id != actor_id
            )
            retained_name = next(foreign_names, "")
        if not retained_name:
            return impact
        return replace(
            impact,
            condition="",
            retained_condition=retained_name,
            blocked_condition=impact.condition,
        )

    return replace(effects, impacts=tuple(map(block_condition, effects.impacts)))


def omit_ended_conditions(effects: Effects, applied_effects: Effects, sheet: Sheet) -> Effects:
    """Return `effects` without the conditions of `applied_effects` that `sheet` no longer has."""
    active_names = index_spellings(sheet.conditions)
    ended_names = {
        impact.condition
        for impact in applied_effects.impacts
        if normalize_name(impact.condition) not in active_names
    }
    impacts = tuple(
        replace(impact, condition="") if impact.condition in ended_names else impact
        for impact in effects.impacts
    )
    if applied_effects.concentration_subject and CONCENTRATING not in sheet.conditions:
        effects = replace(effects, concentration_subject="")
    return replace(effects, impacts=impacts)


def restore_condition_progress(
    after: Participant, effects: Effects, latest: Participant, applied_effects: Effects
) -> Participant:
    """Return `after` with the countdowns and the rolled concentration saves of `latest`.

    `after` is `latest` with `applied_effects` reverted and `effects` applied in their place.
    """
    names = [impact.condition for impact in applied_effects.impacts]
    names += [CONCENTRATING] * bool(applied_effects.concentration_subject)
    spellings, sheet = index_spellings(names), after.sheet
    continued_conditions = {
        name: applied
        for name, applied in latest.sheet.conditions.items()
        if normalize_name(name) in spellings and name in sheet.conditions
    }
    sheet = replace(sheet, conditions=sheet.conditions | continued_conditions)
    has_saves = CONCENTRATING in sheet.conditions and after.system.file.concentration
    if has_saves and CONCENTRATING in latest.sheet.conditions:
        pending_saves, rolled_count = list(concentration.get_pending_saves(latest.sheet)), 0
        for amount in _list_health_damage(latest, applied_effects):
            if amount in pending_saves:
                pending_saves.remove(amount)
            else:
                rolled_count += 1
        pending_saves += _list_health_damage(after, effects)[rolled_count:]
        sheet = concentration.set_pending_saves(sheet, tuple(pending_saves))
    return after.replace_sheet(sheet)


def _list_health_damage(participant: Participant, effects: Effects) -> list[int]:
    health = participant.health_resource
    return [
        impact.damage
        for impact in effects.impacts
        if impact.damage and health and _find_resource(participant, impact.resource) == health
    ]


def describe_changes(before: Participant, after: Participant) -> tuple[str, ...]:
    """Describe the changes in public terms, which for a foe include no number."""
    status_changes = conditions.describe_status_changes(before.evaluator, after.evaluator)
    if after.foe:
        has_new_health = before.foe and before.foe.hit_points != after.foe.hit_points
        return (*[str(after.state)] * bool(after.state and has_new_health), *status_changes)
    resource_changes = diff.list_resource_changes(before.evaluator, after.evaluator)
    return (*map(diff.format_value_change, resource_changes), *status_changes)


def _compute_impact(
    target: Participant, resistances: Resistances, strike: Strike, attempt: Attempt
) -> Impact:
    amounts = damage.compute_damage(strike, attempt)
    total, notes = resistances.adjust_damage(target.system.file.combat, amounts, strike.tags)
    condition = "" if damage.is_saved(attempt) else strike.condition
    if condition and resistances.is_immune(target.system, condition):
        condition, notes = "", [*notes, f"immune to {condition}"]
    healing = damage.compute_healing(strike, attempt)
    if (total or healing) and not _find_resource(target, strike.resource):
        notes.append(f"has no {strike.resource or 'hit points'} to change")
    return Impact(
        total,
        healing,
        damage.is_critical(attempt),
        strike.resource,
        condition,
        strike.rounds,
        tuple(notes),
    )


def _find_resource(participant: Participant, spelling: str) -> str | None:
    if not spelling:
        return participant.health_resource
    names = participant.system.expand_name(spelling)
    return next((name for name in names if name in participant.evaluator.resource_rules), None)


def _add_condition(participant: Participant, name: str, applied: AppliedCondition) -> Participant:
    return participant.replace_sheet(conditions.add_condition(participant.evaluator, name, applied))
