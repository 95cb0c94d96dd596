"""Every use of simcord's private API. `test_simcord_internals.py` checks each in a browser."""

from aiohttp import web
from simcord.preview import Preview

_AUTO_SCROLL_SCRIPT = """
{
  const list = document.getElementById("channel-message-list");
  const timeline = list.parentElement;
  let newest = 0n;
  new MutationObserver(() => {
    const last = BigInt(list.lastElementChild?.dataset.messageId ?? 0);
    if (last > newest) {
      timeline.scrollTop = timeline.scrollHeight;
      timeline.dispatchEvent(new Event("scroll"));
    }
    newest = last;
  }).observe(list, { childList: true });
}
"""


def inject_auto_scroll(preview: Preview) -> None:
    """Make the page scroll to new messages.

    simcord keeps the scroll position, which hides a command's response.
    """
    serve_static = preview._server._static

    async def serve_with_script(request: web.Request) -> web.Response:
        response: web.Response = await serve_static(request)
        if request.path == "/app.js":
            response.text = f"{response.text}{_AUTO_SCROLL_SCRIPT}"
        return response

    preview._server._static = serve_with_script  # type: ignore[method-assign]


class PageRefresher:
    """Re-renders the tabs that did not act, because simcord re-renders only the tab that did.

    `Preview.refresh` also re-renders the acting tab, which drops a quick second click.
    """

    def __init__(self, preview: Preview) -> None:
        self._preview = preview
        self._revisions: dict[str, int] = {}

    @property
    def is_action_running(self) -> bool:
        return self._preview._active_action is not None

    def refresh_idle_pages(self, *, has_changed: bool) -> None:
        """If `has_changed`, re-render each page that was not rendered since the previous call."""
        preview = self._preview
        preview._advance_presentation_time()
        if has_changed:
            for page in list(preview._pages.values()):
                # `_publish` removes expired pages.
                if page.id in preview._pages and self._revisions.get(page.id) == page.revision:
                    preview._publish(page, reason="refresh")
        self._revisions = {page.id: page.revision for page in preview._pages.values()}
