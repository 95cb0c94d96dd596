"""No sequence of actions gives a player new dice or numbers without a GM's ruling."""

import pytest

from bot.features.characters.requests.service import submission
from storage.errors import DatabaseUnavailableError
from tests.support.catalogue.scenario import create_fifth_preview
from tests.support.characters import (
    ask_gm,
    name_eightfold,
    post_eightfold,
    roll_eightfold,
    roll_runic,
    spend_runic_pool,
)
from tests.support.sql import dump_database


async def erase_data(player):
    prompt = await player.click_button(await player.run_command("/privacy"), "Erase")
    assert "public notice" in prompt
    await player.click_button(prompt, "Erase")


async def create_array_preview(player):
    draft = await player.run_command("/roll-stats", system="eightfold", method="array")
    while "Keep these scores" not in draft.button_labels:
        draft = await player.click_button(draft, draft.button_labels[0])
    return await name_eightfold(player, draft)


async def set_bonuses(player, preview, bonuses):
    modal = await player.click_button(preview, "Name and details")
    return await player.submit_modal(modal, {"Bonuses": bonuses})


async def test_rolled_sheet_needs_approval_until_erasures_are_acknowledged(environment, gm, alice):
    for _ in range(2):
        await roll_eightfold(environment, alice)
        await erase_data(alice)
    preview = await name_eightfold(alice, await roll_eightfold(environment, alice))
    assert "Post to table" not in preview.button_labels
    assert "erased 2 characters" in preview
    request = await ask_gm(alice, preview)
    assert "erased 2 characters" in request
    assert "Acknowledge" not in (await alice.run_command("/party")).button_labels

    party = await gm.click_button(await gm.run_command("/party"), "Acknowledge")
    assert "erased" not in party
    assert "Post to table" in (await alice.run_command("/roll-stats")).button_labels


async def test_erasure_clears_request_cards_and_notifications(environment, gm, alice):
    decided_request = await ask_gm(alice, await roll_eightfold(environment, alice))
    await gm.click_button(decided_request, "Allow swaps")
    notification = environment.latest_card
    open_request = await ask_gm(alice, await alice.run_command("/roll-stats"))
    await erase_data(alice)
    for card in (decided_request, notification, open_request):
        assert "was erased" in card
        assert card.button_labels == []


async def test_removing_approved_penalty_needs_approval(environment, gm, alice):
    draft = await roll_runic(environment, alice, bonuses="Speed -5")
    await gm.click_button(await ask_gm(alice, draft), "Grant d6")
    preview = await spend_runic_pool(alice, await alice.run_command("/roll-stats"))
    assert "Post to table" in preview.button_labels
    preview = await set_bonuses(alice, preview, "")
    assert "Post to table" not in preview.button_labels
    assert "now removed:** Speed" in await ask_gm(alice, preview)


async def test_sheet_that_was_sent_back_needs_approval(environment, gm, alice):
    preview = await spend_runic_pool(alice, await roll_runic(environment, alice, bonuses="spd -5"))
    await gm.submit_modal(await gm.click_button(await ask_gm(alice, preview), "Send back"))
    preview = await set_bonuses(alice, await alice.run_command("/roll-stats"), "")
    assert "Post to table" not in preview.button_labels


async def test_second_request_shows_grants_and_denial_ends_them(environment, gm, alice):
    first_request = await ask_gm(alice, await roll_eightfold(environment, alice))
    await gm.click_button(first_request, "Allow swaps")
    draft = await alice.run_command("/roll-stats")
    draft = await alice.select_options(draft, "Swap two", "Strength 14", "Wisdom 8")
    request = await ask_gm(alice, draft)
    assert "**Already used:** 1 swap\n**Still holds:** 1 swap" in request
    await gm.submit_modal(await gm.click_button(request, "Deny"))
    assert "You have" not in await alice.run_command("/roll-stats")
    await gm.click_button(request, "Change ruling")
    assert "You have **1 swap**" in await alice.run_command("/roll-stats")


async def test_reversed_ruling_updates_notification_and_pings_player(environment, gm, alice):
    request = await ask_gm(alice, await roll_eightfold(environment, alice))
    await gm.click_button(request, "Allow re-roll")
    notification = environment.latest_card
    await gm.click_button(request, "Change ruling")
    assert "allowed a re-roll" not in notification
    assert notification.button_labels == []
    assert environment.find_card("took back a ruling").pinged_ids == {alice.id}


async def test_new_dice_retire_replaced_character(environment, gm, alice):
    await post_eightfold(environment, alice)
    request = await ask_gm(alice, await alice.run_command("/roll-stats"))
    await gm.click_button(request, "Allow restart")
    assert "Mira retires as soon as" in await alice.run_command("/roll-stats")
    await roll_eightfold(environment, alice)
    assert "retired" in await alice.run_command("/sheet", character="Mira")
    assert "Change ruling" not in request.button_labels


