"""Browser test of `statwright demo`. Requires Playwright and Chromium."""

import pytest
from playwright.async_api import expect

from tests.screenshots.browser import CHROMIUM_PATH, open_browser, run_demo


@pytest.mark.skipif(CHROMIUM_PATH is None, reason="chromium is not on PATH")
async def test_player_rolls_uses_a_grant_and_posts_a_sheet():
    async with run_demo() as url, open_browser(url, height=500) as browser:
        messages = browser.page.locator(".channel-message")
        reroll_button = messages.get_by_role("button", name="Re-roll", exact=True)
        sheet_messages = messages.filter(has_text="Hedge witch")

        await browser.run_command("/roll-stats")
        await browser.click_button("Roll")
        await expect(reroll_button).to_have_count(0)
        await browser.click_button("Ask GM")
        await browser.switch_viewer("GM")
        await browser.click_button("Allow re-roll")
        await browser.switch_viewer("Alice")
        await browser.click_button("Continue")
        await browser.click_button("Re-roll")
        await expect(messages.last.get_by_role("button", name="Re-roll")).to_have_count(0)
        await browser.click_button("Keep these scores")
        await browser.submit_modal({"Name": "Mira", "Magic": "Arcane", "Class": "Hedge witch"})
        await browser.click_button("Post to table")

        await browser.switch_viewer("Bob")
        await expect(sheet_messages).to_have_count(1)
        await expect(sheet_messages).to_contain_text("Mira")

        # The newest response scrolls into the viewport.
        await browser.run_command("/help")
        await browser.run_command("/roll", dice="d20")
        roll_again_button = browser.page.get_by_role("button", name="Roll again", exact=True)
        await expect(roll_again_button).to_be_in_viewport()
