"""Journey tests of assigning GMs, and of each house rule's setting and effect."""

import pytest

from tests.support.characters import EIGHTFOLD_FACES, RUNIC_POOL_FACES, post_eightfold
from tests.support.tables import export_event_log, set_game, set_gms, set_house_rule


async def roll_draft(environment, player, faces=EIGHTFOLD_FACES):
    environment.dice.queue_faces(*faces)
    return await player.run_command("/roll-stats", system="eightfold", method="roll")


async def roll_and_ask_gm(environment, player):
    draft = await roll_draft(environment, player)
    await player.click_button(draft, "Ask GM")
    return draft


async def test_gm_assigned_from_request_card_has_sole_ruling_permission(
    environment, gm, alice, bob
):
    await roll_and_ask_gm(environment, alice)
    request = environment.find_card("asks for a second chance")
    assert "Only a GM or someone with Manage Server" in await alice.click_button(
        request, "Name the GM"
    )

    panel = await gm.click_button(request, "Name the GM")
    await gm.select_options(panel, "Name the GMs", bob)

    announcement = environment.latest_card
    assert f"GM is now {bob.mention}" in announcement
    assert f"Changed by {gm.mention}" in announcement
    assert announcement.pinged_ids == {bob.id}
    assert "Only a GM" in await gm.click_button(request, "Allow re-roll")
    await bob.click_button(request, "Allow re-roll")
    assert f"{bob.mention} allowed a re-roll" in request


async def test_manage_server_can_change_gms_but_not_house_rules(environment, gm, bob):
    stale_panel = (await gm.run_command("/table settings")).take_snapshot()
    await set_gms(gm, bob)

    panel = await gm.run_command("/table settings")
    assert (panel.button_labels, len(panel.select_placeholders)) == ([], 1)
    assert "Only a GM" in await gm.click_button(stale_panel, "Sign-off")

    await gm.select_options(panel, "Name the GMs", gm)
    assert "Sign-off: off" in panel.button_labels
    assert f"No longer GM: {bob.mention}" in environment.latest_card
    assert environment.latest_card.pinged_ids == {gm.id, bob.id}
    assert "named 1 member as GM, themselves included" in await export_event_log(gm)


async def test_role_grants_gm_access_until_gms_are_cleared(environment, gm, alice, bob):
    referee_role = environment.add_role("Referees")
    environment.assign_role(bob, referee_role)
    await set_gms(gm, referee_role)
    await roll_and_ask_gm(environment, alice)
    assert environment.find_card("asks for a second chance").pinged_ids == {referee_role.id}

    assert "no longer a GM" in await set_gms(bob)
    assert "GM is now anyone with Manage Server" in environment.latest_card
    assert "1 request waiting" in await gm.run_command("/gm queue")


async def test_assigning_unmentionable_gm_role_shows_warning(environment, gm):
    environment.deny_permissions("mention_everyone")
    unmentionable_role, mentionable_role = (
        environment.add_role("Quiet", mentionable=False),
        environment.add_role("Loud"),
    )

    assert "won't let me ping Quiet about" in await set_gms(
        gm, unmentionable_role, mentionable_role
    )
    assert "ping" not in await set_gms(gm, mentionable_role)


async def test_gm_change_is_also_announced_in_request_channel(environment, gm, bob):
    request_channel = environment.add_channel("requests")
    await set_house_rule(gm, "Request channel", request_channel)
    await set_gms(gm.copy_for_channel(environment.add_channel("admins")), bob)
    assert bob.mention in environment.find_card("GM is now", request_channel)


async def test_stale_panel_changes_nothing_and_is_refreshed(environment, gm, alice, bob):
    stale_panel = (await gm.run_command("/table settings")).take_snapshot()
    await set_gms(gm, gm, alice)

    panel = await gm.select_options(stale_panel, "Name the GMs", bob)

    assert "out of date" in panel
    selected_ids = {
        int(entity["id"]) for entity in panel.get_select("Name the GMs")["default_values"]
    }
    assert selected_ids == {gm.id, alice.id}
    assert len(environment.public_cards) == 1


async def test_fixed_system_with_one_method_rolls_immediately(environment, gm, alice):
    await set_game(gm, "Eightfold", "Roll")
    assert "no game at this table" in await alice.run_command("/roll-stats", system="runic")
    assert "no allowed method" in await alice.run_command("/roll-stats", method="array")

    environment.dice.queue_faces(*EIGHTFOLD_FACES)
    assert "Keep these scores" in (await alice.run_command("/roll-stats")).button_labels


async def test_swaps_per_grant_sets_swap_count(environment, gm, alice):
    await set_house_rule(gm, "Swaps per grant", 3)
    draft = await roll_and_ask_gm(environment, alice)
    await gm.click_button(environment.find_card("asks for a second chance"), "Allow swaps")
    assert "3 swaps" in draft


