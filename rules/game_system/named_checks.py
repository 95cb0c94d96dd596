"""The checks that a system offers, each with its rule."""

from collections.abc import Iterator
from typing import NamedTuple

from rules import dice
from rules.common.text import normalize_name
from rules.dice.nodes import Dice, walk_tree
from rules.game_system import predicates
from rules.game_system.caching import cache_per_system
from rules.game_system.check_schema import CheckRule, NamedCheckRule
from rules.game_system.field_types import KeyPath
from rules.game_system.reserved_names import DIFFICULTY_VARIABLE, SCORE_VARIABLE, VALUE_VARIABLE
from rules.game_system.system import GameSystem


class NamedCheck(NamedTuple):
    name: str
    subject: str | None
    """The stat or trait that supplies `value`, or None if the rule needs none."""
    rule: CheckRule
    aliases: tuple[str, ...] = ()


def iter_check_rules(system: GameSystem) -> Iterator[tuple[KeyPath, CheckRule]]:
    yield ("check",), system.file.check
    yield from ((("checks", name), rule) for name, rule in system.file.checks.items())


@cache_per_system
def collect_formula_names(system: GameSystem, formula: str) -> frozenset[str]:
    return dice.collect_names(system.parse_formula(formula))


def collect_rule_names(system: GameSystem, rule: CheckRule) -> frozenset[str]:
    """Return the names in the roll and the target of `rule`."""
    return collect_formula_names(system, rule.roll) | collect_formula_names(system, rule.target)


def collect_outcome_names(system: GameSystem, rule: CheckRule) -> frozenset[str]:
    """Return the names in the predicates and the `total` formula of `rule`."""
    return _collect_outcome_names(system, rule.total, *[text for _, text in rule.predicates])


@cache_per_system
def _collect_outcome_names(system: GameSystem, total: str, *predicate_texts: str) -> frozenset[str]:
    names = dice.collect_names(predicates.parse_roll_formula(system, total)) if total else ()
    return frozenset(names).union(
        *(
            predicates.parse_predicate(system, text, reads_roll=True).names
            for text in predicate_texts
        )
    )


def is_difficulty_in_roll(system: GameSystem, rule: CheckRule) -> bool:
    return any(
        DIFFICULTY_VARIABLE in collect_formula_names(system, formula)
        for formula in rule.roll_formulas.values()
    )


def do_dice_depend_on_difficulty(system: GameSystem, rule: CheckRule) -> bool:
    return is_difficulty_in_roll(system, rule) or any(
        DIFFICULTY_VARIABLE in predicates.parse_predicate(system, text).names for text in rule.cases
    )


def uses_difficulty(system: GameSystem, rule: CheckRule) -> bool:
    return (
        DIFFICULTY_VARIABLE in collect_rule_names(system, rule)
        or DIFFICULTY_VARIABLE in collect_outcome_names(system, rule)
        or do_dice_depend_on_difficulty(system, rule)
    )


def needs_subject(system: GameSystem, rule: CheckRule) -> bool:
    return bool(collect_rule_names(system, rule) & {VALUE_VARIABLE, SCORE_VARIABLE})


def get_bonus_destination(system: GameSystem, rule: CheckRule) -> str | None:
    """Return the part of `rule` that a bonus is added to, or None if it takes no bonus."""
    if rule.bonus_to:
        return rule.bonus_to
    uses_value = VALUE_VARIABLE in collect_rule_names(system, rule)
    # Format 1 defines the bonus of [check] as part of `value`.
    if system.file.format == 1 and not isinstance(rule, NamedCheckRule):
        return "value" if uses_value else None
    sets_die_size = any(
        isinstance(node, Dice)
        and not isinstance(node.sides, int)
        and VALUE_VARIABLE in dice.collect_names(node.sides)
        for node in walk_tree(system.parse_formula(rule.roll))
    )
    if uses_value and not sets_die_size:
        return "value"
    return "total" if rule.is_higher_better else "target"


def get_default_rule(system: GameSystem, subject: str) -> CheckRule:
    """Return the rule for a plain check of the stat or trait `subject`."""
    return _index_default_rules(system).get(subject, system.file.check)


@cache_per_system
def _index_default_rules(system: GameSystem) -> frozendict[str, CheckRule]:
    return frozendict(
        {
            subject: rule
            for rule in system.file.checks.values()
            for subject in system.expand_names(rule.used_for)
        }
    )


@cache_per_system
def list_additional_checks(system: GameSystem) -> tuple[NamedCheck, ...]:
    """Return the checks that named rules add to the plain check of each stat and trait."""
    checks = []
    for rule_name, rule in system.file.checks.items():
        suffix = rule_name.lower() if rule_name == rule_name.capitalize() else rule_name
        for subject in system.expand_names(rule.also_for):
            aliases = tuple(
                f"{spelling} {suffix}" for spelling in system.filter_spellings({subject: None})
            )
            checks.append(NamedCheck(f"{subject} {suffix}", subject, rule, aliases))
        if not (rule.used_for or rule.also_for or needs_subject(system, rule)):
            checks.append(NamedCheck(rule_name, None, rule))
    return tuple(checks)


def get_attack_rule(system: GameSystem) -> CheckRule:
    """Return the rule for an attack that gives a bonus instead of naming a check."""
    rules = {normalize_name(name): rule for name, rule in system.file.checks.items()}
    return rules.get(normalize_name(system.file.combat.attack or ""), system.file.check)
