"""Builders for cards and their components, as Discord's Components V2 JSON.

Card text is markdown, so pass user-supplied text in a t-string, which escapes it. Labels, options
and placeholders are plain text, and are truncated here to Discord's limits.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import batched
from string.templatelib import Template
from typing import Any

from discord import ButtonStyle, ComponentType

from bot.ui.route import CustomId, Route
from bot.ui.text import escape_markdown, format_markdown, truncate_text

Component = dict[str, Any]

MAX_TEXT_LENGTH = 4000
MAX_COMPONENTS = 39
"""One less than Discord's limit, which reserves a component for the table name."""
MAX_SELECT_OPTIONS = 25
MAX_BUTTONS_PER_ROW = 5


class AccentColor(IntEnum):
    DEFAULT = 0x5865F2
    PENDING = 0xE5A93D
    SUCCESS = 0x3BA55D
    DANGER = 0xDA4B4B
    MUTED = 0x80848E


@dataclass(frozen=True, slots=True)
class File:
    name: str
    data: bytes


@dataclass(frozen=True, slots=True)
class PortraitReference:
    character_id: int
    digest: str


@dataclass(frozen=True, slots=True)
class Card:
    components: list[Component]
    pings: Sequence[int] = ()
    role_pings: Sequence[int] = ()
    files: Sequence[File] = ()
    portrait: PortraitReference | None = None
    """Displayed beside the first text, if the card has room for two more components."""


CardItem = Component | Template | str | list[Component] | None


def build_card(
    *items: CardItem,
    accent: AccentColor = AccentColor.DEFAULT,
    pings: Sequence[int] = (),
    role_pings: Sequence[int] = (),
    files: Sequence[File] = (),
    portrait: PortraitReference | None = None,
) -> Card:
    """Build a card with one container.

    Empty `items` are skipped, and consecutive strings become lines of one text component.
    """
    return Card([build_container(*items, accent=accent)], pings, role_pings, files, portrait)


def build_container(*items: CardItem, accent: AccentColor) -> Component:
    components: list[Component] = []
    follows_text = False
    for raw_item in items:
        item = format_markdown(raw_item) if isinstance(raw_item, Template) else raw_item
        if not item:
            continue
        if not isinstance(item, str):
            components += item if isinstance(item, list) else [item]
        elif follows_text:
            components[-1]["content"] += "\n" + item
        else:
            components.append(build_text_display(item))
        follows_text = isinstance(item, str)
    return {"type": ComponentType.container.value, "accent_color": accent, "components": components}


def build_message_card(
    sentence: str, *buttons: Component, accent: AccentColor = AccentColor.MUTED
) -> Card:
    """Build a card from the plain-text `sentence`, which this function escapes."""
    return build_card(escape_markdown(sentence), build_button_rows(*buttons), accent=accent)


def build_text_display(content: str) -> Component:
    return {"type": ComponentType.text_display.value, "content": content}


def format_subtext(line: str) -> str:
    return f"-# {line}" if line else ""


def build_separator() -> Component:
    return {"type": ComponentType.separator.value}


def build_section(content: str, accessory: Component) -> Component:
    """Build text with `accessory` beside it. It counts as three components."""
    return {
        "type": ComponentType.section.value,
        "components": [build_text_display(content)],
        "accessory": accessory,
    }


def build_button(
    label: str,
    custom_id: CustomId,
    *,
    style: ButtonStyle = ButtonStyle.secondary,
    disabled: bool = False,
) -> Component:
    """Build a button. A card has at most one with the primary `style`, for the next step."""
    return {
        "type": ComponentType.button.value,
        "style": style.value,
        "label": truncate_text(label, 80),
        "custom_id": custom_id,
        "disabled": disabled,
    }


def build_button_rows(
    *buttons: Component | None, buttons_per_row: int = MAX_BUTTONS_PER_ROW
) -> list[Component]:
    rows = batched(filter(None, buttons), buttons_per_row, strict=False)
    return [_build_action_row(*row) for row in rows]


def build_page_buttons[*Arguments](
    page_index: int, page_count: int, route: Route[*Arguments, int], *arguments: *Arguments
) -> list[Component]:
    """Return Previous and Next buttons.

    The zero-based target page index is the handler's last argument.
    """
    if page_count < 2:
        return []
    return [
        build_button("Previous", route(*arguments, page_index - 1), disabled=page_index == 0),
        build_button(
            "Next", route(*arguments, page_index + 1), disabled=page_index == page_count - 1
        ),
    ]


def build_option(
    label: str, value: object = None, description: str = "", *, selected: bool = False
) -> Component:
    component: Component = {
        "label": truncate_text(label, 100),
        "value": label if value is None else str(value),
    }
    if description:
        component["description"] = truncate_text(description, 100)
    if selected:
        component["default"] = True
    return component


def build_select(
    placeholder: str,
    options: Sequence[Component],
    custom_id: CustomId,
    *,
    min_values: int = 1,
    max_values: int = 1,
) -> Component:
    """Build a row with one string select.

    The handler reads the selection from `context.selected_values`.
    """
    return _build_action_row(
        _build_select_component(
            ComponentType.select,
            placeholder,
            custom_id,
            min_values,
            max_values,
        )
        | {"options": list(options)}
    )


def build_entity_select(
    component_type: ComponentType,
    placeholder: str,
    custom_id: CustomId,
    *,
    min_values: int = 1,
    max_values: int = 1,
    **fields: object,
) -> Component:
    """Build a row with a member, role or channel select.

    `fields` are additional Discord API fields.
    """
    return _build_action_row(
        _build_select_component(component_type, placeholder, custom_id, min_values, max_values)
        | fields
    )


def build_image(file: File, description: str) -> Component:
    item = {
        "media": {"url": f"attachment://{file.name}"},
        "description": truncate_text(description, 1024),
    }
    return {"type": ComponentType.media_gallery.value, "items": [item]}


def build_file_component(file: File) -> Component:
    return {"type": ComponentType.file.value, "file": {"url": f"attachment://{file.name}"}}


def walk_components(components: Iterable[Component]) -> Iterator[Component]:
    for component in components:
        yield component
        if "components" in component:
            yield from walk_components(component["components"])
        if "accessory" in component:
            yield component["accessory"]


def _build_action_row(*components: Component) -> Component:
    return {"type": ComponentType.action_row.value, "components": list(components)}


def _build_select_component(
    component_type: ComponentType,
    placeholder: str,
    custom_id: CustomId,
    min_values: int,
    max_values: int,
) -> Component:
    return {
        "type": component_type.value,
        "custom_id": custom_id,
        "placeholder": truncate_text(placeholder, 150),
        "min_values": min_values,
        "max_values": max_values,
    }
