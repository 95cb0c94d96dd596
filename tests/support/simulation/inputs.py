"""Random input for any command option, select or modal, derived from its definition."""

import re

from discord import AppCommandOptionType, ComponentType

from tests.support.cards import CHECKBOX, FILE_UPLOAD, LABEL, STRING_SELECT, TEXT_INPUT
from tests.support.catalogue import CATALOGUE
from tests.support.catalogue.entries import CommandEntry, ModalEntry

MARKER_PATTERN = re.compile(r"\bZq[a-z]{6}\b|(?<![\d:@#&!.-])[1-9]\d{4,5}(?![\d>])")
"""A generated word or a large number. Each is unique, so it shows where a secret went."""

_TEXTS_BY_KEYWORD = {
    "change": ("-1", "-4", "-10", "+3", "+10", "-1d4", "=2", "3"),
    "bonus": ("", "", "", "Speed -5", "Strength +2", "+2"),
    "scores": ("str 15, dex 14, con 13, int 12, wis 10", "for 3, str 2"),
    "how many": ("1", "2"),
}
_INVALID_TEXTS = ("0", "-3", "1d6", "nonsense", "@everyone *x*", " 2 ")


class InputGenerator:
    def __init__(self, random, players, entities_by_select_type):
        self._random = random
        self._players = players
        self._entities_by_select_type = entities_by_select_type

    def generate_marker(self):
        return "Zq" + "".join(self._random.choices("bcfghjlmnpqvwz", k=6))

    async def generate_options(self, member, command, get_suggestions):
        """Return options for `command`. `get_suggestions(name, options)` runs an autocomplete."""
        options = {}
        # The choices of other options depend on the character.
        for parameter in sorted(command.parameters, key=lambda p: p.display_name != "character"):
            name = parameter.display_name
            is_needed = name == "character" and member not in self._players
            if not parameter.required and self._random.random() > (0.8 if is_needed else 0.35):
                continue
            uses_suggestion = parameter.autocomplete and name != "dice"
            if uses_suggestion and (choices := await get_suggestions(name, options)):
                # A client sends either the label or the value.
                pairs = list(choices.items())[: self._random.choice((2, 25))]
                value = self._random.choice(self._random.choice(pairs))
            else:
                value = self._generate_option(f"/{command.qualified_name}", parameter)
            if value is not None:
                options[name] = value
        return options

    def generate_selection(self, select):
        """Return options of a string select, or entities for any other."""
        if select["type"] != STRING_SELECT:
            return [self._entities_by_select_type[ComponentType(select["type"])]]
        count = self._random.randint(select.get("min_values", 1), select.get("max_values") or 1)
        return self._random.sample(select["options"], count)

    def generate_modal_values(self, modal):
        values = {}
        for component in modal.payload["components"]:
            if component["type"] == LABEL:
                value = self._generate_field(modal, component["label"], component["component"])
                if value is not None:
                    values[component["label"]] = value
        return values

    def _generate_option(self, command_name, parameter):
        random, name = self._random, parameter.display_name
        examples = [
            entry.options[name]
            for entry in CATALOGUE
            if isinstance(entry, CommandEntry)
            and entry.name == command_name
            and name in entry.options
        ]
        if parameter.choices:
            return random.choice(parameter.choices).value
        match parameter.type:
            case AppCommandOptionType.string if command_name == "/roll":
                expression = random.choice(("d20+str", "2d6", "d900*1000+d999", "d900*1000+d999"))
                return f"{expression} {self.generate_marker()}"
            case AppCommandOptionType.string:
                text = self._generate_text(name, examples) or "1"
                return text[: parameter.max_value]
            case AppCommandOptionType.integer:
                minimum = max(parameter.min_value or 1, 1)
                return min(minimum + random.choice((0, 1, 11)), parameter.max_value or 99)
            case AppCommandOptionType.boolean:
                return random.random() < 0.5
            case AppCommandOptionType.user:
                return random.choice(self._players)
        return random.choice(examples) if examples else None

    def _generate_field(self, modal, label, field):
        random, route = self._random, modal.custom_id.partition(":")[0]
        is_filled = field.get("value") or not field.get("required", True)
        if field["type"] == CHECKBOX:
            return random.random() < 0.5
        if field["type"] == FILE_UPLOAD:
            return ("notes.txt", b"notes")
        if field["type"] != TEXT_INPUT:
            select = field | {"type": STRING_SELECT} if "options" in field else field
            selection = self.generate_selection(select | {"min_values": 1})
            labels = [option["label"] for option in field.get("options", ())]
            if len(set(labels)) < len(labels):
                return [label for label in labels if labels.count(label) == 1][:1] or None
            return [option["label"] for option in selection] if labels else selection
        if route.startswith("fight.") and label == "Hit points":
            return str(random.randrange(10_000, 99_999))
        if is_filled and random.random() < 0.6:
            return None
        examples = [
            value
            for entry in CATALOGUE
            if isinstance(entry, ModalEntry) and entry.name == route
            for key, value in entry.field_values.items()
            if key in label and isinstance(value, str)
        ]
        if label == "Name":
            return self.generate_marker()
        text = self._generate_text(label, [*examples, *filter(None, [field.get("placeholder")])])
        return (text or "1" * field.get("required", True))[: field.get("max_length")]

    def _generate_text(self, label, examples):
        candidates = list(examples)
        for keyword, texts in _TEXTS_BY_KEYWORD.items():
            if keyword in label.lower():
                candidates += texts
        if self._random.random() < 0.1:
            candidates = _INVALID_TEXTS
        return self._random.choice(candidates or ("1", "2", "Rope"))
