"""Build a `Caller` from a Discord interaction."""

from functools import partial

import discord

from bot.application.caller import App, Caller
from bot.ui.channels import CategoryCache
from bot.ui.discord_internals import get_role_ids
from bot.ui.installs import is_personal_interaction


def build_caller(interaction: discord.Interaction, app: App, categories: CategoryCache) -> Caller:
    member = interaction.user
    if not isinstance(member, discord.Member) or is_personal_interaction(interaction):
        return _build_personal_caller(interaction, app)
    permissions = interaction.permissions
    caller = Caller(
        app,
        interaction.id,
        member.guild.id,
        _get_channel_hierarchy_ids(interaction.channel),
        member.id,
        member.display_name,
        # The id of @everyone is the guild id.
        frozenset((member.guild.id, *get_role_ids(member))),
        permissions.manage_guild or permissions.administrator,
        interaction.created_at,
    )
    if isinstance(interaction.channel, discord.Thread):
        caller.is_public_thread = not interaction.channel.is_private()
        caller.fetch_category_id = partial(
            categories.fetch_category_id, interaction.client, interaction.channel.parent_id
        )
    return caller


def _build_personal_caller(interaction: discord.Interaction, app: App) -> Caller:
    """Return a caller without the server's id, channel, roles or nickname."""
    user = interaction.user
    return Caller(
        app,
        interaction.id,
        guild_id=None,
        channel_hierarchy_ids=(user.id,),
        user_id=user.id,
        display_name=user.global_name or user.name,
        role_ids=frozenset(),
        can_manage_guild=True,
        created_at=interaction.created_at,
    )


def _get_channel_hierarchy_ids(channel: object) -> tuple[int, ...]:
    """Return the ids of `channel` and its parent. A thread's payload omits the category."""
    if isinstance(channel, discord.Thread):
        return (channel.id, channel.parent_id)
    if isinstance(channel, discord.abc.GuildChannel):
        return (channel.id, channel.category_id) if channel.category_id else (channel.id,)
    return (0,)
