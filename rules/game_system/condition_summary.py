"""Describe conditions, dying and concentration as plain text."""

from collections.abc import Iterator

from rules.common.text import format_count, format_list
from rules.game_system.condition_schema import Condition, DyingRules
from rules.game_system.system import GameSystem


def list_condition_effects(condition: Condition) -> list[str]:
    subjects_by_prefix: dict[str, tuple[str, ...]] = {
        "Advantage on": condition.advantage,
        "Disadvantage on": condition.disadvantage,
        "Fails": condition.fails,
        "Critical hits with": condition.critical,
        "Resists": condition.resistant,
        "Immune to": condition.immune,
        "Vulnerable to": condition.vulnerable,
        "Also": condition.includes,
    }
    for subject, formula in condition.bonuses.items():
        prefix = f"{'' if formula.startswith(('+', '-')) else '+'}{formula} to"
        subjects_by_prefix[prefix] = (*subjects_by_prefix.get(prefix, ()), subject)
    effects = [
        f"{prefix} {format_list(subjects)}"
        for prefix, subjects in subjects_by_prefix.items()
        if subjects
    ]
    return effects + ["Ends concentration"] * condition.incapacitates


def iter_condition_sections(system: GameSystem) -> Iterator[tuple[str, list[str]]]:
    file = system.file
    source_texts = [f"Those of the {file.compendium} compendium (see /lookup)"]
    yield "Conditions", [*(source_texts if file.compendium else []), *file.conditions]
    if file.dying:
        yield f"At 0 {system.health_resource}", list(filter(None, _describe_dying(file.dying)))
    if rules := file.concentration:
        difficulty_text = f" against {rules.difficulty}" if rules.difficulty else ""
        yield "Concentration", [f"After damage, {rules.check}{difficulty_text}"]


def _describe_dying(rules: DyingRules) -> Iterator[str | None]:
    yield rules.condition
    if rules.check:
        yield f"{rules.check}: stable at {rules.successes} passed, dead at {rules.failures} failed"
    if rules.critical_failures > 1:
        yield f"A critical failure counts as {rules.critical_failures}"
    if rules.critical_healing:
        yield f"A critical success restores {rules.critical_healing}"
    if rules.damage_failures:
        yield f"Damage is {format_count(rules.damage_failures, 'failure')}"
    if rules.critical_damage_failures:
        yield f"A critical hit is {format_count(rules.critical_damage_failures, 'failure')}"
    if rules.fatal_damage:
        yield f"Damage of {rules.fatal_damage} or more past 0 kills"
