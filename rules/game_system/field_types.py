"""The field types and base model of the system file schema."""

import re
from typing import Annotated

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    StringConstraints,
    TypeAdapter,
)

type KeyPath = tuple[str, ...]

MAX_NUMBER = 1_000_000
"""Maximum magnitude of a number in a file. Numbers on a sheet are clamped to it."""


def _coerce_int_to_str(value: object) -> object:
    return str(value) if type(value) is int else value


Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=32)]
Key = Annotated[str, StringConstraints(to_lower=True, pattern=r"^[A-Za-z0-9][A-Za-z0-9-]{0,19}$")]
Hint = Annotated[str, StringConstraints(strip_whitespace=True, max_length=100)]
Paragraph = Annotated[str, StringConstraints(strip_whitespace=True, max_length=500)]
Formula = Annotated[str, StringConstraints(max_length=200), BeforeValidator(_coerce_int_to_str)]
Number = Annotated[int, Field(strict=True, ge=-MAX_NUMBER, le=MAX_NUMBER)]

_DIE_PATTERN = re.compile(r"(?<![a-z])d[\d%(]|\ddf", re.IGNORECASE)
_FORMULA_ADAPTER, _NUMBER_ADAPTER = TypeAdapter[str](Formula), TypeAdapter[int](Number)


def _validate_lookup_result(value: object) -> int | str:
    """Select the type first, because a union would report an error for each of its members."""
    is_dice = isinstance(value, str) and _DIE_PATTERN.search(value)
    return (_FORMULA_ADAPTER if is_dice else _NUMBER_ADAPTER).validate_python(value)


LookupResult = Annotated[int | str, PlainValidator(_validate_lookup_result)]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    house: Paragraph = ""
    """Explains a value that the file's author chose because the game does not define it."""
