"""The /foe command group."""

from functools import partial

from discord import Interaction, app_commands
from discord.app_commands import Choice
from discord.ext import commands

from bot.cogs.autocomplete import autocomplete_any_character
from bot.features.combat.handlers import foes as foe_handlers
from bot.ui.choice_labels import bind_autocomplete
from bot.ui.dispatcher import dispatch_autocomplete, dispatch_command
from bot.ui.installs import restrict_to_servers
from rules.combat.foes import FoeInput


async def _autocomplete_creature(interaction: Interaction, input_text: str) -> list[Choice[str]]:
    return await dispatch_autocomplete(interaction, foe_handlers.get_creature_choices, input_text)


async def _autocomplete_foe(interaction: Interaction, input_text: str) -> list[Choice[str]]:
    provider = partial(foe_handlers.get_foe_choices, include_saved=False)
    return await dispatch_autocomplete(interaction, provider, input_text)


async def _autocomplete_removable_foe(
    interaction: Interaction, input_text: str
) -> list[Choice[str]]:
    provider = partial(foe_handlers.get_foe_choices, include_saved=True)
    return await dispatch_autocomplete(interaction, provider, input_text)


_restrict_to_servers = restrict_to_servers("a fight is shared by a channel")


class FoeCog(commands.GroupCog, name="foe", description="GM: the foes of a fight"):
    @_restrict_to_servers
    @app_commands.command(name="add", description="GM: add foes to this channel's fight")
    @app_commands.describe(
        name="A listed creature brings its numbers and actions. Any name works",
        count="How many. By default, 1",
        hp="Hit points for each, such as 7 or 2d6",
        defence="What an attack must reach",
        companion_of="Puts it on the side of this character, whose player controls it",
    )
    @bind_autocomplete(name=_autocomplete_creature, companion_of=autocomplete_any_character)
    async def add_foes(
        self,
        interaction: Interaction,
        name: str,
        count: int = 1,
        hp: str = "",
        defence: int | None = None,
        companion_of: str = "",
    ) -> None:
        foe_input = FoeInput(name, str(count), hp, defence="" if defence is None else str(defence))
        await dispatch_command(
            interaction, foe_handlers.handle_add_command, foe_input, companion_of
        )

    @_restrict_to_servers
    @app_commands.command(name="list", description="GM: the foes' numbers, and saved creatures")
    async def list_foes(self, interaction: Interaction) -> None:
        await dispatch_command(interaction, foe_handlers.show_foe_list)

    @_restrict_to_servers
    @app_commands.command(name="save", description="GM: keep a foe for later fights")
    @app_commands.describe(name="A foe in this channel's fight")
    @bind_autocomplete(name=_autocomplete_foe)
    async def save_foe(self, interaction: Interaction, name: str) -> None:
        await dispatch_command(interaction, foe_handlers.handle_save_command, name)

    @_restrict_to_servers
    @app_commands.command(name="remove", description="GM: remove a foe, or a saved creature")
    @app_commands.describe(name="A foe in this channel's fight, or a saved creature")
    @bind_autocomplete(name=_autocomplete_removable_foe)
    async def remove_foe(self, interaction: Interaction, name: str) -> None:
        await dispatch_command(interaction, foe_handlers.handle_remove_command, name)
