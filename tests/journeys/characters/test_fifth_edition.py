"""A fifth-edition character, from the first roll to a level-up."""


async def test_dwarf_fighter_creation_skill_check_and_level_up(environment, gm, alice):
    environment.dice.queue_faces(
        *(5, 5, 5, 1), *(5, 5, 4, 2), *(4, 4, 5, 1), *[4] * 4, *(3, 3, 4, 1), *[3] * 4
    )
    draft = await alice.run_command("/roll-stats", system="fifth", method="4d6")
    modal = await alice.click_button(await alice.click_button(draft, "Keep these"), "Type them")
    draft = await alice.submit_modal(modal, {"Scores": "str 15, con 14, dex 13, wis 12, int 10"})
    draft = await alice.click_button(draft, "Keep these scores")
    draft = await alice.select_options(draft, "Race", "Hill Dwarf")
    draft = await alice.select_options(draft, "Class", "Fighter")
    draft = await alice.select_options(draft, "skills", "Athletics", "Survival")
    modal = await alice.click_button(draft, "Name and details")
    await alice.click_button(await alice.submit_modal(modal, {"Name": "Bruna"}), "Post to table")
    for expected_text in (
        "CON 16 +3",
        "14/14",
        "**Armour class** 18",
        "25 ft",
        "Wizards of the Coast",
    ):
        assert expected_text in environment.latest_card

    environment.dice.queue_faces(11)
    assert "Pass" in await alice.run_command("/check", name="athletics", difficulty=15)
    await gm.run_command("/gm level-up", character="Bruna")
    sheet = await alice.run_command("/sheet")
    assert "level 2" in sheet
    assert "24/24" in sheet
