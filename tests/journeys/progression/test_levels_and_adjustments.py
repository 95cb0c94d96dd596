"""Level-ups and GM adjustments."""

from tests.support.characters import post_eightfold, post_runic, roll_runic, spend_runic_pool
from tests.support.tables import set_house_rule


async def test_party_level_up_announces_gains_and_points(environment, gm, alice, bob):
    await post_eightfold(environment, alice)
    await post_runic(environment, bob)
    assert "Only a GM can give a level" in await alice.run_command("/gm level-up")

    environment.dice.queue_faces(3, 6, 2, 8, 2, 5)
    announcement = await gm.run_command("/gm level-up")
    assert "HP 16 → 19 · MP 15 → 17" in announcement
    assert "Strength 15 → 18 · Vitality 5 → 11 · Soul 4 → 6 · Power 9 → 17" in announcement
    assert "Stat points 0 → 2 · Trait points 4 → 9" in announcement
    assert announcement.pinged_ids == {alice.id, bob.id}
    assert (await bob.click_button(announcement, "Place points")).is_ephemeral
    assert "A new level" in await bob.run_command("/dice log")
    assert "Athletics +5 → +6" in await gm.run_command("/gm history", character="Kael")


async def test_undo_level_up_restores_previous_sheet(environment, gm, alice):
    await post_eightfold(environment, alice)
    level_two_card = await gm.run_command("/gm level-up", character="mira")
    level_three_card = await gm.run_command("/gm level-up")
    stale_card = level_three_card.take_snapshot()
    assert "Only a GM" in await alice.click_button(level_three_card, "Undo")
    assert "Mira is now level 3" in await gm.click_button(level_two_card, "Undo")

    assert "HP 22 → 19" in await gm.click_button(level_three_card, "Undo")
    assert "already undone" in await gm.click_button(stale_card, "Undo")
    await gm.click_button(level_two_card, "Undo")
    adjustment_card = await gm.run_command(
        "/gm adjust", character="Mira", name="CON", change="=8", reason="x"
    )
    assert "HP 16 → 8" in adjustment_card
    assert "HP 8 → 9" in await gm.run_command("/gm level-up")


async def test_stat_adjustment_does_not_change_earlier_gains(environment, gm, alice):
    await post_eightfold(environment, alice)
    await gm.run_command("/gm adjust", character="Mira", name="con", change="−3", reason="Plague")
    assert "HP 13 → 14" in await gm.run_command("/gm level-up")

    adjustment_card = await gm.run_command(
        "/gm adjust", character="Mira", name="con", change="+3", reason="Cured"
    )
    assert "Constitution 13 → 16" in adjustment_card
    assert "HP" not in adjustment_card
    assert "HP 14 → 17" in await gm.run_command("/gm level-up")


async def test_gm_adjusts_each_value_type_and_awards_points(environment, gm, bob):
    await post_runic(environment, bob)

    async def run_adjustment(name, change):
        return await gm.run_command(
            "/gm adjust", character="Kael", name=name, change=change, reason="Tile"
        )

    suggestions = await gm.get_suggestions("/gm adjust", "name", "vit", character="Kael")
    assert suggestions == ["Vitality (maximum 5)"]
    assert "React −3 → −2" in await run_adjustment("spd", "+2")
    assert "Perception −3 → −1" in await run_adjustment("perceive", "+2")
    assert "Movement 1 → 6" in await run_adjustment("movement", "=6")
    environment.dice.queue_faces(3)
    adjustment_card = await run_adjustment("Vitality", "+1d4")
    assert "Maximum Vitality 5 → 8" in adjustment_card
    assert "1d4 (3)" in adjustment_card
    assert not adjustment_card.pinged_ids
    assert "/track" not in adjustment_card
    assert "For damage, use `/track`" in await run_adjustment("Soul", "-1")

    award_card = await run_adjustment("stat points", "+2")
    assert award_card.pinged_ids == {bob.id}
    assert award_card.button_labels == ["Place points", "Undo"]
    assert "**Vitality** 5/8" in await bob.run_command("/sheet")


async def test_lowering_maximum_deals_no_damage_and_shows_current_value(environment, gm, alice):
    await post_eightfold(environment, alice)
    await alice.run_command("/track", resource="HP", change="=4")
    options = {"character": "Mira", "reason": "Curse"}
    assert "HP 4/16 → 4/11" in await gm.run_command("/gm adjust", name="HP", change="-5", **options)
    assert "HP 4/11 → 4/9" in await gm.run_command("/gm adjust", name="CON", change="-2", **options)
    assert "HP 4/9 → 1/1" in await gm.run_command("/gm adjust", name="HP", change="=1", **options)


async def test_preview_groups_pending_dice_of_multiple_levels(environment, gm, bob):
    await set_house_rule(gm, "Starting level", 10)
    preview = await spend_runic_pool(bob, await roll_runic(environment, bob))
    assert "d12 + (d6, 9 times) + 1" in preview


async def test_invalid_adjustment_reports_cause_and_changes_nothing(environment, gm, alice):
    await post_eightfold(environment, alice)
    valid_options = {"character": "Mira", "name": "STR", "change": "+1", "reason": "Training"}
    assert "Only a GM" in await alice.run_command("/gm adjust", **valid_options)
    for invalid_options, expected_message in [
        ({"change": "2"}, "Put - before"),
        ({"change": "+5"}, "over 18 at level 1"),
        ({"change": "=2"}, "can't go below 3"),
        ({"change": "=14"}, "already 14"),
        ({"name": "HP", "change": "-17"}, "can't go below 0"),
        ({"name": "Strenth"}, "Did you mean Strength?"),
        ({"name": "Level"}, "/gm level-up"),
        ({"reason": " "}, "Give a reason"),
    ]:
        error_card = await gm.run_command("/gm adjust", **valid_options | invalid_options)
        assert error_card.is_ephemeral
        assert expected_message in error_card
    assert "adjusted" not in await gm.run_command("/gm history")
