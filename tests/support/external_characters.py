"""Small characters in the shapes of D&D Beyond's JSON, Foundry VTT's actors and fillable PDFs."""

import io
import json

from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, RectangleObject, TextStringObject

from rules.formats.importers.conversion import convert_record, load_target_system
from rules.formats.importers.reading import read_external_file
from rules.rolls.recorder import RollRecorder
from rules.sheet import inventory
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.growth import apply_level_up

RULEBOOK_TEXT = "A paragraph from a rulebook."
USER_NAME = "marsh_wren_42"


def encode_json(document):
    return json.dumps(document, indent=1).encode()


def import_file(data):
    """Return an evaluator of the imported sheet, and the notes."""
    imported = convert_record(read_external_file(data))
    return SheetEvaluator(load_target_system(), imported.sheet), imported.notes


def import_document(document):
    return import_file(encode_json(document))


def get_values(evaluator, names):
    return {name: evaluator.get_value(name) for name in names}


def gain_level(evaluator):
    sheet = apply_level_up(evaluator.system, evaluator.sheet, RollRecorder(None))
    return SheetEvaluator(evaluator.system, sheet)


def wear_armour(evaluator, name):
    sheet = inventory.add_items(evaluator.sheet, {name: 1})
    return SheetEvaluator(evaluator.system, inventory.equip_item(evaluator.system, sheet, name))


def build_modifier(modifier_type, subtype, value=None, **fields):
    return {"type": modifier_type, "subType": subtype, "value": value, "statId": None} | fields


def build_dndbeyond_class(name, level, hit_die, *, is_first=True, **definition):
    return {
        "id": 900 + hit_die,
        "level": level,
        "isStartingClass": is_first,
        "hitDiceUsed": 0,
        "definition": {"name": name, "hitDice": hit_die, "description": RULEBOOK_TEXT} | definition,
        "subclassDefinition": None,
        "classFeatures": [],
    }


def build_dndbeyond_item(name, *, is_equipped=True, is_attuned=False, **definition):
    return {
        "id": 7000 + len(name),
        "quantity": 1,
        "equipped": is_equipped,
        "isAttuned": is_attuned,
        "definition": {"name": name, "description": RULEBOOK_TEXT} | definition,
    }


def build_dndbeyond_character(**changes):
    """Return a half-elf paladin 2 and warlock 3, with scores of 16, 12, 14, 8, 10 and 17."""
    paladin = build_dndbeyond_class(
        "Paladin",
        2,
        10,
        canCastSpells=True,
        spellCastingAbilityId=6,
        spellPrepareType=1,
        spellRules={"multiClassSpellSlotDivisor": 2, "levelSpellSlots": [[0], [0], [2], [3]]},
    )
    warlock = build_dndbeyond_class(
        "Warlock",
        3,
        8,
        is_first=False,
        canCastSpells=True,
        spellCastingAbilityId=6,
        spellRules={"levelSpellSlots": [[0, 0], [1, 0], [2, 0], [0, 2], [0, 2]]},
    ) | {
        "hitDiceUsed": 1,
        "subclassDefinition": {"name": "The Fiend"},
        "classFeatures": [{"definition": {"id": 31, "name": "Proficiencies", "requiredLevel": 1}}],
    }
    proficiencies = ("wisdom-saving-throws", "charisma-saving-throws", "martial-weapons")
    skills = ("athletics", "persuasion", "stealth", "perception", "insight", "religion")
    return {
        "id": 555000111,
        "username": USER_NAME,
        "name": "Ysolde Marsh",
        "stats": [
            {"id": stat_id, "value": value}
            for stat_id, value in enumerate((15, 12, 13, 8, 10, 15), 1)
        ],
        "bonusStats": [{"id": 1, "value": None}],
        "overrideStats": [{"id": 1, "value": None}],
        "baseHitPoints": 33,
        "bonusHitPoints": None,
        "overrideHitPoints": None,
        "removedHitPoints": 5,
        "temporaryHitPoints": 3,
        "currentXp": 6500,
        "alignmentId": 3,
        "race": {
            "fullName": "Half-Elf",
            "weightSpeeds": {"normal": {"walk": 30}, "override": None},
        },
        "background": {"definition": {"name": "Acolyte"}},
        "classes": [warlock, paladin],
        "currencies": {"cp": 4, "sp": 0, "gp": 61, "ep": 0, "pp": 1},
        "modifiers": {
            "race": [
                build_modifier("bonus", "charisma-score", 2),
                build_modifier("bonus", "strength-score", 1, isGranted=False),
                build_modifier("bonus", "constitution-score", 1, isGranted=False),
            ],
            "class": [
                *(build_modifier("proficiency", name) for name in (*proficiencies, *skills)),
                build_modifier(
                    "proficiency", "arcana", componentId=31, availableToMulticlass=False
                ),
            ],
            "item": [build_modifier("set", "strength-score", 19)],
            "condition": None,
        },
        "inventory": [
            build_dndbeyond_item(
                "Breastplate, +1",
                armorClass=14,
                armorTypeId=2,
                baseArmorName="Breastplate",
                grantedModifiers=[build_modifier("bonus", "armor-class", 1)],
            ),
            build_dndbeyond_item("Shield", armorClass=2, armorTypeId=4, baseArmorName="Shield"),
            build_dndbeyond_item(
                "Fen Blade",
                type="Longsword",
                damage={"diceString": "1d8"},
                damageType="Slashing",
                attackType=1,
                categoryId=2,
                grantedModifiers=[build_modifier("bonus", "magic", 1)],
            ),
            build_dndbeyond_item(
                "Ogre Mittens",
                canAttune=True,
                grantedModifiers=[
                    build_modifier("set", "strength-score", 19, requiresAttunement=True)
                ],
            ),
        ],
        "classSpells": [
            {
                "characterClassId": 910,
                "spells": [{"definition": {"name": "Bless"}, "prepared": True}],
            },
            {
                "characterClassId": 908,
                "spells": [
                    {"definition": {"name": name}} for name in ("Eldritch Blast", "Fen Fog")
                ],
            },
        ],
        "spellSlots": [{"level": 1, "used": 1, "available": 0}],
        "pactMagic": [{"level": 2, "used": 2, "available": 0}],
        "actions": {
            "class": [
                {"name": "Lay on Hands Pool", "limitedUse": {"maxUses": 10, "numberUsed": 4}},
                {"name": "Fen Step", "limitedUse": {"useProficiencyBonus": True, "resetType": 1}},
            ]
        },
        "characterValues": [],
    } | changes


