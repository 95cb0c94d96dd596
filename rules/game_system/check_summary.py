"""Summarize a system's check rules, ranks and rules of creation as readable text."""

from collections.abc import Iterator

from rules import dice
from rules.common.text import format_list, format_number, normalize_name
from rules.game_system.check_schema import CheckRule, Degree
from rules.game_system.named_checks import collect_rule_names
from rules.game_system.predicates import TARGET_VARIABLE, parse_predicate
from rules.game_system.reserved_names import DIFFICULTY_VARIABLE, VALUE_VARIABLE
from rules.game_system.schema import Pick
from rules.game_system.system import GameSystem


def iter_check_sections(system: GameSystem) -> Iterator[tuple[str, list[str]]]:
    """Yield the heading and items of each section. A section can be empty."""
    file = system.file
    yield "Checks", list(_summarize_rule(system, file.check))
    for name, rule in file.checks.items():
        usages = (("Used for", rule.used_for), ("An extra check for", rule.also_for))
        items = [f"{prefix} {format_list(names)}" for prefix, names in usages if names]
        yield name, [*items, *_summarize_rule(system, rule)]
    yield "Ranks", [f"{name} adds {formula}" for name, formula in file.ranks.items()]
    yield "Limits and choices", [*_summarize_creation(system), *_summarize_points(system)]
    yield "Random tables", [f"{name} ({table.dice})" for name, table in file.random.items()]


def _summarize_rule(system: GameSystem, rule: CheckRule) -> Iterator[str]:
    is_variable = normalize_name(rule.target) in (DIFFICULTY_VARIABLE, VALUE_VARIABLE)
    comparison = f", and pass if it is {rule.passes} {'the ' * is_variable}{rule.target}"
    yield f"Roll {rule.roll}{comparison * _is_target_used(system, rule)}"
    yield from (f"If {when}, roll {formula}" for when, formula in rule.cases.items())
    if VALUE_VARIABLE in collect_rule_names(system, rule):
        value_description = "stat's modifier" if system.has_modifiers else "stat's score"
        trait_text = ", or the trait" if system.file.traits else ""
        yield f"The {VALUE_VARIABLE} is the {value_description}{trait_text}"
    if rule.difficulty is not None:
        yield f"Usual difficulty {format_number(rule.difficulty)}"
    optional_items = (
        ("With no dice, roll", rule.empty_pool),
        ("The total counts as", rule.total),
        ("A bonus adds to the", rule.bonus_to),
    )
    yield from (f"{prefix} {text}" for prefix, text in optional_items if text)
    yield from (f"{row}: {outcome}" for row, outcome in rule.outcomes.items())
    yield from (_format_degree(name, degree) for name, degree in rule.degrees.items())
    yield from (f"One step better if {text}" for text in rule.step_up)
    yield from (f"One step worse if {text}" for text in rule.step_down)


def _is_target_used(system: GameSystem, rule: CheckRule) -> bool:
    """Return False if the degrees decide every result without the target."""
    is_decided = any(not degree.when for degree in rule.degrees.values()) and all(
        degree.passes is not None for degree in rule.degrees.values()
    )
    return not is_decided or any(
        TARGET_VARIABLE in dice.collect_names(operand)
        for _, text in rule.predicates
        for operand in parse_predicate(system, text, reads_roll=True).operands
    )


def _format_degree(name: str, degree: Degree) -> str:
    return f"{name} if {degree.when}" if degree.when else f"Otherwise {name}"


def _summarize_creation(system: GameSystem) -> Iterator[str]:
    file = system.file
    yield from (_format_pick(name, pick) for name, pick in file.creation.picks.items())
    for label, detail in file.details.items():
        if detail.random:
            yield f"{label} is rolled on {detail.random}"
        for name, option in detail.options.items():
            if option.requires:
                yield f"{name} needs {option.requires}"


def _summarize_points(system: GameSystem) -> Iterator[str]:
    for name, points in system.file.points.items():
        if points.step > 1:
            yield f"{name}: each adds {points.step}"
        if points.among:
            yield f"{name}: only for {format_list(points.among)}"
        if points.only_trained:
            yield f"{name}: only for trained traits"
        if points.max_each:
            yield f"{name}: at most {points.max_each} on each"
        if points.max_value:
            yield f"{name}: raise nothing above {points.max_value}"


def _format_pick(name: str, pick: Pick) -> str:
    return f"{name}: choose {pick.count} of {format_list(pick.names or pick.among)}"
