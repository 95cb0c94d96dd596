"""Journey tests of `/roll`."""

import re

import pytest

from tests.support.characters import post_eightfold
from tests.support.sheets import build_eightfold, build_runic, resolve_sheet
from tests.support.stored_characters import insert_character


async def test_member_without_character_rolls_publicly(environment, alice):
    environment.dice.queue_faces(2, 1, 6, 4)
    card = await alice.run_command("/roll", dice="4D6k3 − 1 Might")
    assert not card.is_ephemeral
    assert "**Alice**\n## 11 · Might\n4d6kh3 (2, ~~1~~, 6, 4) − 1" in card
    assert re.search(r"Roll 1 · seed [0-9a-f]{16}", card.text)


async def test_name_in_roll_adds_its_check_modifier(environment, alice, bob):
    await post_eightfold(environment, alice)
    await insert_character(environment, bob, resolve_sheet(build_runic(Fortitude=13), 4, 4, 4, 4))
    environment.dice.queue_faces(20, 1)
    assert "**Mira** (Alice)\n## 22 · Natural 20" in await alice.run_command(
        "/roll", dice="d20+str"
    )
    assert "## 2 · Natural 1" in await bob.run_command("/roll", dice="d20 + breath  HOLDING")


async def test_invalid_roll_gets_ephemeral_error_and_no_roll_number(environment, alice):
    await insert_character(environment, alice, build_eightfold())
    error_card = await alice.run_command("/roll", dice="d20 str")
    assert error_card.is_ephemeral
    assert "Write d20+str to add it" in error_card
    assert "d20 str\n    ^" in error_card
    assert "names need a character" in await environment.bob.run_command("/roll", dice="d20+str")
    environment.dice.queue_faces(1)
    assert "divides by zero" in await alice.run_command("/roll", dice="6/(d6-1)")
    assert "Roll 1 ·" in await alice.run_command("/roll", dice="d20")


async def test_roll_again_uses_sheet_of_clicking_member(environment, alice, bob, gm):
    await insert_character(environment, alice, build_eightfold(STR=14))
    await insert_character(environment, bob, build_eightfold(STR=8))
    environment.dice.queue_faces(10, 11, 12)
    original_card = await alice.run_command("/roll", dice="d20+str shove")
    await environment.restart_bot()
    assert "## 13 · shove" in await alice.click_button(original_card, "Roll again")
    assert "(Bob)\n## 11 · shove" in await bob.click_button(original_card, "Roll again")
    assert "names need a character" in await gm.click_button(original_card, "Roll again")
    assert "## 12 · shove" in original_card


async def test_roll_is_inaccessible_from_another_server(environment, alice):
    card = await alice.run_command("/roll", dice="d20")
    alice_in_other_server = alice.copy_for_channel(environment.add_server().channel)
    assert "no longer at this table" in await alice_in_other_server.send_component(
        card.custom_ids[0]
    )


async def test_redelivered_roll_is_rolled_once(environment, alice):
    await alice.run_command("/roll", dice="d20")
    await alice.redeliver_interaction()
    assert "Roll 2 ·" in await alice.run_command("/roll", dice="d20")
    assert len(environment.public_cards) == 2


@pytest.mark.parametrize(
    ("input_text", "expected_totals"),
    [
        ("1000d1", ["## 1000"]),
        ("25#40d1 # " + "🎲" * 400, ["**40**"] * 25 + ["Sum **1000**"]),
        (
            "25#d1*999999999999999; 25#d1*888888888888888",
            ["999999999999999", "888888888888888"] * 25,
        ),
        ("d1[" + "*" * 490 + "]", ["## 1"]),
    ],
    ids=["1,000 dice", "25 repeats", "50 huge totals", "escaped label"],
)
async def test_largest_rolls_fit_card_with_every_total(alice, input_text, expected_totals):
    card = await alice.run_command("/roll", dice=input_text)
    assert all(card.text.count(total) >= expected_totals.count(total) for total in expected_totals)
    assert "Roll 1 · seed" in card


async def test_roll_at_nesting_limit_is_rendered(environment, alice):
    await insert_character(environment, alice, build_eightfold(STR=14))
    assert "## 2" in await alice.run_command("/roll", dice="abs(" * 30 + "str[grip]" + ")" * 30)


async def test_mentions_in_label_do_not_ping(alice, bob):
    card = await alice.run_command("/roll", dice=f"d20 # @everyone {bob.mention} ||x||")
    assert not card.pinged_ids
    assert not any(markup in card for markup in ("@everyone", bob.mention, "||"))


async def test_autocomplete_completes_names_and_preserves_valid_input(environment, alice):
    await insert_character(environment, alice, build_eightfold())
    assert await alice.get_suggestions("/roll", "dice", "d20 + ag") == ["d20 + Agility"]
    assert await alice.get_suggestions("/roll", "dice", "d20+str") == ["d20+str", "d20+Strength"]
    assert await alice.get_suggestions("/roll", "dice", "d20+15") == ["d20+15"]
    assert await alice.get_suggestions("/roll", "dice", "1+" * 60 + "d6") == []
    assert "4d6kh3" in await environment.bob.get_suggestions("/roll", "dice")


async def test_for_starts_label_even_when_it_abbreviates_stat(environment, alice):
    await insert_character(environment, alice, resolve_sheet(build_runic(), 4, 4, 4, 4))
    environment.dice.queue_faces(3, 4)
    assert "7 · for damage" in await alice.run_command("/roll", dice="2d6 for damage")
    assert "d20+for" in await alice.run_command("/roll", dice="d20 for")
    assert "# health potion" in await alice.run_command("/roll", dice="2d6 health potion")


async def test_negative_total_and_breakdown_use_same_minus_sign(environment, alice):
    environment.dice.queue_faces(2)
    assert "## −3\n1d4 (2) − 5" in await alice.run_command("/roll", dice="d4-5")
