"""Convert the numbers that a player copies from a paper sheet to a draft."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from copy import replace
from dataclasses import dataclass, field

from rules.character.draft import PAPER_SOURCE, Draft
from rules.common.errors import UserError
from rules.common.line_parsing import (
    normalize_symbols,
    parse_entries,
    parse_integer,
    parse_named_integers,
    parse_scores,
)
from rules.common.text import format_list, format_number, index_spellings, resolve_name
from rules.creation.sheet_import import build_draft_for_review, find_score_anomalies
from rules.game_system.reserved_names import BONUSES_LABEL, NAME_LABEL
from rules.game_system.system import GameSystem
from rules.sheet import answers as profile_answers
from rules.sheet import questions
from rules.sheet.adjustments import get_adjustable_value
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.fitting import fit_sheet
from rules.sheet.migration import convert_sheet
from rules.sheet.model import Profile, Sheet
from rules.sheet.option_levels import assign_option_levels
from rules.sheet.questions import Question, QuestionLocation
from rules.sheet.terms import iter_available_picks

_MAX_TEXT_QUESTIONS = 3
"""The fields that a modal has left beside the two lists of numbers."""
_LEVEL_PATTERN = re.compile(
    r"\s*(?:level|lvl?)?[.: ]*(\d+)(?:st|nd|rd|th)?(?:[ -]level)?[.\s]*", re.IGNORECASE
)
_PARENTHESIZED_MODIFIER_PATTERN = re.compile(r"(?<=\d) *\( *(?:[+-] *\d+|0) *\)")
_LEVEL_DECORATION_PATTERN = re.compile(
    r"\b(?:level|lvl?)(?![^\W\d])\.?|(?<=\d)(?:st|nd|rd|th)\b-?|\((?=\d)|(?<=\d)\)", re.IGNORECASE
)
_LEVEL_SEPARATOR_PATTERN = re.compile(r"(?<=\d) *[/&+]")
_AMBIGUOUS_DASH_PATTERN = re.compile(r"(?P<word>\b[^\W\d_]+)(?:-| ?- +)(?P<digits>\d+)")
"""A dash that can be a separator or a minus sign, as in `AC - 16` and `AC-16`."""
_THOUSANDS_COMMA_PATTERN = re.compile(r"(?<=\d),(?=\d{3} *(?:[,;|/\r\n]|$))")


@dataclass(frozen=True, slots=True)
class PaperSheet:
    """The player's input, with numbers by canonical name."""

    profile: Profile = field(default_factory=Profile)
    level: int = 1
    scores: frozendict[str, int] = frozendict()
    values: frozendict[str, int] = frozendict()
    """Only the numbers that the rules do not give, so that the others follow a corrected score."""
    current_values: frozendict[str, int] = frozendict()


def enter_basics(
    system: GameSystem, paper: PaperSheet, name: str, level_text: str, scores_text: str
) -> PaperSheet:
    if level_match := _LEVEL_PATTERN.fullmatch(level_text):
        level_text = level_match[1]
    option_levels = _parse_option_levels(system, level_text)
    level = sum(option_levels.values()) or (
        parse_integer(level_text, "Level") if system.file.levels else 1
    )
    if not 1 <= level <= system.max_level:
        raise UserError(f"Levels go from 1 to {system.max_level} in {system.name}. Check yours.")
    scores = _parse_scores(system, scores_text)
    profile = profile_answers.apply_answers(
        system, _build_base_sheet(system, paper), {NAME_LABEL: [name]}
    )
    profile = (
        assign_option_levels(system, profile, option_levels)
        if option_levels
        else replace(profile, level_options=frozendict())
    )
    paper = replace(paper, profile=profile, level=level, scores=frozendict(scores))
    evaluate_rules(system, paper)
    return paper


def apply_answers(
    system: GameSystem, paper: PaperSheet, answers: Mapping[str, Sequence[str]]
) -> PaperSheet:
    return replace(
        paper,
        profile=profile_answers.apply_answers(system, _build_base_sheet(system, paper), answers),
    )


def remove_unknown_names(system: GameSystem, paper: PaperSheet) -> PaperSheet:
    """Remove the numbers that `system` lacks, in case an upload replaced it since their entry."""
    names = set(SheetEvaluator(system, _build_base_sheet(system, paper)).spellings.values())

    def filter_values(
        values: Mapping[str, int], allowed_names: Container[str]
    ) -> frozendict[str, int]:
        return frozendict({name: value for name, value in values.items() if name in allowed_names})

    return replace(
        paper,
        scores=filter_values(paper.scores, system.file.stats),
        values=filter_values(paper.values, names),
        current_values=filter_values(paper.current_values, system.file.resources),
    )


