"""Contract tests: each use of discord.py's undocumented API must match its public counterpart."""

from io import BytesIO

import discord
import pytest
import simcord
from discord.ext import commands

from bot.ui.discord_internals import StatelessLayoutView, get_role_ids, send_initial_response


async def run_in_command(callback):
    """Return the result of `callback(interaction)` in a slash command, and its response body.

    The command's user has one role.
    """
    bot = commands.Bot("!", intents=discord.Intents.all())
    bot.setup_hook = bot.tree.sync
    results = []

    @bot.tree.command(name="test")
    async def run_callback(interaction: discord.Interaction):
        results.append(await callback(interaction))

    async with simcord.run(bot) as env:
        guild = env.create_guild()
        member = guild.add_member(env.create_user("Alice"), roles=[guild.create_role("GMs")])
        await member.slash(guild.create_text_channel("table"), "test")
        (body,) = [request.json for request in env.http_requests if "/callback" in request.path]
    return results[0], body


@pytest.mark.parametrize("ephemeral", [False, True])
async def test_initial_response_matches_public_api_and_stores_no_view(ephemeral):
    view = discord.ui.LayoutView()
    view.add_item(discord.ui.File("attachment://a.txt"))
    view.add_item(discord.ui.ActionRow(discord.ui.Button(label="Roll", custom_id="roll")))
    mentions = discord.AllowedMentions.none()

    async def respond_with_public_api(interaction):
        file = discord.File(BytesIO(b"text"), "a.txt")
        await interaction.response.send_message(
            view=view, files=[file], allowed_mentions=mentions, ephemeral=ephemeral
        )

    async def respond_with_internals(interaction):
        stateless_view = StatelessLayoutView(view.to_components())
        payload = {
            "view": stateless_view,
            "files": [discord.File(BytesIO(b"text"), "a.txt")],
            "allowed_mentions": mentions,
            "flags": discord.MessageFlags(ephemeral=ephemeral),
        }
        response_type = discord.InteractionResponseType.channel_message
        message_id = await send_initial_response(interaction, None, response_type, payload)
        return message_id, (await interaction.original_response()).id, stateless_view

    _, expected_body = await run_in_command(respond_with_public_api)
    (message_id, expected_id, stateless_view), body = await run_in_command(respond_with_internals)

    assert body["data"]["components"] == view.to_components()
    assert expected_body["data"].pop("content") is None
    assert body == expected_body
    assert message_id == expected_id
    assert stateless_view.is_finished()


async def test_modal_response_matches_public_api():
    modal = discord.ui.Modal(title="Note", custom_id="note")
    modal.add_item(discord.ui.Label(text="Text", component=discord.ui.TextInput(custom_id="text")))
    payload = {"title": "Note", "custom_id": "note", "components": modal.to_components()}
    response_type = discord.InteractionResponseType.modal

    _, expected_body = await run_in_command(
        lambda interaction: interaction.response.send_modal(modal)
    )
    _, body = await run_in_command(
        lambda interaction: send_initial_response(interaction, None, response_type, payload)
    )

    assert body["data"]["components"] == modal.to_components()
    assert body == expected_body


async def test_role_ids_include_uncached_roles():
    async def read_role_ids(interaction):
        member = interaction.user
        _, role = member.roles
        member.guild._remove_role(role.id)
        await interaction.response.defer()
        return role, member.roles, list(get_role_ids(member))

    (role, cached_roles, role_ids), _ = await run_in_command(read_role_ids)

    assert role not in cached_roles
    assert role_ids == [role.id]
