"""The /counter command group."""

from functools import partial

from discord import Interaction, app_commands
from discord.app_commands import Choice
from discord.ext import commands

from bot.cogs.autocomplete import autocomplete_controlled_character
from bot.features.resources.handlers import counters as counter_handlers
from bot.ui.choice_labels import bind_autocomplete
from bot.ui.dispatcher import dispatch_autocomplete, dispatch_public_command

_CHARACTER_DESCRIPTION = "By default, your active one"


async def _autocomplete_counter(interaction: Interaction, input_text: str) -> list[Choice[str]]:
    provider = partial(
        counter_handlers.get_counter_choices, character_name=interaction.namespace.character
    )
    return await dispatch_autocomplete(interaction, provider, input_text)


async def _autocomplete_reset(interaction: Interaction, input_text: str) -> list[Choice[str]]:
    provider = partial(
        counter_handlers.get_reset_choices, character_name=interaction.namespace.character
    )
    return await dispatch_autocomplete(interaction, provider, input_text)


class CounterCog(commands.GroupCog, name="counter", description="Count anything on a sheet"):
    @app_commands.command(name="add", description="Add a resource of your own, such as arrows")
    @app_commands.describe(
        name="What it counts",
        maximum="A number, or a formula such as level + 1. By default, none",
        initial="What it starts at, and resets to. By default, its maximum or 0",
        reset="The rest that resets it. By default, none does",
        character=_CHARACTER_DESCRIPTION,
    )
    @bind_autocomplete(reset=_autocomplete_reset, character=autocomplete_controlled_character)
    async def add_counter(
        self,
        interaction: Interaction,
        name: str,
        maximum: str = "",
        initial: int | None = None,
        reset: str = "",
        character: str | None = None,
    ) -> None:
        await dispatch_public_command(
            interaction,
            counter_handlers.handle_add_command,
            character,
            name,
            maximum,
            initial,
            reset,
        )

    @app_commands.command(name="remove", description="Remove a counter")
    @app_commands.describe(name="Which counter", character=_CHARACTER_DESCRIPTION)
    @bind_autocomplete(name=_autocomplete_counter, character=autocomplete_controlled_character)
    async def remove_counter(
        self, interaction: Interaction, name: str, character: str | None = None
    ) -> None:
        await dispatch_public_command(
            interaction, counter_handlers.handle_remove_command, character, name
        )
