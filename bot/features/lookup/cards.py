"""The card that displays the entries of one name."""

from collections.abc import Iterator
from textwrap import wrap

from bot.features.lookup import routes
from bot.features.lookup.service import LookupViewModel
from bot.ui.components import Card, build_button_rows, build_card, format_subtext
from bot.ui.text import escape_markdown, format_markdown, truncate_text
from bot.ui.widgets.inline_lists import join_with_dots
from bot.ui.widgets.pagination import MAX_PAGE_LENGTH, paginate_lines
from rules.game_system.articles import Article

_MAX_CREDIT_LENGTH = 700


def build_lookup_card(view: LookupViewModel, page_index: int) -> Card:
    lines = (line for article in view.articles for line in _format_article(article))
    text, page_buttons = paginate_lines(lines, page_index, routes.SHOW_ENTRY_PAGE, view.name_digest)
    credit = " ".join(dict.fromkeys(article.credit for article in view.articles)).strip()
    return build_card(
        text,
        format_subtext(
            truncate_text(escape_markdown(" ".join(credit.split())), _MAX_CREDIT_LENGTH)
        ),
        build_button_rows(*page_buttons),
    )


def _format_article(article: Article) -> Iterator[str]:
    yield format_markdown(t"## {article.name}")
    yield format_subtext(escape_markdown(join_with_dots(*article.tags)))
    yield from _format_paragraphs(*article.facts, *article.text.splitlines())
    for section in article.sections:
        yield format_markdown(t"### {section.title}")
        yield from _format_paragraphs(*section.text.splitlines())
    yield ""


def _format_paragraphs(*paragraphs: str) -> Iterator[str]:
    for paragraph in paragraphs:
        # Escaping can double a line's length, and a line longer than a page would be truncated.
        yield from map(escape_markdown, wrap(paragraph, MAX_PAGE_LENGTH // 2) or [""])
