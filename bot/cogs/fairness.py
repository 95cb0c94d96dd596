"""The /odds command and the /dice command group."""

from functools import partial

from discord import Interaction, User, app_commands
from discord.app_commands import Choice, Range
from discord.ext import commands

from bot.cogs.autocomplete import autocomplete_any_character
from bot.features.fairness.handlers import luck as luck_handlers
from bot.features.fairness.handlers import odds as odds_handlers
from bot.features.fairness.handlers import reveal as reveal_handlers
from bot.features.fairness.handlers import roll_log as roll_log_handlers
from bot.ui.choice_labels import bind_autocomplete
from bot.ui.dispatcher import dispatch_autocomplete, dispatch_command, dispatch_public_command


async def _autocomplete_odds(interaction: Interaction, input_text: str) -> list[Choice[str]]:
    provider = partial(odds_handlers.get_subject_choices, input_text=input_text)
    return await dispatch_autocomplete(interaction, provider, "")


class OddsCog(commands.Cog):
    @app_commands.command(name="odds", description="The exact chances of a roll, with a chart")
    @app_commands.describe(
        dice="Such as 4d6kh3, d20+str adv, or the name of a check or an action",
        target="A total to reach, a check's difficulty or an action's defence",
    )
    @bind_autocomplete(dice=_autocomplete_odds)
    async def show_odds(
        self, interaction: Interaction, dice: str, target: int | None = None
    ) -> None:
        await dispatch_command(interaction, odds_handlers.show_odds, dice, target)


class DiceCog(commands.GroupCog, name="dice", description="Past rolls, luck and proof"):
    @app_commands.command(name="log", description="Page through this table's rolls, or export them")
    @app_commands.describe(
        player="Only this player's rolls",
        character="Only this character's rolls",
        number="Start at the roll with this number",
    )
    @bind_autocomplete(character=autocomplete_any_character)
    async def show_log(
        self,
        interaction: Interaction,
        player: User | None = None,
        character: str | None = None,
        number: Range[int, 1] | None = None,
    ) -> None:
        await dispatch_command(
            interaction,
            roll_log_handlers.show_roll_log,
            player.id if player else None,
            character,
            number,
        )

    @app_commands.command(
        name="luck", description="See whether the dice have been running high or low"
    )
    @app_commands.describe(player="By default, the whole table")
    async def show_luck(self, interaction: Interaction, player: User | None = None) -> None:
        await dispatch_command(interaction, luck_handlers.show_luck, player.id if player else 0)

    @app_commands.command(
        name="reveal", description="GM: publish the seed, so anyone can check the rolls so far"
    )
    @app_commands.describe(
        period="Post this earlier period's seed",
        secret="Also publish the seed of private and blind rolls. Asks first",  # noqa: S106
    )
    async def reveal_seed(
        self, interaction: Interaction, period: Range[int, 1] | None = None, secret: bool = False
    ) -> None:
        await dispatch_public_command(
            interaction, reveal_handlers.handle_reveal_command, period, secret
        )
