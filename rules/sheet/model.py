"""The stored data of a sheet. Every displayed value is computed from it and its system."""

from dataclasses import dataclass

from rules.game_system.reserved_names import OTHER_OPTION

TRAINED_RANK = ""
"""The value in `Sheet.ranks` for the ordinary training bonus, which has no name."""
CONCENTRATING = "Concentrating"
"""The key in `Sheet.conditions` of a caster's concentration."""


@dataclass(frozen=True, slots=True)
class Bonus:
    """A bonus that the player entered."""

    target: str
    amount: str
    per_level: str = ""
    stat: str = ""
    """The base stat, if `target` is a trait that the system does not define."""

    def __str__(self) -> str:
        """Return the bonus in input notation, which `Draft.approved_values` also stores."""
        target = f"{self.target} ({self.stat})" if self.stat else self.target
        if self.per_level:
            return f"{target} {self.amount}/{self.per_level}"
        sign = "" if self.amount.startswith("-") else "+"
        return f"{target} {sign}{self.amount.replace('-', '−')}"


@dataclass(frozen=True, slots=True)
class Profile:
    """The player's choices and text, excluding scores."""

    name: str = ""
    details: frozendict[str, str] = frozendict()
    other_names: frozendict[str, str] = frozendict()
    picks: frozendict[str, tuple[str, ...]] = frozendict()
    bonuses: tuple[Bonus, ...] = ()
    level_options: frozendict[int, str] = frozendict()
    """The multiclass option of each level. A level without one continues the previous level's."""

    def get_display_value(self, label: str) -> str:
        value = self.details.get(label, "")
        return self.other_names.get(label, value) if value == OTHER_OPTION else value


@dataclass(frozen=True, slots=True)
class ItemStack:
    quantity: int


@dataclass(frozen=True, slots=True)
class ResourceCounter:
    """A resource that a player added to one character."""

    maximum: str = ""
    """A formula, with names as in a roll. Empty means no maximum."""
    initial: int | None = None
    reset: str = ""
    """The name of the rest that restores the initial value."""


@dataclass(frozen=True, slots=True)
class AppliedCondition:
    rounds: int | None = None
    fight_id: int | None = None
    turn_id: int | None = None
    """The combatant of `fight_id` at the start of whose turn `rounds` decreases.

    If there is no such combatant, it decreases at the end of the bearer's turn.
    """
    counted_round: int = 0
    """The round of `fight_id` in which it was added or last counted down."""
    concentration_id: int | None = None
    """Shared by a caster's `CONCENTRATING` and the conditions that end with it."""
    subject: str = ""
    """What a caster concentrates on."""
    pending_saves: tuple[int, ...] = ()
    """The damage of each hit for which a caster has not yet rolled to keep concentrating."""
    source_id: int | None = None
    """On a foe, the participant that added it. That participant's player may remove it.

    None stands for a GM, and 0 for a player who has no character.
    """


@dataclass(frozen=True, slots=True)
class DeathSaveTally:
    successes: int = 0
    failures: int = 0


@dataclass(frozen=True, slots=True)
class SavedAction:
    """An action from /action add, with its fields as `Action` defines them."""

    attack: str = ""
    damage: str = ""
    healing: str = ""
    save: str = ""
    condition: str = ""
    cost: str = ""
    rounds: int | None = None
    is_player_written: bool = True
    """It is not exported, so an imported action counts as its player's."""
    tags: tuple[str, ...] = ()
    """An imported attack has the tags of its weapon, so that features such as Rage apply."""


@dataclass(frozen=True, slots=True)
class Sheet:
    profile: Profile
    scores: frozendict[str, int]
    """Base scores, before bonuses."""
    level: int = 1
    fixed: frozendict[str, int] = frozendict()
    """The result of each one-time term, by `Term.key`.

    Entries are never removed, so reselecting an option does not reroll its dice.
    """
    placed: frozendict[str, frozendict[str, int]] = frozendict()
    """The allocated points, by point type and then by target."""
    adjusted: frozendict[str, int] = frozendict()
    """The total of the GM's adjustments, by name."""
    set_values: frozendict[str, int] = frozendict()
    ranks: frozendict[str, str] = frozendict()
    """By trait, a rank that an entered or imported character has beyond its choices."""
    spent: frozendict[str, int] = frozendict()
    """Each resource's deficit from its maximum, as version 0.1.0 stored it. A save converts it."""
    current: frozendict[str, int] = frozendict()
    """Each resource's current value. A resource without an entry is at its initial value."""
    overrides: frozendict[str, int] = frozendict()
    """For each resource, the `override_count` at which a rest, a set or a limit last replaced it.

    Undo skips a change from before then.
    """
    override_count: int = 0
    counters: frozendict[str, ResourceCounter] = frozendict()
    adjustment_formulas: frozendict[str, frozendict[str, int]] = frozendict()
    """The GM's adjustments that follow other values: by name, each formula's multiplier."""
    items: frozendict[str, ItemStack] = frozendict()
    equipped: frozendict[str, str] = frozendict()
    """The name of each equipped item, by `equipment.get_equipment_key`."""
    spells: frozendict[str, bool] = frozendict()
    """Whether each known spell is prepared."""
    conditions: frozendict[str, AppliedCondition] = frozendict()
    death_saves: DeathSaveTally | None = DeathSaveTally()
    """None for a sheet that the rules for dying do not apply to, such as a foe's."""
    actions: frozendict[str, SavedAction] = frozendict()
