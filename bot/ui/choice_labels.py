"""Accept an autocomplete choice's label in place of its value.

A Discord client sends the label if the user edits, pastes or recalls a command.
"""

import asyncio
import re
from collections.abc import Callable, Coroutine, Mapping
from contextlib import suppress
from functools import wraps
from typing import Any, cast

from discord import Interaction, app_commands
from discord.app_commands import Choice

from rules.common.text import normalize_name

type AutocompleteCallback = Callable[[Interaction, str], Coroutine[Any, Any, list[Choice[str]]]]
type _CommandCallback = Callable[..., Coroutine[Any, Any, None]]

_LOOKUP_TIMEOUT_SECONDS = 1
"""The lookup precedes the timer that defers a slow response, and both share Discord's deadline."""
_VERBATIM_OPTIONS = ("dice", "target")
"""Their labels equal their values, so rolls and attacks skip the lookup."""
_CURRENT_VALUE_PATTERN = re.compile(
    r" (?:(?P<fraction>\S+/\d+)|(?P<signed>[-+−]\d+)|(?P<number>\d+)|(?P<score>\(\S*\d\S*\))|×\d+)$"
)
"""A label's `3/16`, `+3`, `(14)` or `×2`, which may have changed since it was displayed."""


def bind_autocomplete[F: _CommandCallback](**callbacks: AutocompleteCallback) -> Callable[[F], F]:
    """Attach `callbacks` to a command's options, and convert submitted labels to their values."""

    def wrap_callback(focused_name: str) -> AutocompleteCallback:
        async def list_choices(interaction: Interaction, input_text: str) -> list[Choice[str]]:
            other_options = {
                name: value for name, value in interaction.namespace if name != focused_name
            }
            await _resolve_labels(interaction, callbacks, other_options)
            return await callbacks[focused_name](interaction, input_text)

        return list_choices

    def decorate_command(command: F) -> F:
        @wraps(command)
        async def run_command(cog: object, interaction: Interaction, **options: object) -> None:
            values = await _resolve_labels(interaction, callbacks, options)
            await command(cog, interaction, **options | values)

        wrapped_callbacks = {name: wrap_callback(name) for name in callbacks}
        return app_commands.autocomplete(**wrapped_callbacks)(cast("F", run_command))  # noqa: TID251

    return decorate_command


async def _resolve_labels(
    interaction: Interaction,
    callbacks: Mapping[str, AutocompleteCallback],
    options: Mapping[str, object],
) -> dict[str, str]:
    """Return the value of each of `options` that is a label, and set it in the namespace."""
    # A single word is a plain name, which every command resolves itself.
    input_texts = {
        name: text
        for name, text in options.items()
        if name in callbacks and name not in _VERBATIM_OPTIONS and isinstance(text, str)
        if " " in text.strip()
    }
    if not input_texts:
        return {}
    values: dict[str, str] = {}
    with suppress(TimeoutError):
        async with asyncio.timeout(_LOOKUP_TIMEOUT_SECONDS):
            # The choices of other options depend on the character.
            for name in sorted(input_texts, key=lambda name: name != "character"):
                if value := await _find_value(interaction, callbacks[name], input_texts[name]):
                    values[name] = value
                    setattr(interaction.namespace, name, value)
    return values


async def _find_value(
    interaction: Interaction, callback: AutocompleteCallback, input_text: str
) -> str | None:
    """Return the value of the only choice whose label is `input_text`, or None."""
    input_text = input_text.strip()
    query = _CURRENT_VALUE_PATTERN.sub("", input_text).removesuffix("…")
    choices = await callback(interaction, query)
    values = {
        choice.value
        for choice in choices
        if normalize_name(choice.name) == normalize_name(input_text)
    } or {choice.value for choice in choices if _is_outdated_label(input_text, choice)}
    return values.pop() if len(values) == 1 else None


def _is_outdated_label(input_text: str, choice: Choice[str]) -> bool:
    """Return whether `input_text` differs from the label only in a number outside the name.

    The number in `Armor +1` or `Goblin 2` is part of the name, so it must match. So must a signed
    number, because the user may have typed it as a bonus.
    """
    old_name, old_form = _split_label(input_text)
    name, form = _split_label(choice.name)
    return (
        form != "signed"
        and (old_name, old_form) == (name, form)
        and (form == "fraction" or name.startswith(normalize_name(choice.value)))
    )


def _split_label(label: str) -> tuple[str, str | None]:
    """Return the normalized name, and the form of its number. A quantity counts as no number."""
    match = _CURRENT_VALUE_PATTERN.search(label)
    return normalize_name(label[: match.start()] if match else label), match and match.lastgroup
