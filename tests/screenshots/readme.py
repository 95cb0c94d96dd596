"""Play the bundled games in `statwright demo` and save the README's screenshots.

python -m tests.screenshots.readme
"""

import asyncio
import re
from pathlib import Path

from tests.screenshots.browser import PHONE_WIDTH, open_browser, run_demo
from tests.screenshots.fights import play_fifth_fight

IMAGES_DIRECTORY = Path(__file__).parents[2] / "docs/images"


async def create_eightfold_character(browser):
    await browser.run_command("/roll-stats")
    await browser.click_button("Roll")
    await browser.capture_message(IMAGES_DIRECTORY / "draft.png")
    await browser.click_button("Ask GM")
    await browser.switch_viewer("GM")
    await browser.capture_message(IMAGES_DIRECTORY / "request.png")
    await browser.click_button("Allow re-roll")
    await browser.switch_viewer("Alice")
    for label in ("Continue", "Re-roll", "Keep these scores"):
        await browser.click_button(label)
    await browser.submit_modal({"Name": "Mira", "Magic": "Arcane", "Class": "Hedge witch"})
    await browser.click_button("Post to table")
    await browser.capture_message(IMAGES_DIRECTORY / "sheet.png", "Hedge witch")


async def create_runic_character(browser):
    await browser.switch_viewer("Bob")
    await browser.run_command("/roll-stats")
    await browser.click_button("Pool")
    for select, choice in (("Element", "Fire"), ("Race", "Dracokin"), ("Profession", "Guard")):
        await browser.select_options(select, choice)
    await browser.click_button("Name and details")
    await browser.submit_modal({"Name": "Kael"})
    await browser.click_button("Roll the dice")
    await browser.click_button("Ask GM")
    await browser.switch_viewer("GM")
    await browser.click_button("Grant d6")
    await browser.switch_viewer("Bob")
    await browser.click_button("Continue")
    await browser.click_button("Roll d6")
    while "The new number stands" in (await browser.get_message_texts())[-1]:
        await browser.select_options("Re-roll a die", "The")
    await browser.click_button("Keep these dice")
    pool = int(re.search(r"(\d+) points left", (await browser.get_message_texts())[-1])[1])
    await browser.click_button("Type them")
    await browser.submit_modal({"Scores": f"Fortitude {pool // 2}, Speed {pool - pool // 2}"})
    await browser.click_button("Keep these scores")
    await browser.click_button("Post to table")


async def play_session(browser):
    await browser.switch_viewer("GM")
    await browser.run_command("/gm call", name="Perception", difficulty=12)
    for player in ("Alice", "Bob"):
        await browser.switch_viewer(player)
        await browser.click_button("Roll")
    await browser.capture_message(IMAGES_DIRECTORY / "call.png", "Perception check")
    await browser.switch_viewer("GM")
    await browser.run_command("/odds", dice="4d6kh3", target=14)
    await browser.capture_message(IMAGES_DIRECTORY / "odds.png")


async def main():
    async with run_demo() as url, open_browser(url, width=PHONE_WIDTH, scale=1.5) as browser:
        for run_step in (create_eightfold_character, create_runic_character, play_session):
            await run_step(browser)
    async with run_demo() as url, open_browser(url, width=PHONE_WIDTH, scale=1.5) as browser:
        await play_fifth_fight(browser, image_path=IMAGES_DIRECTORY / "fight.png")


if __name__ == "__main__":
    asyncio.run(main())
