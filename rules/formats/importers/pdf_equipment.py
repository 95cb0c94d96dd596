"""Read the attacks and items of a fillable character sheet."""

import re
from collections.abc import Iterator

from rules.common.line_parsing import normalize_symbols
from rules.formats.importers.pdf_fields import PdfForm
from rules.formats.importers.record import (
    AttackRecord,
    CharacterRecord,
    ItemRecord,
    clean_name,
)

_DAMAGE_PATTERN = re.compile(
    r"(\d{0,2}d\d{1,3})? *(?:([-+]?) *(\d{1,3}))?[ ,/]*\(?([a-z]*)\.?\)?", re.IGNORECASE
)
_QUANTITY_PATTERNS = (
    re.compile(r"(?P<count>\d{1,6}) ?[x×]? (?!ft|feet|foot|days?\b)(?P<name>.+)"),
    re.compile(r"(?P<name>.+?) (?:\([x×]?|[x×] ?)(?P<count>\d{1,6})\)?"),
)
# A comma is no separator in parentheses, in a number, or in a name such as "Crossbow, light".
_ITEM_SEPARATOR_PATTERN = re.compile(
    r"[\r\n;]|,(?![^()]{0,60}\)|\d{3}\b"
    r"| ?(?:light|heavy|hand|hooded|hempen|silk|common)\b ?(?:[,(\r\n]|$))",
    re.IGNORECASE,
)
_DAMAGE_TYPE_ABBREVIATIONS = ("bludgeoning", "piercing", "slashing")


def read_attacks(record: CharacterRecord, form: PdfForm) -> None:
    omitted_names = []
    for number in range(1, 7):
        name = clean_name(form.get_text("Wpn Name" if number == 1 else f"Wpn Name {number}"))
        bonus_text = normalize_symbols(form.get_text(f"Wpn{number} AtkBonus")).replace(" ", "")
        damage_text = normalize_symbols(form.get_text(f"Wpn{number} Damage")[:100])
        damage = _DAMAGE_PATTERN.fullmatch(damage_text)
        if not (
            name and damage and (damage[1] or damage[3]) and re.fullmatch(r"[-+]?\d\d?", bonus_text)
        ):
            omitted_names.append(name)
            continue
        word = damage[4].lower()
        damage_type = next(
            (kind for kind in _DAMAGE_TYPE_ABBREVIATIONS if word and kind.startswith(word)), word
        )
        record.attacks.append(
            AttackRecord(
                name,
                (damage[1] or "").lower(),
                damage_type,
                attack_bonus=int(bonus_text),
                damage_bonus=int(f"{damage[2] or ''}{damage[3] or 0}"),
            )
        )
    omitted_names.append("the notes below the attacks" * bool(form.get_text("AttacksSpellcasting")))
    record.add_note("Attacks left out (use /action add)", omitted_names)


def iter_items(form: PdfForm) -> Iterator[ItemRecord]:
    for number, text in form.iter_numbered_fields("eqname"):
        yield ItemRecord(clean_name(text), form.find_number(f"Eq Qty{number}") or 1)
    for line in _ITEM_SEPARATOR_PATTERN.split(form.get_text("Equipment")):
        name = clean_name(line.strip(" -*•."))
        match = next(
            filter(None, (pattern.fullmatch(name) for pattern in _QUANTITY_PATTERNS)), None
        )
        yield ItemRecord(match["name"], int(match["count"])) if match else ItemRecord(name)
