"""Summarize an action with its sheet's numbers."""

from collections.abc import Iterator

from rules import dice
from rules.common.errors import UserError
from rules.common.text import format_count, format_signed_number
from rules.sheet.actions import SheetAction


def describe_action(action: SheetAction, slot_level: int | None = None) -> str:
    """Return a one-line summary with the sheet's current numbers."""
    try:
        return ", ".join(filter(None, _iter_summary_parts(action, slot_level)))
    except UserError:
        return "uses a name that the sheet no longer has"


def _iter_summary_parts(action: SheetAction, slot_level: int | None) -> Iterator[str]:
    entry = action.entry
    yield " + ".join(entry.includes)
    if entry.repeats:
        yield format_count(action.count_strikes(), "more attack")
    elif (strike_count := action.count_strikes(slot_level)) > 1:
        yield f"{strike_count} times"
    if entry.attack:
        bonus, dice_bonuses = action.attack_bonus
        terms = [action.attack_check or "", *map(_format_dice, dice_bonuses)]
        terms += [format_signed_number(bonus)] * bool(bonus or not any(terms))
        yield f"{' '.join(filter(None, terms))} to hit"
    if save := action.save:
        difficulty = action.get_save_difficulty()
        difficulty_text = "" if difficulty is None else f" against {difficulty}"
        yield save.check + difficulty_text + " for half" * save.is_half
    yield "+" * bool(entry.adds_to) + " + ".join(
        f"{_format_dice(expr)} {damage_type or 'damage'}"
        for damage_type, expr in action.bind_amounts("damage", slot_level).items()
    )
    yield from (
        f"{_format_dice(expr)} {damage_type or 'damage'} on a failed save"
        for damage_type, expr in action.bind_amounts("save_damage", slot_level).items()
    )
    yield from (
        f"heals {_format_dice(expr)}"
        for expr in action.bind_amounts("healing", slot_level).values()
    )
    if entry.condition and entry.condition != action.name:
        yield entry.condition
    if cost := action.get_cost():
        yield f"costs {cost[1]} {cost[0]}"


def _format_dice(expr: dice.Expr) -> str:
    if not dice.has_dice(expr) and (bounds := dice.compute_bounds(expr)) and bounds[0] == bounds[1]:
        return str(bounds[0])
    notation = dice.format_notation(expr, include_labels=False).replace(" ", "")
    return notation.replace("+-", "-").replace("--", "+")
