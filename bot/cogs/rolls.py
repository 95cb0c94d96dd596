"""The /roll, /check and /random commands."""

from typing import Literal

from discord import Interaction, app_commands
from discord.app_commands import Choice, Range
from discord.ext import commands

from bot.cogs import autocomplete
from bot.cogs.autocomplete import autocomplete_controlled_character
from bot.features.rolls.handlers import rolls as rolls_handlers
from bot.features.rolls.handlers.autocomplete import get_random_table_choices
from bot.ui.choice_labels import bind_autocomplete
from bot.ui.dispatcher import dispatch_autocomplete, dispatch_command, dispatch_public_command
from rules.game_system.field_types import MAX_NUMBER
from rules.rolls.model import AdvantageMode, CheckParameters, Visibility

_VisibilityOption = Literal["public", "private", "blind"]
_VISIBILITY_DESCRIPTION = "Public by default. Private: you and the GMs. Blind: only the GMs"


async def _autocomplete_random_table(
    interaction: Interaction, input_text: str
) -> list[Choice[str]]:
    return await dispatch_autocomplete(interaction, get_random_table_choices, input_text)


class RollCog(commands.Cog):
    @app_commands.command(name="roll", description="Roll dice")
    @app_commands.describe(
        dice="Such as d20+5 adv, 4d6kh3, d20+str, or 2d6+3 # damage",
        visibility=_VISIBILITY_DESCRIPTION,
    )
    @bind_autocomplete(dice=autocomplete.autocomplete_expression)
    async def roll_dice(
        self, interaction: Interaction, dice: str, visibility: _VisibilityOption = "public"
    ) -> None:
        dispatch = dispatch_public_command if visibility == "public" else dispatch_command
        await dispatch(
            interaction, rolls_handlers.handle_roll_command, dice, Visibility(visibility)
        )

    @app_commands.command(name="check", description="Check a stat or trait, by your game's rule")
    @app_commands.describe(
        name="The stat or trait",
        difficulty="The number that the GM set",
        bonus="A number or dice to add, such as 2, -1 or 1d4",
        edge="Advantage or disadvantage",
        visibility=_VISIBILITY_DESCRIPTION,
        character="By default, your active one",
    )
    @bind_autocomplete(
        name=autocomplete.autocomplete_check, character=autocomplete_controlled_character
    )
    async def roll_check(
        self,
        interaction: Interaction,
        name: str,
        difficulty: Range[int, -MAX_NUMBER, MAX_NUMBER] | None = None,
        bonus: str = "",
        edge: Literal["advantage", "disadvantage"] | None = None,
        visibility: _VisibilityOption = "public",
        character: str | None = None,
    ) -> None:
        requested_check = CheckParameters(
            name, difficulty, bonus, AdvantageMode(edge) if edge else None
        )
        dispatch = dispatch_public_command if visibility == "public" else dispatch_command
        await dispatch(
            interaction,
            rolls_handlers.handle_check_command,
            character,
            requested_check,
            Visibility(visibility),
        )

    @app_commands.command(name="random", description="Roll on one of your game's random tables")
    @app_commands.describe(table="Which random table", visibility=_VISIBILITY_DESCRIPTION)
    @bind_autocomplete(table=_autocomplete_random_table)
    async def roll_random_table(
        self, interaction: Interaction, table: str, visibility: _VisibilityOption = "public"
    ) -> None:
        dispatch = dispatch_public_command if visibility == "public" else dispatch_command
        await dispatch(
            interaction, rolls_handlers.handle_random_command, table, Visibility(visibility)
        )
