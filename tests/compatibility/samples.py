"""Synthetic values for `make_fixtures`, built from type annotations so that no field is missed."""

from copy import replace
from dataclasses import fields, is_dataclass
from datetime import UTC, datetime
from enum import Enum
from itertools import count
from types import NoneType, UnionType
from typing import Annotated, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel

from rules.fairness.dice_source import SeededDiceSource
from rules.game_system.loader import load_bundled_systems
from rules.game_system.system import GameSystem
from rules.rolls.recorder import RollRecorder
from rules.sheet.answers import apply_answers
from rules.sheet.bonuses import parse_bonuses
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.growth import apply_level_up, resolve_pending_terms
from rules.sheet.model import Profile, Sheet
from rules.sheet.point_allocation import list_point_targets
from rules.sheet.questions import build_questions

# Validators constrain these models, so their values are explicit.
METHOD_VALUES = {
    "roll": {"dice": "4d6kh3", "dice_for": {"Strength": "2d6 + 6"}, "assign": True},
    "array": {"scores": [15, 12, 9]},
    "pool": {"count": 6, "sides": 10, "rerolls": True},
    "point-buy": {"points": 27, "costs": {8: 0, 9: 1}},
    "manual": {},
}
_counter = count(101)


def create_sample(annotation, variant=0):
    """Return a value with no default in any field. `variant` selects union and enum members."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return create_sample(arguments[0], variant)
    if origin in {Union, UnionType}:
        members = [member for member in arguments if member is not NoneType]
        return create_sample(members[variant % len(members)], variant)
    if origin is tuple and ... not in arguments:
        return tuple(create_sample(member, variant) for member in arguments)
    if origin in {tuple, list}:
        return origin(create_sample(arguments[0], variant + offset) for offset in range(2))
    if origin:
        size = len(METHOD_VALUES) if len(get_args(arguments[1])) > 2 else 1
        return origin(
            {
                create_sample(arguments[0]): create_sample(arguments[1], index)
                for index in range(size)
            }
        )
    return _create_instance(annotation, variant)


def _create_instance(cls, variant):
    number = next(_counter)
    constants = {
        bool: True,
        int: number,
        float: number / 4096,
        str: f"Zoë {number}",
        datetime: datetime.fromtimestamp(number, UTC),
        GameSystem: load_bundled_systems()["fifth"],
    }
    if cls in constants:
        return constants[cls]
    if issubclass(cls, Enum):
        return list(cls)[variant % len(cls)]
    if issubclass(cls, BaseModel):
        texts = {key: create_sample(str) for key in ("name", "hint", "house")}
        return cls.model_validate(texts | METHOD_VALUES[cls.model_fields["kind"].default])
    hints = get_type_hints(cls)
    names = [field.name for field in fields(cls)] if is_dataclass(cls) else cls._fields
    return cls(**{name: create_sample(hints[name], variant) for name in names})


def create_profile(system, index):
    """Answer each multiple-choice question with the options from `index` on."""
    profile = Profile(f"Sample {index}")
    while question := next(
        (
            item
            for item in build_questions(system, Sheet(profile, frozendict()))
            if item.options and not item.answers
        ),
        None,
    ):
        options = list(question.options) * (index + 2)
        selected = options[index : index + question.count]
        profile = apply_answers(system, Sheet(profile, frozendict()), {question.label: selected})
    other_names = {key: "Custom" for key, value in profile.details.items() if value == "Other"}
    bonuses = ()
    if system.file.creation.typed_bonuses and index % 2:
        stat, resource = next(iter(system.file.stats)), next(iter(system.file.resources))
        bonuses = parse_bonuses(system, f"Juggling ({stat}) +2, {resource} 3/1")
    return replace(profile, other_names=frozendict(other_names), bonuses=bonuses)


def create_sheets(system):
    """Yield sheets that together select every option of each detail, at levels 1 to 5."""
    file = system.file
    for index in range(1 + max(len(detail.options) for detail in file.details.values())):
        scores = {stat: 8 + (index + 3 * n) % 9 for n, stat in enumerate(file.stats)}
        recorder = RollRecorder(SeededDiceSource(b"fixture", index))
        sheet = resolve_pending_terms(
            system, Sheet(create_profile(system, index), frozendict(scores)), recorder
        )
        for _ in range(index % 5 if file.levels else 0):
            sheet = apply_level_up(system, sheet, recorder)
        if index % 2:
            numbers = SheetEvaluator(system, sheet)
            kinds = [kind for kind in file.points if numbers.get_remaining_points(kind)]
            sheet = replace(
                sheet,
                placed=frozendict(
                    {kind: frozendict({list_point_targets(numbers, kind)[0]: 1}) for kind in kinds}
                ),
                adjusted=frozendict({next(iter(scores)): 1}),
                set_values=frozendict(
                    {name: 17 for name, value in file.values.items() if value.settable}
                ),
                spent=frozendict.fromkeys(file.resources, 2),
            )
        yield sheet
