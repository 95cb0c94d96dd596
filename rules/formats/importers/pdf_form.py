"""Read the official fillable 5e character sheet, and the PDF that D&D Beyond exports."""

import re
from collections.abc import Iterator
from copy import replace
from itertools import islice

from rules.common.errors import UserError
from rules.formats.importers.pdf_equipment import iter_items, read_attacks
from rules.formats.importers.pdf_fields import ADVICE, PdfForm, extract_fields
from rules.formats.importers.record import (
    BACKSTORY,
    COINS,
    EXPERTISE_RANK,
    HALF_RANK,
    SAVE_STATS,
    SKILL_STATS,
    SLOT_NAMES,
    STATS,
    CharacterRecord,
    ClassRecord,
    SpellRecord,
    clean_name,
)
from rules.sheet.model import TRAINED_RANK

SOURCE = "a fillable PDF"
_CLASS_LEVEL_PATTERN = re.compile(r"(\d+)(?:st|nd|rd|th)?\b")
_LEVEL_WORD_PATTERN = re.compile(r"\b(?:level|lvl|lv)(?![a-z])\.?", re.IGNORECASE)
_SAVE_CHECKBOXES = (11, 18, 19, 20, 21, 22)
_FIRST_SKILL_CHECKBOX = 23
_FIRST_SLOT_FIELD = 19
_CANTRIP_FIELDS = frozenset(map(str, (1014, *range(1016, 1023))))
_MAX_FORM_SPELLS = 300
_RANKS_BY_MARK = frozendict({"E": EXPERTISE_RANK, "H": HALF_RANK})
_MAX_FEATURE_NAME_LENGTH = 40


def read_pdf_form(data: bytes) -> CharacterRecord:
    form = PdfForm(extract_fields(data))
    if not form.fields:
        raise UserError(f"That PDF has no form fields, so it is a printed copy or a scan. {ADVICE}")
    if not {"str", "dex", "charactername"} <= form.fields.keys():
        raise UserError(
            f"That PDF's fields aren't those of a character sheet that I know. {ADVICE}"
        )
    if not any(form.fields.values()):
        raise UserError("That character sheet is blank. Fill it in, save it, and send it again.")
    name = clean_name(form.get_text("CharacterName", "CharacterName 2"))
    record = CharacterRecord(SOURCE, name, [], _read_scores(form), has_all_ranks=False)
    _read_classes(record, form)
    record.details = {
        label: clean_name(form.get_text(label)) for label in ("Race", "Background", "Alignment")
    }
    _read_traits(record, form)
    _read_numbers(record, form)
    read_attacks(record, form)
    _read_spells(record, form)
    record.items = list(iter_items(form))
    _read_features(record, form)
    record.add_note("Not numbers, so left out", form.unreadable_names)
    return record


def _read_scores(form: PdfForm) -> dict[str, int]:
    scores = {}
    for stat in STATS:
        names = (stat[:3].upper(), f"{stat[:3].upper()}mod")
        # Users swap the two fields. A score is unsigned, and always exceeds its modifier.
        numbers = [
            number
            for name in names
            if (number := form.find_number(name)) and form.get_text(name)[0].isdecimal()
        ]
        if not numbers:
            raise UserError(f"That sheet has no {stat} score. Fill it in, and send it again.")
        scores[stat] = max(numbers)
    return scores


def _read_classes(record: CharacterRecord, form: PdfForm) -> None:
    """Parse "Fighter 3 / Wizard 2", "Level 5 Rogue (Thief)" and "3rd-level bard"."""
    text = _LEVEL_WORD_PATTERN.sub(" ", form.get_text("ClassLevel")[:200])
    parts = re.split(r"[/|;&+\n]|(?<=\d) *,(?= *[^\W\d])", text)
    if len(_CLASS_LEVEL_PATTERN.findall(text)) <= 1:
        has_levels_apart = len([part for part in parts if re.search(r"[^\W\d]", part)]) > 1
        parts = parts if has_levels_apart else [text]
    elif len(parts) == 1:
        parts = re.findall(r"\D+\d+" if text.strip()[0].isalpha() else r"\d+\D+", text)
    hit_die = re.search(r"d(\d\d?)", form.get_text("HDTotal", "HD", "Total"), re.IGNORECASE)
    casting_text = form.get_text("SpellcastingAbility 2", "spellCastingAbility0")[:3].lower()
    casting_stat = next((stat for stat in STATS if stat[:3].lower() == casting_text), "")
    for part in filter(str.strip, parts):
        level = _CLASS_LEVEL_PATTERN.search(part)
        name, _, subclass = _CLASS_LEVEL_PATTERN.sub(" ", part).partition("(")
        if not (level and (name := clean_name(name.strip(" -,:/")))):
            raise UserError(
                f"That sheet's class and level read “{clean_name(form.get_text('ClassLevel'))}”."
                " Write them like “Fighter 3” or “Fighter 3 / Wizard 2”, and send it again."
            )
        subclass = clean_name(subclass.strip(" )"))
        record.classes.append(ClassRecord(name, int(level[1]), subclass, casting_stat=casting_stat))
    if hit_die and len(record.classes) == 1:
        record.classes[0] = replace(record.classes[0], hit_die=int(hit_die[1]))


