"""Identifying the format of a character file, and refusing a bad one."""

from contextlib import suppress
from copy import deepcopy
from random import Random

import pytest

from rules.common.errors import UserError
from rules.formats.character_file import parse_character_file, serialize_character
from rules.formats.importers.reading import MAX_IMPORT_BYTES
from tests.support.external_characters import (
    PDF_FIELDS,
    build_dndbeyond_character,
    build_effect,
    build_foundry_actor,
    build_foundry_item,
    build_pdf,
    encode_json,
    import_document,
    import_file,
)
from tests.support.system_files import encode_windows_text

CHARACTER = build_dndbeyond_character()
ACTOR = build_foundry_actor(
    build_foundry_item("Club", "weapon", damage={"parts": [["1d4 + @mod", "bludgeoning"]]}),
    build_foundry_item(
        "Knack", "feat", [build_effect("system.attributes.ac.bonus", "1")], uses={"max": "@prof"}
    ),
)
BAD_FILES = {
    "truncated JSON": (encode_json(CHARACTER)[:900], "cut short"),
    "truncated PDF": (build_pdf(PDF_FIELDS)[:900], "damaged or was cut short"),
    "oversized": (b" " * (MAX_IMPORT_BYTES + 1), "over 10,000 kB"),
    "nested": (b"[" * 100_000, "isn't JSON"),
    "image": (b"\x89PNG\r\n\x1a\n\0", "From Foundry VTT"),
    "web page": (b"<!DOCTYPE html>", "From D&D Beyond"),
    "other JSON": (b'{"name": "x"}', "isn't a character"),
    "private": (b'{"success": false, "data": {"errorCode": 1}}', "private"),
    "monster": (encode_json(ACTOR | {"type": "npc"}), "not a player character"),
    "other game": (encode_json(ACTOR | {"system": {}}), "isn't from dnd5e"),
    "several": (encode_json([ACTOR, ACTOR]), "several characters"),
    "no class": (encode_json(CHARACTER | {"classes": []}), "has no class"),
    "wrong type": (encode_json(CHARACTER | {"baseHitPoints": "x"}), "baseHitPoints is wrong"),
    "printed": (build_pdf({}), "printed copy"),
    "blank": (build_pdf(dict.fromkeys(PDF_FIELDS, "")), "is blank"),
    "other form": (build_pdf({"Surname": "Holt"}), "aren't those of a character sheet"),
    "high level": (build_pdf(PDF_FIELDS | {"ClassLevel": "Bard 21"}), "outside 1 to 20"),
}


@pytest.mark.parametrize(("data", "cause"), BAD_FILES.values(), ids=BAD_FILES)
def test_bad_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(UserError, match=cause):
        import_file(data)


def test_envelope_and_windows_encoding_give_the_same_sheet():
    data = encode_windows_text(encode_json({"success": True, "data": CHARACTER}).decode())
    assert import_file(data)[0].sheet == import_document(CHARACTER)[0].sheet


def test_letter_case_and_numbers_as_text_give_the_same_sheet():
    actor = deepcopy(ACTOR)
    actor["items"][1]["type"] = "Class"
    actor["items"][1]["system"]["advancement"][0]["value"][3] = "2"
    assert import_document(actor)[0].sheet == import_document(ACTOR)[0].sheet


def test_item_of_an_unknown_type_is_listed():
    _, notes = import_document(build_foundry_actor(build_foundry_item("Old Mill", "facility")))
    assert "Left out: Old Mill" in notes


def iter_slots(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from iter_slots(value[key])


def mutate_document(document, random):
    document = deepcopy(document)
    container, key = random.choice(list(iter_slots(document)))
    container[key] = random.choice([None, -3, 0, 10**400, 2.5, "", "x" * 300, "@a]", [], [[]], {}])
    return document


@pytest.mark.parametrize("document", [CHARACTER, ACTOR], ids=["dndbeyond", "foundry"])
def test_mutated_file_is_refused_or_gives_an_exportable_sheet(document):
    random, evaluators = Random(1), []
    for _ in range(12):
        with suppress(UserError):
            evaluators.append(import_document(mutate_document(document, random))[0])
    assert evaluators
    for evaluator in evaluators[:3]:
        data = serialize_character(evaluator.system, evaluator.sheet)
        assert parse_character_file(data)[1] == evaluator.sheet
