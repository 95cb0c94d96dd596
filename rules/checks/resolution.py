"""Resolve checks by the rules in the system file."""

import re
from collections.abc import Sequence
from copy import replace
from dataclasses import dataclass

from rules import dice
from rules.checks.condition_effects import ConditionEffects, collect_check_effects
from rules.checks.formulas import parse_bonus, repeats_roll_dice
from rules.checks.lookup import INITIATIVE_LABEL, get_named_check, resolve_check_name
from rules.checks.outcomes import evaluate_check
from rules.checks.preparation import PreparedCheck, prepare_rule
from rules.common.errors import UserError
from rules.rolls.model import CheckParameters, CheckResult, RollMetadata
from rules.rolls.recorder import RollRecorder
from rules.sheet.evaluator import SheetEvaluator

__all__ = [
    "INITIATIVE_LABEL",
    "RolledCheck",
    "build_check_metadata",
    "format_check_title",
    "prepare_check",
    "roll_check",
    "roll_prepared_check",
]

_ROLL_SUFFIX_PATTERN = re.compile(r"\b(?:check|test|roll|throw|save|attack)$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class RolledCheck:
    check: PreparedCheck
    result: dice.RollResult
    check_result: CheckResult

    @property
    def name(self) -> str:
        return self.check.name

    @property
    def expr(self) -> dice.Expr:
        return self.result.expr


def roll_check(
    evaluator: SheetEvaluator, check: CheckParameters, recorder: RollRecorder
) -> RolledCheck:
    return roll_prepared_check(prepare_check(evaluator, check), recorder)


def roll_prepared_check(check: PreparedCheck, recorder: RollRecorder) -> RolledCheck:
    result = recorder.roll_expression(check.expr, check.name)
    return RolledCheck(check, result, evaluate_check(check, result))


def build_check_metadata(check: CheckParameters, rolled_check: RolledCheck) -> RollMetadata:
    return RollMetadata(
        title=format_check_title(rolled_check.name) + rolled_check.check.title_suffix,
        notation=dice.format_notation(rolled_check.expr),
        check=replace(check, name=rolled_check.name),
        check_result=rolled_check.check_result,
        pass_condition=rolled_check.check.rule.passes,
    )


def format_check_title(name: str) -> str:
    return name if _ROLL_SUFFIX_PATTERN.search(name) else f"{name} check"


def prepare_check(
    evaluator: SheetEvaluator,
    check: CheckParameters,
    extra_bonuses: Sequence[dice.Expr] = (),
    effects: ConditionEffects | None = None,
) -> PreparedCheck:
    """Find the rule for `check` and substitute the sheet's values, or raise `UserError`.

    `effects` replaces the effects of the sheet's conditions on a plain check, as for an attack.
    """
    system = evaluator.system
    name, subject, rule, _ = get_named_check(evaluator, resolve_check_name(evaluator, check.name))
    effects = effects or collect_check_effects(evaluator, name)
    bonus = parse_bonus(check.bonus, evaluator)
    prepared_check = prepare_rule(
        system,
        rule,
        name,
        evaluator.get_check_value(subject) if subject else 0,
        value_label=subject or "",
        score=evaluator.get_value(subject) if subject in system.file.stats else None,
        bonuses=[*effects.bonuses, *extra_bonuses, *([] if bonus is None else [bonus])],
        advantage_mode=effects.resolve_advantage(check.advantage_mode),
        difficulty=check.difficulty,
        get_value=evaluator.get_value,
    )
    if bonus is not None and repeats_roll_dice(system.parse_formula(rule.roll), check.bonus, bonus):
        raise UserError(
            "The check already rolls those dice, so that bonus would roll them twice. Give only"
            f" what is added, such as 2. To add them all the same, write +{check.bonus.strip()}."
        )
    return replace(
        prepared_check,
        title_suffix=effects.format_suffix(check.advantage_mode),
        is_automatic_failure=bool(effects.failures),
    )
