"""Edit a posted sheet. Text changes apply immediately; changes to values need GM approval."""

import zlib
from collections.abc import Collection, Mapping, Sequence
from copy import replace
from typing import NamedTuple

from rules.character.imported_update import (
    ImportedSheet,
    abbreviate_changes,
    diff_entries,
    merge_update,
)
from rules.character.model import Character
from rules.common.errors import UserError
from rules.common.text import index_spellings
from rules.game_system import reserved_names
from rules.game_system.caching import cache_per_system
from rules.game_system.system import GameSystem
from rules.rolls.recorder import RollRecorder
from rules.sheet import diff, growth, questions
from rules.sheet.answers import apply_answers
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.migration import convert_sheet
from rules.sheet.model import Profile, Sheet
from rules.sheet.option_levels import format_option_levels, get_option_levels
from rules.sheet.selections import format_pick_title

_MAX_UPDATE_DESCRIPTION_LENGTH = 1700
"""Reserves space on a request card for the notes of the import."""


class ChoiceChange(NamedTuple):
    label: str
    before: tuple[str, ...]
    after: tuple[str, ...]


def get_edited_profile(character: Character) -> Profile:
    """Return the sheet's profile with any proposed choices replacing the current ones."""
    current_profile = character.sheet.profile
    return _merge_profiles(
        character.system,
        text_source=current_profile,
        choice_source=character.proposal or current_profile,
    )


def get_edited_sheet(character: Character) -> Sheet:
    return replace(character.sheet, profile=get_edited_profile(character))


def edit_profile(character: Character, answers: Mapping[str, Sequence[str]]) -> Character:
    """Apply the text in `answers`, and store choices that affect values as a proposal."""
    if character.imported_update:
        raise UserError("A newer file is waiting for approval. Press Drop change to edit instead.")
    system, current_profile = character.system, character.sheet.profile
    requested_profile = apply_answers(system, get_edited_sheet(character), answers)
    applied_profile = _merge_profiles(
        system, text_source=requested_profile, choice_source=current_profile
    )
    updated_sheet = replace(character.sheet, profile=applied_profile)
    requested_choices = _get_numeric_choices(character, requested_profile)
    has_same_choices = requested_choices == _get_numeric_choices(character, current_profile)
    return replace(
        character,
        posted_sheet=updated_sheet,
        proposal=None if has_same_choices else requested_profile,
    )


def compute_field_checksum(label: str, answers: Sequence[str]) -> str:
    """Return a checksum of a field's initial `answers`, short enough for a modal's custom_id."""
    return f"{zlib.crc32(repr((label, *answers)).encode()):08x}"


def merge_concurrent_edits(
    character: Character, answers: Mapping[str, Sequence[str]], checksums: Collection[str]
) -> dict[str, Sequence[str]]:
    """Return `answers`, replacing each unmodified field with its currently saved value.

    A field is unmodified if its checksum is in `checksums`.
    """
    current_questions = questions.build_questions(character.system, get_edited_sheet(character))
    saved_answers = {question.label: question.answers for question in current_questions}
    return {
        label: saved_answers.get(label, submitted_answers)
        if compute_field_checksum(label, submitted_answers) in checksums
        else submitted_answers
        for label, submitted_answers in answers.items()
    }


def require_complete_profile(character: Character) -> None:
    if character.imported_update:
        return  # Its notes list the open choices.
    for question in questions.build_questions(character.system, get_edited_sheet(character)):
        if question.is_missing:
            raise UserError(f"The change still needs an answer for {question.title}.")


def propose_update(character: Character, update: ImportedSheet) -> Character:
    """Return `character` with `update` as its proposal, converted to its version of the system."""
    sheet = convert_sheet(character.system, update.sheet)
    return replace(character, proposal=sheet.profile, imported_update=replace(update, sheet=sheet))


def _get_proposed_sheet(character: Character) -> Sheet:
    if update := character.imported_update:
        return merge_update(character.evaluator, update.sheet)
    return get_edited_sheet(character)


