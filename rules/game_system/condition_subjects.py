"""Resolve the subjects that a condition's effects name."""

from rules.common.text import normalize_name
from rules.game_system.caching import cache_per_system
from rules.game_system.condition_schema import ALL_CHECKS, ATTACKS, ATTACKS_AGAINST
from rules.game_system.named_checks import list_additional_checks
from rules.game_system.system import GameSystem


def is_keyword_subject(subject: str) -> bool:
    key = " " + normalize_name(subject)
    return key.lstrip() == ALL_CHECKS or key.endswith((f" {ATTACKS}", f" {ATTACKS_AGAINST}"))


@cache_per_system
def expand_subject(system: GameSystem, subject: str) -> frozenset[str]:
    """Return the canonical names that `subject` selects, as a name, a group or a check rule."""
    key = normalize_name(subject)
    rules = [rule for name, rule in system.file.checks.items() if normalize_name(name) == key]
    return frozenset(
        (
            *system.expand_name(subject),
            *(name for rule in rules for name in system.expand_names(rule.used_for)),
            *(
                check.name
                for check in list_additional_checks(system)
                if any(check.rule is rule for rule in rules)
                or key in map(normalize_name, (check.name, *check.aliases))
            ),
        )
    )
