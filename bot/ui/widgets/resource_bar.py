"""Format resources: one as a text bar, or many compactly."""

from collections.abc import Iterable, Iterator

from bot.ui.components import format_subtext
from bot.ui.text import escape_markdown
from bot.ui.widgets.inline_lists import join_nonbreaking_items
from rules.sheet.printout import Resource

_BAR_WIDTH = 8
_MAX_BARS = 4
_RESOURCES_PER_LINE = 25


def format_resource_bar(resource: Resource) -> str:
    label = _format_label(resource.name, resource)
    if resource.maximum is None:
        return label
    fraction = max(resource.current, 0) / resource.maximum if resource.maximum > 0 else 0
    filled_count = min(_BAR_WIDTH, max(round(fraction * _BAR_WIDTH), fraction > 0))
    bar = "▰" * filled_count + "▱" * (_BAR_WIDTH - filled_count)
    return f"{bar} {label}"


def format_resource_lines(resources: Iterable[Resource]) -> Iterator[str]:
    """Yield bars for the first ungrouped resources, then the others inline, group by group."""
    groups: dict[str, list[str]] = {"": []}
    bar_count = 0
    for resource in resources:
        if not resource.group and resource.maximum is not None and bar_count < _MAX_BARS:
            bar_count += 1
            yield format_resource_bar(resource)
        else:
            name = (resource.group and resource.short) or resource.name
            groups.setdefault(resource.group, []).append(_format_label(name, resource))
    for group, labels in groups.items():
        for start in range(0, len(labels), _RESOURCES_PER_LINE):
            heading = format_subtext(escape_markdown(group)) + "\n" if group and not start else ""
            yield heading + join_nonbreaking_items(*labels[start : start + _RESOURCES_PER_LINE])


def _format_label(name: str, resource: Resource) -> str:
    return f"**{escape_markdown(name)}** {resource.value_text}"
