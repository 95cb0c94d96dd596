"""Fights played with buttons alone, from the first turn to the summary."""

from tests.support.parties import build_diver, build_fifth_party
from tests.support.stored_characters import insert_character
from tests.support.system_files import read_example_source, upload_system
from tests.support.tables import set_game


class FightDriver:
    def __init__(self, environment):
        self.environment = environment

    def get_turn_card(self):
        return self.environment.find_card("· round")

    async def click_button(self, member, card, label, *faces):
        """Click with exactly `faces` scripted."""
        self.environment.dice.queue_faces(*faces)
        response = await member.click_button(card, label)
        assert not self.environment.dice.remaining_count
        return response

    async def use_action(self, player, action, target, *faces):
        """Tap `action`, then `target` or a list of targets. Return the action's card."""
        picker = await player.click_button(self.get_turn_card(), action)
        if isinstance(target, str):
            await self.click_button(player, picker, target, *faces)
        else:
            self.environment.dice.queue_faces(*faces)
            await player.select_options(picker, "Targets", *target)
        return player.followups[0]

    async def end_turn(self, player, *faces):
        await self.click_button(player, self.get_turn_card(), "End turn", *faces)


async def test_four_characters_fight_three_srd_monsters(environment, gm, alice, bob):
    carol, dan = environment.add_member("Carol"), environment.add_member("Dan")
    players, driver = (alice, bob, carol, dan), FightDriver(environment)
    await set_game(gm, "Fifth edition")
    for player, evaluator in zip(players, build_fifth_party().values(), strict=True):
        await insert_character(environment, player, evaluator)
    card = await gm.run_command("/initiative")
    environment.dice.queue_faces(5, 4, 2)
    await gm.run_command("/foe add", name="Orc", count=2)
    await gm.run_command("/foe add", name="Wolf")
    for player, face in ((carol, 20), (dan, 19), (alice, 18), (bob, 10)):
        await driver.click_button(player, card, "Join", face)
    await gm.click_button(card, "Start")

    await driver.use_action(carol, "Bless", ["Odile"])
    assert "Bless (10 rounds)" in card.text.replace("\xa0", " ")
    await driver.end_turn(carol)
    area_card = await driver.use_action(dan, "Burning Hands", "All enemies (3)", 1, 20, 20, 2, 2, 2)
    assert "**Orc 1**: 6 damage · hurt\n**Orc 2**: 3 damage · hurt" in area_card
    await driver.end_turn(dan)
    attack_card = await driver.use_action(alice, "Greataxe", "Wolf", 15, 12)
    assert "~~Wolf~~" in card
    await gm.click_button(attack_card, "Undo")
    assert "**Wolf** · target of Greataxe" in attack_card
    assert "Wolf · hurt" in card
    attack_card = await driver.use_action(alice, "Greataxe", "Orc 1", 20, 3, 3)
    assert "Critical hit" in attack_card
    assert "9 damage · down" in attack_card
    await driver.end_turn(alice)
    await driver.use_action(bob, "Rapier", "Orc 2", 2)
    await driver.end_turn(bob)

    # The longest turn of a foe: a player ended the previous one, and the action is not the first.
    picker = await gm.click_button(driver.get_turn_card(), "Act")
    await gm.click_button(picker, "Javelin")
    await driver.click_button(gm, picker, "Wren", 20, 6, 3)
    assert "**Wolf** is up" in card
    await driver.click_button(gm, gm.latest_card, "Wren", 15, 1, 1, 1)
    assert "Condition: Prone" in gm.followups[0]
    assert "Wren~~ · Dying" in card

    await driver.use_action(carol, "Mace", "Wolf", 10, 1, 6)
    await driver.end_turn(carol)
    assert driver.get_turn_card().button_labels == ["Death save", "End turn", "Show fight"]
    await driver.click_button(dan, driver.get_turn_card(), "Death save", 12)
    assert "✓ 1/3" in card.text.replace("\xa0", " ")
    await driver.end_turn(dan)
    await driver.use_action(alice, "Greataxe", "Orc 2", 15, 12)
    await gm.click_button(driver.get_turn_card(), "End fight")
    assert "The fight is over" in card
    summary_text = environment.find_card("took 2 rounds").text.replace("\xa0", " ")
    assert "**Bram** dealt 24 · took 0\n**Wren** dealt 12 · took 16\n" in summary_text
    assert "Fell: Wren · Orc 1 · Orc 2 · Wolf" in summary_text
    assert "Bless ends" in summary_text


async def test_diver_fights_a_creature_of_an_uploaded_game(environment, gm, alice):
    driver = FightDriver(environment)
    await upload_system(gm, read_example_source("salt-divers"))
    await insert_character(environment, alice, build_diver())
    card = await gm.run_command("/initiative")
    environment.dice.queue_faces(6)
    await gm.run_command("/foe add", name="Moray")
    await driver.click_button(alice, card, "Join", 1)
    await gm.click_button(card, "Start")

    picker = gm.latest_card
    await gm.click_button(picker, "Coil")
    await driver.click_button(gm, picker, "Ada", 6, 1)
    assert "Tangled" in driver.get_turn_card()
    attack_card = await driver.use_action(alice, "Thrust", "Moray", 6, 5, 2)
    assert "7 damage · down" in attack_card
    moved_card = await alice.click_button(driver.get_turn_card(), "Show fight")
    assert "goes on below" in card
    await gm.click_button(moved_card, "End")
    assert "Fell: Moray" in environment.find_card("took 1 round")
