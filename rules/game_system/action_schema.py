"""The schema of actions and combat rules. docs/system-combat.md describes each key."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from rules.game_system.field_types import Formula, Name, Section

MAX_ACTIONS = 100
MAX_STRIKES = 20

ActionName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)]
Tags = Annotated[tuple[Name, ...], Field(max_length=40)]
_BonusesByTag = Annotated[frozendict[Name, Formula], Field(max_length=10)]
_Level = Annotated[int, Field(ge=1, le=100)]


class Amounts(Section):
    """The parts of an action that scale with the level or the slot."""

    damage: Formula = ""
    """Dice whose labels are damage types, as in `1d8[slashing] + STR mod`."""
    save_damage: Formula = ""
    """Further damage after a hit. The save then applies to this, and not to `damage`."""
    healing: Formula = ""
    strikes: Formula = ""
    """The number of separate rolls, which are divided among the targets."""


_AmountsByLevel = Annotated[frozendict[_Level, Amounts], Field(max_length=20)]


class Action(Amounts):
    text: Annotated[str, StringConstraints(strip_whitespace=True, max_length=10_000)] = ""
    attack: Formula = ""
    """The name of a check, or a bonus for the attack rule."""
    save: Formula = ""
    """A check, an optional difficulty and an optional `half`, as in `DEX 15 half`."""
    condition: Name | None = None
    rounds: Annotated[int, Field(strict=True, ge=1, le=1000)] | None = None
    cost: Formula = ""
    """A resource or item and an amount, as in `Ki 1`."""
    resource: Name | None = None
    """The resource that damage and healing change, instead of `CombatRules.health`."""
    targets: Literal["one", "several", "self"] = "one"
    concentration: bool = False
    level: Annotated[int, Field(strict=True, ge=0, le=100)] | None = None
    """The lowest slot that pays for it. Level 0 needs no slot, and no preparation."""
    per_slot: Amounts = Amounts()
    """Added for each level of the slot above `level`."""
    at_slot: _AmountsByLevel = frozendict()
    at_level: _AmountsByLevel = frozendict()
    """Replacements that apply from a slot level or a character level upwards."""
    requires: Formula = ""
    """A predicate that a character must satisfy to have the action."""
    tags: Tags = ()
    needs_training: bool = False
    """Whether the attack adds the training bonus, for a character who is trained in it."""
    includes: Annotated[tuple[ActionName, ...], Field(max_length=MAX_STRIKES)] = ()
    """Other actions of the same user, resolved in order as one."""
    adds_to: Tags = ()
    """Makes this an extra: its damage can be added to a hit that has one of these tags."""
    repeats: Tags = ()
    """Makes this an extra: an attack with one of these tags can be made `strikes` more times."""

    @property
    def is_extra(self) -> bool:
        return bool(self.adds_to or self.repeats)

    @property
    def has_effects(self) -> bool:
        return any((self.attack, self.damage, self.healing, self.save, self.condition))


Actions = Annotated[frozendict[ActionName, Action], Field(max_length=MAX_ACTIONS)]


class ActionSource(Section):
    """An entry that gives actions, and changes the damage taken, to whoever has it."""

    actions: Actions = frozendict()
    trained_actions: Tags = ()
    """The names and tags of the actions that it gives training in."""
    attack_bonuses: _BonusesByTag = frozendict()
    damage_bonuses: _BonusesByTag = frozendict()
    resistant: Tags = ()
    immune: Tags = ()
    vulnerable: Tags = ()


class CombatRules(Section):
    health: Name | None = None
    """The resource that damage and healing change. None selects the first resource."""
    defence: Name | None = None
    """The value that is an attack's difficulty. With None, a character has no defence."""
    attack: Name | None = None
    """The rule in `checks` for attacks that give a bonus. None selects `check`."""
    critical: Literal["double dice", "double total", "maximum", "add maximum", "none"] = "none"
    resistance: Annotated[int, Field(strict=True, ge=0, le=100)] = 50
    vulnerability: Annotated[int, Field(strict=True, ge=100, le=1000)] = 200
    """The percentages of damage that resistant and vulnerable targets take, rounded down."""
