"""The controls for spending a resource during a rest, and the card of the result."""

from collections.abc import Iterator, Sequence
from itertools import batched

from discord import ButtonStyle

from bot.features.characters.undo.cards import build_undo_button
from bot.features.resources import routes
from bot.features.resources.service.rest_spending import SpendingViewModel
from bot.ui.components import (
    MAX_SELECT_OPTIONS,
    AccentColor,
    Card,
    Component,
    build_button,
    build_button_rows,
    build_card,
    build_option,
    build_select,
    format_subtext,
)
from bot.ui.text import escape_markdown, format_markdown, truncate_text
from bot.ui.widgets.inline_lists import join_nonbreaking_items
from bot.ui.widgets.resource_bar import format_resource_bar
from bot.ui.widgets.roll_summary import format_roll_reference, format_roll_summary
from rules.character.model import Character
from rules.sheet import rest_spending

_MAX_BUTTONS = 8
_MAX_SELECTS = 3
_MAX_ROLL_LENGTH = 1500


def build_spending_controls(
    rest_id: int, rested_characters: Sequence[tuple[Character, str]]
) -> list[Component]:
    """Build a control for each (character, rest type): buttons, or selects for a large party."""
    offers = [
        (f"{truncate_text(character.name, 20)}: spend {cost}", character.id, index)
        for character, rest_type in rested_characters
        for index, cost in _iter_useful_costs(character, rest_type)
    ]
    if len(offers) <= _MAX_BUTTONS:
        return build_button_rows(
            *(
                build_button(
                    label, routes.SPEND_RESOURCE(rest_id, owner, index), style=ButtonStyle.primary
                )
                for label, owner, index in offers
            )
        )
    options = (build_option(label, f"{owner} {index}") for label, owner, index in offers)
    return [
        build_select("Spend during the rest", list(chunk), routes.SELECT_SPENDING(rest_id, index))
        for index, chunk in enumerate(batched(options, MAX_SELECT_OPTIONS, strict=False))
    ][:_MAX_SELECTS]


def build_spending_card(view: SpendingViewModel) -> Card:
    character, (*gains, cost) = view.character_view.character, view.changes
    buttons = (
        build_button(
            "Spend another" if name == cost.resource else f"Spend {name}",
            routes.SPEND_RESOURCE(view.rest_id, character.id, index),
        )
        for index, name in _iter_useful_costs(character, view.rest_type)
    )
    return build_card(
        join_nonbreaking_items(
            format_markdown(t"**{character.name}**"),
            *(escape_markdown(str(change)) for change in view.changes),
        ),
        *(format_resource_bar(character.evaluator.get_resource(gain.resource)) for gain in gains),
        format_roll_summary(view.roll, max_length=_MAX_ROLL_LENGTH) if view.roll else "",
        format_subtext(format_roll_reference(view.roll)) if view.roll else "",
        build_button_rows(*buttons, build_undo_button(view.undo_id)),
        accent=AccentColor.SUCCESS,
    )


def _iter_useful_costs(character: Character, rest_type: str) -> Iterator[tuple[int, str]]:
    useful_costs = rest_spending.list_useful_costs(character.evaluator, rest_type)
    for index, cost in enumerate(rest_spending.get_spend_rules(character.evaluator, rest_type)):
        if cost in useful_costs:
            yield index, cost
