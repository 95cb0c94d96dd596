"""Parse a division of levels among multiclass options, and enforce its requirements."""

import re

from rules.common.errors import UserError
from rules.common.text import index_spellings, normalize_whitespace, resolve_name
from rules.game_system.predicates import parse_predicate
from rules.game_system.reserved_names import OTHER_OPTION
from rules.game_system.system import GameSystem
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import Profile, Sheet
from rules.sheet.option_levels import assign_option_levels, get_option_levels

_SEPARATOR_PATTERN = re.compile(r"[,;/+&]| and ", re.IGNORECASE)
_ENTRY_PATTERN = re.compile(r"(.+?)[ :=]*(\d{1,3})\b\.?")


def parse_option_levels(system: GameSystem, sheet: Sheet, text: str) -> Profile:
    """Return the profile of `sheet` with its levels divided as in "Paladin 2, Sorcerer 3"."""
    label, profile = system.multiclass_label or "", sheet.profile
    names = list(system.file.details[label].options)
    spellings = index_spellings(names)
    if OTHER_OPTION in get_option_levels(system, profile, sheet.level):
        other_names = (OTHER_OPTION, profile.other_names.get(label, OTHER_OPTION))
        spellings |= dict.fromkeys(index_spellings(other_names), OTHER_OPTION)
    text = normalize_whitespace(text)
    example = f"{names[0]} {sheet.level - 1}, {names[1]} 1"
    counts: dict[str, int] = {}
    for input_name, count in _ENTRY_PATTERN.findall(_SEPARATOR_PATTERN.sub(" ", text)):
        name = resolve_name(input_name.strip(), spellings, label.lower())
        counts[name] = counts.get(name, 0) + int(count)
    has_trailing_name = not text.rstrip(" ,;.")[-1:].isdecimal()
    if has_trailing_name or sum(counts.values()) != sheet.level or 0 in counts.values():
        raise UserError(
            f"Give each {label.lower()} 1 level or more, {sheet.level} in all, as in “{example}”."
        )
    return assign_option_levels(system, profile, counts)


def find_multiclass_restriction(evaluator: SheetEvaluator, names: list[str]) -> str:
    """Return why the character may not combine the options `names`, or an empty string."""
    system = evaluator.system
    for name in names if len(names) > 1 else ():
        option = system.file.details[system.multiclass_label or ""].find_option(name)
        requirement = option.multiclass_requires if option else ""
        if requirement and not parse_predicate(system, requirement).is_satisfied(
            evaluator.get_value
        ):
            return f"Multiclassing with {name} needs {requirement}."
    return ""
