"""Typed routes. A custom_id encodes a route's name and arguments, as in `draft.swap:1234:7`.

Posted messages keep their custom_ids, so a released route's name and arguments must never change.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, NewType

CustomId = NewType("CustomId", str)
SEPARATOR = ":"


@dataclass(frozen=True)
class Route[*Arguments]:
    """A route whose arguments are ints, bools, strings, enums or dataclasses of those."""

    name: str

    def __call__(self, *arguments: *Arguments) -> CustomId:
        """Return the custom_id that calls this route's handler with `arguments`."""
        return CustomId(SEPARATOR.join([self.name, *map(_encode_argument, arguments)]))


def decode_arguments(argument_types: Iterable[type], tokens: Iterable[str]) -> list[Any]:
    """Decode one value for each of `argument_types`. Surplus `tokens` are ignored."""
    remaining_tokens = iter(tokens)
    return [_decode_argument(argument_type, remaining_tokens) for argument_type in argument_types]


def _encode_argument(argument: Any) -> str:  # noqa: ANN401
    if isinstance(argument, int):
        return str(int(argument))
    if isinstance(argument, str):
        return argument
    return SEPARATOR.join(
        [_encode_argument(getattr(argument, field.name)) for field in fields(argument)]
    )


def _decode_argument(argument_type: Any, tokens: Iterator[str]) -> object:  # noqa: ANN401
    if argument_type is bool:
        return next(tokens) == "1"
    if isinstance(argument_type, type) and is_dataclass(argument_type):
        return argument_type(
            *decode_arguments([field.type for field in fields(argument_type)], tokens)  # type: ignore[misc]
        )
    return argument_type(next(tokens))
