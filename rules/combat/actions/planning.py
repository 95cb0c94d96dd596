"""Turn an action and its targets into strikes, before any dice are rolled."""

from collections.abc import Iterator, Mapping, Sequence
from copy import replace
from dataclasses import dataclass
from itertools import cycle
from typing import NamedTuple

from rules.checks.condition_effects import ConditionEffects, collect_attack_effects
from rules.checks.formulas import parse_bonus, repeats_roll_dice
from rules.checks.lookup import get_named_check
from rules.checks.preparation import PreparedCheck, prepare_rule
from rules.combat.actions import damage
from rules.combat.actions.model import Amount, Attempt, StoredRoll, Strike
from rules.combat.participants import Participant
from rules.common.errors import UserError
from rules.common.text import format_count, index_spellings, normalize_name
from rules.dice.nodes import Number
from rules.game_system.action_schema import MAX_STRIKES
from rules.game_system.named_checks import get_attack_rule, is_difficulty_in_roll, uses_difficulty
from rules.rolls.model import AdvantageMode
from rules.sheet import action_index
from rules.sheet.actions import SheetAction

MAX_TARGETS = 25


@dataclass(frozen=True, slots=True)
class UseOptions:
    advantage_mode: AdvantageMode | None = None
    bonus: str = ""
    slot_level: int | None = None


class PreparedAttack(NamedTuple):
    check: PreparedCheck
    effects: ConditionEffects
    advantage_mode: AdvantageMode | None
    is_undecidable: bool
    """Whether the roll lacks the defence that its rule compares it with."""


class StrikeInputs(NamedTuple):
    """What the odds of one strike depend on."""

    attack: PreparedCheck | None
    damage: tuple[Amount, ...]


def index_participant_actions(participant: Participant) -> Mapping[str, SheetAction]:
    return action_index.index_actions(participant.evaluator, participant.creature)


def list_usable_actions(participant: Participant) -> list[SheetAction]:
    candidates = index_participant_actions(participant).values()
    return [action for action in candidates if not action.entry.is_extra]


def resolve_action(participant: Participant, input_text: str) -> SheetAction:
    return action_index.resolve_action(participant.evaluator, input_text, participant.creature)


def list_steps(
    actor: Participant, action: SheetAction, slot_level: int | None
) -> list[SheetAction]:
    """Return the action of each strike, in order."""
    steps = [action] * action.count_strikes(slot_level) if action.entry.has_effects else []
    available_actions = index_participant_actions(actor) if action.entry.includes else {}
    spellings = index_spellings(available_actions)
    for name in action.entry.includes:
        if (key := normalize_name(name)) not in spellings:
            raise UserError(f"{action.name} includes {name}, which {actor.name} doesn't have.")
        step = available_actions[spellings[key]]
        steps += [step] * step.count_strikes()
    return steps[:MAX_STRIKES]


def get_target_limit(action: SheetAction, steps: Sequence[SheetAction]) -> int:
    """Return how many targets a picker offers. 0 means that the action needs none."""
    if action.entry.targets == "self":
        return 0
    return MAX_TARGETS if any(step.entry.targets == "several" for step in steps) else len(steps)


def iter_strikes(
    steps: Sequence[SheetAction], target_indexes: Sequence[int], slot_level: int | None
) -> Iterator[tuple[SheetAction, Strike]]:
    """Yield each step's strike. One strike has every target, and several take them in turn."""
    if len(target_indexes) > MAX_TARGETS:
        raise UserError(f"An action takes {MAX_TARGETS} targets at most. Use it twice for more.")
    has_area = any(step.entry.targets == "several" for step in steps)
    if 1 < len(steps) < len(target_indexes) and not has_area:
        raise UserError(f"That reaches {format_count(len(steps), 'target')} at most. Name fewer.")
    all_indexes: Sequence[int | None] = target_indexes or [None]
    next_indexes = cycle(all_indexes)
    for step in steps:
        is_shared = len(steps) == 1 or step.entry.targets == "several"
        indexes = all_indexes if is_shared else [next(next_indexes)]
        yield step, replace(build_strike(step, slot_level), attempts=tuple(map(Attempt, indexes)))


def build_strike(action: SheetAction, slot_level: int | None) -> Strike:
    entry, save = action.entry, action.save
    return Strike(
        action.name,
        (),
        bind_damage(action, slot_level),
        tuple(
            Amount(StoredRoll.from_expression(expr))
            for expr in action.bind_amounts("healing", slot_level).values()
        ),
        save_check=save.check if save else "",
        save_difficulty=action.get_save_difficulty(),
        is_half_on_save=bool(save and save.is_half),
        condition=entry.condition or "",
        rounds=entry.rounds,
        resource=entry.resource or "",
        tags=action.tags,
    )


def bind_damage(
    action: SheetAction, slot_level: int | None, source: str = ""
) -> tuple[Amount, ...]:
    rules = action.evaluator.system.file.combat
    return (
        *(
            damage.create_damage(rules, damage_type, expr, source)
            for damage_type, expr in action.bind_amounts("damage", slot_level).items()
        ),
        *(
            Amount(StoredRoll.from_expression(expr), damage_type, source, is_save_damage=True)
            for damage_type, expr in action.bind_amounts("save_damage", slot_level).items()
        ),
    )


def prepare_attack(
    action: SheetAction, target: Participant | None, options: UseOptions, defence: int | None
) -> PreparedAttack:
    """Prepare the attack roll of `action` against `defence`, with both sides' conditions."""
    evaluator, system = action.evaluator, action.evaluator.system
    value, bonus_dice = action.attack_bonus
    bonuses = list(bonus_dice)
    rule, subject = get_attack_rule(system), None
    if action.attack_check:
        _, subject, rule, _ = get_named_check(evaluator, action.attack_check)
        bonuses += [Number(value)] * bool(value)
        value = evaluator.get_check_value(subject) if subject else 0
    if (bonus := parse_bonus(options.bonus, evaluator)) is not None:
        if repeats_roll_dice(system.parse_formula(rule.roll), options.bonus, bonus):
            raise UserError("The attack already rolls those dice. Give only what is added.")
        bonuses.append(bonus)
    effects = collect_attack_effects(
        evaluator, target.evaluator if target else None, action.tags, action.attack_check
    )
    is_defence_displayed = is_difficulty_in_roll(system, rule)
    needs_defence = uses_difficulty(system, rule)
    if not needs_defence or (is_defence_displayed and target and target.foe):
        defence = None
    is_undecidable = needs_defence and defence is None
    advantage_mode = effects.resolve_advantage(options.advantage_mode)
    check = prepare_rule(
        system,
        rule if rule.difficulty is None else rule.model_copy(update={"difficulty": None}),
        action.name,
        value,
        value_label=subject or "attack",
        score=evaluator.get_value(subject) if subject in system.file.stats else None,
        bonuses=[*effects.bonuses, *bonuses],
        advantage_mode=advantage_mode,
        difficulty=(rule.difficulty or 0) if is_undecidable and is_defence_displayed else defence,
        get_value=evaluator.get_value,
    )
    if check.rule is not rule:
        check = replace(check, rule=rule)
    return PreparedAttack(check, effects, advantage_mode, is_undecidable and is_defence_displayed)
