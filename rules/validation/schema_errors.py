"""Translate key and type errors in a system file into messages for non-programmers."""

from collections.abc import Iterator
from typing import get_args, get_origin

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from rules.common.text import (
    find_closest_name,
    index_spellings,
    normalize_name,
    normalize_whitespace,
)
from rules.game_system.field_types import KeyPath, Section
from rules.game_system.schema import Detail, Option, Resource, SystemFile
from rules.validation.problems import ValidationProblem, format_unknown_name

_INTEGER_MESSAGE = "{subject} must be a whole number, with no quotes."
_TABLE_MESSAGE = (
    "{subject} must be a [heading] of its own, or entries in braces like {{ key = value }}."
)
_TABLE_ERROR_TYPES = ("frozen_dict_type", "model_type", "model_attributes_type")
_MESSAGE_BY_ERROR_TYPE = {
    "missing": "This key is missing. Add it.",
    "string_type": "{subject} must be text in quotes.",
    "int_type": _INTEGER_MESSAGE,
    "int_parsing": _INTEGER_MESSAGE,
    "int_from_float": _INTEGER_MESSAGE,
    "float_type": "{subject} must be a number, with no quotes or unit.",
    "bool_type": "{subject} must be true or false.",
    "bool_parsing": "{subject} must be true or false.",
    "tuple_type": '{subject} must be a list in square brackets, like ["one", "two"] or [1, 2].',
    **dict.fromkeys(_TABLE_ERROR_TYPES, _TABLE_MESSAGE),
    "literal_error": "{subject} must be {expected}.",
    "union_tag_invalid": "Its kind must be one of {expected_tags}.",
    "union_tag_not_found": '{subject} needs a kind, such as kind = "roll".',
    "string_too_long": "{subject} is over the limit of {max_length} characters. Shorten it.",
    "string_too_short": "{subject} can't be empty.",
    "string_pattern_mismatch": "Use up to 20 letters, digits and hyphens here, with no spaces.",
    "too_long": "{subject} has more than the limit of {max_length} entries. Remove some.",
    "too_short": "{subject} needs {min_length} or more entries.",
    "greater_than_equal": "{subject} must be {ge:,} or more.",
    "less_than_equal": "{subject} must be {le:,} or less.",
}
_EXAMPLE_BY_KEY = {
    "stats": 'Write each stat as in Wits = {}, or Wits = { hint = "Quick thinking" }.',
    "methods": "Give each method a heading of its own, as in [methods.roll].",
    "traits": 'Write each trait as in Dodge = { formula = "25" }, or Dodge = { stat = "Wits" }.',
    "values": 'Write each value as in Speed = { formula = "30" }.',
    "resources": 'Write each resource as in HP = { formula = "10" }, or HP = { start = "1d6" }.',
    "recover": 'Give each resource its amount, as in recover = { HP = "all" }.',
    "checks": "Write [check] for the usual rule, or name this one, as in [checks.Save].",
    "options": "Give each option a line of its own, as in options.Elf = {}.",
}
"""Shown when one of these keys has a scalar or a list instead of a table."""
_UNKNOWN_KEY_ADVICE: dict[type[Section], str] = {
    Detail: "An option goes under options, as in [details.Race.options.Elf].",
    Option: "A bonus goes in bonuses, as in bonuses = { Wits = 2 }.",
    Resource: "Its maximum is “formula”, or “start” if that rolls dice.",
}
"""The most likely intent of an unknown key in each of these sections."""
_HEADING_BY_SYNONYM = {
    "abilities": "stats",
    "attributes": "stats",
    "characteristics": "stats",
    "skills": "traits",
    "classes": "details.Class.options",
    "races": "details.Race.options",
    "equipment": "items",
    "weapons": "items",
    "monsters": "creatures",
}


