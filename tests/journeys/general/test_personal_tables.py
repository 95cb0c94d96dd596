"""Personal tables, in a direct message and in a server that lacks the bot."""

from collections import Counter

import pytest

from bot.ui.installs import MAX_USER_INSTALL_FOLLOWUPS
from tests.support.cards import EPHEMERAL
from tests.support.characters import ask_gm, post_eightfold
from tests.support.images import encode_image
from tests.support.personal import open_direct_message, visit_server_without_bot
from tests.support.sql import dump_database


@pytest.fixture(params=[open_direct_message, visit_server_without_bot])
async def player(request, environment, alice):
    """Alice at her personal table. Afterwards, check Discord's limits for user installs."""
    player = request.param(environment, alice)
    yield player
    requests = environment.simcord_env.http_requests
    assert not [item for item in requests if f"/channels/{player.channel.id}" in item.path]
    assert not [item for item in requests if f"/channels/{player.id}" in item.path]
    followup_counts = Counter(item.path for item in requests if item.method == "POST")
    assert max(followup_counts.values()) <= MAX_USER_INSTALL_FOLLOWUPS


async def test_character_is_made_and_played(environment, player):
    await post_eightfold(environment, player)
    await player.run_command("/character portrait", image=("mira.png", encode_image()))

    environment.dice.queue_faces(10, 11)
    assert "12" in await player.run_command("/check", name="str")
    assert "13" in await player.run_command("/roll", dice="d20+str")
    await player.click_button(
        await player.run_command("/track", resource="hp", change="-4"), "Undo"
    )
    await player.run_command("/gm level-up")
    assert "level 2" in await player.run_command("/sheet")
    assert "19/19" in await player.run_command("/party")
    assert "%" in await player.run_command("/odds", dice="d20+str", target=15)
    assert await player.get_suggestions("/sheet", "character") == ["Mira"]
    assert "personal table" in await player.run_command("/help")
    assert "GMs" not in await player.run_command("/table settings")


async def test_nothing_is_stored_about_the_server_or_channel(environment, player):
    await post_eightfold(environment, player)
    await player.run_command("/roll", dice="d20", visibility="private")

    database = dump_database(environment.database_url)
    assert [row["scope_id"] for row in database["tables"]] == [player.id]
    assert str(player.channel.id) not in str(database)
    assert not player.channel.guild or str(player.channel.guild.id) not in str(database)


async def test_sheet_reaches_a_server_only_by_import(environment, alice, player):
    await post_eightfold(environment, player)
    assert "no character" in await alice.run_command("/sheet")

    [data] = (await player.run_command("/character export", format="json")).files.values()
    preview = await alice.run_command("/character import", file=("mira.json", data))
    assert "needs the GM's approval" in preview


async def test_cards_work_when_replies_are_forced_private(environment, alice):
    player = visit_server_without_bot(environment, alice)
    await post_eightfold(environment, player)
    card = await player.run_command("/track", resource="hp", change="-4")
    environment.simulator.backend.get_message(card.channel_id, card.id).flags |= EPHEMERAL

    await player.click_button(card, "Undo")

    assert "Undo" not in card.button_labels
    assert "16/16" in await player.run_command("/party")


@pytest.mark.parametrize("command", ["/table create", "/table link", "/table list"])
async def test_subcommand_says_why_it_needs_a_server(environment, player, command):
    assert "needs a server that has Statwright, because" in await player.run_command(command)
    assert not dump_database(environment.database_url)["tables"]


def test_only_initiative_is_hidden_outside_servers(environment):
    tree = environment.bot.tree
    payloads = {command.name: command.to_dict(tree) for command in tree.get_commands()}
    initiative = payloads.pop("initiative")
    assert (initiative["integration_types"], initiative["contexts"]) == ([0], [0])
    for payload in payloads.values():
        assert (payload["integration_types"], payload["contexts"]) == ([0, 1], [0, 1, 2])


async def test_bystander_cannot_use_a_personal_card(environment, alice, bob):
    player = visit_server_without_bot(environment, alice)
    roll = await player.run_command("/roll", dice="d20")

    response = await bob.copy_for_channel(player.channel).click_button(roll, "Roll again")

    assert "another player's personal table" in response
    assert len(dump_database(environment.database_url)["tables"]) == 1


async def test_erasure_deletes_the_personal_table(environment, alice, player):
    await post_eightfold(environment, player)

    prompt = await alice.click_button(await alice.run_command("/privacy"), "Erase my data")

    assert "Your data is erased" in await alice.click_button(prompt, "Erase")
    assert str(alice.id) not in str(dump_database(environment.database_url))
    assert "Mira" in await post_eightfold(environment, player)


async def test_owner_approves_typed_numbers(player):
    modal = await player.run_command("/character enter", system="eightfold")
    card = await player.submit_modal(modal, {"Name": "Vex", "Scores": "9 9 9 9 9 9 9 9"})
    await player.select_options(card, "Magic", "None")
    preview = await player.submit_modal(await player.click_button(card, "Other numbers"))
    withdrawn_request = await ask_gm(player, preview)
    await player.click_button(preview, "Withdraw")
    assert "Withdrawn" in withdrawn_request

    await player.click_button(await ask_gm(player, preview), "Approve")

    assert "their own GM" in await player.run_command("/sheet")


async def test_long_download_stops_within_the_followup_limit(environment, player, monkeypatch):
    for _ in range(5):
        await post_eightfold(environment, player)
    monkeypatch.setattr("bot.ui.widgets.downloads.MAX_PART_BYTES", 1)

    await player.click_button(await player.run_command("/privacy"), "Download my data")

    assert "download is incomplete" in player.followups[-1]
