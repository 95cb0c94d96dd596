"""Journey tests of point allocation."""

import pytest

from tests.support.characters import post_runic
from tests.support.sheets import (
    build_eightfold,
    build_runic,
    build_small_character,
    level_up_sheet,
    resolve_sheet,
)
from tests.support.stored_characters import insert_character

CAPPED_SYSTEM_SOURCE = """
scores.first_level_max = 5
points.Gifts = { spend_on = "stats", start = 3 }
"""


@pytest.fixture
async def level_two_character(environment, alice):
    """Insert Kael with 9 in every stat but Strength, 4 unspent stat points and 8 trait points."""
    await insert_character(
        environment,
        alice,
        level_up_sheet(resolve_sheet(build_runic(), 4, 4, 4, 4), 4, 4, 4, 4, 4, 4),
    )


async def open_points(player, **options):
    return await player.click_button(await player.run_command("/sheet", **options), "Place points")


async def submit_points(player, card, input_text):
    return await player.submit_modal(
        await player.click_button(card, "Type them"), {"Points": input_text}
    )


async def test_first_level_points_are_allocated_by_select_and_text(environment, alice):
    await post_runic(environment, alice)
    card = await open_points(alice)
    assert "**4 points** left" in card
    await alice.select_options(card, "Add 1 point", "Grip")
    assert "**Grip** 5 + 1 = **6**" in card
    assert "**3 points** left" in card
    await submit_points(alice, card, "breath holding 2, GRIP +1")
    assert card.select_placeholders == []
    await alice.click_button(card, "Place 4 points")
    assert "Placed Grip +2, Breath Holding +2." in card
    assert "Grip `+7`" in card
    assert "Place points" not in card.button_labels
    history = await environment.gm.run_command("/gm history", character="Kael")
    assert "placed Trait points: Grip +2, Breath Holding +2" in history


@pytest.mark.usefixtures("level_two_character")
async def test_stat_points_preview_derived_values_and_allow_partial_allocation(environment, alice):
    card = await open_points(alice)
    await alice.click_button(card, "FOR +1")
    await submit_points(alice, card, "for 2")
    assert "**Fortitude** 9 + 3 = **12**" in card
    assert "Endure +0 → +1" in card
    await alice.click_button(card, "Place 3 points")
    assert "**1 point** left" in card
    await alice.click_button(card, "Trait points (8)")
    assert "**8 points** left" in card
    environment.dice.queue_faces(10)
    assert "## 11\n" in await alice.run_command("/check", name="endure")


@pytest.mark.usefixtures("level_two_character")
async def test_pending_allocation_has_no_effect_and_survives_restart(environment, alice):
    await submit_points(alice, await open_points(alice), "for 3")
    await environment.restart_bot()
    environment.dice.queue_faces(10)
    assert "## 10\n" in await alice.run_command("/check", name="endure")
    card = await open_points(alice)
    await submit_points(alice, card, "for -1")
    assert "9 + 2" in card
    await alice.click_button(card, "Clear")
    assert "**4 points** left" in card


@pytest.mark.usefixtures("level_two_character")
async def test_points_cannot_be_overspent_applied_twice_or_reverted(alice):
    card = await submit_points(alice, await open_points(alice), "for 5")
    assert "That is 5 points, but there are 4 to place." in card
    modal = await alice.click_button(card, "Fix")
    assert modal.values == {"Points": "for 5"}
    card = await alice.submit_modal(modal, {"Points": "for 2"})
    stale_card = card.take_snapshot()
    await alice.click_button(card, "Place 2 points")
    await alice.click_button(stale_card, "Place 2 points")
    assert "out of date" in card
    assert "**2 points** left" in card
    assert "ask the GM" in await submit_points(alice, card, "for -2")


@pytest.mark.usefixtures("level_two_character")
async def test_only_owner_or_gm_can_allocate_points(alice, bob, gm):
    card = await alice.click_button(await open_points(alice), "FOR +1")
    for label in ("Place 1 point", "INT +1", "Clear", "Type them"):
        assert "player or a GM" in await bob.send_component(card.get_button(label)["custom_id"])
    result_card = await gm.click_button(await open_points(gm, character="Kael"), "Place 1 point")
    assert "Placed Fortitude +1." in result_card


async def test_allocation_enforces_first_level_maximum(environment, alice):
    await insert_character(
        environment, alice, resolve_sheet(build_small_character(CAPPED_SYSTEM_SOURCE, Body=5))
    )
    assert "over 5 at level 1" in await alice.click_button(await open_points(alice), "Body +1")


async def test_system_with_200_traits_fits_one_card(environment, alice):
    names = [
        f"Skill {first_letter}{second_letter}{'x' * 20}"
        for first_letter in "abcdefghij"
        for second_letter in "abcdefghijklmnopqrst"
    ]
    traits = "".join(f'traits."{name}" = {{ stat = "Body" }}\n' for name in names)
    extra_source = traits + 'points.Ranks = { spend_on = "traits", start = 200 }'
    await insert_character(environment, alice, resolve_sheet(build_small_character(extra_source)))
    card = await alice.select_options(await open_points(alice), names[-1], names[-1])
    assert f"**{names[-1]}** 0 + 1" in card


async def test_system_without_points_has_no_allocation_button(environment, alice):
    await insert_character(environment, alice, build_eightfold())
    assert "Place points" not in (await alice.run_command("/sheet")).button_labels


@pytest.mark.usefixtures("level_two_character")
async def test_pending_points_that_no_longer_fit_are_named(gm, alice):
    await submit_points(alice, await open_points(alice), "speed 4")
    await gm.run_command(
        "/gm adjust", character="Kael", name="Stat points", change="-3", reason="Miscounted"
    )
    assert "no longer fit and weren't placed: Speed 4" in await open_points(alice)