def _read_traits(record: CharacterRecord, form: PdfForm) -> None:
    fields = {
        name: (f"ST {stat}", f"{stat[:3]}Prof", f"Check Box {number}")
        for (name, stat), number in zip(SAVE_STATS.items(), _SAVE_CHECKBOXES, strict=True)
    } | {
        name: (name.removesuffix(" Handling"), f"{name}Prof", f"Check Box {number}")
        for number, name in enumerate(SKILL_STATS, _FIRST_SKILL_CHECKBOX)
    }
    is_official_form = "checkbox23" in form.fields and "acrobaticsprof" not in form.fields
    blank_names = []
    for name, (total_field, mark_field, checkbox) in fields.items():
        if mark := form.get_text(checkbox if is_official_form else mark_field):
            record.ranks[name] = _RANKS_BY_MARK.get(mark.upper(), TRAINED_RANK)
        if (total := form.find_number(total_field, name)) is None:
            blank_names.append(name)
        else:
            record.values[name] = total
    # A checkbox cannot distinguish expertise, and users leave the boxes unchecked.
    record.has_all_ranks = not is_official_form
    if len(blank_names) == len(fields):
        blank_names = ["all saves and skills"]
    record.add_note("Blank, so worked out from the rules", blank_names)


def _read_numbers(record: CharacterRecord, form: PdfForm) -> None:
    record.armour_class = form.find_number("AC")
    value_fields = {
        "HP": ("HPMax", "MaxHP"),
        "Initiative": ("Initiative", "Init"),
        "Speed": ("Speed",),
        "Spell attack": ("SpellAtkBonus 2", "spellAtkBonus0"),
        "Spell save DC": ("SpellSaveDC 2", "spellSaveDC0"),
    }
    current_fields = {
        "HP": ("HPCurrent", "CurrentHP"),
        "Temp HP": ("HPTemp", "TempHP"),
        "XP": ("XP", "EXPERIENCE POINTS"),
        **{coin: (coin,) for coin in COINS},
    }
    record.current = dict.fromkeys(COINS, 0)
    for target, fields in ((record.values, value_fields), (record.current, current_fields)):
        for name, field_names in fields.items():
            if (number := form.find_number(*field_names)) is not None:
                target[name] = number
    record.add_note(
        "Blank, so worked out from the rules",
        ("maximum HP" * ("HP" not in record.values), "AC" * (record.armour_class is None)),
    )


def _read_spells(record: CharacterRecord, form: PdfForm) -> None:
    for number, name in enumerate(SLOT_NAMES.values(), _FIRST_SLOT_FIELD):
        if (total := form.find_number(f"SlotsTotal {number}")) is not None:
            is_pact = [entry.name.lower() for entry in record.classes] == ["warlock"]
            slot_name = "Pact slots" if is_pact and total else name
            record.values[slot_name] = total
    # The form prints "slots expended" on a field that is named "remaining", and users enter either.
    if any(text != "0" for _, text in form.iter_numbered_fields("slotsremaining")):
        record.notes.append("Expended slots are left out, so all slots are full")
    for suffix, text in form.iter_numbered_fields("spellslotheader"):
        level = re.search(r"\d", form.get_text(f"spellHeader{suffix}"))
        for count, kind in re.findall(r"\b(\d\d?) (Slot|Pact)", text):
            if level and (name := SLOT_NAMES.get(int(level[0]), "")):
                record.values["Pact slots" if kind == "Pact" else name] = int(count)
    record.spells = list(_iter_form_spells(form))
    record.spells += [
        SpellRecord(_clean_spell_name(text), form.get_text(f"spellPrepared{number}") == "P")
        for number, text in form.iter_numbered_fields("spellname")
    ]


def _iter_form_spells(form: PdfForm) -> Iterator[SpellRecord]:
    """Yield the official form's spells. Only its position relates a checkbox to a spell."""
    boxes = [
        form.widgets[f"checkbox{number}"] for number, _ in form.iter_numbered_fields("checkbox")
    ]
    for number, text in islice(form.iter_numbered_fields("spells"), _MAX_FORM_SPELLS):
        row = form.widgets[f"spells{number}"]
        is_prepared = any(
            box.page == row.page
            and 0 < row.left - box.left < 20
            and abs(row.bottom - box.bottom) < 6
            for box in boxes
        )
        yield SpellRecord(_clean_spell_name(text), is_prepared, number in _CANTRIP_FIELDS)


def _clean_spell_name(text: str) -> str:
    return clean_name(re.split(r" *[(\[]| - ", clean_name(text))[0].strip("* "))


def _read_features(record: CharacterRecord, form: PdfForm) -> None:
    """Keep only the names of features, because their descriptions are usually rulebook text."""
    exported_text = "\n".join(text for _, text in form.iter_numbered_fields("featurestraits"))
    lines = [
        *(line for line in exported_text.splitlines() if line.lstrip().startswith(("* ", "| "))),
        *form.get_text("Features and Traits").splitlines(),
        *form.get_text("Feat+Traits").splitlines(),
    ]
    names = [re.split(r"[:•.(]| - ", line.strip(" -*•|"))[0].strip() for line in lines]
    record.features = [
        clean_name(name)
        for name in names
        if name[:1].isupper() and len(name) <= _MAX_FEATURE_NAME_LENGTH and len(name.split()) <= 5
    ]
    languages = re.search(
        r"languages[ =:]*\s*(.+)", form.get_text("ProficienciesLang"), re.IGNORECASE
    )
    record.details["Languages"] = clean_name(languages[1]) if languages else ""
    omitted_fields = {
        "other proficiencies": ("ProficienciesLang",),
        "treasure": ("Treasure",),
        BACKSTORY: ("PersonalityTraits", "Ideals", "Bonds", "Flaws", "Backstory"),
    }
    record.add_note(
        "Left out", (text for text, names in omitted_fields.items() if form.get_text(*names))
    )
