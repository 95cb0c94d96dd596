"""Parse the line of bonuses that a player enters from their rulebook."""

import re

from rules import dice
from rules.common.errors import UserError
from rules.common.line_parsing import parse_entries
from rules.common.text import find_closest_name, format_list, normalize_name, resolve_name
from rules.game_system.reserved_names import BONUSES_LABEL, OTHER_OPTION
from rules.game_system.system import GameSystem
from rules.sheet.custom_names import is_variable_name
from rules.sheet.model import Bonus, Profile

MAX_BONUS = 1000
MAX_BONUS_DICE = 20
_MAX_TRAIT_NAME_LENGTH = 32
_MIN_PREFIX_LENGTH = 3
_NAME_WITH_STAT_PATTERN = re.compile(r"(.+?) ?\((.+)\)")


def parse_bonuses(system: GameSystem, line: str) -> tuple[Bonus, ...]:
    """Return one bonus per name in `line`.

    The amounts of a repeated name, such as one from a race and one from an element, are summed.
    """
    bonuses: dict[str, Bonus] = {}
    example = f"{system.score_constraints.stats[0]} +3"
    for input_name, amounts in parse_entries(line, example, system.spellings):
        target, stat = _resolve_target(system, input_name)
        amount, _, per_level = amounts.partition("/")
        if per_level and target not in system.file.resources:
            raise UserError(
                f"Only a resource takes a gain for each level. Give {target} one number."
            )
        if existing_bonus := bonuses.get(normalize_name(target)):
            amount = f"{existing_bonus.amount}+{amount}"
            per_level = "+".join(filter(None, (existing_bonus.per_level, per_level)))
            target, stat = existing_bonus.target, stat or existing_bonus.stat
        gain = per_level and _normalize_amount(target, per_level)
        bonuses[normalize_name(target)] = Bonus(
            target, _normalize_amount(target, amount), gain, stat
        )
    return tuple(bonuses.values())


def _resolve_target(system: GameSystem, input_name: str) -> tuple[str, str]:
    """Return the bonus target for `input_name`, and the base stat if it defines a new trait."""
    stat_match = _NAME_WITH_STAT_PATTERN.fullmatch(input_name)
    name = stat_match[1] if stat_match else input_name
    for spelling in (input_name, name):
        if canonical_name := system.spellings.get(normalize_name(spelling)):
            return canonical_name, ""
    prefix_matches = [
        stat
        for stat in system.score_constraints.stats
        if normalize_name(stat).startswith(normalize_name(input_name))
    ]
    if len(prefix_matches) == 1 and len(input_name) >= _MIN_PREFIX_LENGTH:
        return prefix_matches[0], ""
    if stat_match is None and (
        suggestion := find_closest_name(name, system.spellings, cutoff=0.75)
    ):
        raise UserError(
            f"There is nothing called “{name}”. Did you mean {suggestion}? To add a new trait, give"
            f" its stat too, like “{name} ({system.score_constraints.stats[0]}) +1”."
        )
    is_reserved = is_variable_name(system, name)
    if len(name) > _MAX_TRAIT_NAME_LENGTH or is_reserved or not dice.is_usable_name(name):
        raise UserError(f"“{name[:40]}” can't be a trait's name. Use a short name made of words.")
    stat = (
        resolve_name(stat_match[2], system.score_constraints.spellings, "stat")
        if stat_match
        else ""
    )
    return name[0].upper() + name[1:], stat


def _normalize_amount(target: str, amount: str) -> str:
    """Return the canonical notation of `amount`, so that equivalent inputs compare equal."""
    expr = dice.parse_formula(amount.replace("++", "+").replace("+-", "-").lstrip("+"))
    bounds = dice.compute_bounds(expr)
    if not bounds or max(map(abs, bounds)) > MAX_BONUS or dice.count_dice(expr) > MAX_BONUS_DICE:
        raise UserError(
            f"The bonus to {target} is too large. The most is {MAX_BONUS:,}, from up to"
            f" {MAX_BONUS_DICE} dice."
        )
    return dice.format_notation(expr).replace(" ", "") if dice.has_dice(expr) else str(bounds[0])


def list_required_resources(system: GameSystem, profile: Profile) -> list[str]:
    """Return the resources that every listed option grants, for each detail answered with Other."""
    resource_names: list[str] = []
    for label, detail in system.file.details.items():
        if profile.details.get(label) == OTHER_OPTION:
            resources_by_option = [
                set(map(system.resolve_name, option.resources))
                for option in detail.options.values()
            ]
            resource_names += [
                name
                for name in system.file.resources
                if all(name in option_resources for option_resources in resources_by_option)
            ]
    return list(dict.fromkeys(resource_names))


def parse_bonus_answer(system: GameSystem, profile: Profile, line: str) -> tuple[Bonus, ...]:
    bonuses = parse_bonuses(system, line)
    bonus_targets = {bonus.target for bonus in bonuses}
    if missing_resources := [
        name for name in list_required_resources(system, profile) if name not in bonus_targets
    ]:
        raise UserError(
            f"{BONUSES_LABEL} still needs your dice for {format_list(missing_resources)}, at"
            f" creation and for each level, like “{missing_resources[0]} d10/d6”."
        )
    return bonuses
