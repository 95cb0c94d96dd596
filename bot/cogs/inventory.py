"""The /item and /spell command groups, and /lookup."""

from collections.abc import Awaitable, Callable

from discord import Interaction, app_commands
from discord.app_commands import Choice, Range
from discord.ext import commands

from bot.application.caller import Caller
from bot.cogs.autocomplete import autocomplete_any_character, autocomplete_controlled_character
from bot.features.inventory import handlers
from bot.features.inventory.service import items as item_service
from bot.features.inventory.service import spells as spell_service
from bot.features.lookup import handlers as lookup_handlers
from bot.ui.choice_labels import AutocompleteCallback, bind_autocomplete
from bot.ui.dispatcher import dispatch_autocomplete, dispatch_command, dispatch_public_command
from rules.game_system.entry_schema import MAX_ITEM_QUANTITY

_CHARACTER_DESCRIPTION = "By default, your active one"
_QUANTITY_DESCRIPTION = "By default, 1"
_Quantity = Range[int, 1, MAX_ITEM_QUANTITY]


def _create_name_autocomplete(
    get_choices: Callable[[Caller, str | None], Awaitable[handlers.Choices]],
) -> AutocompleteCallback:
    async def autocomplete_name(interaction: Interaction, input_text: str) -> list[Choice[str]]:
        return await dispatch_autocomplete(
            interaction,
            lambda caller: get_choices(caller, interaction.namespace.character),
            input_text,
        )

    return autocomplete_name


_autocomplete_new_item = _create_name_autocomplete(handlers.get_new_item_choices)
_autocomplete_carried_item = _create_name_autocomplete(handlers.get_carried_item_choices)
_autocomplete_new_spell = _create_name_autocomplete(handlers.get_new_spell_choices)
_autocomplete_known_spell = _create_name_autocomplete(handlers.get_known_spell_choices)


async def _autocomplete_entry(interaction: Interaction, input_text: str) -> list[Choice[str]]:
    return await dispatch_autocomplete(interaction, lookup_handlers.get_entry_choices, input_text)


class ItemCog(commands.GroupCog, name="item", description="Keep a character's inventory"):
    @app_commands.command(name="add", description="Add an item")
    @app_commands.describe(
        name="From the game's list, or any name",
        quantity=_QUANTITY_DESCRIPTION,
        character=_CHARACTER_DESCRIPTION,
    )
    @bind_autocomplete(name=_autocomplete_new_item, character=autocomplete_controlled_character)
    async def add_item(
        self,
        interaction: Interaction,
        name: str,
        quantity: _Quantity = 1,
        character: str | None = None,
    ) -> None:
        await dispatch_public_command(
            interaction,
            handlers.handle_change_command,
            item_service.add_item,
            character,
            name,
            quantity,
        )

    @app_commands.command(name="remove", description="Use up or drop an item")
    @app_commands.describe(
        name="A carried item", quantity=_QUANTITY_DESCRIPTION, character=_CHARACTER_DESCRIPTION
    )
    @bind_autocomplete(name=_autocomplete_carried_item, character=autocomplete_controlled_character)
    async def remove_item(
        self,
        interaction: Interaction,
        name: str,
        quantity: _Quantity = 1,
        character: str | None = None,
    ) -> None:
        await dispatch_public_command(
            interaction,
            handlers.handle_change_command,
            item_service.remove_item,
            character,
            name,
            quantity,
        )

    @app_commands.command(name="equip", description="Equip an item, or unequip it")
    @app_commands.describe(name="A carried item", character=_CHARACTER_DESCRIPTION)
    @bind_autocomplete(name=_autocomplete_carried_item, character=autocomplete_controlled_character)
    async def toggle_equipped_item(
        self, interaction: Interaction, name: str, character: str | None = None
    ) -> None:
        await dispatch_public_command(
            interaction,
            handlers.handle_change_command,
            item_service.toggle_equipped_item,
            character,
            name,
        )

    @app_commands.command(name="give", description="Give an item to another character")
    @app_commands.describe(
        name="A carried item",
        to="Who receives it",
        quantity=_QUANTITY_DESCRIPTION,
        character=_CHARACTER_DESCRIPTION,
    )
    @bind_autocomplete(
        name=_autocomplete_carried_item,
        to=autocomplete_any_character,
        character=autocomplete_controlled_character,
    )
    async def give_item(
        self,
        interaction: Interaction,
        name: str,
        to: str,
        quantity: _Quantity = 1,
        character: str | None = None,
    ) -> None:
        await dispatch_public_command(
            interaction,
            handlers.handle_change_command,
            item_service.give_item,
            character,
            name,
            to,
            quantity,
        )

    @app_commands.command(name="list", description="See a character's items, privately")
    @app_commands.describe(character=_CHARACTER_DESCRIPTION)
    @bind_autocomplete(character=autocomplete_any_character)
    async def show_items(self, interaction: Interaction, character: str | None = None) -> None:
        await dispatch_command(interaction, handlers.show_items, character)


class SpellCog(commands.GroupCog, name="spell", description="Keep a character's spells or powers"):
    @app_commands.command(name="add", description="Learn a spell or power")
    @app_commands.describe(name="From the game's list", character=_CHARACTER_DESCRIPTION)
    @bind_autocomplete(name=_autocomplete_new_spell, character=autocomplete_controlled_character)
    async def add_spell(
        self, interaction: Interaction, name: str, character: str | None = None
    ) -> None:
        await dispatch_public_command(
            interaction, handlers.handle_change_command, spell_service.add_spell, character, name
        )

    @app_commands.command(name="remove", description="Remove a spell or power")
    @app_commands.describe(name="A known spell", character=_CHARACTER_DESCRIPTION)
    @bind_autocomplete(name=_autocomplete_known_spell, character=autocomplete_controlled_character)
    async def remove_spell(
        self, interaction: Interaction, name: str, character: str | None = None
    ) -> None:
        await dispatch_public_command(
            interaction, handlers.handle_change_command, spell_service.remove_spell, character, name
        )

    @app_commands.command(name="prepare", description="Prepare a spell, or unprepare it")
    @app_commands.describe(name="A known spell", character=_CHARACTER_DESCRIPTION)
    @bind_autocomplete(name=_autocomplete_known_spell, character=autocomplete_controlled_character)
    async def toggle_prepared_spell(
        self, interaction: Interaction, name: str, character: str | None = None
    ) -> None:
        await dispatch_public_command(
            interaction,
            handlers.handle_change_command,
            spell_service.toggle_prepared_spell,
            character,
            name,
        )


class LookupCog(commands.Cog):
    @app_commands.command(name="lookup", description="Read a spell or item of this table's game")
    @app_commands.describe(name="What to look up")
    @bind_autocomplete(name=_autocomplete_entry)
    async def show_entry(self, interaction: Interaction, name: str) -> None:
        await dispatch_command(interaction, lookup_handlers.handle_lookup_command, name)
