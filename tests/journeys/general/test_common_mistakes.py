"""Input that first-time players type is read as they meant it, or refused with the next step."""

from tests.support.catalogue.scenario import create_fifth_preview
from tests.support.characters import post_eightfold, post_runic, roll_eightfold
from tests.support.fifth import post_wizard
from tests.support.personal import open_direct_message


async def test_quantity_in_an_item_name_is_read(environment, alice, bob):
    await post_wizard(alice)
    await post_eightfold(environment, bob, "Tam")
    for input_text, expected_text in {
        "3 daggers": "added Dagger ×3",
        "Torch x5": "added Torch ×5",
        "2× lucky coin": "added lucky coin ×2",
        "10 foot pole": "added 10 foot pole",
        "box 12": "added box 12",
        "healing potion": "added Potion of Healing",
        "rope": "The list has Rope, hempen",
        "10 gp": "Use /track GP with +10",
    }.items():
        assert expected_text in await alice.run_command("/item add", name=input_text)
    assert "Use /track GP" in await alice.run_command("/item add", name="gold", quantity=5)
    assert "Give one" in await alice.run_command("/item add", name="3 daggers", quantity=2)
    assert "Now has 3" in await alice.run_command("/item remove", name="2 torches")
    card = await alice.run_command("/item give", name="2 daggers", to=bob.mention)
    assert "gave Dagger ×2 to Tam" in card


async def test_change_in_words_is_read(environment, alice):
    await post_eightfold(environment, alice)
    environment.dice.queue_faces(2)
    for change, expected_text in {
        "3 damage": "16 → 13",
        "1d4 + 2 DMG": "13 → 9",
        "heal 2": "9 → 11",
        "Full": "11 → 16",
    }.items():
        assert expected_text in await alice.run_command("/track", resource="hp", change=change)
    assert (await alice.run_command("/track", resource="mp", change="3 damage")).is_ephemeral


async def test_refusal_names_the_command_that_fits(alice):
    await post_wizard(alice)
    await alice.run_command("/spell add", name="Fire Bolt")
    for command, options, expected_text in (
        ("/check", {"name": "d20"}, "use /roll"),
        ("/check", {"name": "arcana", "bonus": "adv"}, "For advantage, choose it as the edge"),
        ("/track", {"resource": "bolts", "change": "-1"}, "/counter add"),
        ("/track", {"resource": "spellbook", "change": "-1"}, "/item remove"),
        ("/track", {"resource": "AC", "change": "+1"}, "Armour class with /gm adjust"),
        ("/track", {"resource": "gp", "change": "full"}, "use a number"),
        ("/item equip", {"name": "shield"}, "/item add"),
        ("/spell prepare", {"name": "sleep"}, "/spell add"),
        ("/lookup", {"name": "missile"}, "Magic Missile"),
    ):
        assert expected_text in await alice.run_command(command, **options)


async def test_saved_card_offers_the_choices_left_open(alice):
    saved_card = await alice.click_button(await create_fifth_preview(alice), "Post to table")
    card = await alice.click_button(saved_card, "Make choices")
    assert card.select_placeholders == ["Fighter fighting style"]


async def test_level_card_names_who_has_gains_to_choose(environment, gm, alice, bob):
    await post_wizard(alice)
    await post_runic(environment, bob)
    card = await gm.run_command("/gm level-up")
    assert "**Points to place:** Kael\n**Choices to make:** Mira" in card


async def test_negative_damage_modifier_has_one_sign(alice):
    await post_wizard(alice)
    page = await alice.click_button(await alice.run_command("/sheet"), "Actions")
    assert "1d6-1 bludgeoning" in page


async def test_value_summary_includes_what_options_add(alice):
    assert "STR)), plus what Race gives" in await alice.run_command("/system show", system="fifth")


async def test_owner_of_a_personal_table_is_told_to_rule(environment, alice):
    player = open_direct_message(environment, alice)
    draft = await roll_eightfold(environment, player)
    assert "You are the GM here" in draft
    assert "Waiting for your own ruling" in await player.click_button(draft, "Ask GM")
    assert "Open the queue" in (await player.run_command("/help")).button_labels


async def test_action_is_used_at_a_personal_table(environment, alice):
    player = open_direct_message(environment, alice)
    await post_wizard(player)
    environment.dice.queue_faces(12, 5)
    card = await player.run_command("/use", action="quarterstaff")
    assert "Quarterstaff" in card
    assert "bludgeoning" in card


async def test_member_without_a_character_is_told_the_alternative(environment, gm, alice, bob):
    await post_eightfold(environment, alice)
    check_card = await alice.run_command("/check", name="str")
    call_card = await gm.run_command("/gm call", name="str")
    assert "the character option" in await gm.click_button(check_card, "Roll again")
    assert "the character option" in await gm.click_button(call_card, "Roll")
    assert "Add foes" in await gm.click_button(await gm.run_command("/initiative"), "Join")
    assert (await bob.click_button(call_card, "Roll")).button_labels == ["What next?"]
