"""Validate the keys of resources and rests."""

from collections.abc import Iterator

from rules.common.text import index_spellings, normalize_name
from rules.game_system.reserved_names import RECOVER_ALL
from rules.game_system.rests import expand_resource_name
from rules.game_system.schema import Resource, Rest
from rules.game_system.system import GameSystem
from rules.validation.names import iter_options
from rules.validation.problems import ValidationProblem, format_unknown_name


def find_resource_problems(system: GameSystem) -> Iterator[ValidationProblem]:
    for name, rule in system.file.resources.items():
        yield from _find_rule_problems(system, name, rule)
    for name, rest in system.file.rests.items():
        yield from _find_rest_problems(system, name, rest)
        yield from _find_spend_problems(system, name, rest)


def _find_rule_problems(
    system: GameSystem, name: str, rule: Resource
) -> Iterator[ValidationProblem]:
    path = ("resources", name)
    if rule.unlimited and rule.formula:
        yield ValidationProblem(
            (*path, "formula"),
            f"“formula” is a maximum, and {name} is unlimited. For the amount that it starts with,"
            " write “initial” instead.",
        )
    lookups = index_spellings(system.file.lookups)
    if rule.lookup and normalize_name(rule.lookup) not in lookups:
        yield ValidationProblem(
            (*path, "lookup"), format_unknown_name("lookup", rule.lookup, lookups)
        )
    if rule.initial and not rule.unlimited and not _has_maximum(system, name, rule):
        yield ValidationProblem(
            (*path, "initial"),
            f"{name} has no maximum. Give it a “formula”, or write unlimited = true.",
        )
    if rule.absorbs_for:
        yield from _find_absorption_problems(system, name, rule.absorbs_for)
    if rule.overflows_to:
        yield from _find_overflow_problems(system, name, rule.overflows_to)


def _find_overflow_problems(
    system: GameSystem, name: str, target_spelling: str
) -> Iterator[ValidationProblem]:
    path, rules = ("resources", name, "overflows_to"), system.resource_rules
    target = system.filter_spellings(rules).get(normalize_name(target_spelling))
    if target is None:
        yield ValidationProblem(path, _format_unknown_resource(system, target_spelling))
    elif rules[target].overflows_to or rules[target].absorbs_for:
        yield ValidationProblem(
            path, f"{target} has “overflows_to” or “absorbs_for” itself. Name one with neither."
        )


def _has_maximum(system: GameSystem, name: str, rule: Resource) -> bool:
    return bool(rule.formula or rule.start or rule.per_level) or any(
        system.spellings.get(normalize_name(spelling)) == name
        for _, option in iter_options(system.file)
        for section in (option.resources, option.bonuses, *option.at_level.values())
        for spelling in section
    )


def _find_absorption_problems(
    system: GameSystem, name: str, target_spelling: str
) -> Iterator[ValidationProblem]:
    path, rules = ("resources", name, "absorbs_for"), system.resource_rules
    spellings = system.filter_spellings(rules)
    if normalize_name(target_spelling) not in spellings:
        yield ValidationProblem(path, _format_unknown_resource(system, target_spelling))
        return
    chain = [name]
    while target := spellings.get(normalize_name(rules[chain[-1]].absorbs_for or "")):
        if target in chain:
            circle = " absorbs for ".join([*chain, target])
            yield ValidationProblem(path, f"These go in a circle: {circle}. Change one of them.")
            return
        chain.append(target)


def _find_rest_problems(system: GameSystem, name: str, rest: Rest) -> Iterator[ValidationProblem]:
    path, rests = ("rests", name), index_spellings(system.file.rests)
    if rest.is_empty and system.file.format > 1:
        yield ValidationProblem(
            path, 'This rest changes nothing. Say what it restores, as in recover = { HP = "all" }.'
        )
    if rest.includes and normalize_name(rest.includes) not in rests:
        yield ValidationProblem(
            (*path, "includes"), format_unknown_name("rest", rest.includes, rests)
        )
    seen_names = set()
    for key in ("recover", "reduce", "reset", "recover_shared"):
        for spelling in getattr(rest, key):
            entry_path, members = (*path, key, spelling), expand_resource_name(system, spelling)
            entry_name = system.spellings.get(normalize_name(spelling), spelling)
            unlimited_names = [item for item in members if system.resource_rules[item].unlimited]
            is_refill = key == "recover" and normalize_name(rest.recover[spelling]) == RECOVER_ALL
            if not members:
                yield ValidationProblem(entry_path, _format_unknown_resource(system, spelling))
            elif entry_name in seen_names:
                yield ValidationProblem(entry_path, f"{entry_name} is here twice. Keep one.")
            elif is_refill and unlimited_names:
                yield ValidationProblem(
                    entry_path,
                    f"{unlimited_names[0]} has no maximum to refill to. Give an amount, or list it"
                    " under “reset”.",
                )
            seen_names.add(entry_name)


def _find_spend_problems(system: GameSystem, name: str, rest: Rest) -> Iterator[ValidationProblem]:
    spellings = system.filter_spellings(system.resource_rules)
    for cost, gains in rest.spend.items():
        path = ("rests", name, "spend", cost)
        for entry_path, spelling in ((path, cost), *(((*path, gain), gain) for gain in gains)):
            if normalize_name(spelling) not in spellings:
                message = format_unknown_name("resource", spelling, spellings)
                yield ValidationProblem(entry_path, message)


def _format_unknown_resource(system: GameSystem, spelling: str) -> str:
    if (name := system.spellings.get(normalize_name(spelling))) in system.file.stats:
        return f"{name} is a stat. Give it takes_damage = true, or name a resource."
    groups = index_spellings(rule.group for rule in system.resource_rules.values() if rule.group)
    return format_unknown_name(
        "resource", spelling, groups | system.filter_spellings(system.resource_rules)
    )
