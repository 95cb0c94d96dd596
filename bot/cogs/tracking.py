"""The /track command."""

from discord import Interaction, app_commands
from discord.ext import commands

from bot.cogs import autocomplete
from bot.cogs.participant_autocomplete import autocomplete_controlled_participant
from bot.features.resources.handlers import tracking as tracking_handlers
from bot.ui.choice_labels import bind_autocomplete
from bot.ui.dispatcher import dispatch_public_command


class TrackingCog(commands.Cog):
    @app_commands.command(name="track", description="Take damage, heal or spend")
    @app_commands.describe(
        resource="What changes, such as hit points",
        change="-4 loses 4, +1d6 gains a roll, =10 sets it",
        character="A character or a foe. By default, your active character",
    )
    @bind_autocomplete(
        resource=autocomplete.autocomplete_resource, character=autocomplete_controlled_participant
    )
    async def track_resource(
        self, interaction: Interaction, resource: str, change: str, character: str | None = None
    ) -> None:
        await dispatch_public_command(
            interaction, tracking_handlers.handle_track_command, character, resource, change
        )
