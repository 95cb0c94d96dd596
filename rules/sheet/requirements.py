"""Enforce the requirements of options, such as `Strength >= 13`."""

from copy import replace

from rules import dice
from rules.common.errors import UserError
from rules.common.text import format_list, format_number
from rules.game_system.predicates import parse_predicate
from rules.game_system.system import GameSystem
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import Profile, Sheet
from rules.sheet.multiclass import find_multiclass_restriction
from rules.sheet.terms import iter_selected_options


def require_new_options_allowed(system: GameSystem, sheet: Sheet, profile: Profile) -> None:
    """Raise `UserError` if `profile` selects an option that `sheet` lacks and cannot take."""
    for label, message in _find_unmet_requirements(system, replace(sheet, profile=profile)).items():
        if profile.details[label] != sheet.profile.details.get(label):
            raise UserError(message)
    evaluator = SheetEvaluator(system, replace(sheet, profile=profile))
    names = list(evaluator.option_levels)
    is_new = not set(names) <= SheetEvaluator(system, sheet).option_levels.keys()
    if is_new and (restriction := find_multiclass_restriction(evaluator, names)):
        raise UserError(f"{restriction} Choose another, or keep to one.")


def remove_disallowed_options(system: GameSystem, sheet: Sheet) -> Profile:
    """Return the profile of `sheet` without the options whose requirements it does not meet."""
    while labels := _find_unmet_requirements(system, sheet):
        sheet = _remove_detail(sheet, next(iter(labels)))
    evaluator = SheetEvaluator(system, sheet)
    if find_multiclass_restriction(evaluator, list(evaluator.option_levels)):
        return replace(sheet.profile, level_options=frozendict())
    return sheet.profile


def _remove_detail(sheet: Sheet, label: str) -> Sheet:
    details = {key: value for key, value in sheet.profile.details.items() if key != label}
    return replace(sheet, profile=replace(sheet.profile, details=frozendict(details)))


def _find_unmet_requirements(system: GameSystem, sheet: Sheet) -> dict[str, str]:
    """Return an error message by detail label. An option's own bonuses do not count."""
    messages = {}
    for label, name, option in iter_selected_options(system, sheet.profile):
        if not option.requires:
            continue
        get_value = SheetEvaluator(system, _remove_detail(sheet, label)).get_value
        predicate = parse_predicate(system, option.requires)
        if not predicate.is_satisfied(get_value):
            names = sorted(set().union(*map(dice.collect_names, predicate.operands)))
            values = [f"{variable} {format_number(get_value(variable))}" for variable in names]
            messages[label] = (
                f"{name} needs {option.requires}, and this character has {format_list(values)}."
                f" Choose another {label.lower()}."
            )
    return messages
