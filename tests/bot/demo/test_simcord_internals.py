"""Contract test for the demo's uses of simcord's private API. Requires Playwright and Chromium."""

import pytest
from playwright.async_api import expect

from tests.screenshots.browser import CHROMIUM_PATH, open_browser, run_demo


@pytest.mark.skipif(CHROMIUM_PATH is None, reason="chromium is not on PATH")
async def test_idle_tab_receives_and_scrolls_to_new_messages():
    async with run_demo() as url, open_browser(url, height=300) as browser:
        idle_page = await browser.page.context.browser.new_page(viewport=browser.page.viewport_size)
        await idle_page.goto(url)
        await idle_page.wait_for_function("() => window.simcordPreview?.ready")
        roll_buttons = idle_page.get_by_role("button", name="Roll again", exact=True)

        for roll_count in range(1, 5):
            await browser.run_command("/roll", dice="d20")
            await expect(roll_buttons).to_have_count(roll_count, timeout=30_000)

        await expect(roll_buttons.last).to_be_in_viewport()
        await expect(roll_buttons.first).not_to_be_in_viewport()
