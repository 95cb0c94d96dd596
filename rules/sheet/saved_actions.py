"""Add and remove the actions that a player or a GM writes."""

import re
from copy import replace

from rules import dice
from rules.common.errors import UserError
from rules.common.text import index_spellings, normalize_name, normalize_whitespace, resolve_name
from rules.dice.nodes import Chain, Dice, walk_tree
from rules.game_system.action_schema import MAX_ACTIONS
from rules.game_system.named_checks import get_attack_rule
from rules.sheet.action_index import convert_saved_action
from rules.sheet.actions import SheetAction
from rules.sheet.conditions import MAX_CONDITION_NAME_LENGTH, resolve_new_condition
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.inventory import parse_entry_name
from rules.sheet.model import SavedAction, Sheet

MAX_FIELD_LENGTH = 200
_TEXT_FIELDS = ("attack", "damage", "healing", "save", "condition", "cost")
_ROUNDS_PATTERN = re.compile(r"(.+?),? (?:for )?([1-9]\d{0,2}) rounds?", re.IGNORECASE)
_TRAILING_TYPE_PATTERN = re.compile(r"(?<=[\d)]) ([^\W\d_]{3,})(?: damage)?(?= *(?:\+|$))")


def add_action(evaluator: SheetEvaluator, input_name: str, saved: SavedAction) -> tuple[str, Sheet]:
    """Return the action's name, and the sheet with it. It replaces a saved action of that name."""
    sheet, name = evaluator.sheet, parse_entry_name(input_name, "action")
    saved = _normalize_fields(evaluator, saved)
    validate_action(SheetAction(evaluator, name, convert_saved_action(saved), saved))
    actions = {
        other: action
        for other, action in sheet.actions.items()
        if normalize_name(other) != normalize_name(name)
    }
    if len(actions) >= MAX_ACTIONS:
        raise UserError(
            f"A sheet has at most {MAX_ACTIONS} saved actions. Remove one with /action remove."
        )
    return name, replace(sheet, actions=frozendict(actions | {name: saved}))


def remove_action(sheet: Sheet, input_name: str) -> tuple[str, Sheet]:
    if not sheet.actions:
        raise UserError(
            f"{sheet.profile.name} has no saved actions. The others go with their item or spell."
        )
    name = resolve_name(input_name, index_spellings(sheet.actions), "saved action")
    actions = {other: action for other, action in sheet.actions.items() if other != name}
    return name, replace(sheet, actions=frozendict(actions))


def validate_action(action: SheetAction) -> None:
    """Raise a `UserError` that names the first field of `action` that cannot be used."""
    validators = {
        "attack": lambda: _validate_attack(action),
        "damage": lambda: action.bind_amounts("damage"),
        "healing": lambda: action.bind_amounts("healing"),
        "save": action.get_save_difficulty,
        "cost": action.get_cost,
    }
    for field, validate in validators.items():
        try:
            if getattr(action.entry, field):
                validate()
        except UserError as error:
            raise UserError(f"In {field}: {error}") from None


def _validate_attack(action: SheetAction) -> None:
    system = action.evaluator.system
    roll = system.parse_formula(get_attack_rule(system).roll)
    rolled_sides = {node.sides for node in walk_tree(roll) if isinstance(node, Dice)}
    for bonus in action.attack_bonus[1]:
        first_term = bonus.first if isinstance(bonus, Chain) else bonus
        is_signed = action.entry.attack.startswith("+")
        if isinstance(first_term, Dice) and first_term.sides in rolled_sides and not is_signed:
            raise UserError("The game already rolls those dice. Give only the bonus, such as +5.")


def _normalize_fields(evaluator: SheetEvaluator, saved: SavedAction) -> SavedAction:
    texts = {field: normalize_whitespace(getattr(saved, field)) for field in _TEXT_FIELDS}
    if not any(texts.values()):
        raise UserError(
            "Give the action an attack, damage, healing, a save, a condition or a cost."
        )
    rounds = None
    if match := _ROUNDS_PATTERN.fullmatch(texts["condition"]):
        texts["condition"], rounds = match[1], int(match[2])
    for field, text in texts.items():
        max_length = MAX_CONDITION_NAME_LENGTH if field == "condition" else MAX_FIELD_LENGTH
        if len(text) > max_length:
            raise UserError(f"The {field} takes {max_length} characters at most. Shorten it.")
    if texts["condition"]:
        texts["condition"] = resolve_new_condition(evaluator.system, texts["condition"])
    texts["attack"] = texts["attack"].removesuffix(" to hit")
    try:
        dice.parse_formula(texts["damage"] or "0", evaluator.roll_names)
    except UserError:
        # Stat blocks write the type as a plain word: `1d6 + 2 fire`.
        texts["damage"] = _TRAILING_TYPE_PATTERN.sub(
            lambda match: f"[{match[1]}]" * (match[1].lower() != "damage"), texts["damage"]
        )
    return SavedAction(
        **texts, rounds=rounds, is_player_written=saved.is_player_written, tags=saved.tags
    )
