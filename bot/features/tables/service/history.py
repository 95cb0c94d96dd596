"""Read a table's event log. Rolls have a separate log, so this one contains nothing hidden."""

from dataclasses import dataclass

from bot.application import character_lookup
from bot.application.authorization import require_gm
from bot.application.table_context import TableContext
from bot.application.transactions import read_transaction
from bot.features.tables.state import PageCursor
from rules.character.model import Character
from rules.table.model import Event
from storage.queries import characters, events

EVENTS_PER_PAGE = 10


@dataclass(frozen=True, slots=True)
class HistoryViewModel:
    subject: Character | None
    """None for the whole table."""
    cursor: PageCursor
    events: list[Event]
    """Ordered by distance from `cursor`, with one extra event if another page exists."""
    characters: dict[int, Character]


@read_transaction
async def get_latest_history(context: TableContext, character_name: str | None) -> HistoryViewModel:
    require_gm(context, "read the history")
    subject = (
        await character_lookup.resolve_character(context, character_name)
        if character_name and character_name.strip()
        else None
    )
    return await _load_history(context, subject, PageCursor())


@read_transaction
async def get_history_page(
    context: TableContext, character_id: int, cursor: PageCursor
) -> HistoryViewModel:
    """Return the page at `cursor`. A `character_id` of 0 selects the whole table."""
    subject = await character_lookup.get_character(context, character_id) if character_id else None
    require_gm(context, "read the history")
    return await _load_history(context, subject, cursor)


async def _load_history(
    context: TableContext, subject: Character | None, cursor: PageCursor
) -> HistoryViewModel:
    tx, table = context.tx, context.table
    event_number = cursor.event_number or table.event_count + 1
    subject_id = subject.id if subject else None
    page_events = await events.get_event_page(
        tx, table.id, subject_id, event_number, newer=cursor.newer, limit=EVENTS_PER_PAGE + 1
    )
    character_ids = list({event.character_id for event in page_events if event.character_id})
    page_characters = (
        [subject] if subject else await characters.list_by_ids(tx, table.id, character_ids)
    )
    return HistoryViewModel(
        subject, cursor, page_events, {character.id: character for character in page_characters}
    )
