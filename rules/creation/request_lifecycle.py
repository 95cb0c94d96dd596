"""Open requests and keep their snapshots current, so that a GM rules on the actual character."""

from copy import replace
from typing import TypedDict, Unpack

from rules.character.draft import DraftStage, needs_approval
from rules.character.model import Character, CharacterStatus
from rules.character.request import Decision, Request, RequestSnapshot, RequestType
from rules.creation.grants import list_available_grants
from rules.creation.request_snapshot import build_snapshot, has_same_values
from rules.game_system.ruling import Ruling
from rules.table.model import Table

_MAX_STORED_REQUESTS = 5


class RequestChanges(TypedDict, total=False, closed=True):
    """The fields of a `Request` that a new revision can change."""

    snapshot: RequestSnapshot
    note: str
    decision: Decision | None
    withdrawn: bool


def determine_request_type(character: Character, table: Table) -> RequestType:
    if character.status is not CharacterStatus.DRAFT:
        return RequestType.RESTART
    return RequestType.APPROVAL if is_awaiting_approval(character, table) else RequestType.DICE


def is_awaiting_approval(character: Character, table: Table) -> bool:
    return (
        character.status is CharacterStatus.DRAFT
        and character.stage is DraftStage.PREVIEW
        and needs_approval(
            character.system, character.draft, always_require_approval=table.house_rules.sign_off
        )
    )


def list_available_rulings(character: Character, request_type: RequestType) -> tuple[Ruling, ...]:
    """Return the rulings that apply to `request_type`, or an empty tuple if none does."""
    is_draft = character.status is CharacterStatus.DRAFT
    if (
        request_type is RequestType.DICE
        and is_draft
        and (grants := list_available_grants(character.draft))
    ):
        return (*grants, Ruling.DENY)
    if request_type is RequestType.APPROVAL and is_draft and character.stage is DraftStage.PREVIEW:
        restart_rulings = (Ruling.RESTART,) if character.draft.has_rolled else ()
        return (Ruling.APPROVE, Ruling.SEND_BACK, *restart_rulings)
    if request_type is RequestType.RESTART and not is_draft and character.counts_toward_limit:
        return (Ruling.RESTART, Ruling.DENY)
    if (
        request_type is RequestType.CHANGE
        and character.proposal
        and character.status is CharacterStatus.LIVING
    ):
        return (Ruling.APPROVE, Ruling.SEND_BACK)
    return ()


def add_request(character: Character, request_id: int, request_type: RequestType) -> Character:
    """Return `character` with a new request, and withdraw any open one: only one may be open."""
    previous_requests = [
        _withdraw_request(request) if request.is_open else request for request in character.requests
    ]
    rulings = list_available_rulings(character, request_type)
    request = Request(request_id, request_type, build_snapshot(character, request_type, rulings))
    return replace(character, requests=(*previous_requests[1 - _MAX_STORED_REQUESTS :], request))


def replace_request(character: Character, request: Request) -> Character:
    requests = tuple(
        request if existing_request.id == request.id else existing_request
        for existing_request in character.requests
    )
    return replace(character, requests=requests)


def revise_request(request: Request, **changes: Unpack[RequestChanges]) -> Request:
    """Return `request` with `changes` applied and its revision incremented."""
    return replace(request, revision=request.revision + 1, **changes)


def refresh_requests(character: Character) -> Character:
    """Update the open request of `character`, and finalize decisions that were acted on."""
    if not character.requests:
        return character
    return replace(
        character,
        requests=tuple(_refresh_request(character, request) for request in character.requests),
    )


def _refresh_request(character: Character, request: Request) -> Request:
    if request.is_open:
        rulings = list_available_rulings(character, request.request_type)
        if not rulings:
            return _withdraw_request(request)
        snapshot = build_snapshot(character, request.request_type, rulings)
        if has_same_values(request, snapshot):
            return replace(request, snapshot=snapshot)
        return revise_request(request, snapshot=snapshot)
    decision = request.decision
    if decision and not decision.is_final and not _is_decision_reversible(character, request):
        return revise_request(request, decision=replace(decision, is_final=True))
    return request


def _withdraw_request(request: Request) -> Request:
    return revise_request(request, withdrawn=True)


def _is_decision_reversible(character: Character, request: Request) -> bool:
    if request.request_type is RequestType.RESTART and character.restart:
        return character.restart.id == request.id and character.restart.is_unused
    grant = next((grant for grant in character.draft.grants if grant.id == request.id), None)
    if grant:
        return (
            character.status is CharacterStatus.DRAFT and grant.is_unused and not grant.is_expired
        )
    return request is character.requests[-1] and bool(
        list_available_rulings(character, request.request_type)
    )