def build_foundry_item(name, item_type, effects=(), **data):
    return {
        "_id": name,
        "name": name,
        "type": item_type,
        "effects": list(effects),
        "system": {"description": {"value": RULEBOOK_TEXT}} | data,
    }


def build_effect(key, value, mode=2, **fields):
    return {"transfer": True, "changes": [{"key": key, "mode": mode, "value": value}]} | fields


def build_foundry_class(name, hit_die, gains, progression="none"):
    advancement = {"type": "HitPoints", "value": dict(enumerate(gains, 1))}
    return build_foundry_item(
        name,
        "class",
        levels=len(gains),
        hitDice=hit_die,
        advancement=[advancement],
        spellcasting={"progression": progression, "ability": "int"},
    )


def build_foundry_actor(*items, classes=None):
    """Return a rogue 3 and wizard 2 of an unlisted race, with no stored totals."""
    scores = {"str": 8, "dex": 16, "con": 14, "int": 15, "wis": 12, "cha": 10}
    classes = classes or [
        build_foundry_class("Wizard", "d6", ["avg", 6], "full"),
        build_foundry_class("Rogue", "d8", ["max", "avg", 2]),
    ]
    return {
        "name": "Tamsin Reed",
        "type": "character",
        "system": {
            "abilities": {
                key: {"value": score, "proficient": int(key in ("dex", "int"))}
                for key, score in scores.items()
            },
            "attributes": {"ac": {"calc": "default"}, "hp": {"value": 20, "max": None}},
            "details": {"originalClass": "Rogue", "race": "x7Kq2mPz9LbT4wRn"},
            "skills": {"ste": {"value": 2}, "arc": {"value": 1}, "ath": {"value": 0.5}},
            "traits": {"weaponProf": {"value": ["sim"]}},
            "currency": {"gp": 12},
            "spells": {"spell1": {"value": 1, "override": None}},
        },
        "items": [
            *classes,
            build_foundry_item("Otterfolk", "race", movement={"walk": 25}),
            build_foundry_item(
                "Patched Jerkin",
                "equipment",
                equipped=True,
                armor={"value": 12, "dex": None},
                type={"value": "light", "baseItem": "studded"},
            ),
            *items,
        ],
    }


PDF_FIELDS = {
    "CharacterName": "Bram Holt",
    "PlayerName": USER_NAME,
    "ClassLevel": "Fighter 3",
    "Race ": "Hill Dwarf",
    "STR": "16",
    "DEX": "12",
    "CON": "16",
    "INT": "10",
    "WIS": "13",
    "CHA": "8",
    "STRmod": "+3",
    "DEXmod ": "+1",
    "CHamod": "-1",
    "AC": "18",
    "HPMax": "35",
    "HPCurrent": "30",
    "Speed": "25 ft",
    "GP": "1,200",
    "Athletics": "+5",
    "Perception ": "",
    "Check Box 23": "",
    "Check Box 34": "/Yes",
    "Wpn Name": "Old Tooth",
    "Wpn1 AtkBonus": "+6",
    "Wpn1 Damage": "1d8 + 4 slash",
    "Equipment": "Chain mail, shield, leather armour\r20 arrows\rTorch (3)\rCrossbow, light",
    "Features and Traits": f"Second Wind: {RULEBOOK_TEXT}",
}


def build_pdf(fields, positions=frozendict()):
    """Return a PDF with a widget for each field, and no AcroForm."""
    writer = PdfWriter()
    writer.add_blank_page(612, 792)
    for name, value in fields.items():
        entries = {
            "/Subtype": NameObject("/Widget"),
            "/Rect": RectangleObject(positions.get(name, (0, 0)) * 2),
            "/T": TextStringObject(name),
            "/V": NameObject(value) if value.startswith("/") else TextStringObject(value),
        }
        widget = DictionaryObject({NameObject(key): entry for key, entry in entries.items()})
        writer.add_annotation(0, widget)
    buffer = io.BytesIO()
    writer.write(buffer)
    return buffer.getvalue()
