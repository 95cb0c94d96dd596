"""The stored record of one use of an action. Its effects are computed from it."""

from dataclasses import dataclass
from functools import lru_cache

from rules import dice
from rules.rolls.model import CheckResult
from rules.rolls.recorder import RollRecorder
from rules.rolls.replay import FixedDiceSource


@dataclass(frozen=True, slots=True)
class StoredRoll:
    """A bound expression, with its draws once it is rolled."""

    notation: str
    faces: tuple[int, ...] | None = None

    @classmethod
    def from_expression(cls, expr: dice.Expr) -> StoredRoll:
        return cls(dice.format_notation(expr))

    @property
    def expr(self) -> dice.Expr:
        return dice.parse_line(self.notation, trusted=True).statements[0].expr

    def roll_missing_faces(self, recorder: RollRecorder, label: str) -> StoredRoll:
        """Return this roll with its draws, drawing them only if it has none."""
        if self.faces is not None:
            return self
        start = len(recorder.dice)
        recorder.roll_total(self.expr, label)
        return StoredRoll(self.notation, tuple(face for _, face in recorder.dice[start:]))

    def replay_result(self) -> dice.RollResult:
        return _replay_roll(self)


@lru_cache(256)
def _replay_roll(roll: StoredRoll) -> dice.RollResult:
    """Cached because a use's effects and its card each need the result, once for each target."""
    return dice.roll_expression(roll.expr, FixedDiceSource(roll.faces or ()))


@dataclass(frozen=True, slots=True)
class StoredCheck:
    """A rolled check, with what is needed to evaluate it again after a bonus."""

    roll: StoredRoll
    result: CheckResult
    """Its `target` can be a foe's defence, which must never be displayed."""
    rule_name: str = ""
    """The rule's key in the system's `checks`. Empty is the default rule."""
    variables: frozendict[str, int] = frozendict()
    bonus_dice_indexes: tuple[int, ...] = ()
    is_rolled_twice: bool = False
    note: str = ""
    """The edge and its causes, as a suffix such as " with advantage (target Prone)"."""
    is_always_critical: bool = False
    is_fixed: bool = False
    """Whether no bonus can change `result`."""
    late_bonuses: tuple[StoredRoll, ...] = ()
    """Bonuses that were added after the roll."""


@dataclass(frozen=True, slots=True)
class Amount:
    """Damage of one type, or healing."""

    roll: StoredRoll
    damage_type: str = ""
    source: str = ""
    """The extra that added it. Empty for the action's own amount."""
    critical_roll: StoredRoll | None = None
    """The additional amount on a critical hit."""
    critical_rule: str = "none"
    is_save_damage: bool = False


@dataclass(frozen=True, slots=True)
class Attempt:
    """One strike against one target."""

    target_index: int | None
    """The index in the list of participants, where the actor is first. None is no target."""
    attack: StoredCheck | None = None
    save: StoredCheck | None = None
    ruling: bool | None = None
    """Whether a GM ruled it a hit, where the dice do not decide."""
    is_made_critical: bool = False


@dataclass(frozen=True, slots=True)
class Strike:
    """One set of damage and healing dice, and the targets that share it."""

    name: str
    attempts: tuple[Attempt, ...]
    damage: tuple[Amount, ...] = ()
    healing: tuple[Amount, ...] = ()
    save_check: str = ""
    save_difficulty: int | None = None
    is_half_on_save: bool = False
    condition: str = ""
    rounds: int | None = None
    resource: str = ""
    """Empty is each target's health."""
    tags: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Cost:
    name: str
    """A resource, or else an item."""
    amount: int


@dataclass(frozen=True, slots=True)
class Resolution:
    name: str
    strikes: tuple[Strike, ...]
    costs: tuple[Cost, ...] = ()
    slot_level: int | None = None
    needs_concentration: bool = False
    is_player_written: bool = False
    amendment_count: int = 0
    text: str = ""
    """The description of an action that has nothing to resolve."""
    concentration_rounds: int | None = None
