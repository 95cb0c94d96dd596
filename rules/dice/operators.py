"""Parse the operators that follow a dice term, such as `kh3` and `!`."""

import re
from copy import replace
from typing import Literal

from rules.dice import tokens
from rules.dice.arithmetic import get_infinite_loop_error
from rules.dice.cursor import Cursor
from rules.dice.errors import DiceError
from rules.dice.nodes import Clamp, Condition, CountSuccesses, Dice, Explode, Keep, Operator, Reroll
from rules.dice.tokens import COMMENT, OPERATOR, OPERATOR_WORD, RELATION, compile_pattern

_NEXT_OPERATOR_PATTERN = compile_pattern(f"(?: +(?={OPERATOR_WORD})(?!{COMMENT}))?({OPERATOR})")
_OPERATOR_PARTS_PATTERN = compile_pattern(rf"([a-z!]+)({RELATION}?)(\d*)")
_SPACED_CONDITION_PATTERN = compile_pattern(rf"({RELATION}) *")
_MIN_COMMON_DIE_SIDES = 4

_KEEP_ALIASES: dict[str, Literal["kh", "kl", "dh", "dl"]] = {
    **dict.fromkeys(("k", "kh"), "kh"),
    **dict.fromkeys(("d", "dl", "pl"), "dl"),
    **dict.fromkeys(("dh", "ph"), "dh"),
    "kl": "kl",
}
_IMPLIED_RELATIONS = {"ie": ">=", "ir": "<=", "t": ">=", "f": "<="}


def parse_operators(cursor: Cursor, dice: Dice) -> Dice:
    """Consume the operators at `cursor` and return `dice` with them appended."""
    operators_start = cursor.position
    operator_texts: list[str] = []  # As entered, so that a correction can reorder them.
    while match := cursor.consume_pattern(_NEXT_OPERATOR_PATTERN):
        keyword, relation, digits = _OPERATOR_PARTS_PATTERN.findall(match[1].lower())[0]
        condition = None
        if digits:
            relation = tokens.normalize_relation(relation) or _IMPLIED_RELATIONS.get(keyword, "=")
            condition = Condition(relation, cursor.parse_integer(digits))
        if keyword == "f":
            dice = _add_failure_condition(cursor, match.start(1), dice, condition)
            operator_texts[-1] += match[1]
            continue
        operator = _build_operator(keyword, condition)
        _check_ambiguity(cursor, match, dice)
        if isinstance(operator, Explode | CountSuccesses) and _has_operator(dice, type(operator)):
            raise cursor.build_error(
                "Dice take one explosion and one count of successes at most. Remove the second.",
                match.start(1),
            )
        # Counting can only come last, so its position in the input does not matter.
        index = len(dice.operators) - _has_operator(dice, CountSuccesses)
        operator_texts.insert(index, match[1])
        operators = (*dice.operators[:index], operator, *dice.operators[index:])
        if isinstance(operator, Reroll | Explode) and _has_operator(dice, Keep):
            raise _build_order_error(cursor, operators_start, match, operators, operator_texts)
        _check_effect(cursor, match, replace(dice, operators=dice.operators[:index]), operator)
        dice = Dice(dice.count, dice.sides, operators, dice.fudge)
    return dice


def _has_operator(dice: Dice, operator_type: type[Operator]) -> bool:
    return operator_type in map(type, dice.operators)


def _build_operator(keyword: str, condition: Condition | None) -> Operator:
    if keyword in _KEEP_ALIASES:
        return Keep(_KEEP_ALIASES[keyword], condition.number if condition else 1)
    if condition is None or keyword in ("!", "!!", "!o", "ie"):
        return Explode(condition, once=keyword == "!o", compound=keyword == "!!")
    if keyword in ("t", "cs"):
        return CountSuccesses(condition)
    if keyword in ("mi", "ma", "min", "max"):
        return Clamp("mi" if keyword.startswith("mi") else "ma", condition.number)
    return Reroll(condition, once=keyword == "ro")


