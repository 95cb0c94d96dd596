"""/condition, death saves and concentration."""

from tests.support.characters import post_eightfold
from tests.support.fifth import post_wizard


async def test_condition_changes_check_until_undone(environment, alice):
    await post_wizard(alice)
    card = await alice.run_command("/condition add", name=" poison ", rounds=2)
    assert "Condition: Poisoned (2 rounds)" in card.text
    assert "Poisoned (2 rounds)" in (await alice.run_command("/sheet")).text
    environment.dice.queue_faces(18, 3)
    roll_card = await alice.run_command("/check", name="Stealth")
    assert "with disadvantage (Poisoned)" in roll_card.text
    await alice.click_button(card, "Undo")
    assert "Poisoned" not in (await alice.run_command("/sheet")).text


async def test_condition_on_another_character_waits_for_apply(environment, alice, bob):
    await post_eightfold(environment, alice)
    await post_eightfold(environment, bob, "Tam")
    card = await bob.run_command("/condition add", name="hexed", target="Mira")
    assert "Hexed" not in (await alice.run_command("/sheet")).text
    await alice.click_button(card, "Apply")
    assert "Hexed" in (await alice.run_command("/sheet")).text
    reply = await bob.run_command("/condition remove", name="hexed", target="Mira")
    assert "Only Mira" in reply.text
    assert "Hexed ends" in (await alice.run_command("/condition remove", name="hex")).text


async def test_death_saves_from_sheet_check_and_damage(environment, alice):
    await post_wizard(alice)
    await alice.run_command("/track", resource="hp", change="=0")
    environment.dice.queue_faces(10, 9)
    await alice.click_button(await alice.run_command("/sheet"), "Death save")
    roll_card = await alice.run_command("/check", name="death save")
    assert "✓ 1/3, ✗ 1/3" in roll_card.text
    assert "GM" in (await alice.click_button(roll_card, "Undo")).text
    damage_card = await alice.run_command("/track", resource="hp", change="-1")
    assert "✓ 1/3, ✗ 2/3" in damage_card.text
    await alice.click_button(damage_card, "Undo")
    assert "✓ 1/3, ✗ 1/3" in (await alice.run_command("/sheet")).text
    assert "Stable" in (await alice.run_command("/condition add", name="stable")).text
    healing_card = await alice.run_command("/track", resource="hp", change="+2")
    assert "No longer stable" in healing_card.text


async def test_private_death_save_is_not_counted(alice):
    await post_wizard(alice)
    await alice.run_command("/track", resource="hp", change="=0")
    await alice.run_command("/check", name="death save", visibility="private")
    assert "✓ 0/3, ✗ 0/3" in (await alice.run_command("/sheet")).text


async def test_damage_offers_concentration_save(environment, alice):
    await post_wizard(alice)
    await alice.run_command("/condition add", name="Concentrating")
    await alice.run_command("/track", resource="hp", change="-1")
    prompt = environment.find_card("keep concentrating")
    environment.dice.queue_faces(2)
    await alice.click_button(prompt, "Concentration save")
    assert "Concentration ends" in environment.find_card("Concentration:").text
    assert "Concentrating" not in (await alice.run_command("/sheet")).text


async def test_save_prompt_closes_when_damage_is_undone(environment, alice):
    await post_wizard(alice)
    await alice.run_command("/condition add", name="Concentrating")
    damage_card = await alice.run_command("/track", resource="hp", change="-1")
    prompt = environment.find_card("keep concentrating")
    await alice.click_button(damage_card, "Undo")
    assert "no longer due" in prompt.text
    assert not prompt.button_labels


async def test_each_hit_needs_its_own_save(environment, alice):
    await post_wizard(alice)
    await alice.run_command("/condition add", name="Concentrating")
    for _ in range(2):
        await alice.run_command("/track", resource="hp", change="-1")
    environment.dice.queue_faces(15, 15)
    for _ in range(2):
        await alice.click_button(environment.find_card("keep concentrating"), "Concentration save")
    assert not any("Concentration save" in card.button_labels for card in environment.public_cards)
    assert "Concentrating" in (await alice.run_command("/sheet")).text


async def test_group_check_and_odds_name_condition(environment, gm, alice):
    await post_wizard(alice)
    await alice.run_command("/condition add", name="Stunned")
    card = await gm.run_command("/gm call", name="DEX save", difficulty=5)
    environment.dice.queue_faces(20)
    await alice.click_button(card, "Roll")
    assert "automatic failure (Stunned)" in card.text
    assert "Stunned" in (await alice.run_command("/odds", dice="DEX save", target=5)).text


async def test_lookup_shows_condition(alice):
    card = await alice.run_command("/lookup", name="Restrained")
    assert "Disadvantage on attacks and DEX save" in card.text
