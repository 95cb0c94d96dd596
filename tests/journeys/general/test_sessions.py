"""Journey tests of a session in each system: group check, fight, damage, rest and level-up."""

from tests.support.characters import post_eightfold, post_runic


async def start_wolf_fight(environment, gm, player):
    """Start a fight in which `player` rolls 15 and the wolf 6, and advance to the wolf's turn."""
    fight = await gm.run_command("/initiative")
    environment.dice.queue_faces(15, 6)
    await player.click_button(fight, "Join")
    await gm.submit_modal(
        await gm.click_button(fight, "Add foes"), {"Name": "Wolf", "Hit points": "6"}
    )
    await gm.click_button(fight, "Start")
    assert environment.latest_card.pinged_ids == {player.id}
    await player.click_button(environment.latest_card, "End turn")
    assert "**Wolf** is up" in fight
    return fight


async def finish_wolf_fight(environment, gm, player, fight):
    await gm.click_button(fight, "Next turn")
    assert "Round 2" in fight
    environment.dice.queue_faces(4)
    assert "## 6" in await player.run_command("/roll", dice="1d6+str")
    panel = await gm.click_button(fight, "Manage")
    await gm.submit_modal(await gm.click_button(panel, "Hit points"), {"Change": "-6"})
    assert "~~Wolf~~" in fight
    assert "after 2 rounds" in await gm.click_button(fight, "End")


async def test_eightfold_session_runs_end_to_end(environment, gm, alice):
    await post_eightfold(environment, alice)
    group_check = await gm.run_command("/gm call", name="Agility", difficulty=12)
    environment.dice.queue_faces(11)
    assert "✓ Pass" in await alice.click_button(group_check, "Roll")

    fight = await start_wolf_fight(environment, gm, alice)
    assert "`16` Mira" in fight
    environment.dice.queue_faces(5)
    await gm.run_command("/track", resource="HP", change="-1d6", character="Mira")
    await alice.run_command("/track", resource="MP", change="-3")
    await finish_wolf_fight(environment, gm, alice, fight)

    assert "HP 11 → 16 · MP 12 → 15" in await gm.run_command("/gm rest")
    await gm.run_command("/gm level-up")
    assert "level 2 · HP 19/19 · MP 17/17" in await alice.run_command("/party")
    history = await gm.run_command("/gm history", character="Mira")
    expected_events = (
        "gave level 2",
        "gave a rest",
        "MP 15 → 12",
        "HP 16 → 11",
        "posted the sheet",
    )
    assert sorted(expected_events, key=history.text.index) == list(expected_events)


async def test_runic_session_runs_end_to_end(environment, gm, alice):
    await post_runic(environment, alice)
    group_check = await gm.run_command("/gm call", name="Endure", difficulty=15)
    environment.dice.queue_faces(14)
    assert "**15** · ✗ Fail" in await alice.click_button(group_check, "Roll")

    fight = await start_wolf_fight(environment, gm, alice)
    assert "`11` Kael" in fight
    await gm.run_command("/track", resource="Vitality", change="-4", character="Kael")
    await finish_wolf_fight(environment, gm, alice, fight)

    environment.dice.queue_faces(2)
    assert "Vitality 1 → 3" in await gm.run_command("/gm rest", kind="an hour")
    environment.dice.queue_faces(1, 6, 2, 8, 3, 5)
    level_up_card = await gm.run_command("/gm level-up")
    assert "Vitality 9/11" in await alice.run_command("/party")

    points_card = await alice.click_button(level_up_card, "Place points")
    await alice.submit_modal(
        await alice.click_button(points_card, "Type them"), {"Points": "for 3"}
    )
    await alice.click_button(points_card, "Place 3 points")
    environment.dice.queue_faces(14)
    assert "Pass" in await alice.run_command("/check", name="Endure", difficulty=15)
    assert "already placed this level's Stat points" in await gm.click_button(level_up_card, "Undo")
