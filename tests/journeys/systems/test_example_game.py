"""Play the format 2 example from creation to a new level."""

import pytest

from tests.support.system_files import read_example_source, upload_system


@pytest.fixture
async def draft(environment, gm, alice):
    """Return the allocation card of a harpooner, who has a bonus of 1 to Hands."""
    await upload_system(gm, read_example_source("salt-divers"))
    card = await alice.select_options(await alice.run_command("/roll-stats"), "Trade", "Harpooner")
    environment.dice.queue_faces(5)
    return await alice.click_button(card, "Choose scores")


async def submit_scores(player, draft, scores_text):
    modal = await player.click_button(draft, "Type them")
    return await player.submit_modal(modal, {"Scores": scores_text})


async def test_point_buy_rejects_a_score_that_its_bonus_takes_past_the_cap(alice, draft):
    assert "Hands would be 4" in await submit_scores(alice, draft, "hands 3, lungs 1")


async def test_example_game_is_playable(environment, gm, alice, draft):
    await submit_scores(alice, draft, "lungs 3, hands 1")
    modal = await alice.click_button(draft, "Keep these scores")
    preview = await alice.submit_modal(modal, {"Name": "Pip", "Harbour": "Low Stair"})
    environment.dice.queue_faces(3, 4)
    await alice.click_button(preview, "Post to table")
    sheet = await alice.run_command("/sheet")
    assert all(text in sheet for text in ("**Luck** 7/12", "**Force** 1d4", "**Depth** 30 m"))
    environment.dice.queue_faces(6, 6, 2, 3)
    assert "Rich haul" in await alice.run_command("/check", name="knots/nets")
    assert "## 5" in await alice.run_command("/roll", dice="1d6 + force")
    card = await alice.run_command("/track", resource="Breath", change="-5")
    assert "Breath 4 → 0" in card
    assert "Lungs 3 → 2" in card
    assert "**Depth** 20 m" in await alice.run_command("/sheet")
    assert "Lungs 2 → 3" in await gm.run_command("/gm rest", kind="Night ashore")
    await gm.run_command("/gm level-up")
    points_card = await alice.click_button(await alice.run_command("/sheet"), "Place points")
    assert [label for label in points_card.button_labels if "+1" in label] == ["Knots/Nets +1"]
