"""The card for one page of a table's rolls."""

from bot.features.fairness import routes
from bot.features.fairness.service.roll_log import RollLogPage
from bot.ui.components import (
    Card,
    Component,
    build_button,
    build_button_rows,
    build_card,
    build_option,
    build_select,
    build_separator,
    format_subtext,
)
from bot.ui.text import escape_markdown, format_mention, get_utf16_length, truncate_text
from bot.ui.widgets.inline_lists import join_with_dots
from bot.ui.widgets.roll_summary import format_roll_summary
from rules.common.text import format_number, normalize_whitespace
from rules.rolls.model import Roll, Visibility

_MAX_DICE_TEXT_LENGTH = 110
_MAX_TOTALS_LENGTH = 160
_MAX_NAME_LENGTH = 40


def build_roll_log_card(page: RollLogPage) -> Card:
    query, period = page.query, page.period
    filter_text = join_with_dots(
        format_mention(query.player_id) if query.player_id else "",
        escape_markdown(page.character_name),
    )
    if not page.entries:
        empty_text = (
            f"{filter_text}: no rolls to show." if filter_text else "Nobody has rolled here yet."
        )
        return build_card(
            "## Dice log", empty_text, format_subtext("`/roll` and `/check` add to it.")
        )
    options = [
        build_option(
            f"Roll {roll_number}", roll.interaction_id, join_with_dots(*_get_roller_and_title(roll))
        )
        for roll_number, roll in page.entries.items()
        if roll
    ]
    return build_card(
        "## Dice log",
        filter_text,
        *(
            component
            for entry in page.entries.items()
            for component in (_format_entry(page, *entry), build_separator())
        ),
        build_select("See every die of a roll", options, routes.SHOW_ROLL()) if options else None,
        build_button_rows(
            *_build_page_buttons(page), build_button("Export", routes.EXPORT_LOG(query.table_id, 0))
        ),
        format_subtext(
            "Hidden: private, blind, part of a draft, or made in another channel."
            * (None in page.entries.values())
        ),
        format_subtext(f"Period {period.number} · seed {period.fingerprint}"),
    )


def _format_entry(page: RollLogPage, roll_number: int, roll: Roll | None) -> str:
    if roll is None:
        return format_subtext(f"Roll {roll_number} · hidden")
    visibility_text = "" if roll.visibility is Visibility.PUBLIC else roll.visibility.value
    roller_name, title = map(escape_markdown, _get_roller_and_title(roll))
    timestamp = f"<t:{int(roll.created_at.timestamp())}:R>"
    heading = format_subtext(
        join_with_dots(
            f"Roll {roll_number}", f"**{roller_name}**", title, visibility_text, timestamp
        )
    )
    summary = _format_character_totals(page, roll) or format_roll_summary(
        roll, max_length=_MAX_DICE_TEXT_LENGTH
    )
    return f"{heading}\n{summary}"


def _format_character_totals(page: RollLogPage, roll: Roll) -> str:
    """Return each character's totals in a roll made for several, or only the filtered one's."""
    attributions = [
        attribution
        for attribution in page.attributions
        if attribution.roll_number == roll.number
        and page.query.character_id in (0, attribution.character_id)
    ]
    texts: list[str] = []
    for index, attribution in enumerate(attributions):
        parts = roll.parts[attribution.first_part :][: attribution.part_count]
        totals = truncate_text(", ".join(format_number(part.total) for part in parts), 30)
        name = escape_markdown(_truncate_name(attribution.character_name or "Someone"))
        text = f"{name} **{totals}**"
        if texts and get_utf16_length(join_with_dots(*texts, text)) > _MAX_TOTALS_LENGTH:
            return join_with_dots(*texts, f"{len(attributions) - index} more")
        texts.append(text)
    return join_with_dots(*texts)


def _get_roller_and_title(roll: Roll) -> tuple[str, str]:
    metadata = roll.metadata
    roller_name = metadata.character_name or metadata.player_name or "Someone"
    title = metadata.title or (roll.parts[0].label if roll.parts else "")
    return _truncate_name(roller_name), _truncate_name(title)


def _truncate_name(name: str) -> str:
    return truncate_text(normalize_whitespace(name), _MAX_NAME_LENGTH)


def _build_page_buttons(page: RollLogPage) -> list[Component]:
    if not (page.has_newer or page.has_older):
        return []
    newer_id = routes.SHOW_LOG_PAGE(page.query, max(page.entries) + 1, True)
    older_id = routes.SHOW_LOG_PAGE(page.query, min(page.entries) - 1, False)
    return [
        build_button("Newer", newer_id, disabled=not page.has_newer),
        build_button("Older", older_id, disabled=not page.has_older),
    ]
