"""List the actions that a sheet has, and find one by name."""

import re
from collections.abc import Iterable
from functools import lru_cache

from rules.common.errors import UserError
from rules.common.text import (
    index_spellings,
    normalize_name,
    resolve_name,
)
from rules.game_system.action_schema import Action, ActionSource
from rules.game_system.compendium.srd_actions import SPELL_VALUES
from rules.game_system.entry_schema import Spell
from rules.game_system.predicates import parse_predicate
from rules.sheet import inventory, spells
from rules.sheet.action_sources import iter_active_sources
from rules.sheet.actions import SheetAction
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import SavedAction

_ENCHANTMENT_PATTERN = re.compile(r"\+\d")


def index_actions(
    evaluator: SheetEvaluator, creature: ActionSource | None = None
) -> frozendict[str, SheetAction]:
    """Return the sheet's actions and extras by name. A saved action replaces a listed one."""
    return _build_action_index(evaluator, creature) if creature else _index_own_actions(evaluator)


@lru_cache(256)
def _index_own_actions(evaluator: SheetEvaluator) -> frozendict[str, SheetAction]:
    """Cached because a picker, the use of an action and its card each list the actions."""
    return _build_action_index(evaluator, None)


def _build_action_index(
    evaluator: SheetEvaluator, creature: ActionSource | None
) -> frozendict[str, SheetAction]:
    system, sheet = evaluator.system, evaluator.sheet
    actions: list[SheetAction] = []
    items = filter(None, map(system.items.find_entry, inventory.get_carried_items(sheet)))
    for source in (*items, *iter_active_sources(evaluator, creature)):
        actions += [SheetAction(evaluator, *pair) for pair in source.actions.items()]
    actions += [
        _build_spell_action(evaluator, name)
        for name in sheet.spells
        if spells.is_spell_ready(evaluator, name)
    ]
    actions += [SheetAction(evaluator, *pair) for pair in system.file.actions.items()]
    tags_by_name = _index_tags(actions) if sheet.actions else {}
    saved_actions = [
        SheetAction(
            evaluator,
            name,
            convert_saved_action(saved),
            saved,
            inherited_tags=_inherit_tags(name, tags_by_name),
        )
        for name, saved in sheet.actions.items()
    ]
    unique_actions: dict[str, SheetAction] = {}
    for action in filter(_meets_requirement, (*saved_actions, *actions)):
        unique_actions.setdefault(normalize_name(action.name), action)
    return frozendict({action.name: action for action in unique_actions.values()})


def _index_tags(actions: Iterable[SheetAction]) -> dict[str, tuple[str, ...]]:
    """Map each normalized, space-padded name to its first action's tags, longest name first."""
    tags_by_name: dict[str, tuple[str, ...]] = {}
    for action in sorted(actions, key=lambda action: -len(action.name)):
        tags_by_name.setdefault(f" {normalize_name(action.name)} ", action.entry.tags)
    return tags_by_name


def _inherit_tags(name: str, tags_by_name: dict[str, tuple[str, ...]]) -> tuple[str, ...]:
    """Return the tags of the listed action with the longest name that `name` contains."""
    padded_name = f" {normalize_name(name)} "
    tags = next((tags for key, tags in tags_by_name.items() if key in padded_name), ())
    return (*tags, *["magical"] * bool(_ENCHANTMENT_PATTERN.search(name)))


def _build_spell_action(evaluator: SheetEvaluator, name: str) -> SheetAction:
    """Return the action of a known spell. It is only text if the system lacks a name in it."""
    system, caster = evaluator.system, spells.get_casting_evaluator(evaluator, name)
    spell = spells.get_spell(system, name)
    if name not in system.file.spells and not all(map(system.expand_name, SPELL_VALUES)):
        spell = Spell(text=spell.text, level=spell.level, concentration=spell.concentration)
    return SheetAction(evaluator, name, spell, is_spell=True, caster=caster)


def resolve_action(
    evaluator: SheetEvaluator, input_text: str, creature: ActionSource | None = None
) -> SheetAction:
    """Return the usable action that `input_text` names, or raise `UserError`."""
    actions, sheet = index_actions(evaluator, creature), evaluator.sheet
    if not (actions or sheet.spells):
        raise UserError(f"{sheet.profile.name} has no actions. Save one with /action add.")
    name = resolve_name(input_text, index_spellings((*sheet.spells, *actions)), "action")
    if name not in actions:
        raise UserError(f"{name} isn't prepared. Prepare it with /spell prepare.")
    if actions[name].entry.is_extra:
        raise UserError(f"{name} goes with an attack. Attack first, then press it on the card.")
    return actions[name]


@lru_cache(512)
def convert_saved_action(saved: SavedAction) -> Action:
    return Action.model_construct(
        attack=saved.attack,
        damage=saved.damage,
        healing=saved.healing,
        save=saved.save,
        condition=saved.condition or None,
        rounds=saved.rounds,
        cost=saved.cost,
        tags=saved.tags,
        targets="several" if saved.save and not saved.attack else "one",
    )


def _meets_requirement(action: SheetAction) -> bool:
    evaluator, predicate = action.evaluator, action.entry.requires
    return not predicate or parse_predicate(evaluator.system, predicate).is_satisfied(
        evaluator.get_value
    )
