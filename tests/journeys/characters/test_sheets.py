"""Journey tests of `/sheet`, `/party` and `/character switch`."""

from tests.support.characters import ask_gm, post_eightfold, post_runic, roll_eightfold
from tests.support.tables import set_house_rule


async def test_sheet_is_ephemeral_until_posted(environment, alice):
    await post_eightfold(environment, alice)
    sheet = await alice.run_command("/sheet")
    assert sheet.is_ephemeral
    await alice.click_button(sheet, "Post to table")
    assert len(environment.public_cards) == 2


async def test_anyone_can_view_sheet_but_only_owner_and_gm_get_edit_buttons(
    environment, gm, alice, bob
):
    public_sheet = await post_eightfold(environment, alice)
    assert (await bob.run_command("/sheet", character="  mIRA ")).button_labels == ["Post to table"]
    assert (await bob.click_button(public_sheet, "Open sheet")).is_ephemeral
    assert "Edit" in (await gm.run_command("/sheet", player=alice)).button_labels


async def test_draft_is_visible_only_to_owner_and_gm(environment, gm, alice, bob):
    await roll_eightfold(environment, alice)
    assert "Keep these scores" in (await alice.run_command("/sheet")).button_labels
    gm_card = await gm.run_command("/sheet", player=alice)
    assert "Total **95**" in gm_card
    assert not gm_card.button_labels
    assert "no active character" in await bob.run_command("/sheet", player=alice)
    assert await bob.get_suggestions("/sheet", "character") == []


async def test_sheet_without_character_suggests_roll_stats(alice):
    assert "/roll-stats" in await alice.run_command("/sheet")


async def test_autocomplete_disambiguates_duplicate_names(environment, gm, alice, bob):
    await post_eightfold(environment, alice, "Ash")
    await post_runic(environment, bob, "ash")
    assert "More than one" in await gm.run_command("/sheet", character="Ash")
    suggestions = await gm.get_suggestion_values("/sheet", "character", "as")
    assert list(suggestions) == ["Ash (Alice)", "ash (Bob)"]
    assert "Runic" in await gm.run_command("/sheet", character=suggestions["ash (Bob)"])


async def test_party_lists_characters_and_pending_requests(environment, gm, alice, bob):
    assert "Nobody has a character yet" in await bob.run_command("/party")
    await post_eightfold(environment, alice)
    await ask_gm(bob, await roll_eightfold(environment, bob))
    party = await gm.run_command("/party")
    assert "HP 16/16 · MP 15/15" in party
    assert f"{bob.mention} is waiting for the GM" in party
    assert "## Mira" in await gm.select_options(party, "Open a sheet", "Mira")


async def test_sheet_command_reposts_deleted_request_card(environment, alice):
    environment.delete_card(await ask_gm(alice, await roll_eightfold(environment, alice)))
    await alice.run_command("/sheet")
    assert "Allow re-roll" in environment.latest_card.button_labels


async def test_gm_switching_player_character_keeps_own_active_character(environment, gm, alice):
    await set_house_rule(gm, "Living characters", 2)
    for player, name in ((gm, "Odo"), (alice, "Mira"), (alice, "Tam")):
        await post_eightfold(environment, player, name)
    card = await gm.run_command("/character switch", character="Mira")
    assert "Alice is now playing Mira" in card
    assert "## Mira" in await alice.run_command("/sheet")
    assert "## Odo" in await gm.run_command("/sheet")
