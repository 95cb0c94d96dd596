"""Journey tests of multiple tables per server: channel links and moving characters."""

import pytest

from rules.table import channel_links
from tests.support.characters import EIGHTFOLD_FACES, post_eightfold
from tests.support.tables import (
    count_verified_rolls,
    export_event_log,
    export_table,
    set_gms,
    set_house_rule,
)


@pytest.fixture
def side_channel(environment):
    return environment.add_channel("side-quest")


async def get_table_name(member):
    """Return the table name that cards show in `member`'s channel."""
    return (await member.run_command("/help")).text.rpartition("Table: ")[2]


async def test_each_table_has_own_characters_and_cards_show_its_name(
    environment, gm, alice, side_channel
):
    assert "Table:" not in await post_eightfold(environment, alice, "Mira")
    created_card = await gm.copy_for_channel(side_channel).run_command("/table create")
    assert not created_card.is_ephemeral

    assert "Table: side-quest" in await post_eightfold(
        environment, alice.copy_for_channel(side_channel), "Tam"
    )

    assert await alice.get_suggestions("/sheet", "character") == ["Mira"]
    assert await alice.copy_for_channel(side_channel).get_suggestions("/sheet", "character") == [
        "Tam"
    ]
    list_card = await alice.copy_for_channel(side_channel).run_command("/table list")
    assert f"**side-quest** · you are here\n<#{side_channel.id}>" in list_card
    assert "**Main table**\nEvery other channel" in list_card


async def test_thread_uses_table_of_parent_channel(environment, gm, alice, side_channel):
    await gm.copy_for_channel(environment.add_thread("planning", side_channel)).run_command(
        "/table create", name="Vale"
    )

    assert await get_table_name(alice.copy_for_channel(side_channel)) == "Vale"
    assert (
        await get_table_name(alice.copy_for_channel(environment.add_thread("later", side_channel)))
        == "Vale"
    )
    assert (
        await get_table_name(alice.copy_for_channel(environment.add_thread("elsewhere")))
        == "Main table"
    )


async def test_category_link_applies_unless_channel_has_own_link(
    environment, gm, alice, side_channel
):
    category = environment.add_category("Campaign")
    inn, road = (environment.add_channel(name, category) for name in ("inn", "road"))
    await gm.copy_for_channel(side_channel).run_command("/table create", name="Vale")

    await gm.copy_for_channel(side_channel).run_command("/table link", channel=category)
    await gm.copy_for_channel(road).run_command("/table link", table=" main TABLE")

    assert (
        await get_table_name(alice.copy_for_channel(environment.add_thread("cellar", inn)))
        == "Vale"
    )
    assert await get_table_name(alice.copy_for_channel(road)) == "Main table"
    await gm.copy_for_channel(road).run_command("/table unlink")
    assert await get_table_name(alice.copy_for_channel(road)) == "Vale"


async def test_unlinked_table_retains_data_until_relinked(environment, gm, alice, side_channel):
    await gm.copy_for_channel(side_channel).run_command("/table create", name="Vale")
    await post_eightfold(environment, alice.copy_for_channel(side_channel))

    assert "keeps everything" in await gm.run_command("/table unlink", channel=side_channel)
    assert "Mira" not in await alice.copy_for_channel(side_channel).run_command("/party")

    assert await gm.get_suggestions("/table link", "table") == ["Main table", "Vale"]
    await gm.run_command("/table link", table="Vale")
    assert "Mira" in await alice.run_command("/party")


async def test_table_command_errors_state_their_cause(environment, gm, side_channel):
    assert "has one table" in await gm.run_command("/table link", channel=side_channel)
    await gm.copy_for_channel(side_channel).run_command("/table create", name="Vale")

    assert "already belongs to Vale" in await gm.copy_for_channel(side_channel).run_command(
        "/table create", name="Other"
    )
    assert "already has a table called" in await gm.run_command("/table create", name=" VALE")
    assert "1 to 40 characters" in await gm.run_command("/table create", name="x" * 41)
    assert "Did you mean Vale?" in await gm.run_command("/table link", table="Vael")
    assert "Name the table" in await gm.run_command("/table link")
    assert "isn't linked" in await gm.run_command("/table unlink", channel=environment.channel)


async def test_renamed_table_name_is_escaped(gm, side_channel):
    await gm.copy_for_channel(side_channel).run_command("/table create")
    modal = await gm.click_button(await gm.run_command("/table settings"), "Rename the table")
    assert "already has a table" in await gm.submit_modal(modal, {"Name": "Side-Quest"})

    assert r"Table: \*\*Home\*\*" in await gm.submit_modal(modal, {"Name": "**Home**"})


