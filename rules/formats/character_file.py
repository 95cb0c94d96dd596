"""Export and import the JSON character file, which transfers a character between tables."""

import json
from base64 import b64encode
from collections.abc import Iterator, Mapping
from copy import replace
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    Base64Bytes,
    BaseModel,
    ConfigDict,
    Field,
    StrictBool,
    ValidationError,
)
from pydantic_core import from_json

from rules.common.errors import UserError
from rules.common.line_parsing import MAX_ENTRIES
from rules.common.serialization import get_type_adapter
from rules.common.text import normalize_lines, normalize_whitespace
from rules.common.uploads import decode_upload
from rules.formats.export_models import ExportedSheet, export_value
from rules.game_system.action_schema import MAX_ACTIONS
from rules.game_system.entry_schema import MAX_ENTRY_NAME_LENGTH, Quantity
from rules.game_system.field_types import Name, Number
from rules.game_system.redaction import get_public_source
from rules.game_system.schema import MAX_LEVEL
from rules.game_system.system import GameSystem
from rules.sheet.adjustments import MAX_FORMULAS_PER_VALUE
from rules.sheet.conditions import MAX_APPLIED_CONDITIONS, MAX_ROUNDS
from rules.sheet.counters import MAX_COUNTERS, MAX_FORMULA_LENGTH
from rules.sheet.inventory import MAX_DISTINCT_ITEMS
from rules.sheet.migration import convert_sheet
from rules.sheet.model import DeathSaveTally, Sheet
from rules.sheet.questions import MAX_LONG_TEXT_LENGTH, MAX_NAME_LENGTH, build_questions
from rules.sheet.spells import MAX_KNOWN_SPELLS
from rules.sheet.terms import build_terms
from rules.validation.validator import parse_system_file

CHARACTER_FILE_KIND = "statwright character"
CHARACTER_FILE_VERSION = 2
MAX_CHARACTER_FILE_BYTES = 1_000_000
CHARACTER_FILE_DESCRIPTION = "an exported character"

_EXPORT_ADVICE = "Make a fresh file with /character export, as JSON."

_SingleLineText = Annotated[
    str, AfterValidator(normalize_whitespace), Field(min_length=1, max_length=MAX_NAME_LENGTH)
]
_EntryName = Annotated[
    str, AfterValidator(normalize_whitespace), Field(min_length=1, max_length=MAX_ENTRY_NAME_LENGTH)
]
_MultilineText = Annotated[
    str, AfterValidator(normalize_lines), Field(max_length=MAX_LONG_TEXT_LENGTH)
]
_AmountText = Annotated[str, Field(max_length=MAX_LONG_TEXT_LENGTH)]
_FormulaText = Annotated[str, Field(max_length=MAX_FORMULA_LENGTH)]
_InputInteger = Annotated[int, Field(strict=True, gt=-(10**9), lt=10**9)]
_Count = Annotated[_InputInteger, Field(ge=0)]
_TermResult = Annotated[int, Field(strict=True, ge=-(10**15), le=10**15)]


class _FileModel(BaseModel):
    """Base of the models that validate and normalize an imported file."""

    model_config = ConfigDict(extra="forbid", defer_build=True)


class _BonusModel(_FileModel):
    target: Name
    amount: _AmountText
    per_level: _AmountText = ""
    stat: _AmountText = ""


class _ProfileModel(_FileModel):
    name: _SingleLineText
    details: dict[Name, _MultilineText] = {}
    other_names: dict[Name, _SingleLineText] = {}
    picks: dict[str, Annotated[tuple[Name, ...], Field(max_length=25)]] = {}
    bonuses: Annotated[tuple[_BonusModel, ...], Field(max_length=MAX_ENTRIES)] = ()
    level_options: Annotated[dict[int, Name], Field(max_length=MAX_LEVEL)] = {}


class _ItemStackModel(_FileModel):
    quantity: Quantity


class _CounterModel(_FileModel):
    maximum: _FormulaText = ""
    initial: Annotated[Number, Field(ge=0)] | None = None
    reset: Annotated[str, Field(max_length=32)] = ""


class _ConditionModel(_FileModel):
    rounds: Annotated[int, Field(strict=True, ge=1, le=MAX_ROUNDS)] | None = None
    subject: _EntryName | Literal[""] = ""


class _DeathSavesModel(_FileModel):
    successes: _Count = 0
    failures: _Count = 0


class _ActionModel(_FileModel):
    attack: _FormulaText = ""
    damage: _FormulaText = ""
    healing: _FormulaText = ""
    save: _FormulaText = ""
    condition: Name | Literal[""] = ""
    cost: _FormulaText = ""
    rounds: Annotated[int, Field(strict=True, ge=1, le=MAX_ROUNDS)] | None = None
    tags: Annotated[tuple[_EntryName, ...], Field(max_length=40)] = ()


class _SheetModel(_FileModel):
    profile: _ProfileModel
    scores: dict[Name, _InputInteger]
    level: Annotated[int, Field(strict=True, ge=1, le=MAX_LEVEL)]
    fixed: dict[str, _TermResult] = {}
    placed: dict[Name, dict[Name, _Count]] = {}
    adjusted: dict[Name, Number] = {}
    set_values: dict[Name, _InputInteger] = {}
    ranks: dict[Name, _AmountText] = {}
    spent: dict[Name, _Count] = {}
    items: Annotated[dict[_EntryName, _ItemStackModel], Field(max_length=MAX_DISTINCT_ITEMS)] = {}
    equipped: Annotated[dict[str, _EntryName], Field(max_length=MAX_DISTINCT_ITEMS)] = {}
    spells: Annotated[dict[_EntryName, StrictBool], Field(max_length=MAX_KNOWN_SPELLS)] = {}
    conditions: Annotated[
        dict[_EntryName, _ConditionModel], Field(max_length=MAX_APPLIED_CONDITIONS)
    ] = {}
    death_saves: _DeathSavesModel = _DeathSavesModel()
    actions: Annotated[dict[_EntryName, _ActionModel], Field(max_length=MAX_ACTIONS)] = {}
    current: dict[Name, Number] = {}
    counters: Annotated[dict[Name, _CounterModel], Field(max_length=MAX_COUNTERS)] = {}
    adjustment_formulas: dict[
        Name, Annotated[dict[_FormulaText, Number], Field(max_length=MAX_FORMULAS_PER_VALUE)]
    ] = {}


