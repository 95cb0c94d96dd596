"""Journey test of a session with seeded dice, from the first roll to log verification."""

import json
import re

import pytest
from click.testing import CliRunner

from bot.cli import main
from tests.support import independent_verifier
from tests.support.characters import name_eightfold
from tests.support.roll_history import read_exported_lines


async def create_eightfold_character(player):
    draft = await player.run_command("/roll-stats", system="eightfold", method="roll")
    await player.click_button(await name_eightfold(player, draft), "Post to table")


async def create_runic_character(player):
    draft = await player.run_command("/roll-stats", system="runic")
    for choice in (("Element", "Water"), ("Race", "Dracokin"), ("Profession", "Warrior")):
        await player.select_options(draft, *choice)
    await player.submit_modal(
        await player.click_button(draft, "Name and details"), {"Name": "Kael"}
    )
    await player.click_button(draft, "Roll the dice")
    await player.click_button(await player.click_button(draft, "Keep these dice"), "Move on")
    pool = int(re.search(r"(\d+) points\*\* left", draft.text)[1])
    stats = ("for", "int", "wis", "str", "spd", "cha")
    scores = ", ".join(f"{stat} {(pool + index) // len(stats)}" for index, stat in enumerate(stats))
    await player.submit_modal(await player.click_button(draft, "Type them"), {"Scores": scores})
    await player.click_button(
        await player.click_button(draft, "Keep these scores"), "Post to table"
    )


async def play_session(environment, gm, alice, bob):
    """Make every type of roll, and return the public placeholder card of a private roll.

    Three other rolls are also hidden.
    """
    await create_eightfold_character(alice)
    await create_runic_character(bob)
    await environment.add_member("Carol").run_command(
        "/roll-stats", system="eightfold", method="roll"
    )
    await alice.run_command(
        "/roll", dice="3#d20+str adv; 4d6rr1!kh3 [fire] - 2; 4dF; d% <= 40 luck"
    )
    await alice.run_command("/check", name="dex", difficulty=12, bonus="1d4", edge="advantage")
    await bob.click_button(await gm.run_command("/gm call", name="Strength", difficulty=10), "Roll")
    await alice.run_command("/track", resource="HP", change="-1d4")
    fight = await gm.run_command("/initiative")
    await alice.click_button(fight, "Join")
    await gm.submit_modal(
        await gm.click_button(fight, "Add foes"), {"Name": "Ogre", "Hit points": "7d10"}
    )
    await gm.run_command("/gm level-up")
    await bob.run_command("/roll", dice="d20", visibility="blind")
    await bob.run_command("/roll", dice="d20 pickpocket", visibility="private")
    return environment.latest_card


def alter_roll(lines, index):
    roll = json.loads(lines[index])
    sides, face = roll["dice"][0]
    roll["dice"][0] = [sides, face % sides + 1]
    return [*lines[:index], json.dumps(roll) + "\n", *lines[index + 1 :]]


def generate_tampered_logs(lines):
    """Yield (lines, roll number, expected error) with each roll altered, removed or reordered."""
    for index, entry in enumerate(map(json.loads, lines)):
        preceding_lines, following_lines = lines[:index], lines[index + 1 :]
        if entry["type"] == "roll":
            yield alter_roll(lines, index), entry["number"], "was altered"
        if entry["type"] in ("roll", "hidden"):
            yield preceding_lines + following_lines, entry["number"], "is missing"
            yield (
                preceding_lines + following_lines + [lines[index]],
                entry["number"],
                "is out of order",
            )


async def test_every_roll_type_verifies_and_tampering_is_reported(environment, tmp_path):
    gm, alice, bob = environment.gm, environment.alice, environment.bob

    def run_verify(lines):
        (tmp_path / "rolls.jsonl").write_text("".join(lines), encoding="utf-8")
        return CliRunner().invoke(main, ["verify", str(tmp_path / "rolls.jsonl")])

    placeholder_card = await play_session(environment, gm, alice, bob)
    await gm.run_command("/dice reveal")
    reveal_card = environment.latest_card
    await gm.click_button(placeholder_card, "Reveal")
    lines = read_exported_lines(
        await alice.click_button(await alice.run_command("/dice log"), "Export")
    )

    entries = [json.loads(line) for line in lines]
    titles = [entry["title"] for entry in entries if entry["type"] == "roll"]
    assert titles.count("Making a character") == 3
    assert {
        "",
        "Dexterity check with advantage",
        "Strength check",
        "Initiative",
        "A new level",
    } <= set(titles)
    assert [entry["type"] for entry in entries].count("hidden") == 3
    assert "pickpocket" in "".join(lines)
    assert not re.search("Carol|Ogre", "".join(lines))

    (_, fingerprint, digest, recomputed_count), _ = independent_verifier.verify_log(lines)
    result = run_verify(lines)
    assert result.exit_code == 0
    assert f"{recomputed_count} of {recomputed_count + 4}" in result.stdout
    assert all(text in result.stdout and text in reveal_card for text in (fingerprint, digest))

    for tampered_lines, roll_number, expected_error in generate_tampered_logs(lines):
        result = run_verify(tampered_lines)
        assert result.exit_code == 1
        assert f"Roll {roll_number} {expected_error}" in result.stderr
        with pytest.raises(independent_verifier.InvalidLogError, match=f"roll {roll_number}$"):
            independent_verifier.verify_log(tampered_lines)
