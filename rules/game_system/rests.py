"""Resolve what a rest does to each resource."""

from enum import Enum, auto
from typing import NamedTuple

from rules.common.text import index_spellings, normalize_name
from rules.game_system.reserved_names import RECOVER_ALL
from rules.game_system.system import GameSystem


class RestAction(Enum):
    RECOVER = auto()
    REDUCE = auto()
    RESET = auto()


class RestEffect(NamedTuple):
    action: RestAction
    amount: str = ""
    """A formula, or for `RECOVER` also `all` or `per level`."""
    shared_group: str = ""
    """The group whose members share one `amount`, in file order."""


def list_included_rests(system: GameSystem, rest_name: str) -> list[str]:
    """Return `rest_name`, followed by each rest that it includes, nearest first."""
    spellings, names = index_spellings(system.file.rests), [rest_name]
    for name in names:
        included_name = system.file.rests[name].includes
        if included_name and spellings[normalize_name(included_name)] not in names:
            names.append(spellings[normalize_name(included_name)])
    return names


def get_rest_effects(system: GameSystem, rest_name: str) -> dict[str, RestEffect]:
    """Return the effect on each resource. A rest's own effect replaces that of an included rest."""
    effects: dict[str, RestEffect] = {}
    for name in reversed(list_included_rests(system, rest_name)):
        rest = system.file.rests[name]
        if rest.is_empty:
            effects |= _get_default_effects(system)
        entries = [
            *((key, RestEffect(RestAction.RECOVER, text)) for key, text in rest.recover.items()),
            *((key, RestEffect(RestAction.REDUCE, text)) for key, text in rest.reduce.items()),
            *((key, RestEffect(RestAction.RESET)) for key in rest.reset),
        ]
        entries += (
            (key, RestEffect(RestAction.RECOVER, text, key))
            for key, text in rest.recover_shared.items()
        )
        # Groups come first, so that an entry for one resource replaces its group's.
        entries.sort(key=lambda entry: normalize_name(entry[0]) in system.spellings)
        for spelling, effect in entries:
            effects |= dict.fromkeys(expand_resource_name(system, spelling), effect)
    return effects


def expand_resource_name(system: GameSystem, spelling: str) -> list[str]:
    """Return the resource that `spelling` names, or the members of the group that it names."""
    key = normalize_name(spelling)
    if (name := system.spellings.get(key)) in system.resource_rules:
        return [name]
    return [
        member
        for member, rule in system.resource_rules.items()
        if rule.group and normalize_name(rule.group) == key
    ]


def _get_default_effects(system: GameSystem) -> dict[str, RestEffect]:
    """Return the effects of a format 1 rest that lists none: it refills whatever starts full."""
    return {
        name: RestEffect(RestAction.RECOVER, RECOVER_ALL)
        for name, rule in system.resource_rules.items()
        if rule.starts_full
    }
