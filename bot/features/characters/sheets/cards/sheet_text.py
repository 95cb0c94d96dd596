"""Render a sheet as markdown pages that each fit in one message."""

from collections.abc import Iterable, Iterator
from itertools import filterfalse
from typing import NamedTuple
from weakref import WeakKeyDictionary

from cachetools import cached

from bot.features.characters.sheets.cards.provenance import format_provenance
from bot.ui.components import Component, build_separator, build_text_display, format_subtext
from bot.ui.text import (
    escape_markdown,
    format_markdown,
    format_mention,
    get_utf16_length,
    truncate_text,
)
from bot.ui.widgets.inline_lists import DOT_SEPARATOR, join_nonbreaking_items, join_with_dots
from bot.ui.widgets.resource_bar import format_resource_lines
from bot.ui.widgets.scores import format_stat_chips, format_two_columns
from rules.character.model import Character, CharacterStatus
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.listings import build_listings, collect_listing_pages
from rules.sheet.printout import Detail, Listing, ListingRow, Printout, SheetPage, Trait
from rules.sheet.printout_builder import build_printout

_MAX_PAGE_LENGTH = 2400
_MAX_FOOTER_LENGTH = 1000
_TRAITS_PER_LINE = 25
_MIN_OMITTED_TRAITS = 8
"""With this many traits that equal their stat's modifier, only the Checks page lists them."""
_OMISSION_NOTE = "Other checks use their stat's modifier."
_MAX_INLINE_NOTE_LENGTH = 70
_MAX_SHORT_DETAIL_LENGTH = 100


type _Blocks = list[str]
"""The text blocks of one page."""


class RenderedPage(NamedTuple):
    components: list[Component]
    page_index: int
    title: SheetPage
    title_indexes: range
    """The indexes of the pages with `title`. Content that overflows repeats its title."""


class _Outline(NamedTuple):
    """A sheet without its listings, which are rendered only when their pages are needed."""

    printout: Printout
    sections_by_title: dict[SheetPage, list[Iterable[str]]]
    """Each title's lines, which may be an iterator and so are paginated only once."""
    pages_by_title: dict[SheetPage, list[_Blocks]]


def list_page_titles(character: Character) -> list[SheetPage]:
    return list(_build_outline(character.evaluator).sections_by_title)


def count_pages(character: Character) -> int:
    return sum(len(pages) for _, _, pages in _iter_titled_pages(character.evaluator))


def find_page_index(character: Character, title: SheetPage) -> int | None:
    """Return the index of the first page with `title`."""
    titled_pages = _iter_titled_pages(character.evaluator)
    return next((indexes.start for other, indexes, _ in titled_pages if other is title), None)


def build_sheet_page(
    character: Character, page_index: int, *, include_credit: bool = True
) -> RenderedPage:
    """Render the page `page_index`, or the nearest one that exists.

    `include_credit=False` omits the system's credit, to leave space for the sheet's controls.
    """
    for title, indexes, pages in _iter_titled_pages(character.evaluator):  # noqa: B007
        if page_index < indexes.stop:
            break
    offset = max(0, min(page_index - indexes.start, len(pages) - 1))
    printout = _build_outline(character.evaluator).printout
    subtitle = join_with_dots(
        escape_markdown(printout.subtitle),
        format_mention(character.player_id),
        "retired" if character.status is CharacterStatus.RETIRED else "",
        f"{title}\u00a0{offset + 1}\u00a0of\u00a0{len(pages)}" if len(pages) > 1 else "",
    )
    components = [
        build_text_display(format_markdown(t"## {printout.name}\n{format_subtext(subtitle):md}"))
    ]
    for block in pages[offset]:
        components += [build_text_display(block), build_separator()]
    credit = character.system.file.credit
    notes = [
        format_provenance(character),
        *(escape_markdown(note) for note in printout.notes if include_credit or note != credit),
    ]
    footer = truncate_text("\n".join(map(format_subtext, notes)), _MAX_FOOTER_LENGTH)
    return RenderedPage([*components, build_text_display(footer)], indexes[offset], title, indexes)


def _iter_titled_pages(
    evaluator: SheetEvaluator,
) -> Iterator[tuple[SheetPage, range, list[_Blocks]]]:
    """Yield each title with the indexes and the content of its pages."""
    _, sections_by_title, pages_by_title = _build_outline(evaluator)
    indexes = range(0)
    for title, sections in sections_by_title.items():
        if title not in pages_by_title:
            listings = () if title is SheetPage.STATS else build_listings(evaluator, title)
            pages_by_title[title] = _paginate_sections(
                [*sections, *map(_format_listing_lines, listings)]
            )
        indexes = range(indexes.stop, indexes.stop + len(pages_by_title[title]))
        yield title, indexes, pages_by_title[title]


