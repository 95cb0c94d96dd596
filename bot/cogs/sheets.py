"""The /sheet, /party and /help commands."""

from discord import Interaction, User, app_commands
from discord.ext import commands

from bot.cogs.autocomplete import autocomplete_any_character
from bot.features.characters.sheets.handlers import display as display_handlers
from bot.features.characters.sheets.handlers import party as party_handlers
from bot.features.help import handlers as help_handlers
from bot.ui.choice_labels import bind_autocomplete
from bot.ui.dispatcher import dispatch_command


class SheetCog(commands.Cog):
    @app_commands.command(name="sheet", description="See a character sheet, privately")
    @app_commands.describe(character="By default, your own", player="Whose character to show")
    @bind_autocomplete(character=autocomplete_any_character)
    async def show_sheet(
        self, interaction: Interaction, character: str | None = None, player: User | None = None
    ) -> None:
        await dispatch_command(
            interaction, display_handlers.show_sheet, character, player.id if player else None
        )

    @app_commands.command(name="party", description="See everyone at this table")
    async def show_party(self, interaction: Interaction) -> None:
        await dispatch_command(interaction, party_handlers.show_party)

    @app_commands.command(name="help", description="What you can do here, and what to do next")
    async def show_help(self, interaction: Interaction) -> None:
        await dispatch_command(interaction, help_handlers.show_help)
