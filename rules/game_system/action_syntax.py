"""Parse the text fields of an action, which a system file and /action add write alike."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from rules import dice
from rules.common.errors import UserError
from rules.common.text import normalize_name, normalize_whitespace
from rules.dice.nodes import Chain, Labelled, list_terms, negate_expression
from rules.game_system.caching import cache_per_system
from rules.game_system.named_checks import list_additional_checks
from rules.game_system.system import GameSystem

_SAVE_FILLER_WORDS = frozenset({"save", "saving", "throw", "check", "vs", "vs."})
_HALF_PATTERN = re.compile(r"(?:^|[ ,;]+)\(?(?:for )?half(?: damage)?\)?$", re.IGNORECASE)
_LEADING_DIFFICULTY_PATTERN = re.compile(r"(?:dc ?)?(\d+) (.+)", re.IGNORECASE)
_DIFFICULTY_PREFIX_PATTERN = re.compile(r"^dc ?(?=\d)", re.IGNORECASE)
_LEADING_AMOUNT_PATTERN = re.compile(r"(\d+) (.+)")


class Save(NamedTuple):
    check: str
    difficulty: str
    """A formula. Empty leaves the difficulty to the check's rule."""
    is_half: bool


@cache_per_system
def index_check_spellings(system: GameSystem) -> frozendict[str, str]:
    file = system.file
    resources = {name: resource for name, resource in file.resources.items() if resource.checkable}
    return frozendict(system.filter_spellings(file.stats, file.traits, resources)) | {
        normalize_name(spelling): check.name
        for check in list_additional_checks(system)
        for spelling in (check.name, *check.aliases)
    }


def parse_save(system: GameSystem, text: str) -> Save:
    """Parse `DEX 15 half` or `DC 15 Dexterity`. `DEX` selects the check `DEX save`, if any."""
    text, half_count = _HALF_PATTERN.subn("", normalize_whitespace(text))
    if match := _LEADING_DIFFICULTY_PATTERN.fullmatch(text):
        text = f"{match[2]} {match[1]}"
    spellings = index_check_spellings(system)
    for name, remainder in _split_after_each_word(text):
        if check := spellings.get(f"{name} save") or spellings.get(name):
            words = remainder.split()
            while words and words[0].lower() in _SAVE_FILLER_WORDS:
                words.pop(0)
            return Save(check, _DIFFICULTY_PREFIX_PATTERN.sub("", " ".join(words)), half_count > 0)
    raise UserError(
        "A save starts with the check that the target rolls, as in"
        f" “{system.get_short_name(next(iter(system.file.stats)))} 15 half”."
    )


def parse_cost(text: str, spellings: Mapping[str, str]) -> tuple[str, str] | None:
    """Return the name and the amount's formula in `Ki 1`, `1 Ki` or `Ki`.

    Return None if `text` has no name in `spellings`.
    """
    text = normalize_whitespace(text)
    for name, amount in _split_after_each_word(text):
        if name in spellings:
            return spellings[name], amount or "1"
    match = _LEADING_AMOUNT_PATTERN.fullmatch(text)
    if match and (name := normalize_name(match[2])) in spellings:
        return spellings[name], match[1]
    return None


def split_by_damage_type(expr: dice.Expr) -> dict[str, dice.Expr]:
    """Group the terms of the unbound sum `expr` by label, which is the normalized damage type.

    An unlabelled term has the type of the nearest label before it, or else of the first label, as
    in `1d8 + 3[slashing]`. Leading dice stay untyped before labelled dice: `1d8 + 1d6[fire]`.
    """
    terms = list_terms(expr)
    first_labelled = next((term for _, term in terms if isinstance(term, Labelled)), None)
    damage_type = first_labelled.label if first_labelled else ""
    if first_labelled and dice.has_dice(first_labelled) and dice.has_dice(terms[0][1]):
        damage_type = ""
    groups: dict[str, list[tuple[str, dice.Expr]]] = {}
    for sign, term in terms:
        damage_type = term.label if isinstance(term, Labelled) else damage_type
        operand = term.operand if isinstance(term, Labelled) else term
        groups.setdefault(normalize_name(damage_type), []).append((sign, operand))
    return {damage_type: join_terms(group) for damage_type, group in groups.items()}


def join_terms(terms: list[tuple[str, dice.Expr]]) -> dice.Expr:
    """Return the sum of the (sign, operand) pairs in `terms`, which must not be empty."""
    (sign, operand), *rest = terms
    first = negate_expression(operand) if sign == "-" else operand
    return Chain(first, tuple(rest)) if rest else first


def _split_after_each_word(text: str) -> Iterator[tuple[str, str]]:
    """Yield each normalized prefix of `text` with the remainder, the longest prefix first."""
    words = text.split()
    for length in range(len(words), 0, -1):
        yield normalize_name(" ".join(words[:length]).rstrip(":,")), " ".join(words[length:])
