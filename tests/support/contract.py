"""Validate request bodies against Discord's limits and this bot's own constraints."""

import functools
import json
import os
import re
from pathlib import Path

import jsonschema_rs

from tests.support.cards import (
    BUTTON,
    COMPONENTS_V2,
    LABEL,
    TEXT_DISPLAY,
    TEXT_INPUT,
    walk_components,
)

# Interaction types, then interaction response types.
COMMAND, COMPONENT, AUTOCOMPLETE, MODAL_SUBMIT = 2, 3, 4, 5
MESSAGE, DEFER, DEFER_UPDATE, UPDATE, CHOICES, MODAL = 4, 5, 6, 7, 8, 9


def extract_message(body):
    """Return the message in `body`, unwrapping an interaction response."""
    return body.get("data") or {} if "type" in body else body


def find_violations(method, path, body, interaction_type=None):
    """Return a message for each violation in the request `body`.

    `interaction_type` is the type of the interaction that the request responds to.
    """
    if body is None:
        return []
    violations = list(_check_schema(method, path, body))
    if isinstance(body, list):
        violations += [violation for command in body for violation in _check_command(command)]
    elif body.get("type") == MODAL:
        violations += _check_modal(body["data"], interaction_type)
    elif body.get("type") == CHOICES:
        violations += _check_choices(body["data"]["choices"], "autocomplete")
    else:
        violations += _check_message(extract_message(body))
    return [f"{method} {path}: {violation}" for violation in violations]


def _count_utf16_units(text):
    return len(str(text).encode("utf-16-le", "surrogatepass")) // 2


def _check_length(description, text, maximum, minimum=1):
    if text is not None and not minimum <= _count_utf16_units(text) <= maximum:
        yield (
            f"{description} has {_count_utf16_units(text)} characters,"
            f" not {minimum} to {maximum}: {str(text)[:120]!r}"
        )


def _check_count(description, items, maximum, minimum=0):
    if not minimum <= len(items) <= maximum:
        yield f"{len(items)} {description}, not {minimum} to {maximum}"


def _check_unique(description, values):
    if len(set(values)) < len(values):
        yield f"repeated {description} in {values}"


def _check_message(message):
    components = list(walk_components(message.get("components")))
    if components or message.get("content") or message.get("embeds"):
        if message.get("allowed_mentions") is None:
            yield "no explicit allowed_mentions"
        elif "everyone" in message["allowed_mentions"].get("parse", ()):
            yield "allowed_mentions permits @everyone"
    if message.get("flags", 0) & COMPONENTS_V2 and (
        message.get("content") or message.get("embeds")
    ):
        yield "a Components V2 message has content or embeds"
    yield from _check_length("content", message.get("content"), 2000, 0)
    yield from _check_length(
        "the message", "".join(component.get("content", "") for component in components), 4000, 0
    )
    yield from _check_count("components", components, 40)
    yield from _check_count("files", message.get("attachments") or (), 10)
    yield from _check_components(components)


def _check_modal(modal, interaction_type):
    if interaction_type == MODAL_SUBMIT:
        yield "a modal is the response to a modal submission"
    yield from _check_length("the modal's title", modal["title"], 45)
    yield from _check_length("the modal's custom_id", modal["custom_id"], 100)
    yield from _check_count("modal components", modal["components"], 5, 1)
    yield from _check_components(list(walk_components(modal["components"])))


def _check_components(components):
    yield from _check_unique(
        "custom_id",
        [component["custom_id"] for component in components if "custom_id" in component],
    )
    for component in components:
        component_type = component["type"]
        yield from _check_length("a custom_id", component.get("custom_id"), 100)
        yield from _check_length(
            "a label", component.get("label"), 80 if component_type == BUTTON else 45
        )
        yield from _check_length(
            "a placeholder",
            component.get("placeholder"),
            100 if component_type == TEXT_INPUT else 150,
            0,
        )
        if component_type == 1:
            has_only_buttons = all(child["type"] == BUTTON for child in component["components"])
            yield from _check_count(
                "components in a row", component["components"], 5 if has_only_buttons else 1, 1
            )
        elif component_type == TEXT_DISPLAY:
            yield from _check_length("a text display", component["content"], 4000)
        elif component_type == TEXT_INPUT:
            yield from _check_length(
                "prefilled text", component.get("value"), component.get("max_length") or 4000, 0
            )
        elif component_type == LABEL:
            yield from _check_length("a description", component.get("description"), 100, 0)
        if "options" in component:
            yield from _check_options(component)


def _check_options(component):
    options = component["options"]
    minimum, maximum = {21: (2, 10), 22: (1, 10)}.get(component["type"], (1, 25))
    yield from _check_count(
        "options", options, maximum, max(minimum, component.get("max_values") or 1)
    )
    yield from _check_unique("option value", [option["value"] for option in options])
    for option in options:
        for key in ("label", "value", "description"):
            yield from _check_length(f"an option's {key}", option.get(key), 100)


def _check_choices(choices, description):
    yield from _check_count(f"{description} choices", choices, 25)
    for choice in choices:
        yield from _check_length(f"a name in {description}", choice["name"], 100)
        yield from _check_length(f"a value in {description}", choice["value"], 100, 0)


def _check_command(command):
    name = command["name"]
    yield from _check_length("a command or option name", name, 32)
    yield from _check_length(f"the description of {name}", command["description"], 100)
    yield from _check_count(f"options of {name}", command.get("options", ()), 25)
    yield from _check_choices(command.get("choices", ()), name)
    for option in command.get("options", ()):
        yield from _check_command(option)


def _check_schema(method, path, body):
    schema_path = os.environ.get("DISCORD_OPENAPI")
    if not schema_path:
        return
    body = json.loads(json.dumps(body))
    if isinstance(body, dict):
        _stringify_ids(extract_message(body))
    template = next(
        template
        for template, operations in _load_spec(schema_path)["paths"].items()
        if method.lower() in operations and _compile_path_pattern(template).fullmatch(path)
    )
    validator = _compile_validator(schema_path, method, template)
    if not validator.is_valid(body):
        # The deepest error is the most specific one among the branches of a oneOf.
        errors = validator.evaluate(body).errors()
        error = max(errors, key=lambda error: error["instanceLocation"].count("/"))
        yield f"Discord's schema rejects {error['instanceLocation']}: {error['error'][:600]}"


def _stringify_ids(message):
    """Convert the IDs in `message` to strings.

    discord.py sends numeric IDs, which Discord accepts but its schema does not.
    """
    entities = list(message.get("attachments") or ())
    for component in walk_components(message.get("components")):
        entities += component.get("default_values") or ()
    for entity in entities:
        entity["id"] = str(entity["id"])
    allowed_mentions = message.get("allowed_mentions") or {}
    for mention_type in allowed_mentions.keys() & {"users", "roles"}:
        allowed_mentions[mention_type] = [
            str(target_id) for target_id in allowed_mentions[mention_type]
        ]


@functools.cache
def _load_spec(schema_path):
    return json.loads(Path(schema_path).read_bytes())


@functools.cache
def _compile_path_pattern(template):
    return re.compile(re.sub(r"\{\w+\}", "[^/@]+", template))


@functools.cache
def _compile_validator(schema_path, method, template):
    spec = _load_spec(schema_path)
    content = spec["paths"][template][method.lower()]["requestBody"]["content"]
    schema = content["application/json"]["schema"] | {"components": spec["components"]}
    return jsonschema_rs.Draft202012Validator(schema)
