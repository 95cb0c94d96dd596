"""The /gm command group."""

from functools import partial
from typing import Literal

from discord import Interaction, User, app_commands
from discord.app_commands import Choice, Range
from discord.ext import commands

from bot.cogs.autocomplete import autocomplete_any_character
from bot.features.characters.requests.handlers import rulings as rulings_handlers
from bot.features.characters.requests.service.rulings import GRANT_DESCRIPTIONS
from bot.features.checks import handlers as check_handlers
from bot.features.progression.handlers import adjustments as adjustments_handlers
from bot.features.progression.handlers import levels as levels_handlers
from bot.features.resources.handlers import rest as rest_handlers
from bot.features.tables.handlers import history as history_handlers
from bot.ui.choice_labels import bind_autocomplete
from bot.ui.dispatcher import dispatch_autocomplete, dispatch_command, dispatch_public_command
from bot.ui.installs import restrict_to_servers
from rules.game_system.field_types import MAX_NUMBER
from rules.game_system.ruling import Ruling
from rules.rolls.model import AdvantageMode, CheckParameters

_CHARACTER_DESCRIPTION = "By default, the whole party"


async def _autocomplete_check(interaction: Interaction, input_text: str) -> list[Choice[str]]:
    return await dispatch_autocomplete(interaction, check_handlers.get_check_choices, input_text)


async def _autocomplete_rest(interaction: Interaction, input_text: str) -> list[Choice[str]]:
    provider = partial(
        rest_handlers.get_rest_type_choices, character_name=interaction.namespace.character
    )
    return await dispatch_autocomplete(interaction, provider, input_text)


async def _autocomplete_adjustable_value(
    interaction: Interaction, input_text: str
) -> list[Choice[str]]:
    provider = partial(
        adjustments_handlers.get_adjustable_choices, character_name=interaction.namespace.character
    )
    return await dispatch_autocomplete(interaction, provider, input_text)


class GmCog(commands.GroupCog, name="gm", description="Run the table"):
    @app_commands.command(name="queue", description="See the requests that wait for a ruling")
    async def show_queue(self, interaction: Interaction) -> None:
        await dispatch_command(interaction, rulings_handlers.show_queue)

    @app_commands.command(
        name="grant", description="Give a player a second chance, without being asked"
    )
    @app_commands.describe(player="Who gets it", grant="What they get")
    @app_commands.choices(
        grant=[
            Choice(name=name.capitalize(), value=str(grant_type))
            for grant_type, name in GRANT_DESCRIPTIONS.items()
        ]
    )
    async def issue_grant(self, interaction: Interaction, player: User, grant: str) -> None:
        await dispatch_command(interaction, rulings_handlers.give_grant, player.id, Ruling(grant))

    @restrict_to_servers("the other players answer on its card")
    @app_commands.command(name="call", description="Ask the party for a check")
    @app_commands.describe(
        name="The stat or trait",
        difficulty="The number to reach, by each game's rule",
        secret="Hide the difficulty, and who passed, until you reveal it",  # noqa: S106
        edge="Advantage or disadvantage, for everyone",
    )
    @bind_autocomplete(name=_autocomplete_check)
    async def call_for_check(
        self,
        interaction: Interaction,
        name: str,
        difficulty: Range[int, -MAX_NUMBER, MAX_NUMBER] | None = None,
        secret: bool = False,
        edge: Literal["advantage", "disadvantage"] | None = None,
    ) -> None:
        check = CheckParameters(
            name, difficulty, advantage_mode=AdvantageMode(edge) if edge else None
        )
        await (dispatch_command if secret else dispatch_public_command)(
            interaction, check_handlers.handle_call_command, check, secret=secret
        )

    @app_commands.command(name="adjust", description="Change a number on a sheet, or award points")
    @app_commands.describe(
        character="Whose sheet",
        name="Any number on the sheet. For damage and healing, use /track",
        change="+2, -1, +1d4 or =15",
        reason="Why. Everyone sees it, and it goes in the history",
    )
    @bind_autocomplete(character=autocomplete_any_character, name=_autocomplete_adjustable_value)
    async def adjust_value(
        self, interaction: Interaction, character: str, name: str, change: str, reason: str
    ) -> None:
        await dispatch_public_command(
            interaction, adjustments_handlers.handle_adjust_command, character, name, change, reason
        )

    @app_commands.command(name="level-up", description="Give the party or a character a level")
    @app_commands.describe(character=_CHARACTER_DESCRIPTION)
    @bind_autocomplete(character=autocomplete_any_character)
    async def grant_level(self, interaction: Interaction, character: str | None = None) -> None:
        await dispatch_public_command(
            interaction, levels_handlers.handle_level_up_command, character
        )

    @app_commands.command(name="rest", description="Let the party or a character rest")
    @app_commands.describe(kind="Which of the game's rests", character=_CHARACTER_DESCRIPTION)
    @bind_autocomplete(kind=_autocomplete_rest, character=autocomplete_any_character)
    async def apply_rest(
        self, interaction: Interaction, kind: str | None = None, character: str | None = None
    ) -> None:
        await dispatch_public_command(
            interaction, rest_handlers.handle_rest_command, kind, character
        )

    @app_commands.command(name="history", description="See who changed what, when and why")
    @app_commands.describe(character="By default, everything at this table")
    @bind_autocomplete(character=autocomplete_any_character)
    async def show_history(self, interaction: Interaction, character: str | None = None) -> None:
        await dispatch_command(interaction, history_handlers.show_history, character)
