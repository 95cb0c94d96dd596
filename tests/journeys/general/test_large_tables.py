"""Cards for large tables omit no character. The simulator enforces Discord's size limits."""

import re
from copy import replace

import pytest

from tests.support.sheets import build_runic, replace_sheet, resolve_sheet
from tests.support.stored_characters import insert_character

NAME_TEMPLATE = "{:02} " + "🐉*_" * 19


@pytest.fixture
async def players(environment):
    """Thirty players whose character names have the maximum length and escaped size."""
    members = [environment.add_member(f"Player {index}") for index in range(30)]
    evaluator = resolve_sheet(build_runic(), 12, 6, 20, 6)
    for index, member in enumerate(members):
        profile = replace(evaluator.sheet.profile, name=NAME_TEMPLATE.format(index))
        sheet = replace(
            evaluator.sheet, profile=profile, spent=frozendict.fromkeys(evaluator.resources, 3)
        )
        await insert_character(environment, member, replace_sheet(evaluator, sheet))
    return members


def extract_character_indexes(card):
    entries_text = card.text.partition("**Points to place:**")[0]  # That line repeats names.
    return sorted(int(index) for index in re.findall(r"(\d\d) 🐉", entries_text))


async def test_group_check_rest_and_level_up_list_thirty_characters(gm, players):
    player_ids = {player.id for player in players}
    check_card = await gm.run_command(
        "/gm call", name="Spiritual Balance", difficulty=10, edge="advantage"
    )
    assert check_card.pinged_ids == player_ids
    for player in players:
        await player.click_button(check_card, "Roll")
    assert extract_character_indexes(check_card) == list(range(30))
    assert len(re.findall("Pass|Fail", check_card.text)) == 30

    rest_card = await gm.run_command("/gm rest", kind="Full rest")
    assert extract_character_indexes(rest_card) == list(range(30))
    assert rest_card.text.count("Vitality 9 → 12") == 30

    announcement = await gm.run_command("/gm level-up")
    assert extract_character_indexes(announcement) == list(range(30))
    assert announcement.pinged_ids == player_ids
    assert "Roll 31" in announcement
    assert extract_character_indexes(
        await players[-1].click_button(announcement, "Place my points")
    ) == [29]
    assert "Older" in (await gm.run_command("/gm history")).button_labels


@pytest.mark.usefixtures("players")
async def test_fight_lists_thirty_characters_and_forty_five_foes(gm):
    fight_card = await gm.run_command("/initiative")
    management_card = await gm.click_button(fight_card, "Manage")
    modal = await gm.click_button(management_card, "Add characters")
    await gm.submit_modal(modal, {label: modal.get_option_labels(label) for label in modal.values})
    foe_answers = {"Name": "👹_" * 20, "How many": "45", "Hit points": "1000000"}
    await gm.submit_modal(await gm.click_button(management_card, "Add foes"), foe_answers)
    await gm.click_button(fight_card, "Start")

    order_text = fight_card.text[fight_card.text.index("`") :]
    assert len(re.findall(r"\d\d 🐉", order_text)) == 30
    assert sorted(map(int, re.findall(r"… (\d+)", order_text))) == list(range(1, 46))
    assert "Roll 2" in fight_card
    assert management_card.text.count("1000000/1000000") == 45

    modal = await gm.click_button(management_card, "Remove")
    assert sum(len(modal.get_option_labels(label)) for label in modal.values) == 75
    assert "holds 75" in await gm.submit_modal(
        await gm.click_button(management_card, "Add foes"), {"Name": "Rat"}
    )