@cached(WeakKeyDictionary(), key=lambda evaluator: evaluator)
def _build_outline(evaluator: SheetEvaluator) -> _Outline:
    """Return the outline, cached for the lifetime of `evaluator`."""
    printout = build_printout(evaluator, "", "", include_listings=False)
    sections: dict[SheetPage, list[Iterable[str]]] = {
        title: [] for title in collect_listing_pages(evaluator)
    }
    distinct_traits = [trait for trait in printout.traits if not trait.equals_modifier]
    if len(printout.traits) - len(distinct_traits) >= _MIN_OMITTED_TRAITS:
        sections[SheetPage.CHECKS] = [_format_trait_lines(printout.traits)]
        trait_lines = [*_format_trait_lines(distinct_traits), format_subtext(_OMISSION_NOTE)]
    else:
        trait_lines = list(_format_trait_lines(printout.traits))
    number_sections = [list(_format_summary_lines(evaluator, printout)), trait_lines]
    sections[SheetPage.STATS] = [*number_sections, _format_detail_lines(printout.details)]
    long_details = list(filter(_is_long_detail, printout.details))
    # Long details move to a page of their own only if the first page cannot hold them.
    if long_details and _paginate_sections(sections[SheetPage.STATS])[1:]:
        short_details = filterfalse(_is_long_detail, printout.details)
        sections[SheetPage.STATS] = [*number_sections, _format_detail_lines(short_details)]
        sections[SheetPage.STORY] = [_format_detail_lines(long_details)]
    return _Outline(
        printout, {title: sections[title] for title in SheetPage if title in sections}, {}
    )


def _is_long_detail(detail: Detail) -> bool:
    return len(detail.text) > _MAX_SHORT_DETAIL_LENGTH or "\n" in detail.text


def _format_listing_lines(listing: Listing) -> Iterator[str]:
    # Headings are joined to the next row, so that no page ends with one.
    headings = [format_markdown(t"### {listing.title}"), escape_markdown(listing.summary)]
    for group in listing.groups:
        headings.append(format_subtext(escape_markdown(group.heading)))
        for row in group.rows:
            yield "\n".join(filter(None, (*headings, _format_listing_row(row))))
            headings = []


def _format_listing_row(row: ListingRow) -> str:
    name = escape_markdown(row.name)
    label, note = f"**{name}**" if row.is_active else name, escape_markdown(row.note)
    if len(row.note) > _MAX_INLINE_NOTE_LENGTH:
        return f"{label}\n{format_subtext(note)}"
    return join_with_dots(label, note)


def _format_summary_lines(evaluator: SheetEvaluator, printout: Printout) -> Iterator[str]:
    yield format_two_columns(format_stat_chips(evaluator).values()) + "\n"
    if printout.conditions:
        yield format_markdown(t"**Conditions:** {', '.join(printout.conditions)}")
    pending_names = list(filter(evaluator.list_pending_dice, evaluator.resources))
    for name in pending_names:
        yield format_markdown(t"**{name}** {evaluator.format_value(name)}")
    resources = [resource for resource in printout.resources if resource.name not in pending_names]
    has_groups = any(resource.group for resource in resources)
    yield from format_resource_lines(resources)
    if has_groups and printout.values:
        yield format_subtext("Values")
    yield join_nonbreaking_items(
        *(format_markdown(t"**{value.name}** {value.text}") for value in printout.values)
    )


def _format_trait_lines(traits: Iterable[Trait]) -> Iterator[str]:
    groups: dict[str, list[str]] = {}
    for trait in traits:
        groups.setdefault(trait.group, []).append(_format_trait(trait))
    for group, trait_texts in groups.items():
        for start in range(0, len(trait_texts), _TRAITS_PER_LINE):
            heading = (
                format_subtext(escape_markdown(group) or "Other") + "\n"
                if any(groups) and not start
                else ""
            )
            yield heading + join_nonbreaking_items(*trait_texts[start : start + _TRAITS_PER_LINE])


def _format_trait(trait: Trait) -> str:
    trait_text = f"{escape_markdown(trait.name)} `{trait.value}`"
    return f"**{trait_text}**" if trait.trained else trait_text


def _format_detail_lines(details: Iterable[Detail]) -> list[str]:
    return [format_markdown(t"**{detail.label}:** {detail.text}") for detail in details]


def _split_long_line(line: str) -> Iterator[str]:
    """Yield `line` in parts that each fit on a page, divided between its items."""
    if 0 < get_utf16_length(line) <= _MAX_PAGE_LENGTH:
        yield line
        return
    part = ""
    for item in line.split(DOT_SEPARATOR):
        if part and get_utf16_length(join_with_dots(part, item)) > _MAX_PAGE_LENGTH:
            yield part
            part = ""
        part = join_with_dots(part, truncate_text(item, _MAX_PAGE_LENGTH))
    if part:
        yield part


def _paginate_sections(sections: Iterable[Iterable[str]]) -> list[_Blocks]:
    """Return the text blocks of each page. A section that overflows continues on the next page."""
    pages: list[list[str]] = [[]]
    remaining_length = _MAX_PAGE_LENGTH
    for section in sections:
        is_block_open = False
        for line in (part for raw_line in section for part in _split_long_line(raw_line)):
            if (line_length := get_utf16_length(line)) > remaining_length:
                pages.append([])
                remaining_length, is_block_open = _MAX_PAGE_LENGTH, False
            remaining_length -= line_length + 1
            if is_block_open:
                pages[-1][-1] += "\n" + line
            else:
                pages[-1].append(line)
            is_block_open = True
    return [blocks for blocks in pages if blocks]
