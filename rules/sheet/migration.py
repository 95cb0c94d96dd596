"""Migrate a sheet to another version of its system."""

from collections.abc import Container, Iterator, Mapping
from contextlib import suppress
from copy import replace

from rules import dice
from rules.common.errors import UserError
from rules.common.text import (
    format_signed_number,
    index_spellings,
    normalize_name,
    normalize_whitespace,
)
from rules.game_system.reserved_names import OTHER_OPTION
from rules.game_system.system import GameSystem
from rules.rolls.recorder import RollRecorder
from rules.sheet import diff, growth, point_allocation
from rules.sheet.answers import remove_stale_picks
from rules.sheet.bonuses import parse_bonuses
from rules.sheet.counters import rename_conflicting_counters
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.inventory import convert_inventory
from rules.sheet.model import TRAINED_RANK, Bonus, Profile, Sheet
from rules.sheet.option_levels import filter_level_options
from rules.sheet.questions import (
    MAX_LONG_TEXT_LENGTH,
    MAX_NAME_LENGTH,
    MAX_SHORT_TEXT_LENGTH,
    build_questions,
)
from rules.sheet.spells import convert_spells
from rules.sheet.terms import build_terms, list_dice_terms


def migrate_sheet(system: GameSystem, sheet: Sheet, recorder: RollRecorder) -> Sheet:
    """Convert `sheet` to `system`, rolling new or changed dice and keeping all other results."""
    converted_sheet = _copy_respelled_results(system, convert_sheet(system, sheet))
    return growth.resolve_pending_terms(system, converted_sheet, recorder)


def preview_migration(system: GameSystem, sheet: Sheet) -> SheetEvaluator:
    """Return an evaluator for the result of `migrate_sheet`, with the new dice left unrolled."""
    migrated_sheet = migrate_sheet(system, sheet, _PreviewRecorder())
    retained_results = _copy_respelled_results(system, convert_sheet(system, sheet)).fixed
    unrolled_keys = {
        term.key
        for term in list_dice_terms(system, migrated_sheet)
        if term.key not in retained_results
    }
    results = {
        key: result for key, result in migrated_sheet.fixed.items() if key not in unrolled_keys
    }
    return SheetEvaluator(system, replace(migrated_sheet, fixed=frozendict(results)))


def _copy_respelled_results(system: GameSystem, sheet: Sheet) -> Sheet:
    """Give each term without a result that of an equivalent stored term, as for d12 and 1d12."""
    results = {_normalize_term_key(system, key): result for key, result in sheet.fixed.items()}
    copied_results = {
        term.key: results[normalized_key]
        for term in build_terms(system, sheet.profile, sheet.level)
        if term.key not in sheet.fixed
        and (normalized_key := _normalize_term_key(system, term.key)) in results
    }
    return replace(sheet, fixed=sheet.fixed | copied_results)


def _normalize_term_key(system: GameSystem, key: str) -> str:
    """Return a `Term.key` with its target and formula in the canonical spelling of `system`."""
    prefix, _, formula = key.rpartition("|")
    prefix, _, target = prefix.rpartition("|")
    with suppress(UserError):  # The formula may use a name that `system` lacks.
        expression = dice.parse_formula(formula, system.formula_names)
        formula = dice.format_notation(expression, include_labels=False)
    target = system.spellings.get(normalize_name(target), target)
    return normalize_name(f"{prefix}|{target}|{formula}")


class _PreviewRecorder(RollRecorder):
    def __init__(self) -> None:
        super().__init__(self)

    def roll_total(self, expr: dice.Expr, label: str) -> int:
        return 0 if dice.has_dice(expr) else super().roll_total(expr, label)


