"""Declare which commands need the bot in a server, and reject invalid uses elsewhere."""

from collections.abc import Callable
from typing import Any

import discord
from discord import app_commands

from rules.common.errors import UserError

MAX_USER_INSTALL_FOLLOWUPS = 5
"""Discord's limit for each interaction outside a server that installed the bot."""

_REASON_KEY = "server_only_reason"

type _Command = app_commands.Command[Any, ..., Any]


def restrict_to_servers(reason: str) -> Callable[[_Command], _Command]:
    """Hide a command outside servers that have the bot. `reason` completes "because".

    Discord cannot hide a subcommand, so its user is told `reason`.
    """

    def restrict_command(command: _Command) -> _Command:
        command.extras[_REASON_KEY] = reason
        command.allowed_installs = app_commands.AppInstallationType(guild=True, user=False)
        command.allowed_contexts = app_commands.AppCommandContext(
            guild=True, dm_channel=False, private_channel=False
        )
        return command

    return restrict_command


def is_personal_interaction(interaction: discord.Interaction) -> bool:
    """Return whether `interaction` is from outside the servers that installed the bot."""
    if interaction.guild_id is None:
        return True
    if interaction.is_guild_integration():
        return False
    # The install that authorizes a click belongs to the message's user, who may be someone else.
    metadata = interaction.message.interaction_metadata if interaction.message else None
    return interaction.is_user_integration() or bool(metadata and metadata.is_user_integration())


def require_personal_access(interaction: discord.Interaction) -> None:
    """Raise `UserError` if `interaction` cannot be served at its user's personal table."""
    command, message = interaction.command, interaction.message
    if command and (reason := command.extras.get(_REASON_KEY)):
        raise UserError(
            f"/{command.qualified_name} needs a server that has Statwright, because {reason}."
            " This is your personal table. /help shows what works here."
        )
    metadata = message.interaction_metadata if message else None
    if metadata and metadata.user.id != interaction.user.id:
        raise UserError(
            "That card is from another player's personal table, so only they can use it. To play"
            " together, add Statwright to a server."
        )
