"""Access the data of a Foundry VTT dnd5e actor, with its active effects and `@` formulas."""

import re
from collections import defaultdict
from collections.abc import Iterator
from math import isfinite
from typing import NamedTuple

from rules import dice
from rules.common.errors import UserError
from rules.common.text import normalize_name
from rules.dice.arithmetic import reject_unbound_name
from rules.formats.importers.record import MAX_LIST_LENGTH, STATS, clean_name

STATS_BY_KEY = frozendict({stat[:3].lower(): stat for stat in STATS})

_MODES = frozendict(
    {"1": "multiply", "2": "add", "3": "downgrade", "4": "upgrade", "5": "override"}
)
_MODE_ORDER = ("multiply", "add", "subtract", "downgrade", "upgrade", "override")
_REFERENCE_PATTERN = re.compile(r"@([\w.-]*\w)")
_DICE_PATTERN = re.compile(r"\d*d\d+")
_MAX_FORMULA_LENGTH = 200
_MAX_REFERENCE_DEPTH = 4
_MAX_CHANGES = 5000
_ATTUNEMENT_REQUIRED = 1


class Node:
    """A JSON value whose accessors return a default for a missing or mistyped key."""

    def __init__(self, data: object) -> None:
        self.data = data

    def get_value(self, path: str) -> object:
        value = self.data
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def get_text(self, *paths: str) -> str:
        """Return the first non-empty text at any of `paths`."""
        values = map(self.get_value, paths)
        return next((clean_name(value) for value in values if value and isinstance(value, str)), "")

    def list_values(self, path: str) -> list[object]:
        """Return the entries at `path`, which newer versions store by id instead of in a list."""
        value = self.get_value(path)
        values = list(value.values()) if isinstance(value, dict) else value
        if isinstance(values, list) and len(values) > MAX_LIST_LENGTH:
            raise UserError(
                f"In that file, {path} has over {MAX_LIST_LENGTH:,} entries. Remove some, and"
                " export it again."
            )
        return values if isinstance(values, list) else []

    def list_nodes(self, path: str) -> list[Node]:
        return [Node(value) for value in self.list_values(path) if isinstance(value, dict)]


class Change(NamedTuple):
    mode: str
    value: object


class Document(Node):
    """The system data of an actor or an item, and the changes that effects make to it."""

    def __init__(self, root: Node) -> None:
        super().__init__(root.get_value("system") or root.get_value("data"))
        self.root = root
        self.type = normalize_name(root.get_text("type"))
        self.changes = defaultdict[str, list[Change]](list)

    @property
    def name(self) -> str:
        name = self.root.get_text("name")
        for change in self.changes.get("name", ()):
            name = clean_name(clean_name(str(change.value)).replace("{}", name))
        return name

    @property
    def lacks_attunement(self) -> bool:
        attunement = self.get_overridden_value("attunement")
        return attunement in ("required", _ATTUNEMENT_REQUIRED) and not self.get_value("attuned")

    def add_changes(self, effect: Node) -> int:
        """Add the changes of `effect`, and return their number."""
        changes = effect.list_nodes("changes") or effect.list_nodes("system.changes")
        for change in changes:
            key = change.get_text("key").removeprefix("system.").removeprefix("data.")
            mode = change.get_text("type") or _MODES.get(str(change.get_value("mode")), "")
            self.changes[key].append(Change(mode, change.get_value("value")))
        return len(changes)

    def get_overridden_value(self, path: str) -> object:
        overrides = [
            entry.value for entry in self.changes.get(path, ()) if entry.mode == "override"
        ]
        return overrides[-1] if overrides else self.get_value(path)

    def list_keys(self, path: str) -> list[str]:
        """Return the members of the set at `path`, which old versions store as flags by key."""
        value = self.get_value(path)
        members = (
            [key for key, is_set in value.items() if is_set]
            if isinstance(value, dict)
            else self.list_values(path)
        )
        members = [*members, *(change.value for change in self.changes.get(path, ()))]
        return [clean_name(member) for member in members if isinstance(member, str)]


