"""Learn, remove and prepare a sheet's spells."""

from copy import replace

from rules.common.errors import UserError
from rules.common.text import (
    format_count,
    format_list,
    index_spellings,
    normalize_name,
    resolve_name,
)
from rules.game_system.entry_schema import Spell
from rules.game_system.reserved_names import OTHER_OPTION
from rules.game_system.system import GameSystem
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.inventory import parse_entry_name
from rules.sheet.model import Sheet
from rules.sheet.selections import iter_selections

MAX_KNOWN_SPELLS = 200


def get_spell(system: GameSystem, name: str) -> Spell:
    """Return the entry of spell `name`, which is empty if `system` does not list it."""
    return system.spells.find_entry(name) or Spell()


def resolve_new_spell(system: GameSystem, input_text: str, *, allow_unlisted: bool) -> str:
    """Return the listed spell that `input_text` names.

    With `allow_unlisted`, or in a system that lists no spells, any other name is a new spell.
    """
    name = parse_entry_name(input_text, "spell")
    if allow_unlisted or not system.spells.entries:
        return system.spells.get_canonical_name(name)
    try:
        return resolve_name(name, system.spells.spellings, "spell")
    except UserError as error:
        raise UserError(f"{error} A GM can add a spell that the game doesn't list.") from None


def resolve_known_spell(sheet: Sheet, input_text: str) -> str:
    if not sheet.spells:
        raise UserError(f"{sheet.profile.name} has no spells. Add one with /spell add.")
    spellings = index_spellings(sheet.spells)
    return resolve_name(input_text, spellings, "known spell", "/spell add learns another.")


def get_casting_evaluator(evaluator: SheetEvaluator, name: str) -> SheetEvaluator:
    """Return an evaluator with only the multiclass option that casts spell `name`.

    Among several, that is the one with the highest spells.
    """
    if len(evaluator.option_levels) < 2:
        return evaluator
    allowed_spellings = index_spellings(get_spell(evaluator.system, name).available_to)
    candidates = (
        evaluator.isolate_option(option)
        for option in evaluator.option_levels
        if normalize_name(option) in allowed_spellings
    )
    return max(candidates, key=lambda entry: _get_highest_level(entry) or 0, default=evaluator)


def _get_highest_level(evaluator: SheetEvaluator) -> int | None:
    return _evaluate_limit(evaluator, evaluator.system.file.spellcasting.highest_level)


def needs_first_spell(evaluator: SheetEvaluator) -> bool:
    """Return whether the sheet has no spell, although its rules give it a highest spell level."""
    return not evaluator.sheet.spells and bool(_get_highest_level(evaluator))


def find_restriction(evaluator: SheetEvaluator, name: str) -> str:
    """Return why the character may not learn spell `name`, or an empty string."""
    system, profile = evaluator.system, evaluator.sheet.profile
    spell = get_spell(system, name)
    if spell.available_to:
        selections = iter_selections(system, profile, evaluator.sheet.level)
        option_names = [selection.name for selection in selections]
        allowed_spellings = index_spellings(spell.available_to).keys()
        for label, detail in system.file.details.items():
            # The system states no spell list for an option that the player named.
            is_custom_option = profile.details.get(label) == OTHER_OPTION or (
                detail.multiclass and OTHER_OPTION in evaluator.option_levels
            )
            if is_custom_option and allowed_spellings & index_spellings(detail.options).keys():
                return ""
        if not allowed_spellings & index_spellings(option_names).keys():
            return f"{name} is for {format_list(spell.available_to, 'or')}."
    highest_level = _get_highest_level(get_casting_evaluator(evaluator, name))
    if highest_level is not None and (spell.level or 0) > highest_level:
        return (
            f"{name} is level {spell.level}, and {profile.name} learns spells up to level"
            f" {highest_level}."
        )
    return ""


def add_spell(sheet: Sheet, name: str) -> Sheet:
    if normalize_name(name) in index_spellings(sheet.spells):
        raise UserError(f"{sheet.profile.name} already has {name}. /sheet lists the spells.")
    if len(sheet.spells) >= MAX_KNOWN_SPELLS:
        raise UserError(
            f"A character has at most {MAX_KNOWN_SPELLS} spells. Remove one with /spell remove."
        )
    return replace(sheet, spells=sheet.spells | {name: False})


def remove_spell(sheet: Sheet, name: str) -> Sheet:
    spells = {other: is_prepared for other, is_prepared in sheet.spells.items() if other != name}
    return replace(sheet, spells=frozendict(spells))


def get_prepared_limit(evaluator: SheetEvaluator) -> int | None:
    """Return the limit: None if there is none, and 0 if the character never prepares spells."""
    return _evaluate_limit(evaluator, evaluator.system.file.spellcasting.prepared)


def count_prepared_spells(sheet: Sheet) -> int:
    return sum(sheet.spells.values())


def format_prepared_count(evaluator: SheetEvaluator) -> str:
    count, limit = count_prepared_spells(evaluator.sheet), get_prepared_limit(evaluator)
    if not (count or limit):
        return ""
    if limit is None:
        return f"{count} prepared"
    return f"{count} of {limit} prepared" + ", over the limit" * (count > limit)


def is_spell_ready(evaluator: SheetEvaluator, name: str) -> bool:
    """Return whether the known spell `name` is prepared or needs no preparation."""
    return (
        evaluator.sheet.spells[name]
        or get_spell(evaluator.system, name).level == 0
        or not get_prepared_limit(get_casting_evaluator(evaluator, name))
    )


def toggle_prepared_spell(evaluator: SheetEvaluator, name: str) -> Sheet:
    """Prepare the known spell `name`, or unprepare it if it is prepared."""
    sheet, limit = evaluator.sheet, get_prepared_limit(evaluator)
    if not sheet.spells[name]:
        if get_spell(evaluator.system, name).level == 0:
            raise UserError(f"{name} is level 0, so it is always ready.")
        if limit == 0:
            raise UserError(f"{sheet.profile.name} doesn't prepare spells, so {name} is ready.")
        if limit is not None and count_prepared_spells(sheet) >= limit:
            raise UserError(
                f"{sheet.profile.name} can prepare {format_count(limit, 'spell')}. Use /spell"
                " prepare on a prepared one to unprepare it first."
            )
    return replace(sheet, spells=sheet.spells | {name: not sheet.spells[name]})


def convert_spells(system: GameSystem, source: Sheet, target: Sheet) -> Sheet:
    """Return `target` with the spells of `source`, including those that `system` does not list."""
    spells = {
        system.spells.get_canonical_name(name): is_prepared
        for name, is_prepared in source.spells.items()
    }
    return replace(target, spells=frozendict(spells))


def _evaluate_limit(evaluator: SheetEvaluator, formula: str) -> int | None:
    return max(0, evaluator.get_formula_value(formula)) if formula else None


def index_slot_levels(evaluator: SheetEvaluator) -> dict[str, int]:
    """Return the slot level of each resource that pays for spells."""
    system = evaluator.system
    return {
        system.resolve_name(name): _evaluate_limit(evaluator, formula) or 0
        for name, formula in system.file.spellcasting.slots.items()
    }
