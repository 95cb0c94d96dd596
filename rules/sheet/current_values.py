"""The rule for maximums: a change of maximum only caps the current value; a level adds its gain."""

from copy import replace

from rules.sheet.dying import DyingState, get_dying_state, is_down
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import DeathSaveTally, Sheet


def settle_resources(evaluator: SheetEvaluator) -> Sheet:
    """Return the sheet with each current value stored, capped at its maximum.

    Every save does this, so a stored value never follows a later change of maximum. A tally of
    death saves is cleared once health is above 0.
    """
    sheet, values = evaluator.sheet, get_stored_values(evaluator)
    if sheet.spent or sheet.current != values:
        sheet = replace(sheet, current=values, spent=frozendict())
    if sheet.death_saves not in (None, DeathSaveTally()) and not is_down(evaluator):
        return replace(sheet, death_saves=DeathSaveTally())
    return sheet


def get_stored_values(evaluator: SheetEvaluator) -> frozendict[str, int]:
    """Return the current values to store. An undamaged stat has none, so it follows its score."""
    values, stats = evaluator.current_values, evaluator.system.file.stats
    if values.keys().isdisjoint(stats):
        return values
    return frozendict(
        {
            name: value
            for name, value in values.items()
            if name not in stats or value != evaluator.get_maximum(name)
        }
    )


def add_level_gains(before: SheetEvaluator, sheet: Sheet, *, allows_loss: bool = False) -> Sheet:
    """Return `sheet` with each increase of a maximum since `before` added to the current value.

    A resource that starts below its maximum, such as stress, gains nothing. With `allows_loss`, a
    decrease is subtracted too, but does not reduce a positive value below 1.
    """
    after = SheetEvaluator(before.system, sheet)
    values = dict(get_stored_values(before))
    for name, value in values.items():
        rule = before.resource_rules[name]
        if name == before.system.health_resource and get_dying_state(before) is DyingState.DEAD:
            continue
        gain = 0
        if rule.unlimited:
            gain = after.get_value(name) - before.get_value(name)
        elif rule.starts_full:
            gain = after.get_maximum(name) - before.get_maximum(name)
        values[name] = max(value + gain, min(value, 1) if allows_loss else value)
    return settle_resources(
        SheetEvaluator(
            before.system, replace(sheet, current=frozendict(values), spent=frozendict())
        )
    )
