"""Compute the outcome of an attempt: whether it hit, and the damage that the target takes."""

from collections import Counter
from collections.abc import Iterable, Mapping

from rules import dice
from rules.combat.actions.model import Amount, Attempt, StoredRoll, Strike
from rules.dice.binding import rewrite_tree
from rules.dice.nodes import Dice, Explode, Number, list_terms
from rules.game_system.action_schema import CombatRules
from rules.game_system.action_syntax import join_terms


def get_verdict(attempt: Attempt) -> bool | None:
    """Return whether the attack hit or, without one, the save failed. None is undecided."""
    if attempt.ruling is not None:
        return attempt.ruling
    if attempt.attack:
        return attempt.is_made_critical or attempt.attack.result.passed
    if attempt.save:
        return None if attempt.save.result.passed is None else not attempt.save.result.passed
    return True


def is_missed(attempt: Attempt) -> bool:
    return attempt.attack is not None and get_verdict(attempt) is False


def is_critical(attempt: Attempt) -> bool:
    if not (attempt.attack and get_verdict(attempt)):
        return False
    result = attempt.attack.result
    is_rolled_critical = bool(result.passed and result.is_critical)
    return attempt.is_made_critical or attempt.attack.is_always_critical or is_rolled_critical


def is_saved(attempt: Attempt) -> bool:
    if attempt.save and not attempt.attack:
        return get_verdict(attempt) is False
    return bool(attempt.save and attempt.save.result.passed)


def build_critical_expression(rules: CombatRules, expr: dice.Expr) -> dice.Expr | None:
    """Return what a critical hit adds to `expr`, unless that depends on the rolled total."""
    dice_terms = [(sign, term) for sign, term in list_terms(expr) if dice.has_dice(term)]
    if not dice_terms or rules.critical not in ("double dice", "add maximum"):
        return None
    dice_expr = join_terms(dice_terms)
    return dice_expr if rules.critical == "double dice" else Number(get_maximum_total(dice_expr))


def get_maximum_total(expr: dice.Expr) -> int:
    """Return the total of `expr` with each die on its highest face, and no explosion."""

    def replace_dice(node: dice.Expr) -> dice.Expr | None:
        if not isinstance(node, Dice):
            return None
        plain_operators = tuple(op for op in node.operators if not isinstance(op, Explode))
        bounds = dice.compute_bounds(Dice(node.count, node.sides, plain_operators, node.fudge))
        return Number(bounds[1] if bounds else 0)

    return dice.evaluate_formula(rewrite_tree(expr, replace_dice), lambda _: 0)


def create_damage(rules: CombatRules, damage_type: str, expr: dice.Expr, source: str) -> Amount:
    critical_expr = build_critical_expression(rules, expr)
    critical_roll = StoredRoll.from_expression(critical_expr) if critical_expr else None
    return Amount(
        StoredRoll.from_expression(expr), damage_type, source, critical_roll, rules.critical
    )


def compute_amount(amount: Amount, *, is_critical_hit: bool) -> int:
    total = amount.roll.replay_result().total
    if not is_critical_hit:
        return total
    if amount.critical_roll:
        return total + amount.critical_roll.replay_result().total
    if amount.critical_rule == "maximum":
        return max(total, get_maximum_total(amount.roll.expr))
    return total * 2 if amount.critical_rule == "double total" else total


def compute_damage(strike: Strike, attempt: Attempt) -> dict[str, int]:
    """Return the damage by type after the critical rule and the save, before resistance."""
    if is_missed(attempt):
        return {}
    damage = _sum_by_type(attempt, (entry for entry in strike.damage if not entry.is_save_damage))
    save_damage = _sum_by_type(attempt, (entry for entry in strike.damage if entry.is_save_damage))
    # After a hit, a save without `half` or `save_damage` prevents only the condition.
    if not save_damage and (strike.is_half_on_save or not attempt.attack):
        damage, save_damage = {}, damage
    if is_saved(attempt):
        save_damage = _halve_damage(save_damage) if strike.is_half_on_save else {}
    return dict(Counter(damage) + Counter(save_damage))


def _sum_by_type(attempt: Attempt, amounts: Iterable[Amount]) -> dict[str, int]:
    totals = Counter[str]()
    for amount in amounts:
        totals[amount.damage_type] += compute_amount(amount, is_critical_hit=is_critical(attempt))
    return {damage_type: max(0, total) for damage_type, total in totals.items()}


def compute_healing(strike: Strike, attempt: Attempt) -> int:
    if is_missed(attempt):
        return 0
    return max(0, sum(amount.roll.replay_result().total for amount in strike.healing))


def _halve_damage(damage: Mapping[str, int]) -> dict[str, int]:
    """Halve each type so that only the sum is rounded down."""
    halved_damage, remainder = {}, 0
    for damage_type, amount in damage.items():
        halved_damage[damage_type], remainder = divmod(amount + remainder, 2)
    return halved_damage
