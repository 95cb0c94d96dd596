"""Change a resource of a character or a foe."""

from copy import replace

from rules import dice
from rules.combat.foe_sheets import get_foe_health_resource
from rules.combat.participants import Participant
from rules.common.errors import UserError
from rules.common.text import normalize_name
from rules.dice.nodes import Number
from rules.game_system.field_types import MAX_NUMBER
from rules.rolls.recorder import RollRecorder
from rules.sheet import resources
from rules.sheet.resources import ChangeExpression, Direction, ResourceUpdate

_HEALTH_SPELLINGS = frozenset({"hp", "hit points", "health"})


def resolve_resource(participant: Participant, input_text: str) -> str:
    """Resolve `input_text`. A foe's hit points also have their usual names, in any game."""
    if participant.foe:
        health, spelling = get_foe_health_resource(participant.system), normalize_name(input_text)
        name = participant.evaluator.spellings.get(spelling)
        if name == health or (name is None and spelling in _HEALTH_SPELLINGS):
            return health
    return resources.resolve_resource(participant.evaluator, input_text)


def roll_amount(change: ChangeExpression, recorder: RollRecorder, label: str) -> ChangeExpression:
    """Return `change` with its dice rolled, so that one roll can serve several participants."""
    if change.direction is None:
        raise UserError("Put - before the amount to lose it, + to gain it, or = to set it.")
    if not dice.has_dice(change.amount):
        return change
    return replace(change, amount=Number(recorder.roll_total(change.amount, label)))


def apply_change(
    participant: Participant, resource: str, change: ChangeExpression, recorder: RollRecorder
) -> ResourceUpdate:
    """Apply `change`. Setting a foe's hit points above their maximum raises the maximum."""
    foe = participant.foe
    if foe and resource == get_foe_health_resource(participant.system):
        if change.direction is Direction.SET:
            change = roll_amount(change, recorder, resource)
            value = min(recorder.roll_total(change.amount, resource), MAX_NUMBER)
            foe = replace(foe, maximum=max(foe.maximum or 1, value))
            participant = replace(participant, subject=foe)
        else:
            _require_hit_points(participant)
    return resources.apply_change(participant.evaluator, resource, change, recorder)


def _require_hit_points(participant: Participant) -> None:
    if participant.foe and participant.foe.maximum is None:
        raise UserError(f"{participant.name} has no hit points yet. Give it some first, like =10.")


def compute_damage(participant: Participant, update: ResourceUpdate) -> int:
    """Return the loss of health in `update`, including what was absorbed or went past 0."""
    *absorbed_changes, change = update.changes
    health = participant.health_resource
    rule = participant.evaluator.resource_rules.get(health or "")
    is_overflow = (
        rule and rule.overflows_to and health in [entry.resource for entry in absorbed_changes]
    )
    if change.resource != health and not is_overflow:
        return 0
    absorbed_amount = -sum(absorbed_change.amount for absorbed_change in absorbed_changes)
    return max(0, change.before - change.unclamped + absorbed_amount)
