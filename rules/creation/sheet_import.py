"""Convert an imported sheet to a draft.

The file may have been edited, so anomalies are listed for the approving GM.
"""

from collections.abc import Iterator
from copy import replace
from textwrap import shorten

from rules import dice
from rules.character.draft import Draft
from rules.character.imported_update import ImportedSheet
from rules.common.text import format_count, format_number, format_signed_number
from rules.game_system.diff import diff_public_rules
from rules.game_system.system import GameSystem
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import Sheet
from rules.sheet.multiclass import find_multiclass_restriction
from rules.sheet.spells import find_restriction
from rules.sheet.terms import build_terms
from rules.table.model import Table

_MAX_WARNINGS = 11
_MAX_DIFFERENCES = 3
_MAX_WARNING_LENGTH = 150


def build_imported_draft(table: Table, draft: Draft, system: GameSystem, sheet: Sheet) -> Draft:
    warnings = [
        *_find_system_warnings(table, system),
        *find_sheet_anomalies(SheetEvaluator(system, sheet)),
    ]
    return build_draft_for_review(draft, sheet, warnings)


def build_converted_draft(
    table: Table, draft: Draft, system: GameSystem, converted: ImportedSheet
) -> Draft:
    """Return `draft` with a sheet from another tool, whose notes already list its anomalies."""
    warnings = [*_find_system_warnings(table, system), *converted.notes]
    return build_draft_for_review(draft, converted.sheet, warnings, converted.source)


def build_draft_for_review(
    draft: Draft, sheet: Sheet, warnings: list[str], import_source: str = ""
) -> Draft:
    """Return `draft` with the completed `sheet`, and the first `warnings` for the approving GM."""
    return replace(
        draft,
        level=sheet.level,
        profile=sheet.profile,
        imported_sheet=sheet,
        import_warnings=limit_warnings(warnings),
        import_source=import_source,
    )


def limit_warnings(warnings: list[str]) -> tuple[str, ...]:
    """Return as many of `warnings` as a request card holds."""
    if (omitted_count := len(warnings) - _MAX_WARNINGS) > 1:
        summary = f"And {omitted_count:,} more like these. Read the whole sheet."
        warnings = [*warnings[:_MAX_WARNINGS], summary]
    return tuple(shorten(line, _MAX_WARNING_LENGTH, placeholder="…") for line in warnings)


def _find_system_warnings(table: Table, system: GameSystem) -> Iterator[str]:
    table_system = table.available_systems.get(system.id)
    if table_system is None:
        yield f"It brings its own rules, for {system.name}, which this table doesn't have."
        yield f"Its checks roll {system.file.check.roll}"
        return
    if system.id not in table.allowed_games:
        yield f"It is for {table_system.name}, which isn't this table's game."
    if system_differences := diff_public_rules(table_system, system):
        difference_text = format_count(len(system_differences), "difference")
        yield (
            f"It brings its own version of {table_system.name}, with {difference_text}."
            " Once it is approved, /system show can move it to yours."
        )
        yield from system_differences[:_MAX_DIFFERENCES]


def find_score_anomalies(system: GameSystem, sheet: Sheet) -> Iterator[str]:
    for stat, score in sheet.scores.items():
        min_score, max_score = system.score_constraints.min, system.score_constraints.max
        if (min_score is not None and score < min_score) or (
            max_score is not None and score > max_score
        ):
            yield f"{stat} starts at {format_number(score)}, outside the game's range"


def find_sheet_anomalies(evaluator: SheetEvaluator) -> Iterator[str]:
    """Yield a warning for each value on the sheet that its system's rules do not explain."""
    system, sheet = evaluator.system, evaluator.sheet
    yield from find_score_anomalies(system, sheet)
    yield from (
        f"{name} has {rank or 'training'}, beyond its choices" for name, rank in sheet.ranks.items()
    )
    yield from (
        f"{name} adjusted by {format_signed_number(adjustment)}"
        for name, adjustment in sheet.adjusted.items()
        if adjustment
    )
    yield from (
        f"{name} adjusted by {format_signed_number(count)} × ({formula})"
        for name, counts in sheet.adjustment_formulas.items()
        for formula, count in counts.items()
    )
    yield from (f"{name} set to {format_number(value)}" for name, value in sheet.set_values.items())
    for point_type in system.file.points:
        if (remaining_points := evaluator.get_remaining_points(point_type)) < 0:
            yield f"{point_type}: {-remaining_points} more placed than earned"
    if restriction := find_multiclass_restriction(evaluator, list(evaluator.option_levels)):
        yield restriction
    yield from _find_impossible_results(evaluator)
    for name in sheet.spells:
        if system.spells.entries and not system.spells.find_entry(name):
            yield f"{name} isn't one of the game's spells"
        elif restriction := find_restriction(evaluator, name):
            yield restriction


def _find_impossible_results(evaluator: SheetEvaluator) -> Iterator[str]:
    system, sheet = evaluator.system, evaluator.sheet
    for term in build_terms(system, sheet.profile, sheet.level):
        expression, result = term.parse_formula(system), sheet.fixed.get(term.key)
        if result is None:
            continue
        bounds = dice.compute_bounds(dice.bind_names(expression, evaluator.get_value))
        if bounds is None:
            continue
        # A result that depends on a stat may date from when the stat was lower.
        if result > bounds[1] or (result < bounds[0] and not dice.collect_names(expression)):
            yield f"{term.target} has {format_number(result)} from {term.formula}"
