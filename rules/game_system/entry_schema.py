"""The schema of a system's items and spells. A compendium supplies the same entries as a file."""

from typing import Annotated

from pydantic import Field, StringConstraints

from rules.game_system.action_schema import Action, ActionSource
from rules.game_system.field_types import MAX_NUMBER, Formula, Name, Section

MAX_ENTRY_NAME_LENGTH = 60
MAX_ITEM_QUANTITY = 1_000_000
MAX_ENTRIES = 1000

EntryName = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_ENTRY_NAME_LENGTH)
]
Quantity = Annotated[int, Field(strict=True, ge=1, le=MAX_ITEM_QUANTITY)]
Kit = Annotated[frozendict[EntryName, Quantity], Field(max_length=25)]
_Formulas = Annotated[frozendict[Name, Formula], Field(max_length=10)]


class Entry(Section):
    """An entry that /lookup displays."""

    hint: Annotated[str, StringConstraints(strip_whitespace=True, max_length=100)] = ""
    """A one-line summary, displayed beside the name on a sheet."""
    text: Annotated[str, StringConstraints(strip_whitespace=True, max_length=10_000)] = ""


class Item(Entry, ActionSource):
    weight: Annotated[float, Field(strict=True, ge=0, le=MAX_NUMBER)] = 0
    """The load of one unit, in `InventoryRules.unit`."""
    bonuses: _Formulas = frozendict()
    """Added while equipped, by name or group."""
    replaces: _Formulas = frozendict()
    """Used instead of a value's own formula while equipped."""
    disadvantage: Annotated[tuple[Name, ...], Field(max_length=10)] = ()
    """The stats, traits or groups whose checks have disadvantage while it is equipped."""
    exclusive: Name | None = None
    """The group of which at most one item can be equipped."""
    contents: Kit = frozendict()
    """The items that a character receives instead of this one."""


class Spell(Entry, Action):
    available_to: Annotated[tuple[Name, ...], Field(max_length=40)] = ()
    """The options that grant access to the spell. Empty allows every character."""


class Feature(Entry):
    granted_by: Annotated[
        frozendict[Name, Annotated[int, Field(strict=True, ge=1, le=100)]], Field(max_length=40)
    ] = frozendict()
    """For each option that gives the feature, the level in it from which a sheet lists it."""


class InventoryRules(Section):
    limit: Formula = ""
    unit: Annotated[str, Field(max_length=12)] = ""
    unlisted_weight: Annotated[float, Field(strict=True, ge=0, le=MAX_NUMBER)] = 0
    """The weight of an item that the system does not list."""
    kit: Kit = frozendict()
    """The starting items of every character."""


class SpellcastingRules(Section):
    prepared: Formula = ""
    """The maximum number of prepared spells. Empty is unlimited."""
    highest_level: Formula = ""
    """The highest spell level that a character may learn. Empty is unlimited."""
    slots: Annotated[frozendict[Name, Formula], Field(max_length=40)] = frozendict()
    """The slot level of each resource that pays for spells."""
    exact_slots: Annotated[tuple[Name, ...], Field(max_length=40)] = ()
    """The slots that cannot pay for a spell of a lower level."""


def format_weight(weight: float) -> str:
    return f"{weight:,.3f}".rstrip("0").rstrip(".")


def format_quantity(name: str, quantity: int) -> str:
    return name if quantity == 1 else f"{name} ×{quantity:,}"
