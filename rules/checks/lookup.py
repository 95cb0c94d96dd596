"""List a sheet's checks, and find one by name."""

import re

from rules.common.errors import UserError
from rules.common.line_parsing import normalize_symbols
from rules.common.text import format_number, format_signed_number, normalize_name, resolve_name
from rules.game_system.caching import cache_per_system
from rules.game_system.named_checks import NamedCheck, get_default_rule, list_additional_checks
from rules.game_system.system import GameSystem
from rules.rolls.model import AdvantageMode, CheckParameters
from rules.sheet.evaluator import SheetEvaluator

INITIATIVE_LABEL = "Initiative"
_NAME_WITH_BONUS_PATTERN = re.compile(r"(.+?)(?: \(\w+\))? ?([-+]) ?(\d*d?\d+)")
_ADVANTAGE_WORDS = {
    **dict.fromkeys(("adv", "advantage"), AdvantageMode.ADVANTAGE),
    **dict.fromkeys(("dis", "disadv", "disadvantage"), AdvantageMode.DISADVANTAGE),
}


def list_check_names(evaluator: SheetEvaluator) -> list[str]:
    additional_names = (check.name for check in list_additional_checks(evaluator.system))
    return [
        *evaluator.system.file.stats,
        *evaluator.traits,
        *evaluator.checkable_resources,
        *additional_names,
    ]


def get_check_spellings(evaluator: SheetEvaluator) -> dict[str, str]:
    return evaluator.checkable_spellings | _index_additional_checks(evaluator.system)


@cache_per_system
def _index_additional_checks(system: GameSystem) -> dict[str, str]:
    return {
        normalize_name(spelling): check.name
        for check in list_additional_checks(system)
        for spelling in (check.name, *check.aliases)
    }


def get_named_check(evaluator: SheetEvaluator, name: str) -> NamedCheck:
    """Return the check with the canonical `name`."""
    return _find_named_check(evaluator.system, name)


@cache_per_system
def _find_named_check(system: GameSystem, name: str) -> NamedCheck:
    for check in list_additional_checks(system):
        if check.name == name:
            return check
    return NamedCheck(name, name, get_default_rule(system, name))


def format_check_value(evaluator: SheetEvaluator, name: str) -> str:
    """Return the value that the check `name` uses, or "" if it uses none."""
    subject = get_named_check(evaluator, name).subject
    format_value = (
        format_signed_number
        if evaluator.system.has_modifiers and subject not in evaluator.system.file.resources
        else format_number
    )
    return format_value(evaluator.get_check_value(subject)) if subject else ""


def find_exact_check_name(evaluator: SheetEvaluator, input_text: str) -> str | None:
    """Return the check that `input_text` names in full, accepting "Dex saving throw"."""
    spellings = get_check_spellings(evaluator)
    return spellings.get(normalize_name(input_text)) or spellings.get(_strip_suffixes(input_text))


def parse_check_line(evaluator: SheetEvaluator, input_text: str) -> CheckParameters | None:
    """Return the check in a line such as `Stealth adv`, or None if the line is anything else."""
    if name := find_exact_check_name(evaluator, input_text):
        return CheckParameters(name)
    name_text, mode = split_advantage_word(input_text)
    name = find_exact_check_name(evaluator, name_text)
    return CheckParameters(name, advantage_mode=mode) if name and mode else None


def split_advantage_word(input_text: str) -> tuple[str, AdvantageMode | None]:
    """Return the normalized `input_text` without a final word such as "adv", and that mode."""
    text, _, last_word = normalize_name(input_text).rpartition(" ")
    mode = _ADVANTAGE_WORDS.get(last_word)
    return (text.removesuffix(" with"), mode) if mode else (normalize_name(input_text), None)


def resolve_check_name(evaluator: SheetEvaluator, input_text: str) -> str:
    """Resolve `input_text`, or a unique prefix, to a check. Otherwise raise `UserError`."""
    if name := find_exact_check_name(evaluator, input_text):
        return name
    _reject_name_with_bonus(evaluator, input_text)
    normalized_name = _strip_suffixes(input_text)
    if normalized_name == normalize_name(INITIATIVE_LABEL):
        raise UserError("To roll initiative, use /initiative and press Join.")
    if normalized_name in evaluator.spellings:
        raise UserError(
            f"{evaluator.spellings[normalized_name]} isn't rolled as a check. /sheet shows it."
        )
    noun = "stat or trait" if evaluator.traits else "stat"
    return resolve_name(
        input_text if normalized_name == normalize_name(input_text) else normalized_name,
        get_check_spellings(evaluator),
        "check" if evaluator.system.file.checks else noun,
        "/sheet lists the checks. For plain dice use /roll, and for an attack /use.",
    )


def _reject_name_with_bonus(evaluator: SheetEvaluator, input_text: str) -> None:
    """Raise `UserError` for `Stealth +5`, which is either an outdated label or a bonus."""
    match = _NAME_WITH_BONUS_PATTERN.fullmatch(normalize_name(normalize_symbols(input_text[:100])))
    if match and (name := find_exact_check_name(evaluator, match[1])):
        value, bonus = format_check_value(evaluator, name), match[2] + match[3]
        raise UserError(
            f"I can't tell whether {bonus} is a bonus. Give only “{name}” to roll"
            f" {f"the sheet's {value}" if value else 'it as it is'}, or give “{name}” with"
            f" bonus:{bonus} to add it."
        )


def _strip_suffixes(input_text: str) -> str:
    name = normalize_name(input_text).removesuffix(".")
    return name.replace("saving throw", "save").removesuffix(" check")
