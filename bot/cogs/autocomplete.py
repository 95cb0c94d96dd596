"""Autocomplete callbacks shared by several cogs."""

from functools import partial

from discord import Interaction
from discord.app_commands import Choice

from bot.features.characters.creation.handlers import draft_start as draft_start_handlers
from bot.features.characters.sheets.handlers import display as display_handlers
from bot.features.resources.handlers import tracking as tracking_handlers
from bot.features.rolls.handlers import autocomplete as autocomplete_handlers
from bot.ui.dispatcher import dispatch_autocomplete


async def autocomplete_any_character(
    interaction: Interaction, input_text: str
) -> list[Choice[str]]:
    return await dispatch_autocomplete(interaction, display_handlers.suggest_characters, input_text)


async def autocomplete_controlled_character(
    interaction: Interaction, input_text: str
) -> list[Choice[str]]:
    return await dispatch_autocomplete(
        interaction, display_handlers.suggest_controlled_characters, input_text
    )


async def autocomplete_expression(interaction: Interaction, input_text: str) -> list[Choice[str]]:
    return await dispatch_autocomplete(
        interaction,
        partial(autocomplete_handlers.get_expression_choices, input_text=input_text),
        "",
    )


async def autocomplete_check(interaction: Interaction, input_text: str) -> list[Choice[str]]:
    provider = partial(
        autocomplete_handlers.get_check_choices, character_name=interaction.namespace.character
    )
    return await dispatch_autocomplete(interaction, provider, input_text)


async def autocomplete_resource(interaction: Interaction, input_text: str) -> list[Choice[str]]:
    provider = partial(
        tracking_handlers.get_resource_choices, character_name=interaction.namespace.character
    )
    return await dispatch_autocomplete(interaction, provider, input_text)


async def autocomplete_allowed_system(
    interaction: Interaction, input_text: str
) -> list[Choice[str]]:
    return await dispatch_autocomplete(
        interaction, draft_start_handlers.suggest_systems, input_text
    )
