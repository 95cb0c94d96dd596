"""The GM's ephemeral queue of open requests, which shows one request at a time."""

from discord import ButtonStyle

from bot.features.characters.requests import routes
from bot.features.characters.requests.cards.request import build_request_container
from bot.ui.components import (
    MAX_SELECT_OPTIONS,
    AccentColor,
    Card,
    build_button,
    build_button_rows,
    build_card,
    build_container,
    build_option,
    build_select,
)
from bot.ui.text import escape_markdown
from rules.character.model import Character
from rules.character.request import REQUEST_DESCRIPTIONS, Request
from rules.common.text import format_count
from rules.table.model import Table


def build_queue_card(
    table: Table, entries: list[tuple[Character, Request]], selected_id: int
) -> Card:
    """Build the queue card for the request `selected_id`, or for the oldest if none matches."""
    if not entries:
        return build_card("### Queue", "No requests are waiting.", accent=AccentColor.MUTED)
    character, request = next(
        (entry for entry in entries if entry[1].id == selected_id), entries[0]
    )
    options = [
        build_option(
            queued_character.player_name or "A player",
            queued_request.id,
            f"asks {REQUEST_DESCRIPTIONS[queued_request.request_type]}",
            selected=queued_request is request,
        )
        for queued_character, queued_request in entries[:MAX_SELECT_OPTIONS]
    ]
    heading = build_container(
        f"### Queue\n{format_count(len(entries), 'request')} waiting.",
        build_select("Another request", options, routes.SELECT_REQUEST()) if entries[1:] else None,
        accent=AccentColor.DEFAULT,
    )
    return Card([heading, build_request_container(table, character, request)])


def build_decided_queue_card(
    table: Table, character: Character, request: Request, notice: str = ""
) -> Card:
    back_row = build_button_rows(
        build_button("Back to the queue", routes.OPEN_QUEUE(), style=ButtonStyle.primary)
    )
    footer = build_container(escape_markdown(notice), back_row, accent=AccentColor.DEFAULT)
    return Card([build_request_container(table, character, request), footer])
