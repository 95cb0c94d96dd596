"""Changes to conditions and death saves that a player cannot make without a GM."""

import pytest

from tests.support.actions import add_damage, build_fifth, set_up_fight

WIZARD = build_fifth("Mira", "Wizard", 5, spells=["Hold Person"])


@pytest.fixture
async def fight_card(environment, gm, alice, bob):
    """A started fight in which Mira goes before two goblins."""
    card = await set_up_fight(environment, gm, {alice: WIZARD, bob: build_fifth("Kael", "Fighter")})
    environment.dice.queue_faces(20)
    await alice.click_button(card, "Join")
    await gm.click_button(card, "Start")
    return card


async def test_player_cannot_remove_or_replace_gm_condition_on_foe(gm, alice, fight_card):
    await gm.run_command("/condition add", name="Invisible", target="Goblin 1")
    for command, options in (("/condition remove", {}), ("/condition add", {"rounds": 1})):
        reply = await alice.run_command(command, name="Invisible", target="Goblin 1", **options)
        assert "Ask a GM" in reply
    assert "Invisible" in fight_card
    assert "Invisible (1 round)" not in fight_card


async def test_only_adding_player_removes_condition_from_foe(environment, alice, bob, fight_card):
    await alice.run_command("/condition add", name="Prone", target="Goblin 1")
    environment.dice.queue_faces(1)
    await alice.run_command("/use", action="Hold Person", target="Goblin 1")
    for name in ("Prone", "Paralyzed"):
        await bob.run_command("/condition remove", name=name, target="Goblin 1")
        assert name in fight_card
        await alice.run_command("/condition remove", name=name, target="Goblin 1")
        assert name not in fight_card


@pytest.mark.parametrize(
    ("gm_condition", "player_condition"),
    [("Invisible", "invisible 1 round"), ("Exhaustion 3", "Exhaustion 1"), ("Cursed", "CURSED")],
)
async def test_action_keeps_gm_condition_on_foe(
    gm, alice, fight_card, gm_condition, player_condition
):
    await gm.run_command("/condition add", name=gm_condition, target="Goblin 1", rounds=9)
    await alice.run_command("/action add", name="Hex", damage="1", condition=player_condition)
    card = await alice.run_command("/use", action="Hex", target="Goblin 1")
    assert f"{gm_condition} (9 rounds)" in fight_card
    assert f"keeps {gm_condition}" in card
    assert "6/7" in await gm.run_command("/foe list")

    await gm.run_command("/condition remove", name=gm_condition, target="Goblin 1")
    await add_damage(gm, card, "1")
    assert "Now" not in card


async def test_mixed_target_list_keeps_gm_condition_on_foe(gm, alice, fight_card):
    await gm.run_command("/condition add", name="Prone", target="Goblin 1", rounds=9)
    card = await alice.run_command(
        "/condition add", name="Prone", target="Goblin 1, Kael", rounds=1
    )
    assert "Prone (9 rounds)" in fight_card
    assert "0 damage" not in card


async def test_action_replaces_own_condition_on_foe(alice, fight_card):
    await alice.run_command("/condition add", name="Prone", target="Goblin 1", rounds=9)
    await alice.run_command("/action add", name="Trip", condition="Prone 2 rounds")
    await alice.run_command("/use", action="Trip", target="Goblin 1")
    assert "Prone (2 rounds)" in fight_card


@pytest.mark.parametrize("uses_action", [False, True])
async def test_player_cannot_end_condition_that_gm_replaced(gm, alice, fight_card, uses_action):
    card = await alice.run_command("/condition add", name="Prone", target="Goblin 1", rounds=1)
    if uses_action:
        await gm.run_command(
            "/action add", name="Trip", condition="Prone 9 rounds", character="Goblin 2"
        )
        await gm.run_command("/use", action="Trip", target="Goblin 1", character="Goblin 2")
    else:
        await gm.run_command("/condition add", name="Prone", target="Goblin 1", rounds=9)
    await alice.run_command("/condition remove", name="Prone", target="Goblin 1")
    await alice.click_button(card, "Undo")
    assert "Prone (9 rounds)" in fight_card


async def advance_turns(gm, fight_card, turn_count):
    for _ in range(turn_count):
        await gm.click_button(fight_card, "Next turn")


async def test_player_rolls_death_save_only_in_turn_begun_dying(environment, gm, alice, fight_card):
    await alice.run_command("/track", resource="hp", change="=0")
    for _ in range(3):
        assert "start of their next turn" in await alice.run_command("/check", name="Death save")
        await advance_turns(gm, fight_card, 1)
    environment.dice.queue_faces(12)
    await alice.run_command("/check", name="Death save")
    assert "✓ 1/3, ✗ 0/3" in fight_card


@pytest.mark.parametrize("options", [{"bonus": "20"}, {"edge": "advantage"}])
async def test_modified_death_save_counts_only_from_gm(environment, gm, alice, fight_card, options):
    await alice.run_command("/track", resource="hp", change="=0")
    environment.dice.queue_faces(*[12] * (4 if "edge" in options else 2))
    assert "not counted" in await alice.run_command("/check", name="Death save", **options)
    assert "✓ 0/3, ✗ 0/3" in fight_card
    await gm.run_command("/check", name="Death save", character="Mira", **options)
    assert "✓ 1/3, ✗ 0/3" in fight_card


async def test_player_rolls_one_death_save_per_round(environment, gm, alice, fight_card):
    await alice.run_command("/track", resource="hp", change="=0")
    await advance_turns(gm, fight_card, 3)
    environment.dice.queue_faces(12)
    await alice.click_button(await alice.run_command("/sheet"), "Death save")
    reply = await alice.click_button(await alice.run_command("/sheet"), "Death save")
    assert "already rolled" in reply
    await gm.click_button(fight_card, "Next turn")
    other_channel = environment.add_channel("other")
    reply = await alice.copy_for_channel(other_channel).run_command("/check", name="Death save")
    assert "already rolled" in reply
    assert "✓ 1/3, ✗ 0/3" in fight_card
    await advance_turns(gm, fight_card, 2)
    environment.dice.queue_faces(12)
    await alice.click_button(environment.find_card("round 3"), "Death save")
    assert "✓ 2/3, ✗ 0/3" in fight_card
