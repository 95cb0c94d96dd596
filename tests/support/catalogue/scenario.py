"""Scenario setup: a server's default table with one member in each role."""

import inspect
import re

from tests.support.tables import set_gms

OWNER = ("owner",)
GM = ("GM",)
ADMIN = ("admin who is not GM",)
PLAYERS = (*OWNER, "other player")
ANYONE = (*PLAYERS, *GM, *ADMIN, "former GM", "stranger")

SECRET_MARKER = "Zephyrine"
"""Part of every name at this table and of no entry's input, so it identifies leaked data."""
MIRA_NAME = f"Mira {SECRET_MARKER}"


class Scenario:
    """A server with one member for each role in `ANYONE`."""

    def __init__(self, server):
        self.server = server
        self.members = {
            role: server.add_member(f"Member{index}", can_manage=role in ADMIN)
            for index, role in enumerate(ANYONE)
        }
        self.owner, self.other_player, self.gm, self.admin, self.former_gm, _ = (
            self.members.values()
        )

    async def find_public_card(self, text):
        """Return the newest public card that contains `text`."""
        result = self.server.find_card(text)
        return await result if inspect.isawaitable(result) else result


async def create_scenario(server):
    """Create a `Scenario` in which only `other_player` has a character.

    Each entry's `setup` creates the owner's state.
    """
    scenario = Scenario(server)
    await set_gms(scenario.admin, scenario.former_gm)
    await set_gms(scenario.admin, scenario.gm)
    await post_character(
        scenario,
        scenario.other_player,
        await create_eightfold_preview(scenario.other_player, f"Tam {SECRET_MARKER}"),
    )
    return scenario


async def roll_stats(player):
    return await player.run_command("/roll-stats", system="eightfold", method="roll")


async def create_eightfold_preview(player, name=MIRA_NAME):
    """Complete an Eightfold draft and return its preview card."""
    modal = await player.click_button(await roll_stats(player), "Keep these scores")
    return await player.submit_modal(modal, {"Name": name, "Magic": "Arcane"})


async def create_runic_preview(player):
    draft = await player.click_button(await create_unrolled_runic_draft(player), "Roll the dice")
    draft = await player.click_button(
        await player.click_button(draft, "Keep these dice"), "Move on"
    )
    points = re.search(r"(\d+) points", draft.text)[1]
    await player.submit_modal(
        await player.click_button(draft, "Type them"), {"Scores": f"str {points}"}
    )
    return await player.click_button(draft, "Keep these scores")


async def create_fifth_preview(player):
    draft = await player.run_command("/roll-stats", system="fifth", method="array")
    scores_text = "str 15, dex 14, con 13, int 12, wis 10"
    await player.submit_modal(
        await player.click_button(draft, "Type them"), {"Scores": scores_text}
    )
    await player.click_button(draft, "Keep these scores")
    await player.select_options(draft, "Race", "Human")
    await player.select_options(draft, "Class", "Fighter")
    await player.select_options(draft, "kills", "Athletics", "Survival")
    return await player.submit_modal(
        await player.click_button(draft, "Name and details"), {"Name": MIRA_NAME}
    )


async def create_unrolled_runic_draft(player):
    draft = await player.run_command("/roll-stats", system="runic")
    for question, answer in {"Element": "Air", "Race": "Dracokin", "Profession": "Monk"}.items():
        await player.select_options(draft, question, answer)
    return await player.submit_modal(
        await player.click_button(draft, "Name and details"), {"Name": MIRA_NAME}
    )


async def post_character(scenario, player, preview):
    """Post the character in `preview` and return its ephemeral sheet card."""
    await player.click_button(preview, "Post to table")
    await scenario.find_public_card(SECRET_MARKER)
    return await player.run_command("/sheet")
