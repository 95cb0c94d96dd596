"""Transferring a character and restoring a retired one."""

from tests.support.characters import ask_gm, post_eightfold


async def retire_character(member, name):
    prompt = await member.run_command("/character retire", character=name)
    await member.click_button(prompt, "Retire")


async def test_recipient_plays_and_previous_owner_cannot(environment, gm, alice):
    await post_eightfold(environment, gm, "Pregen")

    notice = await gm.run_command("/character transfer", character="pregen", player=alice)

    assert notice.pinged_ids == {alice.id}
    assert "handed over by a GM" in await alice.run_command("/sheet")
    assert "Pregen" in await alice.run_command("/track", resource="hp", change="-4")
    assert "no character" in await gm.run_command("/check", name="str")
    assert "Second" in await post_eightfold(environment, gm, "Second")


async def test_transfer_withdraws_requests_and_keeps_the_active_character(
    environment, gm, alice, bob
):
    await post_eightfold(environment, alice)
    await post_eightfold(environment, bob, "Tam")
    request = await ask_gm(alice, await alice.run_command("/roll-stats"))

    notice = await gm.run_command("/character transfer", character="Mira", player=bob)

    assert "/character switch" in notice
    assert "Tam" in await bob.run_command("/sheet")
    assert "Withdrawn" in request
    assert alice.mention in request
    assert "Only that character's player" in await alice.run_command(
        "/check", name="str", character="Mira"
    )


async def test_restored_character_keeps_damage_and_revokes_the_restart(environment, gm, alice):
    await post_eightfold(environment, alice)
    await alice.run_command("/track", resource="hp", change="-4")
    await retire_character(gm, "Mira")

    await gm.run_command("/character restore", character="mira")

    assert "12" in await alice.run_command("/sheet")
    assert "You already have Mira" in await alice.run_command("/roll-stats")
    assert "Nobody" in await gm.run_command("/character restore", character="mira")


async def test_restore_selects_the_retired_character_of_two_with_one_name(environment, gm, alice):
    await post_eightfold(environment, alice)
    await retire_character(gm, "Mira")
    await post_eightfold(environment, alice)

    assert "/character switch" in await gm.run_command("/character restore", character="Mira")


async def test_only_a_gm_can_undo_the_previous_owners_change(environment, gm, alice, bob):
    await post_eightfold(environment, alice)
    item_card = await alice.run_command("/item add", name="Lantern")
    await gm.run_command("/character transfer", character="Mira", player=bob)

    await alice.click_button(item_card, "Undo")
    assert "Undone" not in item_card

    await gm.click_button(item_card, "Undo")
    assert "Undone" in item_card


async def test_restoration_updates_the_open_request(environment, gm, alice):
    await post_eightfold(environment, alice)
    await retire_character(alice, "Mira")
    request = await ask_gm(alice, await alice.run_command("/roll-stats"))

    await gm.run_command("/character restore", character="mira")

    assert "Mira (living)" in request
    await gm.click_button(request, "Allow restart")
    assert "allowed a restart" in request


async def test_retired_character_gets_no_retirement_prompt(environment, alice):
    await post_eightfold(environment, alice)
    await retire_character(alice, "Mira")

    response = await alice.run_command("/character retire", character="Mira")

    assert "retired" in response
    assert "Retire" not in response.button_labels
