"""The card for one page of the event log, newest first."""

from itertools import groupby

from bot.features.tables import routes
from bot.features.tables.service.history import EVENTS_PER_PAGE, HistoryViewModel
from bot.features.tables.state import PageCursor
from bot.ui.components import (
    Card,
    build_button,
    build_button_rows,
    build_card,
    build_text_display,
    format_subtext,
)
from bot.ui.text import (
    format_markdown,
    format_mention,
    get_utf16_length,
    truncate_text,
)
from bot.ui.widgets.inline_lists import join_with_dots
from rules.character.model import Character, CharacterStatus
from rules.table.channel_events import split_channel_mention
from rules.table.model import Event

_MAX_PAGE_LENGTH = 3600


def build_history_card(view: HistoryViewModel) -> Card:
    subject, cursor = view.subject, view.cursor
    title = t"## History of {subject.name if subject and subject.name else 'the table'}"
    entries, remaining_length = [], _MAX_PAGE_LENGTH
    for event in view.events[:EVENTS_PER_PAGE]:
        heading = _format_heading(view, event)
        entry = truncate_text(
            _format_event(event), _MAX_PAGE_LENGTH - get_utf16_length(heading) - 1
        )
        remaining_length -= get_utf16_length(heading) + get_utf16_length(entry) + 2
        if remaining_length < -1:
            break
        entries.append((event.number, heading, entry))
    if not entries:
        return build_card(title, "Nothing has been changed yet.")
    entries.sort(reverse=True)
    has_next_page, has_previous_page = len(view.events) > len(entries), cursor.event_number > 0
    has_newer, has_older = (
        (has_next_page, has_previous_page) if cursor.newer else (has_previous_page, has_next_page)
    )
    subject_id = subject.id if subject else 0
    newer_id = routes.SHOW_HISTORY_PAGE(subject_id, PageCursor(entries[0][0], newer=True))
    older_id = routes.SHOW_HISTORY_PAGE(subject_id, PageCursor(entries[-1][0]))
    buttons = build_button_rows(
        build_button("Newer", newer_id, disabled=not has_newer),
        build_button("Older", older_id, disabled=not has_older),
    )
    groups = [
        build_text_display("\n".join([heading, *(entry for *_, entry in group)]))
        for heading, group in groupby(entries, key=lambda item: item[1])
    ]
    return build_card(title, groups, buttons if has_next_page or has_previous_page else None)


def _format_heading(view: HistoryViewModel, event: Event) -> str:
    """Format the event's time and subject.

    The time is truncated to the minute, as Discord displays it, so that events in the same minute
    share a heading.
    """
    subject_text = ""
    if event.character_id and not view.subject:
        subject_text = _format_subject(view.characters.get(event.character_id))
    minute = event.at.replace(second=0, microsecond=0)
    return format_subtext(join_with_dots(f"<t:{int(minute.timestamp())}:f>", subject_text))


def _format_event(event: Event) -> str:
    actor = format_mention(event.actor_id) if event.actor_id else "Someone"
    prefix, mention, suffix = split_channel_mention(event.text)
    text = format_markdown(t"{actor:md} {prefix}{mention:md}{suffix}")
    lines = [text.replace(" → ", "\u00a0→\u00a0")]
    lines += [format_markdown(t"> {line}") for line in event.reason.splitlines() if line]
    return "\n".join(lines)


def _format_subject(character: Character | None) -> str:
    if character is None or character.status is CharacterStatus.DELETED:
        return "a deleted character"
    if character.status is CharacterStatus.DRAFT:
        return f"{format_mention(character.player_id)}'s draft"
    return format_markdown(t"**{character.name}**")