def _add_failure_condition(
    cursor: Cursor, start: int, dice: Dice, failure: Condition | None
) -> Dice:
    match dice.operators:
        case (*preceding_operators, CountSuccesses(success, None)):
            return replace(dice, operators=(*preceding_operators, CountSuccesses(success, failure)))
    raise cursor.build_error("Failures come once, straight after the successes: 5d10t7f1.", start)


def _check_ambiguity(cursor: Cursor, match: re.Match[str], dice: Dice) -> None:
    """Raise DiceError if the operator in `match` has two likely meanings after `dice`."""
    token, (start, end) = match[1].lower(), match.span()
    is_die = token[0] == "d" and token[1:].isdigit() and int(token[1:]) >= _MIN_COMMON_DIE_SIDES
    if is_die and start != match.start(1):
        raise cursor.build_error(
            f"{token} could be a die or a number of dice to drop.",
            match.start(1),
            cursor.build_correction(start, end, f"+{token}", "to add a die"),
            cursor.build_correction(start, end, f"dl{token[1:]}", "to drop dice"),
        )
    if token.startswith("cs") and dice.count == 1:
        raise cursor.build_error(
            "On one die, cs could mark a critical hit or count a success.",
            match.start(1),
            cursor.build_correction(start, end, "", "for the plain roll"),
        )
    if token.startswith("!="):
        raise cursor.build_error(
            "There is no “not equal”.",
            match.start(1),
            cursor.build_correction(start, end, f"!{token[2:]}", "to explode on that face"),
        )
    is_bare_explosion = token[0] == "!" and not token[-1].isdigit()
    if is_bare_explosion and (relation := cursor.peek_pattern(_SPACED_CONDITION_PATTERN)):
        raise cursor.build_error(
            f"{relation[1]} could name the faces that explode or test the total.",
            match.start(1),
            cursor.build_correction(*relation.span(), relation[1], "to explode on those faces"),
            cursor.build_correction(*relation.span(), f" {relation[1]} ", "to compare the total"),
        )


def _get_stage(operator: Operator) -> int:
    return 2 if isinstance(operator, CountSuccesses) else 1 if isinstance(operator, Keep) else 0


def _build_order_error(
    cursor: Cursor,
    operators_start: int,
    match: re.Match[str],
    operators: tuple[Operator, ...],
    operator_texts: list[str],
) -> DiceError:
    pairs = sorted(
        zip(operators, operator_texts, strict=True), key=lambda pair: _get_stage(pair[0])
    )
    reordered_text = "".join(text for _, text in pairs)
    return cursor.build_error(
        "Re-rolls and explosions come before keeping.",
        match.start(1),
        cursor.build_correction(operators_start, match.end(), reordered_text, "instead"),
    )


def _check_effect(cursor: Cursor, match: re.Match[str], dice: Dice, operator: Operator) -> None:
    """Raise DiceError if `operator` would apply to none of `dice` or to all of them."""
    token, start = match[1].lower(), match.start(1)
    if isinstance(operator, Keep):
        if operator.count == 0:
            raise cursor.build_error("Keep or drop at least one die, as in 4d6kh3.", start)
        extended_dice = replace(dice, operators=(*dice.operators, operator))
        if not isinstance(dice.count, int) or extended_dice.count_kept_dice(dice.count):
            return
        if token[1:].isdigit():
            correction = cursor.build_correction(*match.span(), f"+{token}", "to add a die")
            raise cursor.build_error("That would drop every die.", start, correction)
        if not any(isinstance(other, Explode) and not other.compound for other in dice.operators):
            raise cursor.build_error("That would drop every die. Drop fewer, or roll more.", start)
    elif isinstance(operator, Reroll | Explode) and isinstance(dice.sides, int):
        faces = dice.get_faces(dice.sides)
        if operator.condition and not dice.operators and not operator.condition.filter_faces(faces):
            raise cursor.build_error(
                f"No face of this die sets off {token}. Note that < and > are strict, and that "
                "comparing the total takes a space before the sign.",
                start,
            )
        if error_message := get_infinite_loop_error(operator, faces):
            raise cursor.build_error(error_message, start)
