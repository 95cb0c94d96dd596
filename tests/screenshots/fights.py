"""Play whole fights in `statwright demo` with real dice, and print the taps that they take.

python -m tests.screenshots.fights OUTPUT_DIRECTORY saves a screenshot of every card.
"""

import asyncio
import re
import sys
from collections import Counter
from pathlib import Path

from rules.formats.character_file import serialize_character
from tests.screenshots.browser import PHONE_WIDTH, open_browser, run_demo
from tests.support.parties import build_diver, build_fifth_party
from tests.support.system_files import read_example_source

MAX_TURN_COUNT = 70
TURN_CARD_TEXT = "Show fight"


def build_file(name, data):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


class FightPlayer:
    """Plays every seat. `output_directory`, if given, receives a screenshot of each card."""

    def __init__(self, browser, party, output_directory=None):
        self.browser, self.party, self.output_directory = browser, party, output_directory
        self.events = Counter()
        self.foe_turn_taps = Counter()

    async def set_up_table(self, foe_counts):
        browser = self.browser
        for player, evaluator in self.party.items():
            await browser.switch_viewer(player)
            data = serialize_character(evaluator.system, evaluator.sheet)
            await browser.run_command("/character import", file=build_file("sheet.json", data))
            await browser.click_button("Ask GM")
            await browser.switch_viewer("GM")
            await browser.click_button("Approve")
        for name, count in foe_counts.items():
            await browser.run_command("/foe add", name=name, count=count)
        await browser.run_command("/initiative")
        browser.tap_count = 0
        for player in self.party:
            await browser.switch_viewer(player)
            await browser.click_button("Join")
        await browser.switch_viewer("GM")
        await self.click_button("Start")

    async def play_fight(self, play_character_turn, play_foe_turn):
        browser = self.browser
        players = {evaluator.sheet.profile.name: name for name, evaluator in self.party.items()}
        for _ in range(MAX_TURN_COUNT):
            states = await self.get_states()
            if not await self.list_standing_foes():
                break
            name = next(name for name, state in states.items() if "◀" in state)
            await browser.switch_viewer(players.get(name, "GM"))
            if name in players:
                await self.capture_card(TURN_CARD_TEXT)
                await play_character_turn(self, name)
                if await self.list_standing_foes():
                    await self.click_button("End turn")
            else:
                start_count = browser.tap_count
                await self.open_foe_picker(name)
                await play_foe_turn(self, name)
                self.foe_turn_taps[browser.tap_count - start_count] += 1
        await browser.switch_viewer("GM")
        await self.capture_card("Manage")
        await self.click_button("End" if await self.list_standing_foes() else "End fight")
        print(
            f"{browser.tap_count} taps. Foe turns by taps: {self.foe_turn_taps}. {self.events}",
            (await browser.get_message_texts())[-1],
        )

    async def open_foe_picker(self, name):
        if f"\n{name} · " not in (await self.browser.get_message_texts())[-1]:
            has_actions = "Act" in await self.browser.list_button_labels(TURN_CARD_TEXT)
            await self.click_button("Act" if has_actions else "Next turn")

    async def get_states(self):
        """Return the text that follows each combatant's name on the fight's card."""
        texts = await self.browser.get_message_texts()
        if not any("◀" in text for text in texts):  # The page holds only the latest messages.
            await self.click_button("Show fight")
            texts = await self.browser.get_message_texts()
        card_text = next(text for text in reversed(texts) if "◀" in text)
        return dict(re.findall(r"^\s*-?\d+ (\w+(?: \d)?)(.*)$", card_text, re.MULTILINE))

    async def list_standing_foes(self):
        names = [evaluator.sheet.profile.name for evaluator in self.party.values()]
        states = await self.get_states()
        return sorted(name for name in states if name not in names and "down" not in states[name])

    async def click_button(self, label):
        await self.browser.click_button(label)
        self.events[label] += 1
        await self.capture_card()

    async def capture_card(self, text=""):
        if self.output_directory:
            number = len(list(self.output_directory.iterdir()))
            await self.browser.capture_message(self.output_directory / f"{number:03}.png", text)


