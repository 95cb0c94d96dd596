"""The parties of the fights that the journeys and the README's screenshots play."""

from copy import replace

from rules.sheet.model import ItemStack
from tests.support.actions import build_fifth
from tests.support.sheets import replace_sheet
from tests.support.stored_characters import build_example_character


def build_fifth_party():
    """Return a level 3 character for each of the demo's players, by player name."""
    return {
        "Alice": build_fifth("Bram", "Fighter", 3, items=["Greataxe", "Javelin"], STR=16, CON=14),
        "Bob": build_fifth("Nix", "Rogue", 3, items=["Rapier", "Shortbow"], DEX=16),
        "Carol": build_fifth(
            "Odile", "Cleric", 3, items=["Mace"], spells=["Bless", "Healing Word"], STR=14, WIS=16
        ),
        "Dan": build_fifth(
            "Wren", "Wizard", 3, spells=["Fire Bolt", "Burning Hands", "Hold Person"], INT=16
        ),
    }


def build_diver():
    diver = build_example_character("salt-divers", {"Trade": "Harpooner"}, Lungs=2, Hands=1, Eyes=1)
    return replace_sheet(diver, replace(diver.sheet, items=frozendict(Harpoon=ItemStack(1))))
