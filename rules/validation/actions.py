"""Validate a system file's actions and combat rules."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from rules.common.errors import UserError
from rules.common.text import index_spellings, normalize_name
from rules.dice import has_dice
from rules.game_system import action_syntax
from rules.game_system.action_schema import Action, ActionSource, Amounts
from rules.game_system.field_types import KeyPath, Section
from rules.game_system.predicates import parse_predicate
from rules.game_system.system import GameSystem
from rules.validation.problems import ValidationProblem, format_unknown_name


def find_action_problems(system: GameSystem) -> Iterator[ValidationProblem]:
    """Report mistakes in everything but formulas, which `iter_action_formulas` supplies."""
    yield from _find_combat_problems(system)
    actions = list(_iter_actions(system))
    spellings = index_spellings(path[-1] for path, _ in actions)
    for path, action in actions:
        for key, message in _find_field_problems(system, action, spellings):
            yield ValidationProblem((*path, key), message)


def iter_action_formulas(system: GameSystem) -> Iterator[tuple[KeyPath, str, bool]]:
    """Yield the path and text of each formula, and whether it may roll dice."""
    for name, formula in system.file.spellcasting.slots.items():
        yield ("spellcasting", "slots", name), formula, False
    for path, section in _iter_sections(system.file, ()):
        if isinstance(section, ActionSource):
            for key in ("attack_bonuses", "damage_bonuses"):
                for tag, formula in getattr(section, key).items():
                    yield (*path, key, tag), formula or "0", False
        if isinstance(section, Amounts):
            yield (*path, "damage"), section.damage, True
            yield (*path, "save_damage"), section.save_damage, True
            yield (*path, "healing"), section.healing, True
            yield (*path, "strikes"), section.strikes, False
        if isinstance(section, Action):
            yield from _iter_embedded_formulas(system, path, section)


def _iter_embedded_formulas(
    system: GameSystem, path: KeyPath, action: Action
) -> Iterator[tuple[KeyPath, str, bool]]:
    """Yield the formulas within `attack`, `cost` and `save`, skipping a malformed field."""
    if action.attack and normalize_name(action.attack) not in action_syntax.index_check_spellings(
        system
    ):
        yield (*path, "attack"), action.attack, True
    if cost := _parse_cost(system, action.cost):
        yield (*path, "cost"), cost[1], False
    with suppress(UserError):
        if action.save:
            yield (*path, "save"), action_syntax.parse_save(system, action.save).difficulty, False


def _iter_sections(value: object, path: KeyPath) -> Iterator[tuple[KeyPath, Section]]:
    """Yield each section that the file writes, at any depth."""
    if isinstance(value, Section):
        yield path, value
        for key in filter(value.model_fields_set.__contains__, type(value).model_fields):
            yield from _iter_sections(getattr(value, key), (*path, key))
    elif isinstance(value, Mapping):
        for key, child in value.items():
            yield from _iter_sections(child, (*path, str(key)))


def _iter_actions(system: GameSystem) -> Iterator[tuple[KeyPath, Action]]:
    for path, section in _iter_sections(system.file, ()):
        if isinstance(section, Action):
            yield path, section


def _parse_cost(system: GameSystem, text: str) -> tuple[str, str] | None:
    """Parse `text`, loading the compendium's items only if it names no resource."""
    if not text:
        return None
    cost = action_syntax.parse_cost(text, system.filter_spellings(system.resource_rules))
    return cost or action_syntax.parse_cost(text, system.items.spellings)


def _find_combat_problems(system: GameSystem) -> Iterator[ValidationProblem]:
    file, resources = system.file, system.filter_spellings(system.resource_rules)
    references = [
        (("combat", "health"), file.combat.health, "resource", resources),
        (("combat", "attack"), file.combat.attack, "check rule", index_spellings(file.checks)),
        (
            ("combat", "defence"),
            file.combat.defence,
            "value",
            system.filter_spellings(file.values, file.traits, file.stats),
        ),
        *(
            (("spellcasting", "slots", name), name, "resource", resources)
            for name in file.spellcasting.slots
        ),
        *(
            (("spellcasting", "exact_slots"), name, "resource", resources)
            for name in file.spellcasting.exact_slots
        ),
    ]
    for path, name, noun, spellings in references:
        if name and normalize_name(name) not in spellings:
            yield ValidationProblem(path, format_unknown_name(noun, name, spellings))


def _find_field_problems(
    system: GameSystem, action: Action, action_spellings: Mapping[str, str]
) -> Iterator[tuple[str, str]]:
    if action.resource:
        resources = system.filter_spellings(system.resource_rules)
        if normalize_name(action.resource) not in resources:
            yield "resource", format_unknown_name("resource", action.resource, resources)
    if action.cost and not _parse_cost(system, action.cost):
        yield "cost", "This names no resource or item. Write its name, then the amount: “Ki 1”."
    for name in action.includes:
        if normalize_name(name) not in action_spellings:
            yield "includes", format_unknown_name("action", name, action_spellings)
    if action.adds_to and not action.damage:
        yield "adds_to", "This adds nothing. Give it a damage."
    if action.save_damage and not (action.attack and action.save):
        yield "save_damage", "This needs an attack and a save. Add them, or write it as damage."
    if action.rounds and not (action.condition or action.concentration):
        yield "rounds", "This is how long a condition or concentration lasts. Add one of them."
    yield from _find_syntax_problems(system, action)


def _find_syntax_problems(system: GameSystem, action: Action) -> Iterator[tuple[str, str]]:
    try:
        if action.save:
            action_syntax.parse_save(system, action.save)
    except UserError as error:
        yield "save", str(error)
    try:
        if action.requires and any(
            map(has_dice, parse_predicate(system, action.requires).operands)
        ):
            yield "requires", "A requirement can't roll dice. Compare numbers on the sheet."
    except UserError as error:
        yield "requires", str(error)
