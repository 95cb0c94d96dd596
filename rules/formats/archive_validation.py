"""Check that the values in a table archive, which can be edited, are safe to store and to show.

Each function raises `ValueError` or `UserError`, or the error that showing the value would raise.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from datetime import timedelta
from typing import NamedTuple, get_args

from rules.character.model import Character, CharacterStatus
from rules.combat import foes
from rules.combat.initiative import MAX_COMBATANTS, Foe, InitiativeOrder
from rules.formats.character_file import validate_sheet_limits
from rules.game_system.check_schema import CheckRule
from rules.game_system.field_types import MAX_NUMBER
from rules.game_system.schema import MAX_LEVEL
from rules.rolls import hash_chain
from rules.rolls.hash_chain import Disclosure, Period, SeedKind
from rules.rolls.model import Roll
from rules.rolls.replay import replay_roll
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import Sheet
from rules.sheet.printout_builder import build_printout
from rules.table import house_methods, settings_changes
from rules.table.model import Table
from rules.table.settings_changes import IntegerSetting
from rules.validation.playability import validate_method

_FINGERPRINT_PATTERN, _DIGEST_PATTERN = re.compile(r"[0-9a-f]{16}"), re.compile(r"[0-9a-f]{64}")
_PASS_CONDITIONS = get_args(CheckRule.model_fields["passes"].annotation)


def validate_settings(table: Table) -> None:
    for setting in IntegerSetting:
        # A later upload can lower a game's highest level below the starting level.
        is_level = setting is IntegerSetting.STARTING_LEVEL
        max_value = MAX_LEVEL if is_level else settings_changes.get_max_value(table, setting)
        value = getattr(table.house_rules, setting)
        if value is not None and not 1 <= value <= max_value:
            raise ValueError(f"“{setting}” is {value}, outside 1 to {max_value}")
    if table.fixed_game:
        methods = table.get_extra_methods(table.fixed_game)
        if len(methods) > house_methods.MAX_EXTRA_METHODS:
            raise ValueError(f"it has over {house_methods.MAX_EXTRA_METHODS} house methods")
        for method in methods.values():
            validate_method(table.fixed_game, method)


def validate_character(character: Character) -> None:
    status, draft = character.status, character.draft
    is_posted = status in (CharacterStatus.LIVING, CharacterStatus.RETIRED)
    if is_posted != (character.posted_sheet is not None):
        raise ValueError(f"the sheet does not fit the status “{status}”")
    if character.active and status is not CharacterStatus.LIVING:
        raise ValueError(f"an active character has the status “{status}”")
    if not all(1 <= level <= MAX_LEVEL for level in (character.sheet.level, draft.level)):
        raise ValueError(f"a level is outside 1 to {MAX_LEVEL}")
    if is_posted or draft.imported_sheet:
        validate_sheet_limits(character.sheet)
        build_printout(SheetEvaluator(character.system, character.sheet), "", "")
    elif status is CharacterStatus.DRAFT:
        if draft.method and draft.method not in character.system.file.methods.values():
            validate_method(character.system, draft.method)
        _ = character.stage


def validate_card_state(value: object) -> None:
    """Validate each sheet, foe and initiative order that is nested in `value`."""
    if isinstance(value, Sheet):
        validate_sheet_limits(value)
    elif isinstance(value, Foe):
        _validate_foe(value)
    elif isinstance(value, InitiativeOrder):
        _validate_order(value)
    children: Iterable[object] = ()
    if is_dataclass(value):
        children = [getattr(value, field.name) for field in fields(value)]
    elif isinstance(value, Mapping):
        children = value.values()
    elif isinstance(value, tuple | list):
        children = value
    for child in children:
        validate_card_state(child)


def _validate_foe(foe: Foe) -> None:
    foes.parse_name(foe.name)
    if not all(0 <= (value or 0) <= MAX_NUMBER for value in (foe.hit_points, foe.maximum)):
        raise ValueError(f"the hit points of {foe} are outside 0 to {MAX_NUMBER:,}")


def _validate_order(order: InitiativeOrder) -> None:
    if len(order.combatants) > MAX_COMBATANTS:
        raise ValueError(f"a fight has over {MAX_COMBATANTS} combatants")
    if len({combatant.id for combatant in order.combatants}) < len(order.combatants):
        raise ValueError("a combatant appears twice")


def validate_period(period: Period) -> None:
    if period.unproven_fingerprint is None:
        has_valid_seeds = len(period.seed) == len(hash_chain.FIXED_SEED) and (
            period.secret_seed is None or hash_chain.derive_seed(period.secret_seed) == period.seed
        )
        max_disclosure = period.max_disclosure
    else:
        has_valid_seeds = not period.seed and period.secret_seed is None
        max_disclosure = Disclosure.FINGERPRINT
    if not has_valid_seeds or period.disclosure > max_disclosure:
        raise ValueError(f"period {period.number} has a missing or altered seed")
    if not (
        _FINGERPRINT_PATTERN.fullmatch(period.fingerprint)
        and _DIGEST_PATTERN.fullmatch(period.digest)
    ):
        raise ValueError(f"period {period.number} has a malformed fingerprint or digest")


def validate_roll(roll: Roll) -> None:
    expected_hash = hash_chain.hash_roll(
        roll.salt, roll.interaction_id, roll.notation_version, roll.dice, roll.parts
    )
    if roll.hash != expected_hash or not all(1 <= face <= sides for sides, face in roll.dice):
        raise ValueError(f"roll {roll.number} was altered: it does not match its hash")
    metadata = roll.metadata
    has_target = metadata.check_result is not None and metadata.check_result.target is not None
    if (
        "|" in roll.salt
        or roll.created_at.utcoffset() != timedelta(0)
        or (metadata.row_text and not roll.parts)
        or (has_target and metadata.pass_condition not in _PASS_CONDITIONS)
    ):
        raise ValueError(f"roll {roll.number} has a malformed salt, time or caption")
    replay_roll(roll)


class RollLink(NamedTuple):
    """The fields of a roll that tie it to its period's hash chain."""

    number: int
    period: int
    fingerprint: str
    hash: str
    interaction_id: int
    seed_kind: SeedKind

    @classmethod
    def from_roll(cls, roll: Roll) -> RollLink:
        return cls(*(getattr(roll, name) for name in cls._fields))