def convert_sheet(system: GameSystem, sheet: Sheet) -> Sheet:
    """Return the parts of `sheet` that `system` supports. A new stat gets the minimum score."""
    sheet = rename_conflicting_counters(system, sheet)
    file, scores = system.file, _filter_values(system, sheet.scores, system.file.stats)
    base_sheet = Sheet(
        filter_level_options(
            system, _convert_profile(system, sheet.profile), min(sheet.level, system.max_level)
        ),
        frozendict({stat: scores.get(stat, file.scores.min or 0) for stat in file.stats}),
        min(sheet.level, system.max_level),
        sheet.fixed,
    )
    base_sheet = convert_spells(system, sheet, convert_inventory(system, sheet, base_sheet))
    base_sheet = replace(base_sheet, profile=remove_stale_picks(system, base_sheet))
    base_sheet = replace(base_sheet, counters=sheet.counters, actions=sheet.actions)
    ranks = _filter_values(system, sheet.ranks, SheetEvaluator(system, base_sheet).traits)
    ranks = frozendict(
        {name: rank for name, rank in ranks.items() if rank in (TRAINED_RANK, *file.ranks)}
    )
    base_sheet = replace(base_sheet, ranks=ranks)
    evaluator = SheetEvaluator(system, base_sheet)
    settable_names = {name for name, value in file.values.items() if value.settable}
    allocations = {
        point_type: _filter_values(
            system, allocation, set(point_allocation.list_point_targets(evaluator, point_type))
        )
        for point_type, allocation in sheet.placed.items()
        if point_type in file.points
    }
    return replace(
        base_sheet,
        placed=frozendict(allocations),
        adjusted=_filter_values(system, sheet.adjusted, set(evaluator.spellings.values())),
        set_values=_filter_values(system, sheet.set_values, settable_names),
        spent=_filter_values(system, sheet.spent, file.resources),
        current=_filter_values(system, sheet.current, evaluator.resource_rules),
        overrides=_filter_values(system, sheet.overrides, evaluator.resource_rules),
        adjustment_formulas=_filter_values(
            system, sheet.adjustment_formulas, set(evaluator.spellings.values())
        ),
        override_count=sheet.override_count,
        conditions=sheet.conditions,
        death_saves=sheet.death_saves,
    )


def describe_migration(before: SheetEvaluator, after: SheetEvaluator) -> list[str]:
    """Describe every difference between `before` and `after` that is visible to the player."""
    old_sheet, new_sheet = before.sheet, after.sheet
    changes = (
        [f"Level {old_sheet.level} → {new_sheet.level}"]
        if old_sheet.level != new_sheet.level
        else []
    )
    if before.system.has_modifiers or after.system.has_modifiers:
        changes += _diff_modifiers(before, after)
    changes += diff.diff_values(before, after)
    for label in old_sheet.profile.details:
        old_text = old_sheet.profile.get_display_value(label)
        new_text = new_sheet.profile.get_display_value(label)
        if normalize_name(old_text) != normalize_name(new_text):
            changes.append(f"{label} is {'shortened' if new_text else 'removed'}")
    missing_labels = [
        question.title
        for question in build_questions(after.system, new_sheet)
        if question.is_missing
    ]
    return changes + [f"{label} is still to be filled in" for label in missing_labels]


def _filter_values[T](
    system: GameSystem, values: Mapping[str, T], allowed_names: Container[str]
) -> frozendict[str, T]:
    """Return the `values` for `allowed_names`, after mapping aliases to canonical names."""
    canonical_values = {
        system.spellings.get(normalize_name(name), name): value for name, value in values.items()
    }
    return frozendict(
        {name: value for name, value in canonical_values.items() if name in allowed_names}
    )


def _diff_modifiers(before: SheetEvaluator, after: SheetEvaluator) -> Iterator[str]:
    for stat in after.system.file.stats:
        if stat in before.system.file.stats:
            old, new = before.get_modifier(stat), after.get_modifier(stat)
            if old != new:
                yield f"{stat} modifier {format_signed_number(old)} → {format_signed_number(new)}"


def _convert_profile(system: GameSystem, profile: Profile) -> Profile:
    details, other_names = {}, {}
    for label, detail in system.file.details.items():
        text = profile.get_display_value(label)
        option = index_spellings(detail.options).get(normalize_name(text))
        # Its bonuses are entered manually, so a new option of the same name would duplicate them.
        is_other_option = detail.other and profile.details.get(label) == OTHER_OPTION
        if text and not detail.options:
            details[label] = (
                text[:MAX_LONG_TEXT_LENGTH]
                if detail.long
                else normalize_whitespace(text)[:MAX_SHORT_TEXT_LENGTH]
            )
        elif option and not is_other_option:
            details[label] = option
        elif text and detail.other:
            details[label] = OTHER_OPTION
            other_names[label] = normalize_whitespace(text)[:MAX_NAME_LENGTH]
    bonuses = {bonus.target: bonus for bonus in _convert_bonuses(system, profile)}
    return Profile(
        profile.name,
        frozendict(details),
        frozendict(other_names),
        profile.picks,
        tuple(bonuses.values()),
        profile.level_options,
    )


def _convert_bonuses(system: GameSystem, profile: Profile) -> Iterator[Bonus]:
    for bonus in profile.bonuses:
        with suppress(UserError):
            yield from parse_bonuses(system, str(bonus))
