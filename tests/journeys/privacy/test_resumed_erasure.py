"""An erasure updates the table's public cards without an interaction in its server."""

import pytest

from bot.features.privacy.service import erasure
from bot.job_scheduler import JobScheduler
from storage.errors import DatabaseUnavailableError
from tests.journeys.privacy.test_privacy import erase_data
from tests.support.characters import post_eightfold
from tests.support.personal import open_direct_message
from tests.support.tables import set_gms, set_house_rule


async def post_request(environment, member):
    draft = await member.run_command("/roll-stats", system="eightfold", method="roll")
    await member.click_button(draft, "Ask GM")
    return environment.find_card("asks for a second chance")


@pytest.mark.parametrize(
    ("failing_step", "runs_step"),
    [("_erase_records", False), ("_erase_records", True), ("erase_user_logs", False)],
)
async def test_resumed_erasure_updates_cards_and_notifies_once(
    environment, gm, alice, monkeypatch, failing_step, runs_step
):
    await set_house_rule(gm, "Living characters", 2)
    await post_eightfold(environment, alice, "Zelmira")
    request_card = await post_request(environment, alice)
    fight_card = await gm.run_command("/initiative")
    await alice.click_button(fight_card, "Join")
    await set_gms(gm, gm, alice)
    original_step = getattr(erasure, failing_step)

    async def raise_outage(*arguments):
        if runs_step:
            await original_step(*arguments)
        raise DatabaseUnavailableError

    with monkeypatch.context() as patch:
        patch.setattr(erasure, failing_step, raise_outage)
        await erase_data(alice)
    await JobScheduler(environment.bot).run_maintenance()

    cards = environment.get_public_cards(environment.channel)
    [notice] = (card for card in cards if f"{alice.mention} erased their data" in card)
    assert "no longer a named GM" in notice
    assert notice.pinged_ids == {gm.id}
    assert "Zelmira" not in fight_card
    assert not request_card.button_labels


async def test_erasure_in_direct_message_clears_request_card(environment, alice):
    request_card = await post_request(environment, alice)
    await erase_data(open_direct_message(environment, alice))
    assert not request_card.button_labels
