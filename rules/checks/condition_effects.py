"""The effects of conditions on one check or attack."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from rules import dice
from rules.common.text import format_list, normalize_name
from rules.dice.nodes import Labelled, Negation
from rules.game_system.condition_schema import ALL_CHECKS, ATTACKS, ATTACKS_AGAINST, Condition
from rules.game_system.condition_subjects import expand_subject
from rules.rolls.model import AdvantageMode
from rules.sheet.conditions import collect_active_conditions
from rules.sheet.equipment import iter_equipped_items
from rules.sheet.evaluator import SheetEvaluator


@dataclass(frozen=True, slots=True)
class ConditionEffects:
    """Each tuple of strings holds the labels of the conditions that have that effect."""

    advantages: tuple[str, ...] = ()
    disadvantages: tuple[str, ...] = ()
    failures: tuple[str, ...] = ()
    criticals: tuple[str, ...] = ()
    bonuses: tuple[dice.Expr, ...] = ()
    """Bound, and labelled with their conditions."""

    def __add__(self, other: ConditionEffects) -> ConditionEffects:
        return ConditionEffects(
            self.advantages + other.advantages,
            self.disadvantages + other.disadvantages,
            self.failures + other.failures,
            self.criticals + other.criticals,
            self.bonuses + other.bonuses,
        )

    def resolve_advantage(self, requested_mode: AdvantageMode | None) -> AdvantageMode | None:
        """Combine with `requested_mode`. Any advantage and any disadvantage cancel."""
        has_advantage = bool(self.advantages) or requested_mode is AdvantageMode.ADVANTAGE
        has_disadvantage = bool(self.disadvantages) or requested_mode is AdvantageMode.DISADVANTAGE
        if has_advantage == has_disadvantage:
            return None
        return AdvantageMode.ADVANTAGE if has_advantage else AdvantageMode.DISADVANTAGE

    def format_suffix(self, requested_mode: AdvantageMode | None) -> str:
        """Return the end of a roll's title, such as " with disadvantage (Poisoned)", or ""."""
        mode, labels = self.resolve_advantage(requested_mode), self.advantages + self.disadvantages
        if self.failures:
            return f", an automatic failure ({format_list(self.failures)})"
        if not labels:
            return f" with {mode}" if mode else ""
        edge_text = f" with {mode}" if mode else ", advantage and disadvantage cancel"
        return f"{edge_text} ({format_list(dict.fromkeys(labels))})"


_NO_EFFECTS = ConditionEffects()


def collect_check_effects(evaluator: SheetEvaluator, check_name: str) -> ConditionEffects:
    """Return the effects of the sheet's conditions and items on the check `check_name`."""
    system = evaluator.system
    item_names = tuple(
        name
        for name, item in iter_equipped_items(system, evaluator.sheet)
        if check_name in system.expand_names(item.disadvantage)
    )
    conditions = collect_active_conditions(evaluator)
    effects = _collect_effects(evaluator, conditions, {ALL_CHECKS}, check_name)
    return effects + ConditionEffects(disadvantages=item_names) if item_names else effects


def collect_attack_effects(
    attacker: SheetEvaluator,
    target: SheetEvaluator | None,
    tags: Collection[str] = (),
    check_name: str | None = None,
) -> ConditionEffects:
    """Return the effects of both sides' conditions on an attack that has `tags`."""
    effects = _NO_EFFECTS
    if conditions := collect_active_conditions(attacker):
        subjects = {ALL_CHECKS, *_list_subjects(ATTACKS, tags)}
        effects = _collect_effects(attacker, conditions, subjects, check_name)
    if target and (conditions := collect_active_conditions(target)):
        subjects = _list_subjects(ATTACKS_AGAINST, tags)
        effects += _collect_effects(target, conditions, subjects, None, "target ")
    return effects


def _list_subjects(subject: str, tags: Iterable[str]) -> set[str]:
    return {subject, *(f"{normalize_name(tag)} {subject}" for tag in tags)}


def _collect_effects(
    evaluator: SheetEvaluator,
    conditions: Mapping[str, Condition],
    keywords: set[str],
    check_name: str | None,
    label_prefix: str = "",
) -> ConditionEffects:
    system = evaluator.system

    def is_selected(subject: str) -> bool:
        return normalize_name(subject) in keywords or check_name in expand_subject(system, subject)

    effects = _NO_EFFECTS
    for name, condition in conditions.items():
        label = label_prefix + name
        effects += ConditionEffects(
            (label,) * any(map(is_selected, condition.advantage)),
            (label,) * any(map(is_selected, condition.disadvantage)),
            (label,) * any(map(is_selected, condition.fails)),
            (label,) * any(map(is_selected, condition.critical)),
            tuple(
                _bind_bonus(evaluator, formula, label)
                for subject, formula in condition.bonuses.items()
                if is_selected(subject)
            ),
        )
    return effects


def _bind_bonus(evaluator: SheetEvaluator, formula: str, label: str) -> dice.Expr:
    expr = evaluator.system.parse_formula(formula)
    expr = dice.bind_names(expr, evaluator.get_value)
    label = label.replace("[", "(").replace("]", ")")
    if isinstance(expr, Negation):
        return Negation(Labelled(expr.operand, label))
    return Labelled(expr, label)
