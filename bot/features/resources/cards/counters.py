"""The card that announces an added or removed counter."""

from bot.features.characters.undo.cards import build_undo_button
from bot.features.resources.service.counters import CounterViewModel
from bot.ui.components import Card, build_button_rows, build_card, format_subtext
from bot.ui.text import format_inline_code, format_markdown
from bot.ui.widgets.resource_bar import format_resource_bar
from rules.sheet.model import ResourceCounter


def build_counter_card(view: CounterViewModel) -> Card:
    character = view.character_view.character
    counter = character.sheet.counters.get(view.resource.name)
    return build_card(
        t"**{character.name}** {'added' if counter else 'removed'} a counter",
        format_resource_bar(view.resource),
        format_subtext(_format_counter_rules(counter)) if counter else "",
        build_button_rows(build_undo_button(view.undo_id)),
    )


def _format_counter_rules(counter: ResourceCounter) -> str:
    sentences = ["`/track` changes it."]
    if counter.maximum and not counter.maximum.isdigit():
        sentences.append(f"Its maximum follows {format_inline_code(counter.maximum)}.")
    if counter.reset:
        is_refilled = counter.maximum and counter.initial is None
        effect = "refills it" if is_refilled else f"resets it to {counter.initial or 0}"
        sentences.append(format_markdown(t"{counter.reset} {effect}."))
    return " ".join(sentences)
