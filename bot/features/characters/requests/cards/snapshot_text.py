"""Format the scores, grants and warnings that a request shows to the GM."""

from collections.abc import Iterator

from bot.ui.components import (
    format_subtext,
)
from bot.ui.text import (
    escape_markdown,
    format_inline_code,
    format_markdown,
    truncate_text,
)
from bot.ui.widgets.inline_lists import join_nonbreaking_items
from bot.ui.widgets.scores import format_luck_line, format_percentage, format_two_columns
from rules.character.grant import GRANT_NOUNS
from rules.character.model import Character
from rules.character.request import (
    RequestSnapshot,
    RequestType,
)
from rules.common.text import format_count, format_list, format_number
from rules.game_system.methods.base import InputMode
from rules.game_system.ruling import Ruling

_MAX_LISTED_ATTEMPTS = 5
_MAX_FACTS_LENGTH = 700


def format_snapshot(
    character: Character, snapshot: RequestSnapshot, request_type: RequestType
) -> list[str]:
    width = max((len(format_number(score)) for _, score in snapshot.scores), default=0)
    chips = (
        f"`{format_inline_code(stat)[1:-1]} {format_number(score):>{width}}`"
        for stat, score in snapshot.scores
    )
    lines = [
        truncate_text(escape_markdown(join_nonbreaking_items(*snapshot.facts)), _MAX_FACTS_LENGTH),
        format_two_columns(chips),
    ]
    if snapshot.dice and not (snapshot.scores and request_type is not RequestType.APPROVAL):
        lines.append("Dice: " + " ".join(f"`{format_number(total)}`" for total in snapshot.dice))
    if snapshot.fraction_below is not None:
        method = character.draft.method
        total_label = "Pool" if method and method.input_mode is InputMode.SPEND else "Total"
        lines.append(format_luck_line(sum(snapshot.dice), snapshot.fraction_below, total_label))
    if snapshot.fraction_above is not None and Ruling.REROLL in snapshot.rulings:
        lines.append(
            f"A re-roll comes out better {format_percentage(snapshot.fraction_above)} of the time"
        )
    for attempt in snapshot.attempts[-_MAX_LISTED_ATTEMPTS:]:
        sum_text = f"{' '.join(map(format_number, attempt.totals))} = {sum(attempt.totals)}"
        lines.append(format_markdown(t"-# Earlier: {sum_text:md} ({attempt.label})"))
    if (omitted_count := len(snapshot.attempts) - _MAX_LISTED_ATTEMPTS) > 0:
        lines.append(format_subtext(f"and {format_count(omitted_count, 'attempt')} before those"))
    if snapshot.manual_values:
        title = "Changes" if request_type is RequestType.CHANGE else "Typed by the player"
        lines.append(
            format_markdown(t"**{title:md}:** {join_nonbreaking_items(*snapshot.manual_values)}")
        )
    if snapshot.import_warnings:
        lines += [
            "**To check:**",
            *(format_markdown(t"- {line}") for line in snapshot.import_warnings),
        ]
    return lines


def format_history(snapshot: RequestSnapshot) -> Iterator[str]:
    for title, counts in (
        ("Already used", snapshot.used_grants),
        ("Still holds", snapshot.held_grants),
    ):
        if counts:
            descriptions = [
                format_count(count, GRANT_NOUNS[ruling]) if count else "a d6 of re-rolls"
                for ruling, count in counts
            ]
            yield f"**{title}:** {format_list(descriptions)}"
    if snapshot.removed_values:
        values_text = escape_markdown(join_nonbreaking_items(*snapshot.removed_values))
        yield f"**Approved earlier, now removed:** {truncate_text(values_text, _MAX_FACTS_LENGTH)}"
    if snapshot.erasure_count:
        count_text = format_count(snapshot.erasure_count, "character")
        yield f"⚠️ Before this draft, players erased {count_text} here. `/party` has more."
