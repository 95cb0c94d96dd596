"""A participant's resistance, immunity and vulnerability to damage types and conditions."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from rules.combat.participants import Participant
from rules.common.text import index_spellings, normalize_name
from rules.game_system.action_schema import CombatRules
from rules.game_system.system import GameSystem
from rules.sheet.action_sources import iter_active_sources

_ALL_DAMAGE_TYPES = "all"
_MAGICAL_TAGS = frozenset({"spell", "magical"})


@dataclass(frozen=True, slots=True)
class Resistances:
    """The normalized names in each list of a participant's active sources."""

    immune: tuple[str, ...] = ()
    resistant: tuple[str, ...] = ()
    vulnerable: tuple[str, ...] = ()

    def is_immune(self, system: GameSystem, condition_name: str) -> bool:
        """Return whether `immune` names the condition or its exclusive group."""
        condition = system.conditions.find_entry(condition_name)
        names = filter(None, (condition_name, condition.exclusive if condition else None))
        return any(normalize_name(name) in self.immune for name in names)

    def adjust_damage(
        self, rules: CombatRules, damage: Mapping[str, int], tags: Collection[str]
    ) -> tuple[int, list[str]]:
        """Return the total taken from an action with `tags`, and a note for each adjustment."""
        adjustments = (
            ("immune", self.immune, 0),
            ("resistant", self.resistant, rules.resistance),
            ("vulnerable", self.vulnerable, rules.vulnerability),
        )
        is_magical = bool(index_spellings(tags).keys() & _MAGICAL_TAGS)
        total, notes = 0, []
        for damage_type, amount in damage.items():
            adjusted_amount, names = amount, {damage_type, _ALL_DAMAGE_TYPES}
            names |= set() if is_magical else {f"nonmagical {name}" for name in names}
            for label, listed_names, percentage in adjustments:
                if adjusted_amount and names.intersection(listed_names):
                    adjusted_amount = adjusted_amount * percentage // 100
                    notes.append(f"{label} to {damage_type}" if damage_type else label)
            total += adjusted_amount
        return total, notes


def collect_resistances(participant: Participant) -> Resistances:
    sources = list(iter_active_sources(participant.evaluator, participant.creature))
    return Resistances(
        tuple(index_spellings([name for source in sources for name in source.immune])),
        tuple(index_spellings([name for source in sources for name in source.resistant])),
        tuple(index_spellings([name for source in sources for name in source.vulnerable])),
    )