def accept_proposal(character: Character, recorder: RollRecorder) -> Character:
    require_complete_profile(character)
    sheet = _get_proposed_sheet(character)
    if update := character.imported_update:
        character = replace(character, draft=replace(character.draft, import_source=update.source))
    return replace(
        character,
        posted_sheet=growth.resolve_pending_terms(character.system, sheet, recorder),
        proposal=None,
    )


def diff_proposal(character: Character) -> tuple[list[ChoiceChange], list[diff.ValueChange]]:
    """Return the choices and the values that the proposal changes."""
    sheet = _get_proposed_sheet(character)
    old_choices = _get_numeric_choices(character, character.sheet.profile)
    new_choices = _get_numeric_choices(replace(character, posted_sheet=sheet), sheet.profile)
    choice_changes = [
        ChoiceChange(label, old_choices.get(label, ()), new_choices.get(label, ()))
        for label in new_choices | old_choices
        if old_choices.get(label) != new_choices.get(label)
    ]
    proposed_evaluator = SheetEvaluator(character.system, sheet)
    if character.imported_update:
        entry_changes = diff_entries(character.evaluator, proposed_evaluator)
        choice_changes = [*choice_changes, *map(ChoiceChange._make, entry_changes)]
    return choice_changes, diff.list_value_changes(character.evaluator, proposed_evaluator)


def describe_proposal(character: Character) -> tuple[str, ...]:
    """Describe the choices that the proposal changes, followed by the values."""
    choice_changes, value_changes = diff_proposal(character)
    old_profile, new_profile = character.sheet.profile, _get_proposed_sheet(character).profile
    pick_titles = {
        key: format_pick_title(profile, key)
        for profile in (old_profile, new_profile)
        for key in profile.picks
    }
    choice_texts = (
        f"{pick_titles.get(label, label)}: {', '.join(before) or 'none'}"
        f" → {', '.join(after) or 'none'}"
        for label, before, after in choice_changes
    )
    value_texts = map(diff.format_value_change, value_changes)
    if character.imported_update:
        # The values come first, because the end of a long description is omitted.
        levels = (character.sheet.level, character.imported_update.sheet.level)
        level_texts = [f"Level {levels[0]} → {levels[1]}"] * (levels[0] != levels[1])
        texts = [*level_texts, *value_texts, *choice_texts]
        return abbreviate_changes(texts, _MAX_UPDATE_DESCRIPTION_LENGTH)
    return (*choice_texts, *value_texts)


@cache_per_system
def _list_numeric_details(system: GameSystem) -> list[str]:
    """Return the labels of the details whose answer can change a value, an action or a spell."""
    caster_names = index_spellings(
        name for spell in system.spells.entries.values() for name in spell.available_to
    )
    return [
        label
        for label, detail in system.file.details.items()
        if detail.multiclass
        or detail.other_option
        or any(option.affects_values for option in detail.options.values())
        or caster_names.keys() & index_spellings(detail.options).keys()
    ]


def _get_numeric_choices(character: Character, profile: Profile) -> dict[str, tuple[str, ...]]:
    """Return the parts of `profile` that can affect a value."""
    system, details, level = character.system, profile.details, character.sheet.level
    is_multiclass = len(get_option_levels(system, profile, level)) > 1
    levels_label = f"{system.multiclass_label}{reserved_names.LEVELS_SUFFIX}"
    return {
        **(
            {levels_label: (format_option_levels(system, profile, level),)} if is_multiclass else {}
        ),
        **{label: (details[label],) for label in _list_numeric_details(system) if label in details},
        **{key: tuple(sorted(names)) for key, names in profile.picks.items()},
        reserved_names.BONUSES_LABEL: tuple(sorted(map(str, profile.bonuses))),
    }


def _merge_profiles(system: GameSystem, *, text_source: Profile, choice_source: Profile) -> Profile:
    numeric_labels = _list_numeric_details(system)
    details = {
        label: value for label, value in text_source.details.items() if label not in numeric_labels
    }
    details |= {
        label: value for label, value in choice_source.details.items() if label in numeric_labels
    }
    return replace(
        text_source,
        details=frozendict(details),
        picks=choice_source.picks,
        bonuses=choice_source.bonuses,
        level_options=choice_source.level_options,
    )
