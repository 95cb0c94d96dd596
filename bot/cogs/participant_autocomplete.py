"""Autocomplete callbacks for options that name characters or foes."""

from functools import partial

from discord import Interaction
from discord.app_commands import Choice

from bot.features.participants.service.lookup import list_controlled_choices, list_target_choices
from bot.ui.dispatcher import dispatch_autocomplete


async def autocomplete_controlled_participant(
    interaction: Interaction, input_text: str
) -> list[Choice[str]]:
    return await dispatch_autocomplete(interaction, list_controlled_choices, input_text)


async def autocomplete_targets(interaction: Interaction, input_text: str) -> list[Choice[str]]:
    provider = partial(list_target_choices, input_text=input_text)
    return await dispatch_autocomplete(interaction, provider, "")
