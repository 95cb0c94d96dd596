"""Set a table's game and allowed methods, and parse the methods that a GM adds without a file."""

import re
from collections.abc import Collection
from itertools import count

from rules import dice
from rules.common.errors import UserError
from rules.common.line_parsing import normalize_symbols, parse_integer
from rules.common.text import format_list, normalize_name, normalize_whitespace
from rules.game_system.field_types import MAX_NUMBER
from rules.game_system.methods import AnyMethod
from rules.game_system.methods.array import ArrayMethod
from rules.game_system.methods.point_buy import MAX_COSTS, PointBuyMethod
from rules.game_system.methods.roll import RollMethod
from rules.game_system.system import GameSystem
from rules.table.model import Table
from rules.table.settings_changes import SettingsChange, build_house_rules_change
from rules.validation.playability import validate_method

MAX_EXTRA_METHODS = 8
MAX_METHOD_NAME_LENGTH = 32
MAX_FORMULA_LENGTH = 60


def set_game(table: Table, game: str | None) -> SettingsChange:
    if game is None:
        return build_house_rules_change(table, "let players choose their game", game=None)
    if game not in table.available_systems:
        raise UserError("That game is no longer at this table. Open /table settings again.")
    return build_house_rules_change(
        table, f"set the game to {table.available_systems[game].name}", game=game
    )


def require_game(table: Table) -> GameSystem:
    system = table.fixed_game
    if system is None:
        raise UserError("Methods belong to a game, so choose the table's in /table settings first.")
    return system


def set_allowed_methods(table: Table, keys: Collection[str]) -> SettingsChange:
    system = require_game(table)
    methods = table.get_all_methods(system)
    names = [method.name for key, method in methods.items() if key in keys]
    if not names:
        raise UserError("Players need at least one method. Choose one or more.")
    barred_methods = table.house_rules.barred_methods | {
        system.id: tuple(key for key in methods if key not in keys)
    }
    return build_house_rules_change(
        table, f"allowed the methods {format_list(names)}", barred_methods=barred_methods
    )


def require_method_capacity(table: Table) -> GameSystem:
    """Return the table's game.

    Raise `UserError` if it has none, or already has `MAX_EXTRA_METHODS` extra methods.
    """
    system = require_game(table)
    if len(table.get_extra_methods(system)) >= MAX_EXTRA_METHODS:
        raise UserError(f"A table adds at most {MAX_EXTRA_METHODS} methods. Remove one first.")
    return system


def add_method(table: Table, method: AnyMethod, requested_name: str) -> SettingsChange:
    """Add `method` as `requested_name`.

    If that is blank, use `method.name`, numbered if it is already in use.
    """
    system = require_method_capacity(table)
    validate_method(system, method)
    name = _choose_unique_name(table, method.name, normalize_whitespace(requested_name))
    method = method.model_copy(update={"name": name})
    # Keys are never reused, so a stale button cannot start a different method.
    extra_methods = table.get_extra_methods(system) | {f"house_{table.settings.revision}": method}
    return _build_extra_methods_change(
        table, extra_methods, f"added the method {method.name}: {method.format_description()}"
    )


def remove_method(table: Table, key: str) -> SettingsChange:
    system = require_game(table)
    extra_methods = table.get_extra_methods(system)
    if key not in extra_methods:
        raise UserError("That method is already gone. Open /table settings again.")
    method = extra_methods.pop(key)
    if list(table.get_allowed_methods(system)) == [key]:
        raise UserError(f"{method.name} is the only method allowed. Allow another first.")
    return _build_extra_methods_change(table, extra_methods, f"removed the method {method.name}")


def parse_dice_method(input_text: str, *, assign: bool) -> RollMethod:
    formula = dice.format_notation(
        dice.parse_formula(normalize_whitespace(input_text)), include_labels=False
    )
    if len(formula) > MAX_FORMULA_LENGTH:
        raise UserError(
            f"A method's dice take at most {MAX_FORMULA_LENGTH} characters. Simplify them."
        )
    name = f"{formula} {'assigned' if assign else 'in order'}"
    return RollMethod(
        name=name if len(name) <= MAX_METHOD_NAME_LENGTH else "House dice",
        dice=formula,
        assign=assign,
    )


def parse_array_method(input_text: str) -> ArrayMethod:
    scores = sorted(_parse_integer_list(input_text, "Each score"), reverse=True)
    return ArrayMethod(name="House array", scores=tuple(scores))


def parse_point_buy_method(
    points_text: str, lowest_score_text: str, costs_text: str
) -> PointBuyMethod:
    budget = _parse_bounded_integer(points_text, "Points")
    lowest_score = _parse_bounded_integer(lowest_score_text, "The lowest score")
    costs = _parse_integer_list(costs_text, "Each cost")
    if budget < 1:
        raise UserError("Players need at least 1 point to spend. Give more points.")
    if not 2 <= len(costs) <= MAX_COSTS or lowest_score + len(costs) > MAX_NUMBER:
        raise UserError(
            f"Give 2 to {MAX_COSTS} costs: the lowest score's, the next one's and so on."
        )
    return PointBuyMethod(
        name="House point buy", points=budget, costs=dict(enumerate(costs, lowest_score))
    )


def _build_extra_methods_change(
    table: Table, extra_methods: dict[str, AnyMethod], description: str
) -> SettingsChange:
    house_rules, available_systems = table.house_rules, table.available_systems
    retained_methods = {
        game: methods
        for game, methods in house_rules.extra_methods.items()
        if game in available_systems
    }
    return build_house_rules_change(
        table, description, extra_methods=retained_methods | {require_game(table).id: extra_methods}
    )


def _choose_unique_name(table: Table, default_name: str, requested_name: str) -> str:
    methods = table.get_all_methods(require_game(table))
    used_names = {*methods, *(normalize_name(method.name) for method in methods.values())}
    if len(requested_name) > MAX_METHOD_NAME_LENGTH:
        raise UserError(
            f"That name is {len(requested_name):,} characters,"
            f" and the most is {MAX_METHOD_NAME_LENGTH}."
        )
    if normalize_name(requested_name) in used_names:
        raise UserError(f"There is already a method called {requested_name}. Choose another name.")
    candidates = (
        default_name if suffix == 1 else f"{default_name[: MAX_METHOD_NAME_LENGTH - 3]} {suffix}"
        for suffix in count(1)
    )
    return requested_name or next(
        name for name in candidates if normalize_name(name) not in used_names
    )


def _parse_integer_list(line: str, field_label: str) -> list[int]:
    list_text = normalize_symbols(line).strip().strip("[]().")
    return [
        _parse_bounded_integer(item, field_label)
        for item in re.split(r"(?:[\s,;/|]|\band\b)+", list_text)
        if item
    ]


def _parse_bounded_integer(input_text: str, field_label: str) -> int:
    value = parse_integer(input_text, field_label)
    if abs(value) > MAX_NUMBER:
        raise UserError(f"{field_label} can be at most {MAX_NUMBER:,}, above or below zero.")
    return value
