"""An erasure updates the fight cards of tables other than the one where it was confirmed."""

import pytest

from tests.journeys.privacy.test_privacy import erase_data
from tests.support.actions import build_fifth, set_up_fight


@pytest.mark.parametrize("is_other_server", [False, True])
async def test_erasure_updates_fight_at_other_table(environment, gm, alice, bob, is_other_server):
    characters = {alice: build_fifth("Zelmira", "Fighter"), bob: build_fifth("Kael", "Fighter")}
    fight_card = await set_up_fight(environment, gm, characters)
    for player, face in ((alice, 20), (bob, 15)):
        environment.dice.queue_faces(face)
        await player.click_button(fight_card, "Join")
    await gm.click_button(fight_card, "Start")
    notice = environment.find_card("round 1")
    if is_other_server:
        channel = environment.add_server().channel
    else:
        channel = environment.add_channel("side")
        await gm.copy_for_channel(channel).run_command("/table create")

    user = alice.copy_for_channel(channel)
    await erase_data(user)

    assert "Zelmira" not in fight_card
    assert "Zelmira" not in notice
    assert ("Table: Main table" in fight_card) is not is_other_server
    next_notice = environment.get_public_cards(environment.channel)[-1]
    assert next_notice.pinged_ids == {bob.id}
    await bob.click_button(next_notice, "End turn")
    assert "**Goblin 1** is up" in next_notice
