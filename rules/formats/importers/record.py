"""The neutral record that every reader produces. Its names are the canonical ones of `fifth`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from math import ceil

from rules.common.text import format_list, normalize_whitespace
from rules.game_system.entry_schema import MAX_ENTRY_NAME_LENGTH
from rules.sheet.model import TRAINED_RANK

STATS = ("Strength", "Dexterity", "Constitution", "Intelligence", "Wisdom", "Charisma")
STRENGTH, DEXTERITY, CONSTITUTION, INTELLIGENCE, WISDOM, CHARISMA = STATS
SAVE_STATS = frozendict({f"{stat} save": stat for stat in STATS})
SKILL_STATS = frozendict(
    {
        "Acrobatics": DEXTERITY,
        "Animal Handling": WISDOM,
        "Arcana": INTELLIGENCE,
        "Athletics": STRENGTH,
        "Deception": CHARISMA,
        "History": INTELLIGENCE,
        "Insight": WISDOM,
        "Intimidation": CHARISMA,
        "Investigation": INTELLIGENCE,
        "Medicine": WISDOM,
        "Nature": INTELLIGENCE,
        "Perception": WISDOM,
        "Performance": CHARISMA,
        "Persuasion": CHARISMA,
        "Religion": INTELLIGENCE,
        "Sleight of Hand": DEXTERITY,
        "Stealth": DEXTERITY,
        "Survival": WISDOM,
    }
)
COINS = ("PP", "GP", "EP", "SP", "CP")
SLOT_NAMES = frozendict({level: f"Level {level} slots" for level in range(1, 10)})
HALF_RANK, HALF_ROUNDED_UP_RANK, EXPERTISE_RANK = "Half", "Half rounded up", "Expertise"
SHORT_REST, LONG_REST = "Short rest", "Long rest"
BACKSTORY = "backstory"
MAX_LIST_LENGTH = 2000
"""The most items, spells or effects that a file may list."""

_RANK_MULTIPLIERS = frozendict(
    {None: 0, HALF_RANK: 0.5, HALF_ROUNDED_UP_RANK: 0.5, TRAINED_RANK: 1, EXPERTISE_RANK: 2}
)
_MAX_NOTE_NAMES_LENGTH = 90


class Progression(Enum):
    """How the levels of a class count toward spell slots."""

    NONE = auto()
    FULL = auto()
    HALF = auto()
    HALF_ROUNDED_UP = auto()
    THIRD = auto()
    PACT = auto()


_DIVISORS = frozendict(
    {Progression.FULL: 1, Progression.HALF: 2, Progression.HALF_ROUNDED_UP: 2, Progression.THIRD: 3}
)


@dataclass(frozen=True, slots=True)
class ClassRecord:
    name: str
    level: int
    subclass: str = ""
    hit_die: int | None = None
    progression: Progression = Progression.NONE
    casting_stat: str = ""
    spent_hit_dice: int = 0


@dataclass(frozen=True, slots=True)
class ItemRecord:
    name: str
    quantity: int = 1
    is_equipped: bool | None = None
    """None if the source does not say."""
    base_armour: str = ""
    """The ordinary armour or shield of which the item is a variant."""
    armour_bonus: int = 0


@dataclass(frozen=True, slots=True)
class AttackRecord:
    name: str
    dice: str
    damage_type: str = ""
    stat: str = ""
    """The stat whose modifier adds to the attack and the damage. Empty if they are totals."""
    is_proficient: bool = False
    attack_bonus: int = 0
    damage_bonus: int = 0
    extra_damage: tuple[str, ...] = ()
    """Dice terms with their damage types, such as `1d6[fire]`."""
    base_weapon: str = ""


@dataclass(frozen=True, slots=True)
class SpellRecord:
    name: str
    is_prepared: bool = False
    is_granted: bool = False
    """Whether the spell is always ready, without counting toward the prepared limit."""


@dataclass(frozen=True, slots=True)
class FeatureUses:
    name: str
    maximum: int
    spent: int = 0
    reset: str = ""


@dataclass(slots=True)
class CharacterRecord:
    """A reader fills in what its source has. An omitted number follows the rules."""

    source: str
    name: str
    classes: list[ClassRecord]
    """The starting class comes first."""
    scores: dict[str, int]
    details: dict[str, str] = field(default_factory=dict)
    values: dict[str, int] = field(default_factory=dict)
    """The totals of traits and values, and the maximums of resources."""
    ranks: dict[str, str] = field(default_factory=dict)
    has_all_ranks: bool = True
    """False if training must be inferred from the totals."""
    current: dict[str, int] = field(default_factory=dict)
    spent: dict[str, int] = field(default_factory=dict)
    armour_class: int | None = None
    general_armour_bonus: int = 0
    """The part of `armour_class` that applies with any armour or none."""
    hit_points_per_level: int = 0
    """The part of the maximum that the race and feats add at each level."""
    items: list[ItemRecord] = field(default_factory=list)
    attacks: list[AttackRecord] = field(default_factory=list)
    spells: list[SpellRecord] = field(default_factory=list)
    features: list[str] = field(default_factory=list)
    feature_uses: list[FeatureUses] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What was left out or could not be computed."""

    @property
    def level(self) -> int:
        return sum(entry.level for entry in self.classes)

    @property
    def proficiency(self) -> int:
        return 2 + (self.level - 1) // 4

    def get_modifier(self, stat: str) -> int:
        return (self.scores[stat] - 10) // 2

    def select_best_stat(self, stats: Iterable[str]) -> str:
        return max(stats, key=self.scores.__getitem__)

    def set_trait(self, name: str, stat: str, rank: str | None, bonus: int) -> None:
        """Store the total and the `rank` of trait `name`. None means untrained."""
        training = self.proficiency * _RANK_MULTIPLIERS[rank]
        rounded_training = ceil(training) if rank == HALF_ROUNDED_UP_RANK else int(training)
        self.values[name] = self.get_modifier(stat) + rounded_training + bonus
        if rank is not None:
            self.ranks[name] = rank

    def set_spellcasting(self, attack_bonus: int, difficulty_bonus: int) -> None:
        """Store the caster level, and the attack bonus and save DC of the best casting stat."""
        self.values["Caster level"] = _compute_caster_level(self.classes)
        if stats := [entry.casting_stat for entry in self.classes if entry.casting_stat]:
            base = self.proficiency + self.get_modifier(self.select_best_stat(stats))
            self.values["Spell attack"] = base + attack_bonus
            self.values["Spell save DC"] = 8 + base + difficulty_bonus

    def add_note(self, heading: str, names: Iterable[str]) -> None:
        """Add a note that lists `names`, unless there are none."""
        if unique_names := list(dict.fromkeys(filter(None, names))):
            self.notes.append(f"{heading}: {_summarize_names(unique_names)}")


def clean_name(text: str) -> str:
    return normalize_whitespace(text[:1000])[:MAX_ENTRY_NAME_LENGTH].rstrip()


def list_slot_classes(classes: Sequence[ClassRecord]) -> list[ClassRecord]:
    """Return the classes that have reached their first spell slots, excluding pact slots."""
    return [
        entry
        for entry in classes
        if entry.progression is Progression.HALF_ROUNDED_UP
        or entry.level >= _DIVISORS.get(entry.progression, entry.level + 1)
    ]


def _compute_caster_level(classes: Sequence[ClassRecord]) -> int:
    slot_classes = list_slot_classes(classes)
    return sum(
        ceil(entry.level / _DIVISORS[entry.progression])
        if len(slot_classes) == 1 or entry.progression is Progression.HALF_ROUNDED_UP
        else entry.level // _DIVISORS[entry.progression]
        for entry in slot_classes
    )


def _summarize_names(names: Sequence[str]) -> str:
    listed_names = [names[0]]
    for name in names[1:]:
        if len(", ".join([*listed_names, name])) > _MAX_NOTE_NAMES_LENGTH:
            return format_list([*listed_names, f"{len(names) - len(listed_names):,} more"])
        listed_names.append(name)
    return format_list(listed_names)
