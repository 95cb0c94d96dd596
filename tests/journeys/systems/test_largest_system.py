"""The largest valid system is playable. The simulator enforces Discord's size limits."""

import pytest

from tests.support.cards import STRING_SELECT, Modal, walk_components
from tests.support.system_files import (
    build_largest_system_source,
    generate_names,
    to_attachment,
    upload_system,
)

STATS, TRAITS = generate_names("Stat", 20), generate_names("Trait", 200)
LONG_TEXT = "*" * 999 + "!"


async def read_all_pages(user, card):
    texts = [card.text]
    while "Next" in card.button_labels:
        card = await user.click_button(card, "Next")
        texts.append(card.text)
    return "\n".join(texts)


def find_unanswered_select(card):
    """Return the first select of an unanswered question. A question may have several."""
    selects = [
        component
        for component in walk_components(card.payload["components"])
        if component["type"] == STRING_SELECT
    ]
    return next(
        (
            select
            for select in selects
            if select["custom_id"].endswith(":0")
            and not any(option.get("default") for option in select["options"])
        ),
        None,
    )


async def answer_all_questions(player, response):
    """Choose the first options of each select and fill each modal until no question remains."""
    while True:
        if isinstance(response, Modal):
            answers = {
                label: "*" * 60 if label == "Name" else LONG_TEXT for label in response.values
            }
            answers |= {label: response.options(label)[0] for label in response.unselected_labels}
            response = await player.submit_modal(
                response, answers | {"Bonuses": ""} if "Bonuses" in answers else answers
            )
        elif select := find_unanswered_select(response):
            values = [option["value"] for option in select["options"][: select["max_values"]]]
            response = await player.send_component(
                select["custom_id"], source_card=response, values=values
            )
        elif "Next, name your character" in response:
            response = await player.click_button(response, "Name and details")
        else:
            return response


async def test_system_summary_is_fully_paginated(gm):
    confirmation = await gm.run_command(
        "/system upload", file=to_attachment(build_largest_system_source())
    )
    assert TRAITS[-1] in await read_all_pages(gm, confirmation)
    await gm.click_button(confirmation, "Apply")
    assert "Page 2 of" in await gm.click_button(await gm.run_command("/system show"), "Next")


async def test_character_creation_display_check_export_and_migration(environment, gm, alice, bob):
    await upload_system(gm, build_largest_system_source())
    method_card = await alice.run_command("/roll-stats")
    draft = await answer_all_questions(
        alice, await alice.click_button(method_card, generate_names("Way", 1)[0])
    )
    draft = await alice.click_button(draft, "Roll the dice")
    await alice.click_button(draft, "Ask GM")
    await gm.click_button(environment.latest_card, "Allow swaps")
    draft = await alice.click_button(await alice.run_command("/roll-stats"), "Keep these scores")
    preview = await answer_all_questions(alice, await alice.click_button(draft, "Move on"))
    choices = await alice.click_button(preview, "Change choices")
    first_page = choices.select_placeholders
    assert set((await alice.click_button(choices, "Next")).select_placeholders) - set(first_page)
    await alice.click_button(
        await alice.click_button(choices, "Back to the preview"), "Post to table"
    )

    sheet = await alice.run_command("/sheet")
    text = await read_all_pages(alice, sheet)
    text += await read_all_pages(alice, await alice.click_button(sheet, "Checks"))
    assert all(
        name in text
        for name in (*STATS, *TRAITS, *generate_names("Value", 100), *generate_names("Pool", 100))
    )
    story_page = await alice.click_button(await alice.run_command("/sheet"), "Story")
    story_text = await read_all_pages(alice, story_page)
    assert story_text.count("\\*" * 999 + "!") == 13
    assert TRAITS[-1] in await alice.run_command("/check", name=TRAITS[-1], difficulty=10)
    assert "Editing" in await alice.run_command("/character edit")
    assert (
        await alice.click_button(await alice.run_command("/sheet"), "Place points")
    ).button_labels
    assert (await alice.run_command("/character export")).files

    [file] = (await alice.run_command("/character export", format="json")).files.items()
    await bob.click_button(await bob.run_command("/character import", file=file), "Ask GM")
    await gm.click_button(environment.latest_card, "Approve")
    upload_result = await upload_system(
        gm, build_largest_system_source().replace("score - 5", "score - 6")
    )
    assert TRAITS[-1] in await read_all_pages(
        gm, await gm.click_button(upload_result, "Review 2 sheets")
    )


@pytest.mark.parametrize(
    ("method", "entries"),
    [
        ("assigned", [f"{stat} 18" for stat in STATS]),
        ("array", [f"{stat} {1_000_000 - index}" for index, stat in enumerate(STATS)]),
        ("buy", [f"{STATS[-1]} 5"]),
        ("pool", [f"{STATS[-1]} 120"]),
        ("typed", [f"{stat} -1000000" for stat in STATS]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_each_remaining_method_can_be_completed(environment, gm, alice, method, entries):
    await upload_system(gm, build_largest_system_source().replace('ask = "first"', 'ask = "card"'))
    environment.dice.queue_faces(*[6] * {"assigned": 80, "pool": 20}.get(method, 0))
    draft = await alice.run_command("/roll-stats", method=method)
    while "Type them" not in draft.button_labels:
        draft = await alice.click_button(
            draft, "Move on" if "Move on" in draft.button_labels else "Keep these"
        )
    draft = await alice.submit_modal(
        await alice.click_button(draft, "Type them"), {"Scores": ", ".join(entries)}
    )
    assert all(stat in draft for stat in STATS)
    assert (await alice.click_button(draft, "Keep these scores")).select_placeholders