def find_text_problems(value: object, path: KeyPath = ()) -> Iterator[ValidationProblem]:
    """Report control characters, and keys that collide after normalization."""
    if isinstance(value, str) and normalize_whitespace(value) != " ".join(value.split()):
        yield ValidationProblem(path, "This has an invisible control character in it. Retype it.")
    elif isinstance(value, list):
        for item in value:
            yield from find_text_problems(item, path)
    elif isinstance(value, dict):
        seen_keys: dict[str, str] = {}
        for key, item in value.items():
            if normalize_whitespace(key) != key:
                yield ValidationProblem(
                    (*path, key), "Retype this without stray spaces or line breaks."
                )
            elif seen_keys.setdefault(normalize_name(key), key) != key:
                first_key = seen_keys[normalize_name(key)][:40]
                yield ValidationProblem(
                    (*path, key), f"This repeats “{first_key}”. Spell it so, or keep one."
                )
            yield from find_text_problems(item, (*path, key))


def convert_validation_error(error: ValidationError) -> Iterator[ValidationProblem]:
    # A misspelled key is also reported as missing. Only its unknown-key error suggests the fix.
    errors = error.errors(include_url=False)
    unknown_key_errors = [details for details in errors if details["type"] == "extra_forbidden"]
    parent_paths = {details["loc"][:-1] for details in unknown_key_errors}
    other_errors = [
        details
        for details in errors
        if details["type"] != "extra_forbidden"
        and not (details["type"] == "missing" and details["loc"][:-1] in parent_paths)
    ]
    return (
        ValidationProblem(_get_key_path(details), _format_message(details))
        for details in (*unknown_key_errors, *other_errors)
    )


def _get_key_path(details: ErrorDetails) -> KeyPath:
    location = details["loc"]
    if location[0] == "methods":
        location = location[:2] + location[3:]  # Pydantic puts the method's kind after its key.
    return tuple(part for part in location if isinstance(part, str) and part != "[key]")


def _format_message(details: ErrorDetails) -> str:
    *parents, last_key = details["loc"]
    if details["type"] == "extra_forbidden":
        return _format_unknown_key(_get_section_type(parents), str(last_key))
    section_key = str(parents[0] if len(parents) == 1 else last_key)
    if details["type"] in _TABLE_ERROR_TYPES and section_key in _EXAMPLE_BY_KEY:
        return _EXAMPLE_BY_KEY[section_key]
    template = _MESSAGE_BY_ERROR_TYPE.get(
        details["type"], "{subject} isn't a value that the key can take."
    )
    subject = "This name" if last_key == "[key]" else "This"
    return template.format(subject=subject, **details.get("ctx", {}))


def _format_unknown_key(section: type[Section], key: str) -> str:
    if section is SystemFile and (heading := _HEADING_BY_SYNONYM.get(normalize_name(key))):
        return f"There is no heading called “{key}”. These go under [{heading}]."
    if section is not SystemFile and key in ("format", "id", "summary", "credit", "compendium"):
        return f"“{key}” is for the whole file. Move it above the first heading."
    keys = index_spellings(sorted(section.model_fields, key=lambda name: name == "house"))
    message = format_unknown_name("key", key, keys)
    is_typo = find_closest_name(key[:40], keys, cutoff=0.75)
    return message if is_typo else f"{message} {_UNKNOWN_KEY_ADVICE.get(section, '')}".rstrip()


def _get_section_type(location: list[int | str]) -> type[Section]:
    section: type[Section] = SystemFile
    parts = iter(location)
    for part in parts:
        annotation = section.model_fields[str(part)].annotation
        if get_origin(annotation) is frozendict:
            next(parts)
        section, *other_types = section_types = _list_section_types(annotation)
        if other_types:
            kind = next(parts)
            section = next(
                section_type
                for section_type in section_types
                if section_type.model_fields["kind"].default == kind
            )
    return section


def _list_section_types(annotation: object) -> list[type[Section]]:
    if isinstance(annotation, type) and issubclass(annotation, Section):
        return [annotation]
    return [
        section for argument in get_args(annotation) for section in _list_section_types(argument)
    ]
