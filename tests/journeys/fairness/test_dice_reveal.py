"""Journeys for /dice reveal."""

import hashlib
import re

from rules.fairness.verification import verify_log
from tests.support.roll_history import read_exported_lines


def extract_hex_values(card):
    """Return the fingerprint, seed, digest and next fingerprint shown on `card`."""
    return re.findall(r"`([0-9a-f]{16,})`", card.text)


async def test_revealed_seed_matches_roll_fingerprints(environment, gm, alice):
    earlier_roll = await alice.run_command("/roll", dice="d20")
    await alice.run_command("/roll", dice="3d6")
    assert "Only a GM" in await alice.run_command("/dice reveal")

    reveal_card = await gm.run_command("/dice reveal")
    assert reveal_card == environment.latest_card
    assert "2 rolls, numbers 1 to 2" in reveal_card
    fingerprint, seed, digest, next_fingerprint = extract_hex_values(reveal_card)
    assert fingerprint in earlier_roll
    assert hashlib.sha256(bytes.fromhex(seed)).hexdigest().startswith(fingerprint)
    assert f"Roll 3 · seed {next_fingerprint}" in await alice.run_command("/roll", dice="d20")

    export = await alice.click_button(reveal_card, "Export these rolls")
    (period,) = verify_log(read_exported_lines(export)).periods
    assert (period.digest, period.recomputed_count) == (digest, 2)


async def test_reveal_before_any_roll_commits_to_next_seed(gm, alice):
    reveal_card = await gm.run_command("/dice reveal")
    assert "no rolls" in reveal_card
    assert f"Roll 1 · seed {extract_hex_values(reveal_card)[-1]}" in await alice.run_command(
        "/roll", dice="d20"
    )


async def test_secret_seed_requires_one_confirmation(environment, gm, alice):
    await alice.run_command("/roll", dice="d20", visibility="private")
    await alice.run_command("/roll-stats", system="eightfold", method="roll")
    confirmation_card = await gm.run_command("/dice reveal", secret=True)
    assert confirmation_card.is_ephemeral
    assert "cannot be undone" in confirmation_card
    assert "Period 1" in await alice.run_command("/dice log")
    stale_card = confirmation_card.take_snapshot()
    assert "Only a GM" in await alice.send_component(stale_card.get_button("Publish")["custom_id"])

    await gm.click_button(confirmation_card, "Publish")
    assert "Period 1 revealed" in environment.latest_card
    assert "already revealed" in await gm.click_button(stale_card, "Publish")
    assert "Period 2 revealed" in await gm.run_command("/dice reveal")


async def test_undelivered_reveal_is_posted_before_next_period_ends(environment, gm):
    await gm.run_command("/roll", dice="d20")
    environment.inject_error("POST", "/interactions/*/callback", 400, 200000)
    assert "Run /dice reveal again" in await gm.run_command("/dice reveal")
    await environment.restart_bot()

    first_reveal = await gm.run_command("/dice reveal")
    assert "Period 1 revealed" in first_reveal
    assert "Period 2 revealed" in await gm.run_command("/dice reveal")
    assert extract_hex_values(await gm.run_command("/dice reveal", period=1)) == extract_hex_values(
        first_reveal
    )


async def test_seed_of_open_period_cannot_be_requested(gm):
    await gm.run_command("/roll", dice="d20")
    assert "hasn't ended" in await gm.run_command("/dice reveal", period=1)


async def test_period_beyond_an_integer_column_does_not_exist(gm):
    assert "There is no period" in await gm.run_command("/dice reveal", period=2**40, secret=True)
