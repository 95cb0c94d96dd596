"""Validate a system file's creatures."""

from collections.abc import Iterator

from rules import dice
from rules.common.errors import UserError
from rules.common.text import normalize_name
from rules.game_system.creature_schema import HIT_POINTS_PATTERN, Creature
from rules.game_system.field_types import KeyPath
from rules.game_system.system import GameSystem
from rules.validation.problems import ValidationProblem, format_unknown_name

_MAX_BONUS_LENGTH = 100


def find_creature_problems(system: GameSystem) -> Iterator[ValidationProblem]:
    for name, creature in system.file.creatures.items():
        path = ("creatures", name)
        if creature.hp and not (
            HIT_POINTS_PATTERN.fullmatch(creature.hp) and creature.hp.strip("0 ")
        ):
            yield ValidationProblem(
                (*path, "hp"), 'Give a number from 1, or plain dice such as "2d8 + 2".'
            )
        yield from _find_initiative_problems((*path, "initiative"), creature.initiative)
        yield from _find_number_problems(system, (*path, "numbers"), creature)


def _find_initiative_problems(path: KeyPath, bonus: str) -> Iterator[ValidationProblem]:
    if len(bonus) > _MAX_BONUS_LENGTH:
        yield ValidationProblem(path, f"Use {_MAX_BONUS_LENGTH} characters at most.")
    elif bonus:
        try:
            dice.parse_formula(bonus)
        except UserError:
            yield ValidationProblem(path, "Give a bonus to the roll, such as 2 or -1.")


def _find_number_problems(
    system: GameSystem, path: KeyPath, creature: Creature
) -> Iterator[ValidationProblem]:
    file = system.file
    spellings = system.filter_spellings(file.stats, file.traits, file.values, file.resources)
    dedicated_keys = {system.health_resource: "hp"}
    if file.combat.defence:
        dedicated_keys[system.spellings.get(normalize_name(file.combat.defence))] = "defence"
    for spelling, number in creature.numbers.items():
        name = spellings.get(normalize_name(spelling))
        if name is None:
            message = format_unknown_name("name", spelling, spellings)
        elif name in dedicated_keys and name not in file.stats:
            message = f"Give this beside numbers, as {dedicated_keys[name]} = {number}."
        elif name in file.resources and number < 0:
            message = "A resource's maximum is 0 or more."
        else:
            continue
        yield ValidationProblem((*path, spelling), message)
