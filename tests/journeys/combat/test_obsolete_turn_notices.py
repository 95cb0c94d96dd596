"""A turn's notice keeps no button once its combatant has left play."""

import pytest

from tests.support.characters import post_eightfold


@pytest.mark.parametrize("is_edit_failing", [False, True])
async def test_notice_of_erased_character_closes(environment, gm, alice, is_edit_failing):
    await post_eightfold(environment, alice)
    fight = await gm.run_command("/initiative")
    await alice.click_button(fight, "Join")
    await gm.click_button(fight, "Start")
    notice = environment.latest_card
    if is_edit_failing:
        environment.inject_error("PATCH", f"/channels/*/messages/{notice.id}", 403, 50001)
    prompt = await alice.click_button(await alice.run_command("/privacy"), "Erase")
    await alice.click_button(prompt, "Erase")
    if is_edit_failing:
        await gm.click_button(notice, "End turn")
    assert notice.button_labels == []


async def erase_gm_during_fight(environment, gm, alice, foe_initiative):
    await post_eightfold(environment, alice)
    fight = await gm.run_command("/initiative")
    await alice.click_button(fight, "Join")
    modal = await gm.click_button(fight, "Add foes")
    await gm.submit_modal(modal, {"Name": "Zorn", "Initiative": f"={foe_initiative}"})
    await gm.click_button(fight, "Start")
    notice = environment.latest_card
    await gm.click_button(await gm.click_button(await gm.run_command("/privacy"), "Erase"), "Erase")
    return fight, notice


async def test_erasing_current_foe_pings_next_player(environment, gm, alice):
    fight, notice = await erase_gm_during_fight(environment, gm, alice, foe_initiative=99)
    assert notice.button_labels == []
    assert environment.latest_card.pinged_ids == {alice.id}
    assert "Zorn" not in fight


async def test_erasing_waiting_foe_updates_fight_card(environment, gm, alice):
    fight, notice = await erase_gm_during_fight(environment, gm, alice, foe_initiative=-99)
    assert "Zorn" not in fight
    assert "End turn" in notice.button_labels
