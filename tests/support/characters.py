"""Create drafts and posted characters through commands, as setup for journey tests."""

EIGHTFOLD_FACES = (
    *(5, 5, 4, 4, 4, 4, 5, 4, 4, 6, 5, 5),
    *(5, 5, 5, 3, 3, 2, 4, 3, 3, 3, 2, 2),
)
"""STR 14, DEX 12, AGI 13, CON 16, INT 15, WIS 8, PER 10, CHA 7."""
RUNIC_POOL_FACES = (2, 6, 9, 1, 10, 4)


async def roll_eightfold(environment, player):
    """Roll a draft with `EIGHTFOLD_FACES` and return its card."""
    environment.dice.queue_faces(*EIGHTFOLD_FACES)
    return await player.run_command("/roll-stats", system="eightfold", method="roll")


async def name_eightfold(player, draft, name="Mira"):
    """Keep the scores of `draft`, submit `name` and return the preview card."""
    modal = await player.click_button(draft, "Keep these scores")
    return await player.submit_modal(modal, {"Name": name, "Magic": "Arcane"})


async def post_eightfold(environment, player, name="Mira"):
    """Post an arcane caster with `EIGHTFOLD_FACES` (HP 16, MP 15) and return the public sheet."""
    draft = await roll_eightfold(environment, player)
    return await _post_character(player, await name_eightfold(player, draft, name))


async def roll_runic(environment, player, name="Kael", bonuses=""):
    """Roll a Dracokin Warrior of Water with `RUNIC_POOL_FACES` and return the draft card."""
    draft = await player.run_command("/roll-stats", system="runic")
    draft = await player.select_options(draft, "Element", "Water")
    draft = await player.select_options(draft, "Race", "Dracokin")
    draft = await player.select_options(draft, "Profession", "Warrior")
    modal = await player.click_button(draft, "Name and details")
    draft = await player.submit_modal(modal, {"Name": name, "Bonuses": bonuses})
    environment.dice.queue_faces(*RUNIC_POOL_FACES)
    return await player.click_button(draft, "Roll the dice")


async def spend_runic_pool(player, draft):
    """Allocate the pool of `draft`, forfeiting unused grants, and return the preview card."""
    draft = await player.click_button(
        await player.click_button(draft, "Keep these dice"), "Move on"
    )
    modal = await player.click_button(draft, "Type them")
    draft = await player.submit_modal(modal, {"Scores": "for 12, str 10, spd 10"})
    return await player.click_button(draft, "Keep these scores")


async def post_runic(environment, player, name="Kael"):
    """Post a character with Fortitude 12, Strength 15 and Speed 10, and return the public sheet.

    Every die rolled on posting is a 4.
    """
    preview = await spend_runic_pool(player, await roll_runic(environment, player, name))
    environment.dice.queue_faces(*[4] * 6)
    return await _post_character(player, preview)


async def ask_gm(player, draft):
    """Send a request from `draft` and return the public request card."""
    await player.click_button(draft, "Ask GM")
    return player.followups[0]


async def _post_character(player, preview):
    await player.click_button(preview, "Post to table")
    return player.followups[0]
