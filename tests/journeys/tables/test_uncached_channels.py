"""Channel lookups without a guild cache."""

import pytest

from rules.table.channel_links import MAX_CHANNELS


@pytest.fixture
async def category(environment, gm):
    """A category that is linked to the table Tomb."""
    category = environment.add_category("Campaign")
    await gm.copy_for_channel(environment.add_channel("tomb")).run_command(
        "/table create", name="Tomb"
    )
    await gm.run_command("/table link", table="Tomb", channel=category)
    return category


def count_channel_fetches(environment):
    requests = environment.simcord_env.http_requests
    return sum(request.method == "GET" and "/channels/" in request.path for request in requests)


async def test_thread_follows_category_of_its_parent(environment, alice, category):
    thread = environment.add_thread("scene", environment.add_channel("play", category))
    for _ in range(2):
        assert "Table: Tomb" in await alice.copy_for_channel(thread).run_command(
            "/roll", dice="d20"
        )
    assert count_channel_fetches(environment) == 1


async def test_thread_of_hidden_parent_is_refused_until_parent_is_linked(environment, gm, category):
    parent = environment.add_channel("play", category)
    environment.deny_permissions("view_channel", channel=parent)
    gm_in_thread = gm.copy_for_channel(environment.add_thread("scene", parent))
    assert "can't tell its table" in await gm_in_thread.run_command("/roll", dice="d20")

    await gm.copy_for_channel(parent).run_command("/table link", table="Tomb")
    card = await gm_in_thread.run_command("/roll", dice="d20")
    assert "Table: Tomb" in card
    assert "Roll 1 ·" in card


async def test_thread_needs_no_lookup_in_server_with_one_table(environment, alice):
    environment.deny_permissions("view_channel")
    thread = environment.add_thread("scene")
    assert "Roll 1 ·" in await alice.copy_for_channel(thread).run_command("/roll", dice="d20")
    assert count_channel_fetches(environment) == 0


async def test_table_created_in_hidden_channel_gets_its_name(environment, gm):
    channel = environment.add_channel("secret-tomb")
    environment.deny_permissions("view_channel", channel=channel)
    assert "secret-tomb" in await gm.copy_for_channel(channel).run_command("/table create")


@pytest.mark.usefixtures("category")
async def test_link_limit_frees_deleted_channels_but_not_hidden_ones(environment, gm):
    channels = [environment.add_channel(f"play-{index}") for index in range(MAX_CHANNELS - 1)]
    for channel in channels[:-1]:
        await gm.run_command("/table link", table="Tomb", channel=channel)
    environment.deny_permissions("view_channel", channel=channels[0])
    link_options = {"table": "Tomb", "channel": channels[-1]}
    assert f"takes {MAX_CHANNELS} channels" in await gm.run_command("/table link", **link_options)

    environment.simcord_env.backend.delete_channel(channels[1].id)
    assert "now belongs to" in await gm.run_command("/table link", **link_options)