async def test_total_below_threshold_grants_reroll(environment, gm, alice, bob):
    assert sum(EIGHTFOLD_FACES) == 95
    await set_house_rule(gm, "Automatic re-roll", 95)
    draft = await roll_draft(environment, alice, [1] * 24)

    environment.dice.queue_faces(*EIGHTFOLD_FACES)
    await alice.click_button(draft, "Re-roll")
    assert "Re-roll" not in draft.button_labels

    assert (
        "Automatic re-roll: off"
        in (await set_house_rule(gm, "Automatic re-roll", None)).button_labels
    )
    assert "Re-roll" not in (await roll_draft(environment, bob, [1] * 24)).button_labels


async def test_automatic_d6_is_granted_without_request(environment, gm, alice):
    await set_house_rule(gm, "Automatic d6", True)
    draft = await alice.run_command("/roll-stats", system="runic")
    for question, answer in {"Element": "Air", "Race": "Dracokin", "Profession": "Monk"}.items():
        await alice.select_options(draft, question, answer)
    await alice.submit_modal(await alice.click_button(draft, "Name and details"), {"Name": "Kael"})

    environment.dice.queue_faces(*RUNIC_POOL_FACES, 2)
    await alice.click_button(draft, "Roll the dice")

    assert "2 re-rolls" in await alice.click_button(draft, "Roll d6")


async def test_sign_off_requires_gm_approval_to_post(environment, gm, alice):
    await set_house_rule(gm, "Sign-off", True)
    modal = await alice.click_button(await roll_draft(environment, alice), "Keep these scores")
    preview = await alice.submit_modal(modal, {"Name": "Mira", "Magic": "Arcane"})
    assert "Post to table" not in preview.button_labels

    await alice.click_button(preview, "Ask GM")
    await gm.click_button(environment.find_card("asks for approval"), "Approve")
    assert "Mira" in await gm.run_command("/party")


async def test_living_character_limit_is_enforced(environment, gm, alice):
    await set_house_rule(gm, "Living characters", 2)
    await post_eightfold(environment, alice, "Mira")
    await post_eightfold(environment, alice, "Tam")
    assert "allows 2 living characters" in await alice.run_command("/roll-stats")


async def test_starting_level_applies_to_new_characters(environment, gm, alice):
    await set_house_rule(gm, "Starting level", 3)
    sheet = await post_eightfold(environment, alice)
    assert "level 3" in sheet.text.lower()
    assert "22" in sheet  # HP, with CON 16.


async def test_character_creation_requires_player_role(environment, gm, alice):
    player_role = environment.add_role("Players")
    await set_house_rule(gm, "Player role", player_role)
    assert "player role" in await alice.run_command("/roll-stats")

    environment.assign_role(alice, player_role)
    assert "Make a character" in await alice.run_command("/roll-stats")

    await set_house_rule(gm, "Player role", None)
    assert "Make a character" in await environment.bob.run_command("/roll-stats")


async def test_request_uses_request_channel_and_ruling_pings_original_channel(
    environment, gm, alice
):
    request_channel = environment.add_channel("requests")
    await set_house_rule(gm, "Request channel", request_channel)
    await roll_and_ask_gm(environment, alice)
    assert environment.public_cards == []

    await gm.click_button(
        environment.find_card("asks for a second chance", request_channel), "Allow re-roll"
    )
    assert environment.latest_card.pinged_ids == {alice.id}


@pytest.mark.parametrize(
    ("permission", "permission_label"),
    [("send_messages", "Send Messages"), ("view_channel", "View Channel")],
)
async def test_request_channel_without_bot_permission_is_rejected(
    environment, permission, permission_label
):
    restricted_channel = environment.add_channel("closed")
    environment.deny_permissions(permission, channel=restricted_channel)

    assert permission_label in await set_house_rule(
        environment.gm, "Request channel", restricted_channel
    )
    assert not (await environment.gm.run_command("/table settings")).get_select("Request channel")[
        "default_values"
    ]


async def test_rejected_number_is_prefilled_by_fix_button(gm):
    await set_game(gm, "Fifth")
    assert "whole number" in await set_house_rule(gm, "Starting level", "three")
    error_card = await set_house_rule(gm, "Starting level", 21)
    assert "from 1 to 20" in error_card

    modal = await gm.click_button(error_card, "Fix")
    assert modal.values == {"Starting level": "21"}
    assert (
        "Starting level: 5"
        in (await gm.submit_modal(modal, {"Starting level": " 5 "})).button_labels
    )


async def test_setting_changes_are_logged_and_survive_restart(environment, gm):
    await set_house_rule(gm, "Sign-off", True)
    await set_house_rule(gm, "Swaps per grant", 2)
    await set_house_rule(gm, "Automatic re-roll", 70)
    await environment.restart_bot()

    assert "Automatic re-roll: under 70" in (await gm.run_command("/table settings")).button_labels
    expected_events = ["turned sign-off on", "set automatic re-roll to totals under 70"]
    assert await export_event_log(gm) == expected_events
