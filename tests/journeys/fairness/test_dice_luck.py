"""Journeys for /dice luck."""

from bot.features.fairness.service import luck as luck_service
from tests.support.characters import EIGHTFOLD_FACES
from tests.support.roll_history import insert_rolls


async def test_luck_is_computed_for_table_or_player(environment, alice, bob):
    environment.dice.queue_faces(*[1] * 10, *range(1, 7), *range(1, 7))
    await alice.run_command("/roll", dice="10d20")
    await bob.run_command("/roll", dice="12d6")

    card = await bob.run_command("/dice luck")
    assert card.is_ephemeral
    assert "This is unusual: the dice ran low" in card
    assert "Average 1 against 10.5 expected" in card
    chart = card.files["luck.png"]
    assert card.get_option_labels() == ["d20", "d6"]

    await bob.select_options(card, "Size of die", "d6")
    assert "too few dice to tell" in card
    assert card.files["luck.png"] != chart

    await bob.click_button(card, "My dice")
    assert bob.mention in card
    assert "from 1 public roll" in card
    assert not card.select_placeholders

    public_card = await bob.click_button(
        await bob.run_command("/dice luck", player=alice), "Post to table"
    )
    assert not public_card.is_ephemeral
    assert "the dice ran low" in public_card
    assert not public_card.pinged_ids


async def test_hidden_rolls_are_excluded_even_for_authorized_viewers(environment, gm):
    environment.dice.queue_faces(20, 20, *EIGHTFOLD_FACES)
    await gm.run_command("/roll", dice="d20", visibility="private")
    await gm.run_command("/roll", dice="d20", visibility="blind")
    await gm.run_command("/roll-stats", system="eightfold", method="roll")
    assert "No public dice" in await gm.run_command("/dice luck", player=gm)

    environment.dice.queue_faces(3)
    await gm.run_command("/roll", dice="d20")
    assert "Average 3 against" in await gm.run_command("/dice luck")


async def test_all_rolls_are_counted_up_to_reported_limit(environment, alice, monkeypatch):
    await alice.run_command("/roll", dice="d20")
    insert_rolls(environment.database_url, environment.id, 2499)
    assert "from 2,500 public rolls" in await alice.run_command("/dice luck")
    monkeypatch.setattr(luck_service, "MAX_ROLL_COUNT", 2000)
    assert "from the latest 2,000 public rolls" in await alice.run_command("/dice luck")
