"""Drive the demo page in Chromium and take screenshots of cards."""

import asyncio
import re
import shutil
import sys
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright

from tests.support.cards import Modal

DESKTOP_WIDTH, PHONE_WIDTH = 900, 390
CHROMIUM_PATH = shutil.which("chromium") or shutil.which("chromium-browser")
_TOOLBAR_WIDTH = 400
_IS_IDLE_SCRIPT = """() => {
    const page = window.simcordPreview;
    return page?.ready && page.awaitingRevision === null && !page.pendingQuery;
}"""


class BrowserDriver:
    """Drives one tab on the simulated channel. Component lookup prefers the newest message."""

    def __init__(self, page):
        self.page = page
        self.tap_count = 0
        """The buttons, selects and select options that were clicked in messages."""

    async def switch_viewer(self, name):
        await self.page.locator("#viewer-picker").select_option(label=name)
        await self._wait_until_idle()

    async def run_command(self, command, **options):
        """Type and send the slash `command` with `options`."""
        await self.page.locator("#channel-composer-input").fill(command)
        title = self.page.locator("strong", has_text=re.compile(f"^{re.escape(command)}$"))
        await self.page.locator(".command-entry", has=title).click()
        for name, value in options.items():
            if isinstance(value, dict):  # A file, as Playwright's `FilePayload`.
                await self.page.locator(".command-file-input").set_input_files(value)
            else:
                await self._type_option(name, str(value))
        await self.page.locator("#send-message").click()
        await self._wait_until_idle()

    async def _type_option(self, name, value):
        field = self.page.locator(f'.command-option-input[data-option="{name}"]')
        if not await field.count():
            await self.page.locator(".command-ghost").click()
            await self.page.locator(f'.command-suggestion[data-value="{name}"]').click()
        await field.fill(value)
        if await field.get_attribute("role") == "combobox":
            await self.page.wait_for_timeout(500)  # The page debounces autocomplete.
            await self._wait_until_idle()
            suggestions = self.page.locator(f'.command-suggestion[data-value="{value}"]').or_(
                self.page.locator(".command-suggestion", has_text=value)
            )
            if await suggestions.count():
                await suggestions.first.click()

    async def click_button(self, label):
        await self._messages.get_by_role("button", name=label, exact=True).last.click()
        self.tap_count += 1
        await self._wait_until_idle()

    async def list_button_labels(self, text=""):
        """Return the button labels of the newest message that contains `text`."""
        message = self._messages.filter(has_text=text).last
        return await message.locator("button.component-button").all_inner_texts()

    async def select_options(self, displayed_text, *labels):
        """Select `labels` in the select whose placeholder or current value is `displayed_text`."""
        await self._click_options(
            self._messages.locator(".preview-select", has_text=displayed_text).last, labels
        )

    async def fill_modal(self, values):
        """Fill the open modal with `values`, keyed by label, without submitting it."""
        for label, value in values.items():
            title = self.page.locator("[id^=control-label]", has_text=label)
            field = self.page.locator(".modal-field", has=title).first
            labels = value if isinstance(value, list) else [value]
            if await field.locator(".modal-input").count():
                await field.locator(".modal-input").fill(value)
            elif await field.locator(".preview-select").count():
                await self._click_options(field, labels)
            else:
                for choice in labels:
                    await field.locator(".modal-choice", has_text=choice).first.click()

    async def submit_modal(self, values=None):
        await self.fill_modal(values or {})
        await self.page.locator(".modal-actions [type=submit]").click()
        await self._wait_until_idle()

    async def get_message_texts(self):
        """Return the text of every message in the channel."""
        return await self._messages.all_inner_texts()

    async def resize_viewport(self, width, height=1400):
        """Set the channel viewport to `width` by `height` pixels."""
        await self.page.set_viewport_size({"width": width + _TOOLBAR_WIDTH, "height": height + 200})
        await self.page.locator("#capture-open").click()
        await self.page.locator("#display-mode").select_option("fixed")
        await self._wait_until_idle()
        await self.page.locator(".custom-dimensions").evaluate("details => details.open = true")
        for dimension, pixels in (("width", width), ("height", height)):
            await self.page.locator(f"#viewport-{dimension}").fill(str(pixels))
            await self.page.locator(f"#viewport-{dimension}").blur()
            await self._wait_until_idle()
        await self.page.locator("#inspector-close").click()
        await self._wait_until_idle()

    async def capture_message(self, path, text=""):
        """Save a screenshot of the newest message that contains `text` to `path`."""
        await self._capture_element(self._messages.filter(has_text=text).last, path)

    async def capture_modal(self, path):
        await self._capture_element(self.page.locator(".modal-dialog"), path)

    async def _capture_element(self, element, path):
        # A hovered or focused message shows a toolbar.
        await self.page.mouse.move(0, 0)
        await self.page.evaluate("() => document.activeElement?.blur()")
        await element.screenshot(path=path)

    @property
    def _messages(self):
        return self.page.locator(".channel-message")

    async def _click_options(self, select, labels):
        await select.locator(".select-trigger").click()
        for label in labels:
            await self.page.locator(".select-option:visible", has_text=label).first.click()
        apply_button = self.page.locator(".select-apply:visible")
        if await apply_button.count():
            await apply_button.click()
            self.tap_count += 1
        self.tap_count += 1 + len(labels)
        await self._wait_until_idle()

    async def _wait_until_idle(self):
        await self.page.wait_for_timeout(50)
        while not await self.page.evaluate(_IS_IDLE_SCRIPT):
            await self.page.wait_for_timeout(25)


@asynccontextmanager
async def run_demo():
    """Run `statwright demo` in a subprocess and yield its URL."""
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-u", "-c", "from bot.cli import main; main()", "demo", "--no-browser"),
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        yield (await process.stdout.readline()).decode().split()[-1]
    finally:
        process.terminate()
        await process.wait()


@asynccontextmanager
async def open_browser(url, *, width=None, height=1400, scale=1):
    """Yield a `BrowserDriver` on `url`. `scale` is the device scale factor (2 for high DPI)."""
    async with async_playwright() as playwright:
        chromium = await playwright.chromium.launch(
            executable_path=CHROMIUM_PATH,
            args=["--disable-gpu", "--disable-background-networking"],
        )
        try:
            size = {"width": DESKTOP_WIDTH + _TOOLBAR_WIDTH, "height": height + 200}
            page = await chromium.new_page(viewport=size, device_scale_factor=scale)
            await page.goto(url)
            browser = BrowserDriver(page)
            await browser._wait_until_idle()
            if width:
                await browser.resize_viewport(width, height)
            yield browser
        finally:
            await chromium.close()


async def capture_card(environment, card, viewer, path, width=PHONE_WIDTH, *, scale=1):
    """Save a screenshot of `card` (a card or modal in `environment`) as `viewer` now sees it."""
    channel = environment.simulator.get_channel_handle(card.channel_id)
    preview = environment.simcord_env.preview(
        channel,
        viewers=[viewer.copy_for_channel(channel).actor],
        layout="channel",
        display="fixed",
        width=width,
        height=2400,
    )
    async with preview:
        await preview.show(environment.simulator.get_preview_handle(card))
        async with open_browser(preview.url, height=2400, scale=scale) as browser:
            if isinstance(card, Modal):
                await browser.capture_modal(path)
            else:
                message = browser.page.locator(f'.channel-message[data-message-id="{card.id}"]')
                await browser._capture_element(message, path)