class Actor(Document):
    def __init__(self, root: Node) -> None:
        super().__init__(root)
        self.items = [Document(node) for node in root.list_nodes("items")]
        self.variables: dict[str, object] = {}
        """The derived values that formulas reference, such as `prof`."""
        self.unresolved_paths: dict[str, None] = {}
        self._number_cache: dict[str, int | None] = {}
        change_count = 0
        for target, effect in self._iter_active_effects():
            change_count += target.add_changes(effect)
            if change_count > _MAX_CHANGES:
                raise UserError(
                    f"That actor's effects make over {_MAX_CHANGES:,} changes. Remove some, and"
                    " export it again."
                )

    def list_items(self, *item_types: str) -> list[Document]:
        return [item for item in self.items if item.type in item_types]

    def has_flag(self, name: str) -> bool:
        key = f"flags.dnd5e.{name}"
        changes = self.changes.get(key)
        value = changes[-1].value if changes else self.root.get_value(key)
        return str(value).lower() in ("true", "1")

    def find_number(self, path: str, item: Document | None = None) -> int | None:
        """Return the number or formula result at `path` of the actor or `item`, after effects."""
        if item:
            return self.apply_changes(item, path, self.evaluate_number(item.get_value(path), path))
        if path not in self._number_cache:
            base = self.evaluate_number(self.get_value(path), path)
            self._number_cache[path] = self.apply_changes(self, path, base)
        return self._number_cache[path]

    def sum_numbers(self, *paths: str, item: Document | None = None) -> int:
        return sum(self.find_number(path, item) or 0 for path in paths)

    def apply_changes(self, document: Document, path: str, value: int | None) -> int | None:
        changes = document.changes.get(path, [])
        for mode in _MODE_ORDER:
            for change in changes:
                if (
                    change.mode == mode
                    and (amount := self.evaluate_number(change.value, path)) is not None
                ):
                    value = _apply_change(mode, value, amount)
        if any(change.mode not in _MODE_ORDER for change in changes):
            self.unresolved_paths[path] = None
        return value

    def evaluate_number(self, value: object, path: str) -> int | None:
        """Return `value` as an integer. Record `path` if it has dice or an unknown reference."""
        if isinstance(value, int) or (isinstance(value, float) and isfinite(value)):
            return int(value)
        if value is None or not str(value).strip():
            return None
        try:
            text = self.expand_references(str(value)).strip().removeprefix("+")
            return dice.evaluate_formula(dice.parse_formula(text), reject_unbound_name)
        except UserError:
            self.unresolved_paths[path] = None
            return None

    def expand_references(self, formula: str) -> str:
        """Replace each `@` reference that has a value. The dice parser rejects any other."""

        def get_replacement(match: re.Match[str]) -> str:
            value = self.variables.get(match[1], self.get_value(match[1]))
            if isinstance(value, str) and len(value) > _MAX_FORMULA_LENGTH:
                return match[0]
            if isinstance(value, str) and _DICE_PATTERN.fullmatch(value):
                return value  # A formula may prefix a count, as in `1@scale.monk.die`.
            return f"({value})" if isinstance(value, int | str) and value != "" else match[0]

        for _ in range(_MAX_REFERENCE_DEPTH):
            if len(formula) > _MAX_FORMULA_LENGTH:
                return "@"
            formula = _REFERENCE_PATTERN.sub(get_replacement, formula)
        return formula

    def _iter_active_effects(self) -> Iterator[tuple[Document, Node]]:
        """Yield each effect that applies, with the document that it changes."""
        actor_effects = self.root.list_nodes("effects")
        items_by_id = {item.root.get_text("_id"): item for item in self.items}
        copied_effects = set()
        for effect in actor_effects:
            # Versions before 3.0 copy an item's effects to the actor, and toggle the copy.
            item_id = str(effect.get_value("origin")).rpartition("Item.")[2]
            copied_effects.add((item_id, effect.get_text("name", "label")))
            origin = items_by_id.get(item_id)
            if not effect.get_value("disabled") and not (origin and _is_suppressed(origin)):
                yield self, effect
        for item in self.items:
            effects = [
                node for node in item.root.list_nodes("effects") if not node.get_value("disabled")
            ]
            for effect in effects:
                # An enchantment without an origin is a template for other items.
                if effect.get_text("type") == "enchantment" and effect.get_value("origin"):
                    yield item, effect
            for effect in effects if not _is_suppressed(item) else ():
                key = (item.root.get_text("_id"), effect.get_text("name", "label"))
                is_transferred = effect.get_value("transfer") and key not in copied_effects
                if is_transferred and effect.get_text("type") != "enchantment":
                    yield self, effect


def _is_suppressed(item: Document) -> bool:
    return item.get_value("equipped") is False or item.lacks_attunement


def _apply_change(mode: str, value: int | None, amount: int) -> int:
    if value is None:
        return {"subtract": -amount, "multiply": 0}.get(mode, amount)
    return {
        "multiply": max(-(10**9), min(value * amount, 10**9)),
        "add": value + amount,
        "subtract": value - amount,
        "downgrade": min(value, amount),
        "upgrade": max(value, amount),
    }.get(mode, amount)
