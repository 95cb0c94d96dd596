"""The /system command group."""

from discord import Attachment, Interaction, app_commands
from discord.app_commands import Choice
from discord.ext import commands

from bot.features.systems.handlers import display as display_handlers
from bot.features.systems.handlers import uploads as uploads_handlers
from bot.ui.choice_labels import bind_autocomplete
from bot.ui.dispatcher import dispatch_autocomplete, dispatch_command

_SYSTEM_DESCRIPTION = "By default, the one played here"


async def _autocomplete_system(interaction: Interaction, input_text: str) -> list[Choice[str]]:
    return await dispatch_autocomplete(interaction, display_handlers.get_game_choices, input_text)


class SystemCog(commands.GroupCog, name="system", description="The table's rules"):
    @app_commands.command(name="show", description="Read a game's rules, and its house values")
    @app_commands.describe(system=_SYSTEM_DESCRIPTION)
    @bind_autocomplete(system=_autocomplete_system)
    async def show_system(self, interaction: Interaction, system: str | None = None) -> None:
        await dispatch_command(interaction, display_handlers.show_system, system)

    @app_commands.command(name="export", description="Download a game's rules as a file to edit")
    @app_commands.describe(system=_SYSTEM_DESCRIPTION)
    @bind_autocomplete(system=_autocomplete_system)
    async def export_system(self, interaction: Interaction, system: str | None = None) -> None:
        await dispatch_command(interaction, display_handlers.export_system, system)

    @app_commands.command(
        name="upload", description="GM: replace the table's rules, after seeing what changes"
    )
    @app_commands.describe(file="A .toml file, such as an edited one from /system export")
    async def upload_system(self, interaction: Interaction, file: Attachment) -> None:
        await dispatch_command(interaction, uploads_handlers.handle_upload_command, file)
