"""Every use of discord.py's undocumented API. `test_discord_internals.py` checks each one."""

from collections.abc import Sequence
from typing import Any

import aiohttp
import discord
from discord.webhook.async_ import (
    async_context,
    interaction_message_response_params,
    interaction_response_params,
)

from bot.ui.components import Component


class StatelessLayoutView(discord.ui.LayoutView):
    """A view of raw `components`, which costs less to build than a tree of discord.py items.

    It is stopped on creation, so discord.py does not store it. Components are routed by custom_id.
    """

    def __init__(self, components: list[Component]) -> None:
        super().__init__(timeout=None)
        self._component_payloads = components
        self.stop()

    def to_components(self) -> list[Component]:
        return self._component_payloads

    def has_components_v2(self) -> bool:
        return True


def get_role_ids(member: discord.Member) -> Sequence[int]:
    """Return the ids of the roles of `member`, except @everyone.

    `Member.roles` omits uncached roles, so a GM would lose access until the guild has loaded.
    """
    return member._roles


async def send_initial_response(
    interaction: discord.Interaction,
    session: aiohttp.ClientSession,
    response_type: discord.InteractionResponseType,
    payload: dict[str, Any],
) -> int:
    """Send the initial response and return its message id, or 0 if it has no message.

    `payload` holds the arguments of a message, or the JSON of a modal.

    This bypasses `Interaction.response`, which parses the message that Discord returns at about the
    cost of building the card.
    """
    params = (
        interaction_response_params(response_type.value, payload)
        if response_type is discord.InteractionResponseType.modal
        else interaction_message_response_params(type=response_type.value, **payload)
    )
    response = await async_context.get().create_interaction_response(
        interaction.id, interaction.token, session=session, params=params
    )
    return int(response["interaction"].get("response_message_id") or 0)
