"""Append events to a table's history."""

from copy import replace

from bot.application.table_context import TableContext
from rules.character.model import Character
from rules.table.model import Event
from storage.queries import events


def record_event(
    context: TableContext, text: str, character: Character | None = None, reason: str = ""
) -> None:
    """Record an action of the caller. `text` follows their name, as in "allowed a re-roll"."""
    table, caller = context.table, context.caller
    event = Event(
        table_id=table.id,
        number=table.event_count + 1,
        character_id=character.id if character else None,
        actor_id=caller.user_id,
        at=caller.created_at,
        text=text,
        reason=reason,
    )
    events.add_event(context.tx, event)
    context.save_table(replace(table, event_count=event.number))
