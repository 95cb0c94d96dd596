"""The /use command and the /action command group."""

from functools import partial
from typing import Literal

from discord import Interaction, app_commands
from discord.app_commands import Choice, Range
from discord.ext import commands

from bot.cogs.participant_autocomplete import (
    autocomplete_controlled_participant,
    autocomplete_targets,
)
from bot.features.actions.handlers import saved_actions as saved_action_handlers
from bot.features.actions.handlers import uses as use_handlers
from bot.features.actions.service.uses import list_action_choices
from bot.ui.choice_labels import bind_autocomplete
from bot.ui.dispatcher import dispatch_autocomplete, dispatch_command, dispatch_public_command
from rules.combat.actions.planning import UseOptions
from rules.rolls.model import AdvantageMode
from rules.sheet.model import SavedAction

_CHARACTER_DESCRIPTION = "By default, your active one. A GM can name a foe"


async def _autocomplete_action(interaction: Interaction, input_text: str) -> list[Choice[str]]:
    provider = partial(
        list_action_choices,
        actor_name=interaction.namespace.character,
        input_text=input_text,
        saved_only=False,
    )
    return await dispatch_autocomplete(interaction, provider, input_text)


async def _autocomplete_saved_action(
    interaction: Interaction, input_text: str
) -> list[Choice[str]]:
    provider = partial(
        list_action_choices,
        actor_name=interaction.namespace.character,
        input_text=input_text,
        saved_only=True,
    )
    return await dispatch_autocomplete(interaction, provider, input_text)


class UseCog(commands.Cog):
    @app_commands.command(name="use", description="Attack, cast a spell or use another action")
    @app_commands.describe(
        action="Which action",
        target="One name, or several with commas. Without one, it only rolls",
        edge="Advantage or disadvantage on the attack",
        bonus="A number or dice to add to the attack, such as 2, -1 or 1d4",
        slot="The slot's level. By default, the lowest that is left",
        character=_CHARACTER_DESCRIPTION,
    )
    @bind_autocomplete(
        action=_autocomplete_action,
        target=autocomplete_targets,
        character=autocomplete_controlled_participant,
    )
    async def use_action(
        self,
        interaction: Interaction,
        action: str,
        target: str = "",
        edge: Literal["advantage", "disadvantage"] | None = None,
        bonus: str = "",
        slot: Range[int, 1, 100] | None = None,
        character: str | None = None,
    ) -> None:
        options = UseOptions(AdvantageMode(edge) if edge else None, bonus, slot)
        await dispatch_public_command(
            interaction, use_handlers.handle_use_command, character, action, target, options
        )


class ActionCog(commands.GroupCog, name="action", description="Save an attack or another action"):
    @app_commands.command(name="add", description="Save an action for /use and the turn's card")
    @app_commands.describe(
        name="What it is called",
        attack="A bonus such as +5, or the name of a check",
        damage="Such as 1d8[slashing] + str",
        healing="Such as 2d4 + 2",
        save="The target's check and its difficulty, such as DEX 15 half",
        condition="Such as Poisoned, or Poisoned 3 rounds",
        cost="A resource or item and an amount, such as Ki 1",
        character=_CHARACTER_DESCRIPTION,
    )
    @bind_autocomplete(character=autocomplete_controlled_participant)
    async def add_action(
        self,
        interaction: Interaction,
        name: str,
        attack: str = "",
        damage: str = "",
        healing: str = "",
        save: str = "",
        condition: str = "",
        cost: str = "",
        character: str | None = None,
    ) -> None:
        action = SavedAction(attack, damage, healing, save, condition, cost)
        # A public response would display the options of a foe's action.
        dispatch = dispatch_command if character else dispatch_public_command
        await dispatch(
            interaction, saved_action_handlers.handle_add_command, character, name, action
        )

    @app_commands.command(name="remove", description="Remove a saved action")
    @app_commands.describe(name="Which action", character=_CHARACTER_DESCRIPTION)
    @bind_autocomplete(
        name=_autocomplete_saved_action, character=autocomplete_controlled_participant
    )
    async def remove_action(
        self, interaction: Interaction, name: str, character: str | None = None
    ) -> None:
        dispatch = dispatch_command if character else dispatch_public_command
        await dispatch(interaction, saved_action_handlers.handle_remove_command, character, name)
