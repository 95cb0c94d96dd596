"""Routes of the systems feature."""

from bot.features.characters.state import CharacterRevision
from bot.ui.route import Route

SHOW_SYSTEM_PAGE = Route[int, str, int]("system.page")
"""The table ID, the system ID and the page index."""
SELECT_SYSTEM = Route[int]("system.pick")
"""The table ID."""
DOWNLOAD_SYSTEM = Route[int, str]("system.file")
"""The table ID and the system ID."""
REMOVE_UPLOAD = Route[int]("system.remove")
"""The table ID."""
SHOW_UPLOAD_PAGE = Route[int, int]("system.review")
"""The pending upload ID and the page index."""
APPLY_UPLOAD = Route[int, int]("system.apply")
"""The pending upload ID and the revision of the table's settings."""
CANCEL_UPLOAD = Route[int]("system.cancel")
"""The pending upload ID."""
SHOW_NEXT_MIGRATION = Route[int, int, int]("move.next")
"""The table ID, the minimum character ID and the page index."""
APPLY_MIGRATION = Route[int, CharacterRevision, str]("move.apply")
"""The table ID, the previewed revision and the target system's digest prefix."""
