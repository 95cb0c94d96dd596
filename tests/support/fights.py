"""A small game with a creature, and helpers that read a fight's card."""

import re

from tests.support.system_files import SMALL_SYSTEM_SOURCE

CREATURE_SYSTEM_SOURCE = (
    SMALL_SYSTEM_SOURCE
    + """[resources.HP]
formula = "Body"
[resources.Ward]
unlimited = true
absorbs_for = "HP"
[resources.Mana]
formula = "Mind"
[initiative]
roll = "1d20"
"""
)
MARSH_KING_SOURCE = """
# The king has 4321 hit points.
[creatures."Marsh King"]
hp = 4321
defence = 8765
numbers = { BOD = 30, Mana = 3 }
"""


def extract_initiative_order(card):
    """Return each combatant's initiative and name, without its state."""
    return re.findall(r"^` *(\S+)` (.+?)(?: · .*)?$", card.text, re.MULTILINE)
