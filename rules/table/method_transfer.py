"""Carry a table's house methods and barred methods over to a game with another ID."""

from copy import replace
from itertools import islice

from rules.common.text import normalize_name
from rules.game_system.system import GameSystem
from rules.table.house_methods import MAX_EXTRA_METHODS
from rules.table.model import HouseRules, Table


def transfer_methods(table: Table, system: GameSystem) -> HouseRules:
    """Return the house rules of `table`, with its game's method settings applied to `system`.

    A method of `system` is barred if it has the key or the name of a barred one.
    """
    house_rules, old_system = table.house_rules, table.fixed_game
    if old_system is None or old_system.id == system.id:
        return house_rules
    extra_methods = table.get_extra_methods(old_system)
    extra_methods |= house_rules.extra_methods.get(system.id, {})
    extra_methods = dict(islice(extra_methods.items(), MAX_EXTRA_METHODS))
    allowed_methods = table.get_allowed_methods(old_system)
    old_barred_names = {
        key: normalize_name(method.name)
        for key, method in table.get_all_methods(old_system).items()
        if key not in allowed_methods
    }
    barred_keys = tuple(
        key
        for key, method in {**system.file.methods, **extra_methods}.items()
        if key in old_barred_names
        or normalize_name(method.name) in old_barred_names.values()
        or key in house_rules.barred_methods.get(system.id, ())
    )
    return replace(
        house_rules,
        extra_methods=house_rules.extra_methods | {system.id: extra_methods},
        barred_methods=house_rules.barred_methods | {system.id: barred_keys},
    )