async def play_fifth_character_turn(fight, name, image_path=None):
    browser, foes = fight.browser, await fight.list_standing_foes()
    labels, states = await browser.list_button_labels(TURN_CARD_TEXT), await fight.get_states()
    if "Death save" in labels:
        await fight.click_button("Death save")
    elif labels[0] == "End turn":
        return
    elif name == "Odile" and not fight.events["Bless"]:
        await fight.click_button("Bless")
        await browser.select_options("Targets", "Bram", "Nix", "Odile")
        await fight.capture_card()
        for player in ("Alice", "Bob"):
            await browser.switch_viewer(player)
            await fight.click_button("Apply")
        await browser.switch_viewer("Carol")
    elif name == "Odile" and "Dying" in states["Wren"] and fight.events["Death save"]:
        await fight.click_button("Healing Word")
        await fight.click_button("Wren")
    elif name == "Wren" and not fight.events["Burning Hands"]:
        await fight.click_button("Burning Hands")
        await fight.click_button(f"All enemies ({len(foes)})")
        if image_path:
            await browser.capture_message(image_path, "Burning Hands")
    else:
        await play_attack(fight, name, labels[0], foes[-1])


async def play_attack(fight, name, action, target):
    """Attack. The GM makes the first of Bram's attacks critical, then undoes it."""
    browser = fight.browser
    await fight.click_button(action)
    await fight.click_button(target)
    if "Sneak Attack" in await browser.list_button_labels():
        await fight.click_button("Sneak Attack")
    if name == "Bram" and not fight.events["Undo"]:
        await browser.switch_viewer("GM")
        if "Critical hit" not in (await browser.get_message_texts())[-1]:
            await browser.click_button("Change")
            await browser.submit_modal({"Critical hit": "Make it critical"})
            await fight.capture_card()
        await fight.click_button("Undo")
        await browser.switch_viewer("Alice")


async def play_fifth_foe_turn(fight, _name):
    states = await fight.get_states()
    preferred_names = ["Wren"] * fight.events["Burning Hands"] + ["Bram", "Nix", "Odile", "Wren"]
    target = next(
        name for name in preferred_names if not re.search(r"Dying|Dead|Stable", states[name])
    )
    await fight.click_button(target)


async def play_fifth_fight(browser, output_directory=None, image_path=None):
    fight = FightPlayer(browser, build_fifth_party(), output_directory)
    await fight.set_up_table({"Orc": 2, "Bugbear": 1})
    await fight.play_fight(
        lambda *arguments: play_fifth_character_turn(*arguments, image_path), play_fifth_foe_turn
    )


async def play_diver_turn(fight, _name):
    await fight.click_button("Thrust")
    await fight.click_button("Moray")


async def play_moray_turn(fight, name):
    if not fight.events["Coil"]:
        await fight.click_button("Coil")
    await fight.click_button("Ada")
    if "◀" in (await fight.get_states())[name]:
        await fight.click_button("Next turn")


async def play_uploaded_fight(browser, output_directory=None):
    await browser.switch_viewer("GM")
    source = read_example_source("salt-divers").encode()
    await browser.run_command("/system upload", file=build_file("salt-divers.toml", source))
    await browser.click_button("Apply")
    fight = FightPlayer(browser, {"Alice": build_diver()}, output_directory)
    await fight.set_up_table({"Moray": 1})
    await fight.play_fight(play_diver_turn, play_moray_turn)


async def main(output_directory):
    for play_fight in (play_fifth_fight, play_uploaded_fight):
        async with run_demo() as url, open_browser(url, width=PHONE_WIDTH) as browser:
            await play_fight(browser, output_directory)


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    asyncio.run(main(Path(sys.argv[1])))
