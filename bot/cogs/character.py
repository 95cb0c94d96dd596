"""The /character command group."""

from discord import Attachment, Interaction, User, app_commands
from discord.ext import commands

from bot.cogs.autocomplete import autocomplete_allowed_system, autocomplete_controlled_character
from bot.features.characters.creation.handlers import paper_entry as paper_entry_handlers
from bot.features.characters.sheets.cards.transfer import FORMAT_LABELS
from bot.features.characters.sheets.handlers import editing as editing_handlers
from bot.features.characters.sheets.handlers import ownership as ownership_handlers
from bot.features.characters.sheets.handlers import portraits as portraits_handlers
from bot.features.characters.sheets.handlers import roster as roster_handlers
from bot.features.characters.sheets.handlers import transfer as transfer_handlers
from bot.features.characters.sheets.state import ExportFormat
from bot.ui.choice_labels import bind_autocomplete
from bot.ui.dispatcher import dispatch_autocomplete, dispatch_command, dispatch_public_command
from bot.ui.installs import restrict_to_servers

_CHARACTER_DESCRIPTION = "By default, your active one"
_FORMAT_CHOICES = [
    app_commands.Choice(name=name, value=str(export_format))
    for export_format, name in FORMAT_LABELS.items()
]


async def _autocomplete_retired_character(
    interaction: Interaction, input_text: str
) -> list[app_commands.Choice[str]]:
    return await dispatch_autocomplete(
        interaction, ownership_handlers.suggest_retired_characters, input_text
    )


class CharacterCog(commands.GroupCog, name="character", description="Manage characters"):
    @app_commands.command(name="switch", description="Play another of your characters")
    @app_commands.describe(character="The one to play")
    @bind_autocomplete(character=autocomplete_controlled_character)
    async def switch_character(self, interaction: Interaction, character: str) -> None:
        await dispatch_command(interaction, roster_handlers.switch_character, character)

    @app_commands.command(name="edit", description="Change a character's name, details or choices")
    @app_commands.describe(character=_CHARACTER_DESCRIPTION)
    @bind_autocomplete(character=autocomplete_controlled_character)
    async def edit_character(self, interaction: Interaction, character: str | None = None) -> None:
        await dispatch_command(interaction, editing_handlers.edit_character, character)

    @app_commands.command(
        name="retire", description="Take a character out of play, and keep the sheet"
    )
    @app_commands.describe(character=_CHARACTER_DESCRIPTION)
    @bind_autocomplete(character=autocomplete_controlled_character)
    async def retire_character(
        self, interaction: Interaction, character: str | None = None
    ) -> None:
        await dispatch_command(interaction, roster_handlers.prompt_retirement, character)

    @app_commands.command(name="delete", description="Delete a character for good")
    @app_commands.describe(character=_CHARACTER_DESCRIPTION)
    @bind_autocomplete(character=autocomplete_controlled_character)
    async def delete_character(
        self, interaction: Interaction, character: str | None = None
    ) -> None:
        await dispatch_command(interaction, roster_handlers.prompt_deletion, character)

    @app_commands.command(
        name="export", description="Download a sheet to print, share or import elsewhere"
    )
    @app_commands.describe(character=_CHARACTER_DESCRIPTION, export_format="By default, an A4 PDF")
    @app_commands.rename(export_format="format")
    @app_commands.choices(export_format=_FORMAT_CHOICES)
    @bind_autocomplete(character=autocomplete_controlled_character)
    async def export_character(
        self,
        interaction: Interaction,
        character: str | None = None,
        export_format: str = ExportFormat.A4,
    ) -> None:
        await dispatch_command(
            interaction, transfer_handlers.export_character, character, ExportFormat(export_format)
        )

    @app_commands.command(name="import", description="Bring a character in, for the GM to approve")
    @app_commands.describe(
        file="JSON from D&D Beyond, Foundry VTT or /character export, or a fillable 5e PDF"
    )
    async def import_character(self, interaction: Interaction, file: Attachment) -> None:
        await dispatch_command(interaction, transfer_handlers.import_character, file)

    @app_commands.command(name="enter", description="Copy in a character from a paper sheet")
    @app_commands.describe(system="The game")
    @bind_autocomplete(system=autocomplete_allowed_system)
    async def enter_character(self, interaction: Interaction, system: str | None = None) -> None:
        await dispatch_command(interaction, paper_entry_handlers.enter_character, system)

    @app_commands.command(name="portrait", description="Put a picture on a sheet and its rolls")
    @app_commands.describe(image="A photo or a drawing", character=_CHARACTER_DESCRIPTION)
    @bind_autocomplete(character=autocomplete_controlled_character)
    async def set_portrait(
        self, interaction: Interaction, image: Attachment, character: str | None = None
    ) -> None:
        await dispatch_command(interaction, portraits_handlers.set_portrait, image, character)

    @restrict_to_servers("a personal table has no other player")
    @app_commands.command(name="transfer", description="GM: hand a character to another player")
    @app_commands.describe(character="The one to hand over", player="Who plays it from now on")
    @bind_autocomplete(character=autocomplete_controlled_character)
    async def transfer_character(
        self, interaction: Interaction, character: str, player: User
    ) -> None:
        await dispatch_public_command(
            interaction, ownership_handlers.transfer_character, character, player
        )

    @app_commands.command(name="restore", description="GM: bring back a retired character")
    @app_commands.describe(character="The one to bring back")
    @bind_autocomplete(character=_autocomplete_retired_character)
    async def restore_character(self, interaction: Interaction, character: str) -> None:
        await dispatch_public_command(interaction, ownership_handlers.restore_character, character)
