"""A character under creation, and the stage that it has reached."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Annotated

from pydantic import Field

from rules import dice
from rules.character.grant import Grant
from rules.game_system.methods import AnyMethod
from rules.game_system.methods.base import InputMode, ScoreState
from rules.game_system.ruling import Ruling
from rules.game_system.system import GameSystem
from rules.rolls.model import RollReference
from rules.sheet.model import Profile, Sheet
from rules.sheet.questions import QuestionLocation, build_questions
from rules.sheet.terms import build_terms

PAPER_SOURCE = "paper"
"""The stored `Draft.import_source` of a sheet whose player typed its numbers."""


class DraftStage(Enum):
    METHOD = auto()
    """No system or method is selected, as after a restart."""
    PREPARE = auto()
    """Answering the questions that precede the dice."""
    DICE = auto()
    """The dice are rolled, and grants can still change them."""
    ALLOCATION = auto()
    """Assigning scores or spending points."""
    CHOICES = auto()
    FORM = auto()
    PREVIEW = auto()


@dataclass(frozen=True, slots=True)
class Attempt:
    """A set of score rolls discarded by a re-roll or a restart."""

    label: str
    totals: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Draft:
    method: AnyMethod | None = None
    level: int = 1
    profile: Profile = field(default_factory=Profile)
    scores: ScoreState | None = None
    last_roll: RollReference | None = None
    dice_final: bool = False
    scores_confirmed: Annotated[bool, Field(alias="scores_kept")] = False
    swaps: tuple[tuple[str, str], ...] = ()
    attempts: tuple[Attempt, ...] = ()
    grants: tuple[Grant, ...] = ()
    imported_sheet: Annotated[Sheet | None, Field(alias="imported")] = None
    import_warnings: Annotated[tuple[str, ...], Field(alias="to_check")] = ()
    """Warnings for the GM who approves an import, for example about an embedded system."""
    approved_values: Annotated[tuple[str, ...], Field(alias="approved")] = ()
    """The manually entered values that a GM has reviewed and approved."""
    approved_by: int | None = None
    import_source: str = ""
    """The origin of `imported_sheet`. Empty for a Statwright file."""
    send_back_count: int = 0
    """After a GM sends the sheet back, only an approval posts it."""
    erasure_count: int = 0
    """The characters erased at the table before this draft, until a GM acknowledges them."""
    follows_unrolled_erasure: bool = False
    """Whether `erasure_count` includes a played character that had no dice."""
    rolled_details: frozendict[str, str] = frozendict()
    """Results from random tables by "<system id>: <label>". They survive a restart."""

    @property
    def has_rolled(self) -> bool:
        return self.scores is not None and bool(self.scores.rolls)

    @property
    def is_fixed_order(self) -> bool:
        """Whether each rolled score belongs to one stat, so that the player assigns none."""
        return self.method is not None and self.method.input_mode is InputMode.FIXED

    @property
    def sheet(self) -> Sheet:
        """The current sheet, without the results that are rolled on posting."""
        stat_scores = self.scores.assigned if self.scores else frozendict()
        return self.imported_sheet or Sheet(self.profile, stat_scores, self.level)

    def count_remaining_uses(self, ruling: Ruling) -> int:
        return sum(grant.remaining_uses for grant in self.grants if grant.kind is ruling)

    @property
    def d6_awaits_roll(self) -> bool:
        return any(grant.awaits_roll for grant in self.grants)

    @property
    def has_received_d6(self) -> bool:
        """Whether the current set of dice has received its single d6 grant."""
        for grant in reversed(self.grants):
            if grant.kind is Ruling.RESTART and grant.use_count:
                break
            if grant.kind is Ruling.D6 and not (grant.is_expired and grant.is_unused):
                return True
        return False


def describe_import(import_source: str) -> str:
    if import_source == PAPER_SOURCE:
        return "entered from paper"
    return f"imported from {import_source}" if import_source else "imported"


def get_stage(system: GameSystem, draft: Draft) -> DraftStage:
    if draft.imported_sheet:
        return DraftStage.PREVIEW
    if draft.method is None:
        return DraftStage.METHOD
    if draft.scores is None:
        return DraftStage.PREPARE
    if not draft.dice_final:
        return DraftStage.DICE
    if not draft.scores_confirmed:
        return DraftStage.ALLOCATION
    return get_stage_after_scores(system, draft)


def get_stage_after_scores(system: GameSystem, draft: Draft) -> DraftStage:
    missing_locations = _get_missing_locations(system, draft)
    if QuestionLocation.CARD in missing_locations:
        return DraftStage.CHOICES
    return DraftStage.FORM if missing_locations else DraftStage.PREVIEW


def find_missing_prerequisite(system: GameSystem, draft: Draft) -> QuestionLocation | None:
    """Return the first location with an unanswered question that must precede the dice, or None."""
    required_locations = (
        (QuestionLocation.FIRST, QuestionLocation.FORM)
        if system.file.creation.form_first
        else (QuestionLocation.FIRST,)
    )
    missing_locations = _get_missing_locations(system, draft)
    return next(
        (location for location in required_locations if location in missing_locations), None
    )


def _get_missing_locations(system: GameSystem, draft: Draft) -> set[QuestionLocation]:
    questions = build_questions(system, draft.sheet)
    return {question.location for question in questions if question.is_missing}


def list_manual_values(system: GameSystem, draft: Draft) -> tuple[str, ...]:
    """Return the values entered by the player rather than produced by the dice or the rules."""
    manual_values = sorted(map(str, draft.profile.bonuses))
    if draft.method and draft.method.input_mode is InputMode.MANUAL and draft.scores:
        stat_scores = draft.scores.assigned
        manual_values += [
            f"{stat} {stat_scores[stat]}"
            for stat in system.score_constraints.stats
            if stat in stat_scores
        ]
    return tuple(manual_values)


def needs_approval(system: GameSystem, draft: Draft, *, always_require_approval: bool) -> bool:
    return (
        always_require_approval
        or draft.imported_sheet is not None
        or draft.send_back_count > 0
        or count_relevant_erasures(system, draft) > 0
        or list_manual_values(system, draft) != draft.approved_values
    )


def count_relevant_erasures(system: GameSystem, draft: Draft) -> int:
    """Return `draft.erasure_count`, or 0 if only dice were erased and this sheet has none."""
    if draft.erasure_count and not (draft.has_rolled or draft.follows_unrolled_erasure):
        terms = build_terms(system, draft.profile, draft.level)
        if not any(dice.has_dice(term.parse_formula(system)) for term in terms):
            return 0
    return draft.erasure_count
