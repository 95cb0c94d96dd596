"""Routes of the privacy feature."""

from bot.ui.route import Route

DOWNLOAD_DATA = Route[()]("privacy.download")
REQUEST_ERASURE = Route[()]("privacy.ask")
CONFIRM_ERASURE = Route[()]("privacy.erase")
