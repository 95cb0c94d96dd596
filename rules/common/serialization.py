"""Convert values to JSON-compatible data under their stored key names."""

from collections.abc import Mapping
from dataclasses import is_dataclass
from functools import cache
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python


@cache
def get_type_adapter(value_type: type) -> TypeAdapter[Any]:
    return TypeAdapter(value_type)


def to_json_value(value: object) -> Any:  # noqa: ANN401
    """Return `value` as JSON-compatible data, with each dataclass field under its alias.

    `to_jsonable_python` alone ignores the aliases of a standard-library dataclass.
    """
    if is_dataclass(value):
        value_type: type = type(value)
        return get_type_adapter(value_type).dump_python(value, mode="json", by_alias=True)
    if isinstance(value, Mapping):
        return {key: to_json_value(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [to_json_value(item) for item in value]
    return to_jsonable_python(value)