def list_choice_questions(system: GameSystem, paper: PaperSheet) -> list[Question]:
    """Return the details and picks that have options. Other picks follow from the numbers."""
    picks = dict(iter_available_picks(system, paper.profile, paper.level))
    labels = {*system.file.details, *(key for key, pick in picks.items() if pick.options)}
    if paper.profile.level_options:
        labels -= {system.multiclass_label}  # The level field names each option.
    return [
        replace(question, location=QuestionLocation.CARD)
        for question in questions.build_questions(system, _build_base_sheet(system, paper))
        if question.options is not None and question.label in labels
    ]


def list_text_questions(system: GameSystem, paper: PaperSheet) -> list[Question]:
    """Return the first text questions. /character edit offers all of them after approval."""
    return [
        question
        for question in questions.build_questions(system, _build_base_sheet(system, paper))
        if question.options is None
        and question.label != NAME_LABEL
        and (
            question.required
            or (question.location is QuestionLocation.FORM and question.label != BONUSES_LABEL)
        )
    ][:_MAX_TEXT_QUESTIONS]


def evaluate_rules(system: GameSystem, paper: PaperSheet) -> SheetEvaluator:
    """Evaluate the sheet that the rules give for the level, scores and choices of `paper`."""
    return SheetEvaluator(system, fit_sheet(system, _build_base_sheet(system, paper), paper.scores))


def list_rolled_names(system: GameSystem, paper: PaperSheet) -> list[str]:
    """Return the names whose values depend on dice, which the player must therefore supply."""
    evaluator = SheetEvaluator(system, _build_base_sheet(system, paper))
    names = (*evaluator.resources, *evaluator.visible_values, *evaluator.traits)
    return [name for name in names if evaluator.list_pending_dice(name)]


def enter_numbers(system: GameSystem, paper: PaperSheet, input_text: str) -> PaperSheet:
    """Replace the numbers of `paper` with those in `input_text`, such as `HP 31/38, AC 16`."""
    evaluator = evaluate_rules(system, paper)
    values, current_values = _parse_numbers(evaluator, input_text)
    rolled_names = list_rolled_names(system, paper)
    if missing_names := [name for name in rolled_names if name not in values | current_values]:
        raise UserError(
            f"No dice are rolled for this sheet, so give its {format_list(missing_names)}, like"
            f" {missing_names[0]} 12."
        )
    # A value that equals the rules' result is retained if another entry would change it.
    differing_values = {
        name: value
        for name, value in values.items()
        if name in rolled_names or value != get_adjustable_value(evaluator, name)
    }
    paper = replace(paper, values=frozendict(differing_values), current_values=frozendict())
    fitted_evaluator = SheetEvaluator(system, build_sheet(system, paper))
    differing_values |= {
        name: value
        for name, value in values.items()
        if value != get_adjustable_value(fitted_evaluator, name)
    }
    return replace(
        paper, values=frozendict(differing_values), current_values=frozendict(current_values)
    )


def build_sheet(system: GameSystem, paper: PaperSheet) -> Sheet:
    return fit_sheet(
        system,
        _build_base_sheet(system, paper),
        paper.scores | paper.values,
        paper.current_values,
        infer_training=True,
    )


def build_entered_draft(draft: Draft, system: GameSystem, paper: PaperSheet) -> Draft:
    if missing_labels := [
        question.title for question in list_choice_questions(system, paper) if question.is_missing
    ]:
        raise UserError(f"Choose your {format_list(missing_labels)} first, on the card.")
    sheet = build_sheet(system, paper)
    typed_sheet = replace(sheet, scores=paper.scores)
    warnings = [*find_score_anomalies(system, typed_sheet), *_describe_differences(system, paper)]
    return build_draft_for_review(draft, sheet, warnings, PAPER_SOURCE)


def _build_base_sheet(system: GameSystem, paper: PaperSheet) -> Sheet:
    return convert_sheet(system, Sheet(paper.profile, paper.scores, paper.level))


def _parse_scores(system: GameSystem, scores_text: str) -> dict[str, int]:
    """Parse a score for every stat, ignoring a modifier in parentheses, as in `STR 16 (+3)`."""
    constraints = system.score_constraints
    if system.has_modifiers:
        scores_text = _PARENTHESIZED_MODIFIER_PATTERN.sub("", normalize_symbols(scores_text))
        if "+" in scores_text:
            raise UserError(
                "Give each score as one number, without its modifier, like"
                f" {constraints.stats[0]} 16."
            )
    min_score = system.file.scores.min
    is_signed = min_score is None or min_score < 0
    scores_text = _resolve_dashes(scores_text, constraints.spellings, is_signed=is_signed)
    scores = parse_scores(scores_text, constraints.stats, constraints.spellings)
    if missing_stats := [stat for stat in constraints.stats if stat not in scores]:
        raise UserError(f"Scores still needs {format_list(missing_stats)}.")
    if not is_signed and (stat := next((stat for stat in scores if scores[stat] < 0), None)):
        raise UserError(
            f"{stat} can't be {scores[stat]}. Give each score, not its modifier, like {stat} 16."
        )
    return scores


