"""An open request is revised when a displayed value changes, but not when its wording does."""

from copy import replace

import pytest

from rules.character.draft import Draft
from rules.character.editing import edit_profile
from rules.character.model import Character, CharacterStatus
from rules.character.request import RequestType
from rules.creation.request_lifecycle import add_request, refresh_requests
from tests.support.sheets import EIGHTFOLD, build_eightfold


def build_character(request_type):
    """Return a character with an open request of `request_type`."""
    sheet = build_eightfold().sheet
    character = Character(1, 1, 1, "Alice", 1, 1, EIGHTFOLD, Draft(imported_sheet=sheet))
    if request_type is not RequestType.APPROVAL:
        character = replace(character, status=CharacterStatus.LIVING, posted_sheet=sheet)
    if request_type is RequestType.CHANGE:
        character = edit_profile(character, {"Magic": ["Arcane"]})
    return add_request(character, 1, request_type)


def replace_snapshot(character, **changes):
    request = character.open_request
    snapshot = replace(request.snapshot, **changes)
    return replace(character, requests=(replace(request, snapshot=snapshot),))


@pytest.mark.parametrize(
    ("request_type", "stored_fields"),
    [
        (RequestType.APPROVAL, {"heading": "Old heading", "facts": ("Old fact",)}),
        (RequestType.RESTART, {"heading": "Old heading", "facts": ("Old fact",)}),
        (RequestType.CHANGE, {"manual_values": ("Old description",)}),
        (RequestType.APPROVAL, {"checksum": ""}),
        (RequestType.CHANGE, {"checksum": ""}),
    ],
)
def test_old_wording_or_missing_checksum_is_updated_without_revision(request_type, stored_fields):
    character = build_character(request_type)
    stored_character = replace_snapshot(character, **stored_fields)
    assert refresh_requests(stored_character).open_request == character.open_request


@pytest.mark.parametrize("stored_fields", [{}, {"checksum": ""}])
@pytest.mark.parametrize(
    ("request_type", "answers", "expected_revision"),
    [
        (RequestType.RESTART, {"Name": ["Ada"]}, 1),
        (RequestType.CHANGE, {"Magic": ["Divine"]}, 1),
        (RequestType.CHANGE, {"Stock": ["Elf"]}, 0),
    ],
)
def test_only_displayed_values_revise_request(
    request_type, answers, expected_revision, stored_fields
):
    character = replace_snapshot(build_character(request_type), **stored_fields)
    request = refresh_requests(edit_profile(character, answers)).open_request
    assert request.revision == expected_revision


def test_changed_derived_value_revises_approval_request():
    character = build_character(RequestType.APPROVAL)
    sheet = replace(character.sheet, adjusted=frozendict(HP=5))
    request = refresh_requests(replace(character, draft=Draft(imported_sheet=sheet))).open_request
    assert (request.revision, "HP 15" in request.snapshot.facts) == (1, True)


def test_changed_manual_values_revise_approval_request():
    character = replace_snapshot(build_character(RequestType.APPROVAL), manual_values=("Speed +1",))
    assert refresh_requests(character).open_request.revision == 1
