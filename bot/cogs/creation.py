"""The /roll-stats command."""

from functools import partial

from discord import Interaction, app_commands
from discord.app_commands import Choice
from discord.ext import commands

from bot.cogs.autocomplete import autocomplete_allowed_system
from bot.features.characters.creation.handlers import draft_start as draft_start_handlers
from bot.ui.choice_labels import bind_autocomplete
from bot.ui.dispatcher import dispatch_autocomplete, dispatch_command


async def _autocomplete_method(interaction: Interaction, input_text: str) -> list[Choice[str]]:
    provider = partial(
        draft_start_handlers.suggest_methods, system_name=interaction.namespace.system
    )
    return await dispatch_autocomplete(interaction, provider, input_text)


class CreationCog(commands.Cog):
    @app_commands.command(name="roll-stats", description="Make a character, or resume your draft")
    @app_commands.describe(system="The game", method="How to get your scores")
    @bind_autocomplete(system=autocomplete_allowed_system, method=_autocomplete_method)
    async def roll_stats(
        self, interaction: Interaction, system: str | None = None, method: str | None = None
    ) -> None:
        await dispatch_command(interaction, draft_start_handlers.start_draft, system, method)
