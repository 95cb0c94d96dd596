"""The /privacy command."""

from discord import Interaction, app_commands
from discord.ext import commands

from bot.features.privacy import handlers as privacy_handlers
from bot.ui.dispatcher import dispatch_command


class PrivacyCog(commands.Cog):
    @app_commands.command(name="privacy", description="Download or erase your data")
    async def show_privacy_options(self, interaction: Interaction) -> None:
        await dispatch_command(interaction, privacy_handlers.show_overview)