def _resolve_dashes(input_text: str, spellings: Iterable[str], *, is_signed: bool) -> str:
    """Remove each dash between a name and its number, or raise `UserError` if `is_signed`."""

    def replace_dash(match: re.Match[str]) -> str:
        if any(match[0].casefold() in spelling.casefold() for spelling in spellings):
            return match[0]
        word, digits = match["word"][:40], match["digits"][:10]
        if is_signed:
            raise UserError(
                f"The dash after “{word}” could be a minus sign. Write {word} {digits} or"
                f" {word} -{digits}."
            )
        return f"{match['word']} {match['digits']}"

    return _AMBIGUOUS_DASH_PATTERN.sub(replace_dash, normalize_symbols(input_text))


def _parse_option_levels(system: GameSystem, level_text: str) -> dict[str, int]:
    """Parse `level_text` if it has the form `Paladin 2, Sorcerer 3`, or else return no levels."""
    has_names_and_levels = any(map(str.isalpha, level_text)) and any(map(str.isdigit, level_text))
    if not (system.multiclass_label and has_names_and_levels):
        return {}
    spellings = index_spellings(system.level_variables.values())
    level_text = _LEVEL_SEPARATOR_PATTERN.sub(",", _LEVEL_DECORATION_PATTERN.sub(" ", level_text))
    option_levels = parse_named_integers(level_text, spellings, system.multiclass_label.lower())
    if min(option_levels.values()) < 1:
        raise UserError(f"Give each {system.multiclass_label.lower()} a level of 1 or more.")
    return option_levels


def _parse_numbers(
    evaluator: SheetEvaluator, input_text: str
) -> tuple[dict[str, int], dict[str, int]]:
    """Return the values in `input_text`, and the current values of `current/maximum` entries."""
    file, values, current_values = evaluator.system.file, {}, {}
    example = f"{next(iter((*evaluator.resources, *evaluator.spellings.values())))} 12"
    input_text = _resolve_dashes(input_text, evaluator.spellings, is_signed=True)
    input_text = _THOUSANDS_COMMA_PATTERN.sub("", input_text)
    input_text = re.sub(r"(?<=\d) (?:out )?of (?=\d)", "/", input_text, flags=re.IGNORECASE)
    for unit in {value.unit for value in file.values.values() if value.unit}:
        unit_regex = rf"(?<=\d) ?{re.escape(unit)}\.? *(?=[,;|\r\n]|$)"
        input_text = re.sub(unit_regex, "", input_text, flags=re.IGNORECASE)
    for input_name, amount in parse_entries(input_text, example, evaluator.spellings):
        name = resolve_name(input_name, evaluator.spellings, "number on this sheet")
        if name in file.stats:
            raise UserError(f"{name} is a score. Change it under Name and scores, on the card.")
        if name in values or name in current_values:
            raise UserError(f"{name} is in that form twice. Keep the one you meant.")
        current_text, separator, value_text = amount.rpartition("/")
        rule, value = file.resources.get(name), parse_integer(value_text, name)
        if separator and (rule is None or rule.unlimited):
            raise UserError(f"{name} has no maximum. Give it one number.")
        if separator:
            current_values[name], values[name] = parse_integer(current_text, name), value
        elif rule and not rule.starts_full:
            current_values[name] = value
        else:
            values[name] = value
    return values, current_values


def _describe_differences(system: GameSystem, paper: PaperSheet) -> Iterator[str]:
    evaluator, rolled_names = evaluate_rules(system, paper), list_rolled_names(system, paper)
    for name, value in paper.values.items():
        expected = get_adjustable_value(evaluator, name)
        if name in system.file.points:
            yield f"{name}: {value} still to place"
        elif value != expected:
            basis = "middling dice give" if name in rolled_names else "scores and choices give"
            yield f"{name} is {format_number(value)}, where {basis} {format_number(expected)}"
    for name, value in paper.current_values.items():
        if not system.file.resources[name].starts_full and value != evaluator.get_current_value(
            name
        ):
            yield f"{name} is at {format_number(value)}"
