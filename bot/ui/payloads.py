"""Convert cards and modals to discord.py payloads, enforcing length limits and allowed mentions."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any
from zlib import crc32

import discord
from discord import ComponentType

from bot.application.caller import Caller
from bot.ui.components import (
    MAX_TEXT_LENGTH,
    Card,
    Component,
    build_text_display,
    format_subtext,
    walk_components,
)
from bot.ui.discord_internals import StatelessLayoutView
from bot.ui.modals import Modal, ModalValues, prefill_field
from bot.ui.text import escape_markdown, get_utf16_length, truncate_text

_NO_MENTIONS = discord.AllowedMentions.none()


def build_send_payload(card: Card, caller: Caller) -> dict[str, Any]:
    """Return the keyword arguments for sending `card` as a new message."""
    payload = {"view": _build_view(card, caller), "allowed_mentions": _build_allowed_mentions(card)}
    return payload | {"files": _build_files(card)} if card.files else payload


def build_edit_payload(card: Card, caller: Caller) -> dict[str, Any]:
    """Return the keyword arguments for replacing a message with `card`."""
    view = _build_view(card, caller)
    return {"view": view, "allowed_mentions": _NO_MENTIONS, "attachments": _build_files(card)}


def build_modal_payload(modal: Modal, custom_id: str, values: ModalValues) -> dict[str, Any]:
    """Return the JSON of `modal`, with its fields prefilled from `values`."""
    components = [prefill_field(component, values) for component in modal.components]
    return {
        "title": truncate_text(modal.title, 45),
        "custom_id": custom_id,
        "components": components,
    }


def _build_view(card: Card, caller: Caller) -> StatelessLayoutView:
    components = card.components
    if caller.table_name:
        footer = format_subtext(f"Table: {escape_markdown(caller.table_name)}")
        components = [*components, build_text_display(footer)]
    text_components = []
    for component in walk_components(components):
        if component["type"] == ComponentType.text_display.value:
            text_components.append(component)
        elif "placeholder" in component:
            # A Discord client retains a select's last selection until its component id changes.
            component["id"] = (
                crc32(f"{caller.interaction_id}{component['custom_id']}".encode()) >> 1
            )
    _truncate_to_limit(text_components)
    return StatelessLayoutView(components)


def _truncate_to_limit(text_components: list[Component]) -> None:
    """Truncate the longest text until the total fits.

    This is a fallback: cards paginate unbounded content.
    """
    while (
        excess := sum(get_utf16_length(component["content"]) for component in text_components)
        - MAX_TEXT_LENGTH
    ) > 0:
        longest_component = max(text_components, key=lambda component: len(component["content"]))
        text_length = get_utf16_length(longest_component["content"])
        longest_component["content"] = truncate_text(
            longest_component["content"], max(text_length - excess, text_length // 2)
        )


def _build_allowed_mentions(card: Card) -> discord.AllowedMentions:
    if not (card.pings or card.role_pings):
        return _NO_MENTIONS
    users, roles = _to_discord_objects(card.pings), _to_discord_objects(card.role_pings)
    return discord.AllowedMentions(everyone=False, users=users, roles=roles, replied_user=False)


def _to_discord_objects(ids: Sequence[int]) -> list[discord.Object]:
    return [discord.Object(object_id) for object_id in dict.fromkeys(ids)]


def _build_files(card: Card) -> list[discord.File]:
    return [discord.File(BytesIO(file.data), file.name) for file in card.files]
