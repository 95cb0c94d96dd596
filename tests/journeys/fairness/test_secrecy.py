"""Journeys that check which dice a reveal, a log or an export exposes."""

import json

import pytest

from rules.common.errors import UserError
from rules.fairness.dice_source import SeededDiceSource
from rules.fairness.verification import verify_log
from rules.rolls.hash_chain import FIXED_SEED
from tests.support import independent_verifier
from tests.support.characters import name_eightfold
from tests.support.roll_history import read_exported_lines
from tests.support.sheets import build_eightfold
from tests.support.sql import execute_sql
from tests.support.stored_characters import insert_character


async def export_log(member):
    card = await member.click_button(await member.run_command("/dice log"), "Export")
    return read_exported_lines(card)


def list_roll_types(lines):
    return [entry["type"] for entry in map(json.loads, lines) if "hash" in entry]


def recompute_dice(seed, interaction_id, dice):
    source = SeededDiceSource(seed, int(interaction_id))
    return [[sides, source.draw_face(sides)] for sides, _ in dice]


async def test_secret_rolls_need_secret_seed_and_verify_with_it(gm, alice, bob):
    await bob.run_command("/roll", dice="d20")
    await alice.run_command("/roll", dice="20d20 pickpocket", visibility="private")
    await alice.run_command("/roll", dice="20d20", visibility="blind")
    fight = await gm.run_command("/initiative")
    modal = await gm.click_button(fight, "Add foes")
    await gm.submit_modal(modal, {"Name": "Ogre", "Hit points": "20d10"})
    draft = await alice.run_command("/roll-stats", system="eightfold", method="roll")
    await alice.click_button(await name_eightfold(alice, draft), "Post to table")

    assert "period:1 secret:True" in await gm.run_command("/dice reveal")
    lines = await export_log(bob)
    period = json.loads(lines[1])
    assert period["secret_seed"] is None
    assert list_roll_types(lines) == ["roll", "hidden", "hidden", "hidden", "roll"]
    assert verify_log(lines).recomputed_count == 2

    assert "Only a GM" in await alice.run_command("/dice reveal", period=1, secret=True)
    confirmation = await gm.run_command("/dice reveal", period=1, secret=True)
    assert await export_log(bob) == lines
    await gm.click_button(confirmation, "Publish")
    lines = await export_log(bob)
    assert verify_log(lines).recomputed_count == independent_verifier.verify_log(lines)[0][3] == 5
    assert "pickpocket" not in "".join(lines)
    for roll in map(json.loads, lines[3:6]):
        for seed in (bytes.fromhex(period["seed"]), FIXED_SEED):
            assert recompute_dice(seed, roll["interaction"], roll["dice"]) != roll["dice"]

    lines[1] = json.dumps(json.loads(lines[1]) | {"secret_seed": "0" * 64})
    with pytest.raises(UserError, match="secret seed does not give its seed"):
        verify_log(lines)


async def test_secret_call_publishes_fingerprint_before_first_roll(environment, gm, alice):
    await insert_character(environment, alice, build_eightfold())
    await gm.run_command("/gm call", name="Strength", difficulty=12, secret=True)
    call_card = environment.find_card("0 of 1 rolled")
    text_before_roll = call_card.text
    await alice.click_button(call_card, "Roll")
    period = json.loads((await export_log(alice))[1])
    assert period["count"] == 1
    assert period["fingerprint"] in text_before_roll


async def test_reveal_publishes_fingerprint_before_first_blind_roll(gm):
    reveal_card = await gm.run_command("/dice reveal")
    await gm.run_command("/roll", dice="20d20", visibility="blind")
    await gm.click_button(await gm.run_command("/dice reveal", secret=True), "Publish")
    lines = await export_log(gm)
    assert json.loads(lines[2])["fingerprint"] in reveal_card
    assert verify_log(lines).recomputed_count == 1


async def test_only_first_roll_uses_fixed_seed(alice):
    for _ in range(2):
        await alice.run_command("/roll", dice="20d20")
    lines = await export_log(alice)
    first_roll, second_roll = map(json.loads, lines[2:])
    assert (first_roll["seed_kind"], second_roll["seed_kind"]) == ("fixed", "ordinary")
    assert verify_log(lines).recomputed_count == 1

    lines[3] = json.dumps(second_roll | {"seed_kind": "fixed"})
    with pytest.raises(UserError, match="only a period's first roll"):
        verify_log(lines)


async def test_single_seed_with_private_roll_is_withheld(gm, alice, database_url):
    await alice.run_command("/roll", dice="d20")
    execute_sql(database_url, "UPDATE tables SET secret_seed = NULL")
    await alice.run_command("/roll", dice="d20", visibility="private")
    assert "Period 1 ended" in await gm.run_command("/dice reveal")
    assert json.loads((await export_log(alice))[1])["seed"] is None

    await gm.click_button(await gm.run_command("/dice reveal", period=1, secret=True), "Publish")
    assert verify_log(await export_log(alice)).periods[0].is_revealed
