"""The /condition command group."""

from functools import partial

from discord import Interaction, app_commands
from discord.app_commands import Choice
from discord.ext import commands

from bot.cogs.participant_autocomplete import autocomplete_targets
from bot.features.conditions.handlers import changes as change_handlers
from bot.features.conditions.service.changes import list_applied_choices, list_condition_choices
from bot.ui.choice_labels import bind_autocomplete
from bot.ui.dispatcher import dispatch_autocomplete, dispatch_public_command
from rules.sheet.conditions import MAX_ROUNDS

_TARGET_DESCRIPTION = "Characters or foes, with commas between. By default, your active character"


async def _autocomplete_listed_condition(
    interaction: Interaction, input_text: str
) -> list[Choice[str]]:
    provider = partial(list_condition_choices, input_text=input_text)
    return await dispatch_autocomplete(interaction, provider, input_text)


async def _autocomplete_applied_condition(
    interaction: Interaction, input_text: str
) -> list[Choice[str]]:
    provider = partial(list_applied_choices, target_names=interaction.namespace.target)
    return await dispatch_autocomplete(interaction, provider, input_text)


class ConditionCog(commands.GroupCog, name="condition", description="Mark characters and foes"):
    @app_commands.command(name="add", description="Add a condition, such as Poisoned")
    @app_commands.describe(
        name="One from the game's list, or any name",
        target=_TARGET_DESCRIPTION,
        rounds="How many rounds of a fight it lasts. By default, until it is removed",
    )
    @bind_autocomplete(name=_autocomplete_listed_condition, target=autocomplete_targets)
    async def add_condition(
        self,
        interaction: Interaction,
        name: str,
        target: str | None = None,
        rounds: app_commands.Range[int, 1, MAX_ROUNDS] | None = None,
    ) -> None:
        await dispatch_public_command(
            interaction, change_handlers.handle_add_command, name, target, rounds
        )

    @app_commands.command(name="remove", description="Remove a condition, or stop concentrating")
    @app_commands.describe(name="Which condition", target=_TARGET_DESCRIPTION)
    @bind_autocomplete(name=_autocomplete_applied_condition, target=autocomplete_targets)
    async def remove_condition(
        self, interaction: Interaction, name: str, target: str | None = None
    ) -> None:
        await dispatch_public_command(
            interaction, change_handlers.handle_remove_command, name, target
        )
