"""The change history that /gm history shows."""

import json
import re

import pytest

from tests.support.characters import post_eightfold
from tests.support.sql import execute_sql
from tests.support.tables import export_event_log, set_house_rule


async def test_history_shows_actor_change_time_and_reason(environment, gm, alice, bob):
    assert "Nothing has been changed" in await gm.run_command("/gm history")
    await post_eightfold(environment, alice)
    await post_eightfold(environment, bob, "Tam")
    await gm.run_command(
        "/gm adjust", character="Mira", name="AGI", change="+3", reason="**Boots** @here"
    )
    await bob.run_command("/track", resource="HP", change="-4")
    assert "Only a GM" in await alice.run_command("/gm history")

    character_history = await gm.run_command("/gm history", character="Mira")
    assert character_history.is_ephemeral
    assert re.search(
        rf"<t:\d+:f>\n{gm.mention} adjusted Agility: Agility 13 → 16", character_history.text
    )
    assert "Speed 30 ft → 35 ft\n> \\*\\*Boots\\*\\* @\u200bhere" in character_history
    assert bob.mention not in character_history

    table_history = await gm.run_command("/gm history")
    assert table_history.text.index("**Tam**") < table_history.text.index("**Mira**")


async def test_changes_in_same_minute_share_heading(environment, gm, alice):
    await post_eightfold(environment, alice)
    await environment.advance_time(minutes=5)
    await gm.run_command("/gm level-up")
    await gm.run_command("/gm adjust", character="Mira", name="HP", change="+1", reason="Tough")
    history = await gm.run_command("/gm history")
    assert history.text.count("**Mira**") == 2
    assert "adjusted maximum HP: HP 19/19 → 19/20" in history


async def test_pagination_is_stable_when_events_are_added(environment, gm, alice):
    await post_eightfold(environment, alice)

    async def run_adjustment(step):
        reason = f"step {step}: {'*' * 180}"
        await gm.run_command(
            "/gm adjust", character="Mira", name="Speed", change="+1", reason=reason
        )

    def extract_steps(card):
        return [int(step) for step in re.findall(r"step (\d+):", card.text)]

    for step in range(12):
        await run_adjustment(step)
    history = await gm.run_command("/gm history", character="Mira")
    first_page_steps = extract_steps(history)
    assert history.button_labels == ["Older"]
    await run_adjustment(12)

    await gm.click_button(history, "Older")
    assert first_page_steps + extract_steps(history) == list(range(11, -1, -1))
    assert history.button_labels == ["Newer"]
    await gm.click_button(history, "Newer")
    assert extract_steps(history) == first_page_steps
    await gm.click_button(history, "Newer")
    assert extract_steps(history) == [12]

    environment.revoke_role(gm, environment.manager_role)
    assert "Only a GM" in await gm.click_button(history, "Older")


async def test_history_excludes_hidden_rolls_and_other_servers(environment, gm, alice):
    await post_eightfold(environment, alice)
    environment.dice.queue_faces(777)
    await alice.run_command("/roll", dice="d1000 # pick his pocket", visibility="blind")
    history = await gm.run_command("/gm history")
    assert not re.search(r"\b777\b|pocket", history.text)

    outsider = environment.add_server().add_member("Eve", can_manage=True)
    character_id = (await gm.get_suggestion_values("/gm history", "character"))["Mira (Alice)"]
    assert "no longer at this table" in await outsider.send_component(
        f"history.page:{character_id}:0:0"
    )


async def test_history_mentions_channels_without_their_names(environment, gm, alice):
    lair, vault = environment.add_channel("secret-lair"), environment.add_channel("secret-vault")
    await set_house_rule(gm, "Request channel", vault)
    await post_eightfold(environment, alice.copy_for_channel(lair))
    await gm.click_button(await gm.copy_for_channel(lair).run_command("/table create"), "Bring")
    await gm.run_command("/table link", channel=vault, table="Main table")
    await gm.run_command("/table unlink", channel=vault)

    history = await gm.run_command("/gm history")
    assert "secret" not in history
    assert history.text.count(f"<#{vault.id}>") == 3
    assert f"gave <#{lair.id}> its own table, with 1 character" in history
    assert "secret" not in "".join(await export_event_log(gm))


@pytest.mark.parametrize(
    ("stored_text", "expected_text"),
    [
        ("linked #secret", "linked a channel"),
        ("unlinked #Secret Category", "unlinked a channel"),
        ("sent requests to #secret", "sent requests to a channel"),
        ("gave #secret its own table, secret", "gave a channel its own table"),
        (
            "gave #secret its own table, secret, with 2 characters",
            "gave a channel its own table, with 2 characters",
        ),
        ("gave #2 pencil to Tam", r"gave \#2 pencil to Tam"),
        ("renamed the table to <#1>", r"renamed the table to \<\#1\>"),
    ],
)
async def test_history_omits_stored_channel_names(environment, gm, stored_text, expected_text):
    await set_house_rule(gm, "Swaps per grant", 7)
    body = json.dumps({"at": "2026-01-01T00:00:00Z", "text": stored_text})
    execute_sql(environment.database_url, f"UPDATE events SET body = '{body}'")
    assert (await gm.run_command("/gm history")).text.endswith(expected_text)
