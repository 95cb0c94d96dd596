"""The schema of a system file's check rules."""

from typing import Annotated, Literal

from pydantic import Field

from rules.game_system.field_types import Formula, Hint, Name, Number, Section

_Predicates = Annotated[tuple[Formula, ...], Field(max_length=5)]
_Subjects = Annotated[tuple[Name, ...], Field(max_length=40)]


class Degree(Section):
    """A named degree of success or failure."""

    when: Formula = ""
    """A predicate. Empty matches every roll."""
    passes: bool | None = None
    """If None, the comparison of the total with the target decides."""
    critical: bool = False


class CheckRule(Section):
    roll: Formula = "1d20 + value"
    advantage: Formula = ""
    disadvantage: Formula = ""
    empty_pool: Formula = ""
    """Rolled instead when `roll` has no dice."""
    cases: Annotated[frozendict[Formula, Formula], Field(max_length=10)] = frozendict()
    """The formula of the first predicate that holds replaces `roll`."""
    total: Formula = ""
    """Recomputes the total from the dice, before it is compared with the target."""
    bonus_to: Literal["value", "total", "target"] | None = None
    passes: Literal["at least", "above", "at most", "below"] = "at least"
    target: Formula = "difficulty"
    difficulty: Number | None = None
    outcomes: Annotated[frozendict[str, Hint], Field(max_length=20)] = frozendict()
    degrees: Annotated[frozendict[Name, Degree], Field(max_length=20)] = frozendict()
    """The first match applies. The steps below require the order best to worst."""
    step_up: _Predicates = ()
    step_down: _Predicates = ()

    @property
    def is_higher_better(self) -> bool:
        return self.passes in ("at least", "above")

    @property
    def roll_formulas(self) -> dict[str, str]:
        """Each formula that rolls dice, by its key or its predicate in `cases`."""
        optional_keys = ("advantage", "disadvantage", "empty_pool")
        return {"roll": self.roll, **self.cases} | {
            key: formula for key in optional_keys if (formula := getattr(self, key))
        }

    @property
    def predicates(self) -> list[tuple[tuple[str, ...], str]]:
        """The relative key path and text of each predicate."""
        return [
            *(
                (("degrees", name, "when"), degree.when)
                for name, degree in self.degrees.items()
                if degree.when
            ),
            *((("step_up",), text) for text in self.step_up),
            *((("step_down",), text) for text in self.step_down),
        ]


class NamedCheckRule(CheckRule):
    used_for: _Subjects = ()
    """The stats, traits and groups that use this rule instead of the default one."""
    also_for: _Subjects = ()
    """The stats, traits and groups that get an additional check, such as "Strength save"."""
