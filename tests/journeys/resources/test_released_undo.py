"""Undo buttons on the card states that version 0.1.0 stored, which have no undo record."""

from copy import replace

from bot.application.card_state import ONE_WEEK, save_card_state
from bot.features.characters import service as character_service
from bot.features.participants.service import saving as saving_service
from bot.features.progression.service import levels as levels_service
from bot.features.progression.state import LevelGain, LevelUp
from bot.features.resources.service import rest as rest_service
from rules.sheet.current_values import settle_resources
from tests.support.characters import post_eightfold


def store_released_level_up(context, _description, pairs, **_options):
    gains = tuple(
        LevelGain(after.id, after.sheet.level, tuple(after.sheet.fixed.keys() - before.sheet.fixed))
        for before, after in pairs
    )
    state = LevelUp(context.caller.interaction_id, gains)
    save_card_state(context, state, context.user_id, ONE_WEEK)
    return state.id


def settle_without_overrides(evaluator):
    return replace(settle_resources(evaluator), overrides=frozendict(), override_count=0)


async def click_released_button(member, card, route):
    undo_id = next(part for part in card.custom_ids if part.startswith("undo:")).split(":")[1]
    return await member.send_component(f"{route}:{undo_id}", source_card=card)


async def test_released_buttons_revert_their_changes(environment, gm, alice, monkeypatch):
    for service in (saving_service, rest_service):
        monkeypatch.setattr(service, "record_undo", lambda *_arguments, **_options: None)
    monkeypatch.setattr(levels_service, "record_undo", store_released_level_up)
    monkeypatch.setattr(character_service, "settle_resources", settle_without_overrides)
    await post_eightfold(environment, alice)
    damage_card = await alice.run_command("/track", resource="hp", change="-4")
    environment.dice.queue_faces(2)
    rolled_card = await alice.run_command("/track", resource="hp", change="-1d6")
    assert "Only a GM" in await click_released_button(alice, rolled_card, "track.undo")
    assert "HP 10 → 14" in await click_released_button(alice, damage_card, "track.undo")
    rest_card = await gm.run_command("/gm rest")
    assert "HP 16 → 14" in await click_released_button(gm, rest_card, "rest.undo")
    level_card = await gm.run_command("/gm level-up")
    assert "level 2 → 1" in await click_released_button(gm, level_card, "level.undo")
    assert "16/16" in await alice.run_command("/sheet")


async def test_player_cannot_undo_gm_damage_on_released_card(environment, gm, alice, monkeypatch):
    monkeypatch.setattr(saving_service, "record_undo", lambda *_arguments, **_options: None)
    await post_eightfold(environment, alice)
    damage_card = await gm.run_command("/track", resource="hp", change="-4", character="Mira")
    assert "Only a GM" in await click_released_button(alice, damage_card, "track.undo")
    assert "HP 12 → 16" in await click_released_button(gm, damage_card, "track.undo")
