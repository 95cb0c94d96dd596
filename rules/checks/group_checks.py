"""Group checks: one check that a GM requests from a party whose games may differ."""

from collections.abc import Sequence
from contextlib import suppress
from copy import replace
from dataclasses import dataclass
from typing import Annotated, ClassVar

from pydantic import Field

from rules.checks import lookup, resolution
from rules.checks.preparation import PreparedCheck
from rules.common.errors import UserError
from rules.common.text import normalize_name, resolve_name
from rules.game_system.named_checks import do_dice_depend_on_difficulty
from rules.rolls.model import CheckParameters, CheckResult
from rules.sheet.evaluator import SheetEvaluator


@dataclass(frozen=True, slots=True)
class GroupCheckResponse:
    character_id: int
    roll_number: int
    result: Annotated[CheckResult, Field(alias="verdict")]
    """Stored here because a roll against a secret difficulty is logged without its result."""


@dataclass(frozen=True, slots=True)
class GroupCheck:
    KIND: ClassVar[str] = "call"

    id: int
    gm_id: int
    check: CheckParameters
    input_name: Annotated[str, Field(alias="typed")]
    """The normalized name that the GM entered.

    One abbreviation can mean different stats in different games.
    """
    secret: bool = False
    closed: bool = False
    responses: Annotated[tuple[GroupCheckResponse, ...], Field(alias="answers")] = ()

    def resolve_check(self, evaluator: SheetEvaluator) -> CheckParameters | None:
        """Return the check as `evaluator`'s sheet names it, or None if the sheet lacks it."""
        spellings = lookup.get_check_spellings(evaluator)
        name = spellings.get(normalize_name(self.check.name)) or spellings.get(self.input_name)
        return replace(self.check, name=name) if name else None


def build_group_check(
    group_check_id: int,
    gm_id: int,
    requested_check: CheckParameters,
    party: Sequence[SheetEvaluator],
    *,
    secret: bool,
) -> GroupCheck:
    """Build a group check.

    Raise `UserError` if no sheet has the check, or one of their games cannot roll it.
    """
    name = _resolve_check_name(requested_check.name, party)
    group_check = GroupCheck(
        group_check_id,
        gm_id,
        replace(requested_check, name=name),
        normalize_name(requested_check.name),
        secret,
    )
    for evaluator in party:
        if check := group_check.resolve_check(evaluator):
            resolution.prepare_check(evaluator, check)
    return group_check


def _resolve_check_name(input_text: str, party: Sequence[SheetEvaluator]) -> str:
    spellings = {
        key: name
        for evaluator in reversed(party)
        for key, name in lookup.get_check_spellings(evaluator).items()
    }
    try:
        return resolve_name(input_text, spellings, "stat or trait in the party")
    except UserError:
        matches = set()
        evaluators_by_system = {evaluator.system: evaluator for evaluator in party}
        for evaluator in evaluators_by_system.values():
            with suppress(UserError):
                matches.add(lookup.resolve_check_name(evaluator, input_text))
        if len(matches) != 1:
            raise
        return matches.pop()


def can_dice_reveal_difficulty(check: PreparedCheck) -> bool:
    """Return whether a check formula uses the difficulty, such as for a target face."""
    return do_dice_depend_on_difficulty(check.system, check.rule)
