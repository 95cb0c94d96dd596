"""The /odds command and the probabilities shown on creation cards."""

import math

import pytest

from rules.fairness.dice_statistics import compute_sum_tail_probability
from tests.support.characters import EIGHTFOLD_FACES, post_eightfold


async def test_odds_are_ephemeral_include_chart_and_record_no_roll(alice):
    card = await alice.run_command("/odds", dice="4d6kh3")
    assert card.is_ephemeral
    assert "Average 12.24" in card
    assert "from 3 to 18" in card
    assert card.files["odds.png"].startswith(b"\x89PNG")

    assert "15 or more: 51%" in await alice.run_command("/odds", dice="D20 adv", target=15)
    assert "Passes: 74.07%" in await alice.run_command("/odds", dice="3d6 <= 12")
    assert "0 or more: 100%" in await alice.run_command("/odds", dice="d6", target=0)
    assert "60 or more: 1 in 60,466,176" in await alice.run_command("/odds", dice="10d6", target=60)
    assert "11 or more: over 99.9%" in await alice.run_command("/odds", dice="10d6", target=11)
    assert "the sum of `6#3d6`" in await alice.run_command("/odds", dice="6#3d6")
    assert "through 8 explosions" in await alice.run_command("/odds", dice="d6!")
    assert "Nobody has rolled" in await alice.run_command("/dice log")


async def test_names_resolve_against_callers_sheet(environment, alice, bob):
    await post_eightfold(environment, alice)
    card = await alice.run_command("/odds", dice="d20+str", target=15)
    assert "for **Mira**" in card
    assert "15 or more: 40%" in card
    assert "names need a character" in await bob.run_command("/odds", dice="d20+str")


@pytest.mark.parametrize(
    ("expression", "expected_message"),
    [("1000d6", "would take too long"), ("d6; d8", "one roll at a time"), ("2 d6", "2\\#d6")],
)
async def test_unsupported_expression_is_rejected_with_reason(alice, expression, expected_message):
    card = await alice.run_command("/odds", dice=expression)
    assert expected_message in card
    assert not card.files


async def test_method_and_request_cards_match_computed_statistics(environment, alice):
    options_card = await alice.run_command("/roll-stats")
    for dice_count, sides in ((24, 6), (6, 10)):
        mean, standard_deviation = (
            dice_count * (sides + 1) / 2,
            math.sqrt(dice_count * (sides**2 - 1) / 12),
        )
        assert f"Average total {mean:.1f} · give or take {standard_deviation:.1f}" in options_card

    environment.dice.queue_faces(*EIGHTFOLD_FACES)
    draft = await alice.run_command("/roll-stats", system="eightfold", method="roll")
    await alice.click_button(draft, "Ask GM")
    better_probability = compute_sum_tail_probability(sum(EIGHTFOLD_FACES) + 1, 24, 6)
    assert (
        f"A re-roll comes out better {better_probability:.0%} of the time"
        in environment.latest_card
    )


async def test_worker_limit_is_one_job_per_user_and_blocks_no_other_user(environment, alice, bob):
    with environment.bot.app.workers.reserve_user_slot(alice.id):
        assert "still working on your last request" in await alice.run_command("/odds", dice="3d6")
        assert "Average 10.5" in await bob.run_command("/odds", dice="3d6")
    assert "Average 10.5" in await alice.run_command("/odds", dice="3d6")
