"""Modals and their fields.

A field's `key` identifies its submitted value and is stored, so a released key must never change.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from discord import ComponentType, TextStyle

from bot.ui.components import Component
from bot.ui.text import truncate_text

MAX_MODAL_FIELDS = 5
_MAX_RADIO_BUTTONS = 5

ModalValues = Mapping[str, Sequence[str]]


@dataclass(frozen=True, slots=True)
class Modal:
    title: str
    components: Sequence[Component]
    """Fields and explanatory text components, at most `MAX_MODAL_FIELDS` in total."""


def build_text_field(
    label: str,
    value: str = "",
    *,
    key: str,
    required: bool = True,
    multiline: bool = False,
    description: str = "",
    placeholder: str = "",
) -> Component:
    """Build a text input.

    It has no `max_length`, because Discord would silently truncate pasted text.
    """
    field: Component = {
        "type": ComponentType.text_input.value,
        "style": (TextStyle.paragraph if multiline else TextStyle.short).value,
        "required": required,
    }
    if value:
        field["value"] = value
    if placeholder:
        field["placeholder"] = truncate_text(placeholder, 100)
    return build_labelled_field(label, description, field, key=key)


def build_choice_field(
    label: str,
    options: Sequence[Component],
    *,
    key: str,
    required: bool = True,
    description: str = "",
) -> Component:
    """Build a radio group for a required choice among a few `options`, otherwise a select."""
    if required and 1 < len(options) <= _MAX_RADIO_BUTTONS:
        radio_group = {
            "type": ComponentType.radio_group.value,
            "options": options,
            "required": True,
        }
        return build_labelled_field(label, description, radio_group, key=key)
    field = {"options": options, "required": required, "min_values": int(required)}
    return build_labelled_field(
        label, description, {"type": ComponentType.select.value} | field, key=key
    )


def build_labelled_field(label: str, description: str, field: Component, *, key: str) -> Component:
    component = {
        "type": ComponentType.label.value,
        "label": truncate_text(label, 45),
        "component": field | {"custom_id": key},
    }
    return (
        component | {"description": truncate_text(description, 100)} if description else component
    )


def parse_modal_values(components: Sequence[Mapping[str, Any]]) -> dict[str, list[str]]:
    fields = [component["component"] for component in components if "component" in component]
    return {
        field["custom_id"]: field.get("values")
        or ([str(field["value"])] if field.get("value") else [])
        for field in fields
    }


def prefill_field(component: Component, modal_values: ModalValues) -> Component:
    """Return `component` with its value from `modal_values` filled in."""
    field = component.get("component")
    if field is None or field["custom_id"] not in modal_values:
        return component
    submitted_values = modal_values[field["custom_id"]]
    if "options" in field:
        field = field | {
            "options": [
                option | {"default": option["value"] in submitted_values}
                for option in field["options"]
            ]
        }
    elif field["type"] == ComponentType.text_input.value:
        field = {key: value for key, value in field.items() if key != "value"}
        field |= {"value": submitted_values[0]} if submitted_values else {}
    return component | {"component": field}
