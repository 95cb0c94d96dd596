"""Cards for a posted sheet: the public card, and the ephemeral card with controls."""

from collections.abc import Iterator
from itertools import batched
from math import ceil

from discord import ButtonStyle

from bot.features.characters.service import CharacterViewModel
from bot.features.characters.sheets import routes
from bot.features.characters.sheets.cards.portraits import get_portrait_reference
from bot.features.characters.sheets.cards.save_buttons import build_save_buttons
from bot.features.characters.sheets.cards.sheet_text import (
    RenderedPage,
    build_sheet_page,
    count_pages,
    list_page_titles,
)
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
)
from bot.ui.text import escape_markdown
from rules.character.model import Character, CharacterStatus
from rules.checks.lookup import format_check_value, list_check_names
from rules.checks.survival_saves import get_standalone_death_save
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.level_choices import find_option_question, list_open_picks
from rules.sheet.point_allocation import list_allocatable_point_types
from rules.sheet.printout import SheetPage
from rules.sheet.spells import needs_first_spell

_MAX_CHECK_SELECTS = 3


def build_public_sheet_card(
    character: Character, intro_markdown: str = "", *, ping: bool = False
) -> Card:
    """Build the public card of the sheet's first page. `intro_markdown` is not escaped."""
    components, page_count = build_sheet_page(character, 0).components, count_pages(character)
    label = "Open sheet" if page_count == 1 else f"Open all {page_count} pages"
    return build_card(
        intro_markdown,
        components,
        build_button_rows(build_button(label, routes.SHOW_SHEET_PAGE(character.id, 0))),
        accent=AccentColor.SUCCESS,
        pings=[character.player_id] * ping,
        portrait=get_portrait_reference(character),
    )


def build_private_sheet_card(view_model: CharacterViewModel, page_index: int = 0) -> Card:
    character = view_model.character
    page = build_sheet_page(character, page_index, include_credit=False)
    is_living = character.status is CharacterStatus.LIVING
    show_controls = is_living and (
        view_model.viewer_id == character.player_id or view_model.viewer_is_gm
    )
    buttons = [
        *build_save_buttons(character.id, character.evaluator),
        _build_choices_button(character),
        _build_points_button(character),
        build_button("Edit", routes.SHOW_EDITOR_PAGE(character.id, 0)),
    ]
    return build_card(
        escape_markdown(view_model.notice),
        page.components,
        build_button_rows(*_build_adjacent_page_buttons(character, page)),
        _build_check_selects(character)
        if show_controls and page.title in (SheetPage.STATS, SheetPage.CHECKS)
        else None,
        build_button_rows(
            *(buttons if show_controls else ()),
            build_button("Post to table", routes.POST_SHEET(character.id)),
        ),
        build_button_rows(*_build_title_buttons(character, page)),
        accent=AccentColor.SUCCESS if is_living else AccentColor.MUTED,
        portrait=get_portrait_reference(character),
    )


def build_saved_card(character: Character) -> Card:
    """Build the card that replaces the draft card after posting."""
    points_button = _build_points_button(character)
    has_open_picks = bool(list_open_picks(character.evaluator))
    style = ButtonStyle.secondary if points_button or has_open_picks else ButtonStyle.primary
    return build_card(
        t"**{character.name}** is saved, and ready to play.",
        "You have choices to make." if has_open_picks else "",
        "You have points to place." if points_button else "",
        "Choose your spells with `/spell add`." if needs_first_spell(character.evaluator) else "",
        "Try `/check`, `/roll` or `/track`. `/sheet` shows your sheet, and `/help` the next step.",
        build_button_rows(
            _build_choices_button(character) if has_open_picks else None,
            points_button,
            build_button("Open sheet", routes.SHOW_SHEET_PAGE(character.id, 0), style=style),
        ),
        accent=AccentColor.SUCCESS,
    )


def _build_adjacent_page_buttons(character: Character, page: RenderedPage) -> Iterator[Component]:
    """Yield a button for each adjacent page with the title of `page`."""
    for label, index in (("Previous", page.page_index - 1), ("Next", page.page_index + 1)):
        if index in page.title_indexes:
            yield build_button(label, routes.SHOW_SHEET_PAGE(character.id, index))


def _build_title_buttons(character: Character, page: RenderedPage) -> Iterator[Component]:
    for title in list_page_titles(character):
        if title is not page.title:
            yield build_button(title, routes.SHOW_TITLED_PAGE(character.id, title))


def _build_choices_button(character: Character) -> Component | None:
    has_open_picks = bool(list_open_picks(character.evaluator))
    if not (has_open_picks or find_option_question(character.evaluator)):
        return None
    return build_button(
        "Make choices" if has_open_picks else "Multiclass",
        routes.OPEN_LEVEL_CHOICES(character.id),
        style=ButtonStyle.primary if has_open_picks else ButtonStyle.secondary,
    )


def _build_points_button(character: Character) -> Component | None:
    if not list_allocatable_point_types(character.evaluator):
        return None
    return build_button(
        "Place points", routes.OPEN_POINT_ALLOCATION(character.id), style=ButtonStyle.primary
    )


def _build_check_selects(character: Character) -> list[Component]:
    """Build at most `_MAX_CHECK_SELECTS` selects. /check can roll the omitted traits."""
    evaluator = character.evaluator
    stats = list(character.system.file.stats)
    # A death save has its own button when it is due.
    excluded_name = get_standalone_death_save(character.system)
    traits = [name for name in list_check_names(evaluator)[len(stats) :] if name != excluded_name]
    if len(stats) + len(traits) <= MAX_SELECT_OPTIONS:
        select_groups = [("Roll a check", stats + traits)]
    else:
        traits.sort()
        other_title = "Roll another check" if character.system.file.checks else "Roll a trait check"
        # Equal chunks, so that no select holds only the last name or two.
        chunk_size = min(MAX_SELECT_OPTIONS, ceil(len(traits) / (_MAX_CHECK_SELECTS - 1)))
        chunk_size = chunk_size if len(traits) > MAX_SELECT_OPTIONS else MAX_SELECT_OPTIONS
        chunks = map(list, batched(traits, chunk_size, strict=False))
        select_groups = [("Roll a stat check", stats)]
        select_groups += [
            (f"Roll: {chunk[0]} to {chunk[-1]}" if chunk != traits else other_title, chunk)
            for chunk in chunks
        ]
    return [
        build_select(
            title,
            [_build_check_option(evaluator, name) for name in names],
            routes.ROLL_SHEET_CHECK(character.id, index),
        )
        for index, (title, names) in enumerate(select_groups[:_MAX_CHECK_SELECTS])
    ]


def _build_check_option(evaluator: SheetEvaluator, name: str) -> Component:
    return build_option(f"{name} {format_check_value(evaluator, name)}".rstrip(), name)