class _CharacterFile(_FileModel):
    kind: str
    version: int
    sheet: _SheetModel
    system: str
    portrait: Base64Bytes | None = None


def serialize_character(system: GameSystem, sheet: Sheet, portrait: bytes | None = None) -> bytes:
    document = {
        "kind": CHARACTER_FILE_KIND,
        "version": CHARACTER_FILE_VERSION,
        "sheet": export_value(ExportedSheet, _remove_unused_state(system, sheet)),
        "system": get_public_source(system),
    }
    if portrait:
        document["portrait"] = b64encode(portrait).decode()
    return (json.dumps(document, ensure_ascii=False, indent=2) + "\n").encode()


def parse_character_file(data: bytes) -> tuple[str, Sheet]:
    """Return the validated system source and the sheet in the character file `data`."""
    file = _parse_document(
        decode_upload(data, MAX_CHARACTER_FILE_BYTES, CHARACTER_FILE_DESCRIPTION)
    )
    try:
        system = parse_system_file(file.system.encode())
    except UserError as error:
        raise UserError(f"The game's rules inside that file can't be used.\n{error}") from None
    sheet = _build_sheet(file.sheet)
    actual = export_value(ExportedSheet, sheet)
    expected = export_value(ExportedSheet, convert_sheet(system, sheet))
    if mismatch_path := next(_find_mismatches(actual, expected, "sheet"), None):
        raise UserError(
            f"In that file, {mismatch_path} doesn't fit the rules of {system.name}."
            f" {_EXPORT_ADVICE}"
        )
    for question in build_questions(system, sheet):
        if len(set(question.answers)) != len(question.answers):
            raise UserError(
                f"In that file, {question.title} has one choice twice. {_EXPORT_ADVICE}"
            )
    return system.source, _remove_unused_state(system, sheet)


def extract_portrait(data: bytes) -> bytes | None:
    """Return the unvalidated image in the character file `data`, if it has one."""
    text = decode_upload(data, MAX_CHARACTER_FILE_BYTES, CHARACTER_FILE_DESCRIPTION)
    return _parse_document(text).portrait


def validate_sheet_limits(sheet: Sheet) -> None:
    """Raise `ValidationError` if `sheet` exceeds a character file's limits."""
    # A foe's stored sheet has neither a name nor death saves.
    profile = replace(sheet.profile, name=sheet.profile.name or "Unnamed")
    sheet = replace(sheet, profile=profile, death_saves=sheet.death_saves or DeathSaveTally())
    _SheetModel.model_validate(export_value(ExportedSheet, sheet))


def _build_sheet(model: _SheetModel) -> Sheet:
    fields = model.model_dump()
    details = model.profile.details
    fields["profile"]["details"] = {label: text for label, text in details.items() if text}
    sheet: Sheet = get_type_adapter(Sheet).validate_python(fields)
    return sheet


def _remove_unused_state(system: GameSystem, sheet: Sheet) -> Sheet:
    """Remove state that `sheet` does not display.

    A stored result for a later level would otherwise bypass the GM's review.
    """
    term_keys = {term.key for term in build_terms(system, sheet.profile, sheet.level)}
    fixed = {key: result for key, result in sheet.fixed.items() if key in term_keys}
    return convert_sheet(system, replace(sheet, fixed=frozendict(fixed)))


def _parse_document(text: str) -> _CharacterFile:
    try:
        document = from_json(text)
    except ValueError as error:
        raise UserError(
            f"That file isn't JSON, or was cut short ({error}). {_EXPORT_ADVICE}"
        ) from None
    if not isinstance(document, dict) or document.get("kind") != CHARACTER_FILE_KIND:
        raise UserError(f"That file isn't a Statwright character. {_EXPORT_ADVICE}")
    version = document.get("version")
    if isinstance(version, int) and version > CHARACTER_FILE_VERSION:
        raise UserError("That character is from a newer Statwright. Ask the host to upgrade.")
    if version not in range(1, CHARACTER_FILE_VERSION + 1):
        raise UserError(f"That file doesn't say which version it is. {_EXPORT_ADVICE}")
    try:
        return _CharacterFile.model_validate(document)
    except ValidationError as error:
        first_error = error.errors(include_url=False)[0]
        error_path = ".".join(normalize_whitespace(str(part))[:40] for part in first_error["loc"])
        raise UserError(
            f"In that file, {error_path} is wrong: {first_error['msg']}. {_EXPORT_ADVICE}"
        ) from None


def _find_mismatches(
    actual: Mapping[str, Any], expected: Mapping[str, Any], path: str
) -> Iterator[str]:
    for key in {**actual, **expected}:
        actual_value, expected_value = actual.get(key), expected.get(key)
        key_path = f"{path}.{normalize_whitespace(key)[:70]}"
        if isinstance(actual_value, dict) and isinstance(expected_value, dict):
            yield from _find_mismatches(actual_value, expected_value, key_path)
        elif actual_value != expected_value:
            yield key_path
