"""Journeys that check where, and under whose name, a roll is shown."""

from tests.journeys.fairness.test_secrecy import export_log, list_roll_types
from tests.support.characters import post_eightfold, post_runic


async def test_roll_in_other_channel_is_hidden(environment, gm, alice):
    channel = environment.add_channel("gm-only")
    roll_card = await gm.copy_for_channel(channel).run_command("/roll", dice="d12 ambush")
    await alice.run_command("/roll", dice="d20")

    log_card = await alice.run_command("/dice log")
    assert "Roll 1 · hidden" in log_card
    assert "ambush" not in log_card
    assert "no rolls to show" in await alice.run_command("/dice log", player=gm)
    assert "from 1 public roll" in await alice.run_command("/dice luck")
    assert list_roll_types(await export_log(alice)) == ["hidden", "roll"]
    custom_id = roll_card.get_button("Roll again")["custom_id"]
    assert "another channel" in await alice.send_component(custom_id)

    assert "ambush" in await gm.run_command("/dice log")
    thread = environment.add_thread("plans", channel)
    assert "ambush" in await alice.copy_for_channel(thread).run_command("/dice log")


async def test_posted_luck_excludes_own_rolls_from_other_channels(environment, gm):
    await gm.copy_for_channel(environment.add_channel("gm-only")).run_command("/roll", dice="5d12")
    await gm.run_command("/roll", dice="d20")
    luck_card = await gm.run_command("/dice luck")
    assert "**d12:**" in luck_card
    await gm.click_button(luck_card, "Post to table")
    assert "**d20:**" in environment.latest_card


async def test_posted_stat_rolls_are_visible_in_every_channel(environment, alice, bob):
    await post_eightfold(environment, alice)
    other_channel = environment.add_channel("other")
    assert "Making a character" in await bob.copy_for_channel(other_channel).run_command(
        "/dice log"
    )


async def test_party_roll_names_each_character(environment, gm, alice, bob):
    await post_runic(environment, alice, name="Mira")
    await post_runic(environment, bob, name="Tam")
    await gm.run_command("/gm level-up")

    party_entry = (await alice.run_command("/dice log")).text
    assert all(text in party_entry for text in ("A new level", "Mira **", "Tam **"))
    character_log = await alice.run_command("/dice log", character="Tam")
    assert "A new level" in character_log
    assert "Mira" not in character_log


async def test_reveal_from_view_panel_replaces_placeholder_once(environment, gm, alice):
    await alice.run_command("/roll", dice="d20 pickpocket", visibility="private")
    placeholder_card, card_count = environment.latest_card, len(environment.public_cards)
    log_card = await gm.run_command("/dice log")
    log_panel = await gm.select_options(log_card, "See every die of a roll", "Roll 1")
    view_panel = await gm.click_button(placeholder_card, "View")

    for panel in (log_panel, view_panel):
        await gm.click_button(panel, "Reveal")
        assert "pickpocket" in placeholder_card
        assert "Reveal" not in panel.button_labels
    assert len(environment.public_cards) == card_count


async def test_delete_button_works_after_reveal(gm):
    await gm.run_command("/roll", dice="d20")
    deletion_card = await gm.run_command("/table delete")
    await gm.run_command("/dice reveal")
    modal = await gm.click_button(deletion_card, "Delete")
    await gm.submit_modal(modal, {"The table's name": "Main table"})
    assert "Nobody has rolled" in await gm.run_command("/dice log")


async def test_roll_in_public_thread_is_visible_in_parent(environment, alice, bob):
    await alice.copy_for_channel(environment.add_thread("scene")).run_command(
        "/roll", dice="d20 ambush"
    )
    assert "ambush" in await bob.run_command("/dice log")


async def test_table_list_hides_other_channels_from_players(environment, gm, alice):
    channel = environment.add_channel("traitors")
    await gm.copy_for_channel(channel).run_command("/table create")
    assert "traitors" in await gm.run_command("/table list")
    list_card = await alice.run_command("/table list")
    assert "traitors" not in list_card
    assert str(channel.id) not in list_card
    assert "Every other channel" in list_card


async def test_approved_sheet_dice_are_logged_for_its_player(environment, gm, alice):
    await post_runic(environment, alice)
    edit_card = await alice.run_command("/character edit")
    modal = await alice.click_button(edit_card, "Name and details")
    await alice.submit_modal(modal, {"Bonuses": "HP +1d4"})
    await alice.click_button(edit_card, "Ask GM")
    await gm.click_button(environment.latest_card, "Approve")
    assert "Changing a sheet" in await gm.run_command("/dice log", player=alice)