class RollChainValidator:
    """Checks that rolls, supplied in order, are exactly those of `periods`."""

    def __init__(self, periods: list[Period]) -> None:
        next_roll_number = 1
        for number, period in enumerate(periods, start=1):
            if (period.number, period.first_roll) != (number, next_roll_number):
                raise ValueError(f"period {number} is missing or out of order")
            next_roll_number = period.next_roll_number
        self._expected_roll_count = next_roll_number - 1
        self._expected_rolls = (
            (period, number) for period in periods for number in period.roll_numbers
        )
        self._digest = hash_chain.EMPTY_DIGEST
        self._interaction_ids: set[int] = set()

    @property
    def roll_count(self) -> int:
        return len(self._interaction_ids)

    def add_rolls(self, links: Iterable[RollLink]) -> None:
        for link in links:
            period, number = next(self._expected_rolls, (None, 0))
            if period is None or link[:3] != (number, period.number, period.fingerprint):
                raise ValueError(f"roll {link.number} is out of order, or not of its period")
            if link.seed_kind is SeedKind.FIXED and number != period.first_roll:
                raise ValueError(f"roll {number} uses the fixed seed, but is not a period's first")
            if link.interaction_id in self._interaction_ids:
                raise ValueError(f"roll {number} reuses an interaction id")
            self._interaction_ids.add(link.interaction_id)
            self._digest = hash_chain.extend_digest(self._digest, number, link.hash)
            if number + 1 == period.next_roll_number:
                if self._digest != period.digest:
                    raise ValueError(f"the rolls of period {period.number} do not give its digest")
                self._digest = hash_chain.EMPTY_DIGEST

    def require_complete(self) -> None:
        if self.roll_count != self._expected_roll_count:
            raise ValueError(f"roll {self.roll_count + 1} is missing")
