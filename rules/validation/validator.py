"""The only entry point for untrusted system files. Every file that it accepts is playable."""

from pydantic import ValidationError

from rules.common.errors import UserError
from rules.common.uploads import decode_upload
from rules.game_system.schema import SystemFile
from rules.game_system.system import GameSystem
from rules.validation.actions import find_action_problems
from rules.validation.check_rules import find_check_problems
from rules.validation.conditions import find_condition_problems
from rules.validation.creation_rules import find_creation_problems
from rules.validation.creatures import find_creature_problems
from rules.validation.entries import find_entry_problems
from rules.validation.formulas import find_dependency_problems, find_formula_problems
from rules.validation.ineffective_settings import find_ineffective_settings
from rules.validation.key_locations import locate_keys
from rules.validation.multiclass import find_multiclass_problems
from rules.validation.names import find_invalid_references, find_name_conflicts
from rules.validation.playability import find_playability_problems
from rules.validation.problems import raise_for_problems
from rules.validation.random_tables import find_random_table_problems
from rules.validation.resources import find_resource_problems
from rules.validation.schema_errors import convert_validation_error, find_text_problems
from rules.validation.syntax import parse_toml
from rules.validation.values import find_value_problems

MAX_SYSTEM_FILE_BYTES = 200_000
SYSTEM_FILE_VERSION = 2
SYSTEM_FILE_DESCRIPTION = "a system file"

_VALIDATION_STAGES = (
    find_name_conflicts,
    find_invalid_references,
    find_entry_problems,
    find_creature_problems,
    find_creation_problems,
    find_multiclass_problems,
    find_resource_problems,
    find_value_problems,
    find_formula_problems,
    find_dependency_problems,
    find_playability_problems,
    find_check_problems,
    find_action_problems,
    find_condition_problems,
    find_random_table_problems,
    find_ineffective_settings,
)
"""Each stage assumes that the earlier stages reported no problems."""


def parse_system_file(data: bytes) -> GameSystem:
    """Decode, parse and validate `data`, or raise a `UserError` that locates its problems."""
    text = decode_upload(data, MAX_SYSTEM_FILE_BYTES, SYSTEM_FILE_DESCRIPTION)
    # Text copied from a web page has no-break spaces, which TOML does not count as spaces.
    source = text.replace("\xa0", " ")
    key_lines = locate_keys(source)
    document = parse_toml(source)
    _require_supported_version(document.get("format"))
    raise_for_problems(find_text_problems(document), key_lines)
    try:
        system = GameSystem(source, SystemFile.model_validate(document))
    except ValidationError as error:
        raise_for_problems(convert_validation_error(error), key_lines)
        raise
    for stage in _VALIDATION_STAGES:
        raise_for_problems(stage(system), key_lines)
    return system


def validate_system_source(data: bytes) -> str:
    """Validate `data` in a worker, and return source text that is safe to pass to `load_system`."""
    return parse_system_file(data).source


def _require_supported_version(version: object) -> None:
    if isinstance(version, int) and version > SYSTEM_FILE_VERSION:
        raise UserError("That file's format is from a newer Statwright. Ask the host to upgrade.")
    if version not in range(1, SYSTEM_FILE_VERSION + 1):
        raise UserError(
            f"A system file starts with “format = {SYSTEM_FILE_VERSION}”, written exactly so."
        )