@pytest.mark.parametrize("verb", ["delete", "retire"])
@pytest.mark.parametrize("change", ["none", "damage", "adjustment", "formula", "item", "counter"])
async def test_replacing_played_array_character_needs_restart(gm, alice, verb, change):
    await alice.click_button(await create_array_preview(alice), "Post to table")
    if change == "damage":
        await alice.run_command("/track", resource="HP", change="-1")
    elif change == "item":
        await alice.run_command("/item add", name="Cursed ring")
    elif change == "counter":
        await alice.run_command("/counter add", name="Corruption")
    elif change == "formula":
        await gm.run_command(
            "/gm adjust", character="Mira", name="Speed", change="-level", reason="Hex"
        )
    elif change == "adjustment":
        await gm.run_command("/gm adjust", character="Mira", name="WIS", change="-1", reason="Hex")
    prompt = await alice.run_command(f"/character {verb}")
    assert ("GM's permission" in prompt) is (change != "none")
    await alice.click_button(prompt, verb.title())
    assert ("GM's permission" in await alice.run_command("/roll-stats")) is (change != "none")


async def test_failure_to_store_card_location_is_not_reported_as_unconfirmed(
    environment, gm, alice, monkeypatch
):
    async def raise_database_error(*_args, **_kwargs):
        raise DatabaseUnavailableError

    monkeypatch.setattr(submission, "record_request_message", raise_database_error)
    request = await ask_gm(alice, await roll_eightfold(environment, alice))
    assert not any("not confirmed" in card for card in alice.cards)
    await gm.click_button(request, "Allow re-roll")
    assert "allowed a re-roll" in request
    assert not any("not confirmed" in card for card in gm.cards)


async def test_card_that_erasure_missed_is_cleared_when_used(environment, gm, alice, monkeypatch):
    monkeypatch.setattr("bot.features.privacy.service.erasure.list_request_messages", lambda _: [])
    request = await ask_gm(alice, await roll_eightfold(environment, alice))
    await erase_data(alice)
    await gm.click_button(request, "Allow re-roll")
    assert request.button_labels == []


async def test_database_failure_after_save_says_change_is_saved(gm, monkeypatch):
    async def raise_database_error(*_args):
        raise DatabaseUnavailableError

    monkeypatch.setattr(
        "bot.features.combat.service.fight_cards._reload_fight", raise_database_error
    )
    await gm.run_command("/initiative")
    assert "That is saved" in gm.latest_card


@pytest.mark.parametrize("is_damaged", [False, True])
async def test_erasing_played_array_character_needs_approval(environment, gm, alice, is_damaged):
    await alice.click_button(await create_array_preview(alice), "Post to table")
    if is_damaged:
        await alice.run_command("/track", resource="HP", change="-3")
    await erase_data(alice)
    assert ("A played character went with it" in environment.latest_card) is is_damaged
    assert ("Ask GM" in (await create_array_preview(alice)).button_labels) is is_damaged
    if is_damaged:
        await gm.click_button(await gm.run_command("/party"), "Acknowledge")
    assert "Post to table" in (await alice.run_command("/roll-stats")).button_labels


async def test_erasure_removes_character_from_party_records(environment, gm, alice, bob):
    await post_eightfold(environment, alice)
    await post_eightfold(environment, bob, "Tam")
    mira_id = dump_database(environment.database_url)["characters"][0]["id"]
    for player in (alice, bob):
        await player.run_command("/track", resource="HP", change="-3")
    await alice.click_button(await gm.run_command("/gm call", name="Agility"), "Roll")
    rest = await gm.run_command("/gm rest")
    await erase_data(alice)
    assert str(mira_id) not in str(dump_database(environment.database_url)["card_states"])
    assert "HP 16 → 13" in await gm.click_button(rest, "Undo")


async def test_edit_card_says_which_numbers_save_at_once(alice):
    await alice.click_button(await create_fifth_preview(alice), "Post to table")
    editor = await alice.run_command("/character edit")
    assert "You set Armour class yourself: it saves at once" in editor
    modal = await alice.click_button(editor, "Set Armour class")
    await alice.submit_modal(modal, {"Armour class": "27"})
    assert "27" in await alice.run_command("/sheet")


async def test_discarded_draft_card_names_the_cause(environment, gm, alice):
    draft = await roll_eightfold(environment, alice)
    party = await gm.run_command("/party")
    [label] = party.get_option_labels("iscard")
    await gm.click_button(await gm.select_options(party, "iscard", label), "Discard")
    assert "A GM discarded this draft" in draft


async def test_restart_request_for_deleted_character_offers_no_sheet(environment, alice):
    await post_eightfold(environment, alice)
    await alice.click_button(await alice.run_command("/character delete"), "Delete")
    request = await ask_gm(alice, await alice.run_command("/roll-stats"))
    assert "Allow restart" in request.button_labels
    assert "View sheet" not in request.button_labels


async def test_erasure_removes_action_that_targeted_the_character(environment, alice, bob):
    await post_eightfold(environment, alice)
    await post_eightfold(environment, bob, "Tam")
    mira_id = dump_database(environment.database_url)["characters"][0]["id"]
    await bob.run_command("/action add", name="Jab", damage="2")
    await alice.click_button(await bob.run_command("/use", action="Jab", target="Mira"), "Apply")
    await erase_data(alice)
    assert str(mira_id) not in str(dump_database(environment.database_url)["card_states"])


async def test_action_of_retired_character_loses_its_pressed_button(environment, gm, alice):
    await post_eightfold(environment, alice)
    await alice.run_command("/action add", name="Jab", attack="+2", damage="2")
    card = await alice.run_command("/use", action="Jab")
    await alice.click_button(await alice.run_command("/character retire"), "Retire")
    assert "no longer in play" in await gm.click_button(card, "Change")
    assert card.disabled_button_labels == ["Change"]
