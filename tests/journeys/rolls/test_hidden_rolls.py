"""Who can view and reveal private and blind rolls."""

import json

import pytest

from tests.support.sheets import build_eightfold
from tests.support.stored_characters import insert_character

SECRET_EXPRESSION = "d1000000 # ambush"
SECRET_FACE = 765432


def leaks_secret(*cards):
    text = json.dumps([getattr(card, "text", card) for card in cards])
    return any(secret in text for secret in (str(SECRET_FACE), "ambush", "d1000000"))


async def make_hidden_roll(environment, roller, visibility):
    """Roll `SECRET_EXPRESSION`, and return the roller's response and the public placeholder."""
    environment.dice.queue_faces(SECRET_FACE)
    response = await roller.run_command("/roll", dice=SECRET_EXPRESSION, visibility=visibility)
    return response, environment.latest_card


async def test_private_roll_is_visible_only_to_roller_and_gms(environment, alice, bob, gm):
    response, placeholder = await make_hidden_roll(environment, alice, "private")
    assert response.is_ephemeral
    assert f"## {SECRET_FACE} · ambush" in response
    assert "**Alice** rolled privately." in placeholder
    assert placeholder.button_labels == ["View", "Reveal"]
    for viewer in (alice, gm):
        result_card = await viewer.click_button(placeholder, "View")
        assert result_card.is_ephemeral
        assert f"## {SECRET_FACE}" in result_card
    assert "Only its roller and the GMs" in await bob.click_button(placeholder, "View")
    assert not leaks_secret(*bob.cards)


async def test_blind_roll_is_hidden_from_roller(environment, alice, gm):
    response, placeholder = await make_hidden_roll(environment, alice, "blind")
    assert "Only GMs can see it" in response
    await alice.redeliver_interaction()
    await alice.run_command("/dice log", player=alice)
    assert "Only GMs" in await alice.click_button(placeholder, "View")
    result_card = await gm.click_button(placeholder, "View")
    assert f"## {SECRET_FACE}" in result_card
    assert "Only GMs" in await alice.send_component(
        result_card.get_button("Roll again")["custom_id"]
    )
    assert not leaks_secret(*alice.cards)


async def test_gm_sees_own_blind_roll_immediately(environment, gm):
    response, placeholder = await make_hidden_roll(environment, gm, "blind")
    assert response.is_ephemeral
    assert leaks_secret(response)
    assert not leaks_secret(placeholder)


async def test_reveal_requires_gm_and_replaces_placeholder(environment, alice, bob, gm):
    _, placeholder = await make_hidden_roll(environment, alice, "blind")
    stale_card = placeholder.take_snapshot()
    assert "Only a GM can reveal" in await alice.click_button(placeholder, "Reveal")
    await environment.restart_bot()
    await gm.click_button(placeholder, "Reveal")
    assert f"**Alice**\n## {SECRET_FACE} · ambush" in placeholder
    assert f"Revealed by {gm.mention}" in placeholder
    assert f"## {SECRET_FACE}" in await bob.click_button(stale_card, "View")
    await gm.click_button(stale_card, "Reveal")
    assert len(environment.public_cards) == 1


async def test_roll_again_stays_hidden_after_original_is_revealed(environment, alice, gm):
    response, placeholder = await make_hidden_roll(environment, alice, "private")
    await gm.click_button(placeholder, "Reveal")
    environment.dice.queue_faces(123456)
    repeat_card = await alice.click_button(response, "Roll again")
    assert repeat_card.is_ephemeral
    assert "## 123456" in repeat_card
    assert "rolled privately" in environment.latest_card
    assert not any("123456" in card for card in environment.public_cards)


async def test_hidden_check_omits_check_and_character_names(environment, alice, gm):
    await insert_character(environment, alice, build_eightfold())
    await gm.run_command("/check", name="per", difficulty=17, character="Mira", visibility="blind")
    assert environment.latest_card.text.startswith("**GM** rolled blind.\n-# Roll 1 · seed")
    assert len(environment.latest_card.text.splitlines()) == 2


async def test_former_gm_cannot_view_hidden_roll(environment, alice, gm):
    _, placeholder = await make_hidden_roll(environment, alice, "private")
    environment.revoke_role(gm, environment.manager_role)
    assert not leaks_secret(await gm.click_button(placeholder, "View"))


async def test_gm_of_another_server_cannot_view_or_reveal(environment, alice):
    _, placeholder = await make_hidden_roll(environment, alice, "private")
    outsider = environment.add_server().add_member("Stranger", can_manage=True)
    for custom_id in placeholder.custom_ids:
        assert "no longer at this table" in await outsider.send_component(custom_id)


@pytest.mark.parametrize("visibility", ["private", "blind"])
async def test_other_commands_do_not_leak_hidden_roll(environment, alice, bob, visibility):
    await insert_character(environment, alice, build_eightfold())
    await make_hidden_roll(environment, alice, visibility)
    await bob.run_command("/party")
    await bob.run_command("/dice log")
    await bob.run_command("/dice log", player=alice)
    await bob.run_command("/sheet", character="Mira")
    suggestions = [
        await player.get_suggestions("/roll", "dice", input_text)
        for player in (alice, bob)
        for input_text in ("", "d1")
    ]
    assert not leaks_secret(*bob.cards, suggestions)


async def test_failed_ephemeral_response_is_not_posted_publicly(environment, alice):
    environment.inject_error("POST", "/interactions/*/callback", 400, 200000)
    await make_hidden_roll(environment, alice, "private")
    assert not leaks_secret(*environment.public_cards)
    assert f"## {SECRET_FACE}" in await alice.click_button(environment.latest_card, "View")


async def test_gm_can_reveal_from_result_card(environment, gm, alice):
    environment.dice.queue_faces(13)
    await alice.run_command("/roll", dice="d20", visibility="private")
    placeholder = environment.latest_card
    assert "Reveal" not in (await alice.click_button(placeholder, "View")).button_labels
    result_card = await gm.click_button(placeholder, "View")
    environment.delete_card(placeholder)
    await gm.click_button(result_card, "Reveal")
    assert "## 13" in environment.latest_card
