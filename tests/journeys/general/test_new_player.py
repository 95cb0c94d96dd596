"""A new player on a phone, guided only by the text on the cards."""

import json

import pytest

from tests.support.characters import (
    name_eightfold,
    post_eightfold,
    roll_eightfold,
    roll_runic,
    spend_runic_pool,
)


async def submit_point_buy(player, line):
    draft = await player.run_command("/roll-stats", system="fifth", method="point buy")
    return await player.submit_modal(
        await player.click_button(draft, "Type them"), {"Scores": line}
    )


async def post_rogue(player):
    """Post a rogue with DEX 15 (Dexterity save +4, Stealth +4) and Strength 9."""
    draft = await player.click_button(
        await submit_point_buy(player, "8 14 15 13 12 10"), "Keep these scores"
    )
    await player.select_options(draft, "Race", "Human")
    await player.select_options(draft, "Class", "Rogue")
    await player.select_options(draft, "skills", "Stealth", "Insight", "Deception", "Acrobatics")
    await player.submit_modal(await player.click_button(draft, "Name and details"), {"Name": "Vex"})
    await player.click_button(draft, "Post to table")


async def test_unnamed_scores_are_assigned_in_stat_order(alice):
    draft = await submit_point_buy(alice, "15 14 13")
    assert "3 numbers for 6 stats" in draft
    await alice.submit_modal(
        await alice.click_button(draft, "Fix"), {"Scores": "15, 14, 13 12 10 8. "}
    )
    for expected_text in ("STR 15", "INT 12", "CHA  8", "Every point is spent"):
        assert expected_text in draft


async def test_point_buy_shows_step_cost_above_one(alice):
    draft = await submit_point_buy(alice, "str 13, dex 12")
    assert "**Strength** · +1 costs 2" in draft
    assert draft.text.count("costs") == 1


async def test_draft_prompts_for_each_choice_before_showing_hit_points(alice):
    draft = await submit_point_buy(alice, "15 14 13 12 10 8")
    assert "HP" not in draft
    await alice.click_button(draft, "Keep these scores")
    await alice.select_options(draft, "Class", "Wizard")
    assert "Choose your race." in draft
    await alice.select_options(draft, "Race", "Tiefling")
    assert "Next, **Wizard skills (choose 2)**" in draft
    await alice.select_options(draft, "skills", "Arcana", "History")
    assert "HP **7**" in draft


async def test_requesting_another_system_suggests_start_over(alice):
    await alice.run_command("/roll-stats", system="runic")
    assert "Start over lets you choose again" in await alice.run_command(
        "/roll-stats", system="fifth"
    )


async def test_dictated_bonuses_are_applied_and_new_traits_are_listed(alice):
    draft = await alice.run_command("/roll-stats", system="runic")
    for select, choice in (("Element", "Air"), ("Race", "Dracokin"), ("Profession", "Guard")):
        await alice.select_options(draft, select, choice)
    answers = {"Name": "Kael", "Bonuses": "Fort plus 3, speed minus 2, Swim +1"}
    await alice.submit_modal(await alice.click_button(draft, "Name and details"), answers)
    assert "Fortitude +3 · Speed −2 · Swim +1" in draft
    assert "**New traits:** Swim\n" in draft


async def test_posted_sheet_offers_point_allocation(environment, alice):
    preview = await spend_runic_pool(alice, await roll_runic(environment, alice))
    assert "Its dice are rolled then" in preview
    environment.dice.queue_faces(*[4] * 6)
    confirmation = await alice.click_button(preview, "Post to table")
    assert "**4 points** left" in await alice.click_button(confirmation, "Place points")


async def test_check_accepts_spoken_names(environment, alice):
    await post_rogue(alice)
    environment.dice.queue_faces(10, 3, 10)
    save_card = await alice.run_command("/check", name="Dex saving throw", edge="advantage")
    assert "Dexterity save with advantage\n## 14" in save_card
    assert "Stealth check\n## 14" in await alice.run_command("/check", name="Stealth check. ")
    assert "Initiative check" in await alice.run_command("/check", name="initiative")
    assert "isn't rolled as a check" in await alice.run_command("/check", name="Armour class")


async def test_incomplete_edit_shows_missing_choice_and_cannot_be_submitted(alice):
    await post_rogue(alice)
    editor = await alice.select_options(
        await alice.run_command("/character edit"), "Class", "Wizard"
    )
    assert "Next, **Wizard skills (choose 2)**" in editor
    assert "Ask GM" not in editor.button_labels
    await alice.select_options(editor, "skills", "Arcana", "History")
    assert "Ask GM" in editor.button_labels


@pytest.mark.parametrize(
    ("input_text", "advice"), [("20", "d20"), ("Str", "d20+Strength"), ("cha", "d20+Charisma")]
)
async def test_roll_rejects_number_or_name_without_dice(environment, alice, input_text, advice):
    await post_eightfold(environment, alice)
    error_card = await alice.run_command("/roll", dice=input_text)
    assert error_card.is_ephemeral
    assert advice in error_card


async def test_trailing_period_is_ignored(environment, alice):
    await post_eightfold(environment, alice)
    environment.dice.queue_faces(4, 15)
    assert "## 17" in await alice.run_command("/roll", dice="D20 + Str with advantage. ")
    assert "16 → 13" in await alice.run_command("/track", resource="Hp", change="-3.")


async def test_retirement_offers_character_creation(alice):
    await post_rogue(alice)
    confirmation = await alice.click_button(await alice.run_command("/character retire"), "Retire")
    assert "Choose a game" in await alice.click_button(confirmation, "Make a character")


async def test_start_over_discards_imported_values(environment, alice, bob):
    await post_eightfold(environment, bob)
    [(name, data)] = (await bob.run_command("/character export", format="json")).files.items()
    document = json.loads(data)
    document["sheet"]["profile"]["bonuses"] = [{"target": "HP", "amount": "50"}]
    import_card = await alice.run_command(
        "/character import", file=(name, json.dumps(document).encode())
    )
    await alice.click_button(import_card, "Start over")
    preview = await name_eightfold(alice, await roll_eightfold(environment, alice))
    assert "16/16" in preview
    assert "Post to table" in preview.button_labels