async def test_moved_characters_remain_usable_and_both_logs_verify(environment, gm, alice, bob):
    side_channel = environment.add_channel("side-quest")
    thread = environment.add_thread("creation", side_channel)
    await set_gms(gm, gm)
    await set_house_rule(gm, "Swaps per grant", 3)
    # Otherwise roll 1 uses the fixed seed, which its scripted dice do not match.
    await gm.run_command("/dice reveal")
    await post_eightfold(environment, environment.add_member("Cara"), "Stays")
    await post_eightfold(environment, alice.copy_for_channel(thread), "Mira")
    environment.archive_thread(thread)
    draft = await bob.copy_for_channel(side_channel).run_command(
        "/roll-stats", system="eightfold", method="roll"
    )
    await bob.click_button(draft, "Ask GM")

    confirmation = await gm.copy_for_channel(side_channel).run_command("/table create", name="Vale")
    assert "Made here: Mira and 1 draft" in confirmation
    await gm.click_button(confirmation, "Bring them")

    assert await gm.get_suggestions("/sheet", "character") == ["Stays (Cara)"]
    assert "Mira" in await alice.copy_for_channel(side_channel).run_command("/sheet")
    assert "You already have Mira" in await alice.copy_for_channel(side_channel).run_command(
        "/roll-stats"
    )
    await gm.click_button(
        environment.find_card("asks for a second chance", side_channel), "Allow swaps"
    )
    assert "3 swaps" in draft
    assert (await export_event_log(gm.copy_for_channel(side_channel))).count(
        "posted the sheet"
    ) == 1

    await bob.click_button(draft, "Keep these scores")
    modal = await bob.click_button(draft, "Move on")
    await bob.click_button(
        await bob.submit_modal(modal, {"Name": "Tam", "Magic": "None"}), "Post to table"
    )
    await bob.copy_for_channel(side_channel).run_command("/roll", dice="d20")
    old_table_files, new_table_files = (
        await export_table(gm),
        await export_table(gm.copy_for_channel(side_channel)),
    )
    assert (count_verified_rolls(old_table_files), count_verified_rolls(new_table_files)) == (3, 1)
    assert not any(path.startswith("hidden-rolls/") for path in old_table_files)


async def test_player_has_active_character_at_each_table_after_move(environment, gm, side_channel):
    alice = environment.alice
    await set_house_rule(gm, "Living characters", 2)
    await post_eightfold(environment, alice, "Mira")
    await post_eightfold(environment, alice.copy_for_channel(side_channel), "Tam")

    await gm.click_button(
        await gm.copy_for_channel(side_channel).run_command("/table create"), "Bring them"
    )

    assert "Mira" in await alice.run_command("/sheet")
    assert "Tam" in await alice.copy_for_channel(side_channel).run_command("/sheet")


async def test_deleted_character_dice_still_apply_after_table_move(
    environment, gm, alice, side_channel
):
    await post_eightfold(environment, alice.copy_for_channel(side_channel))
    await alice.click_button(
        await alice.copy_for_channel(side_channel).run_command("/character delete"), "Delete"
    )

    await gm.click_button(
        await gm.copy_for_channel(side_channel).run_command("/table create"), "Bring them"
    )

    assert "Your first roll stands" in await alice.copy_for_channel(side_channel).run_command(
        "/roll-stats"
    )
    assert "Ask GM" in alice.copy_for_channel(side_channel).latest_card.button_labels


async def test_start_empty_moves_no_characters(environment, gm, alice, side_channel):
    environment.dice.queue_faces(*EIGHTFOLD_FACES)
    draft = await alice.copy_for_channel(side_channel).run_command(
        "/roll-stats", system="eightfold", method="roll"
    )
    confirmation = await gm.copy_for_channel(side_channel).run_command("/table create")
    stale_card = confirmation.take_snapshot()

    await gm.click_button(confirmation, "Start empty")

    assert "no longer at this table" in await gm.click_button(stale_card, "Bring them")
    assert "belongs to another table" in await alice.click_button(draft, "Ask GM")
    assert "STR 14" in await alice.run_command("/roll-stats")


async def test_table_limit_is_enforced_and_list_is_paginated(environment, gm):
    for index in range(1, channel_links.MAX_TABLES):
        await gm.copy_for_channel(environment.add_channel(f"table-{index}")).run_command(
            "/table create"
        )
    assert f"holds {channel_links.MAX_TABLES} tables" in await gm.run_command("/table create")

    list_card = await gm.run_command("/table list")
    while "Next" in list_card.button_labels:
        await gm.click_button(list_card, "Next")
    assert f"table-{channel_links.MAX_TABLES - 1}" in list_card
