"""The /initiative command."""

from discord import Interaction, app_commands
from discord.ext import commands

from bot.features.combat.handlers.fights import show_fight
from bot.ui.dispatcher import dispatch_public_command
from bot.ui.installs import restrict_to_servers


class InitiativeCog(commands.Cog):
    @restrict_to_servers("a fight is shared by a channel")
    @app_commands.command(
        name="initiative", description="Begin a fight, or bring its card to the foot of the channel"
    )
    async def show_initiative(self, interaction: Interaction) -> None:
        await dispatch_public_command(interaction, show_fight)
