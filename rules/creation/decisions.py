"""Apply a GM's decision to a character, and reverse it."""

from copy import replace

from rules.character.grant import create_grant
from rules.character.model import Character
from rules.character.request import Decision, Request, RequestType
from rules.common.errors import UserError
from rules.creation import grants
from rules.creation.request_lifecycle import replace_request, revise_request
from rules.game_system.ruling import Ruling

_GRANT_RULINGS = (Ruling.REROLL, Ruling.SWAPS, Ruling.D6, Ruling.RESTART)


def apply_decision(
    character: Character, request: Request, decision: Decision, swap_count: int
) -> Character:
    """Record `decision` and add its grant. On approval, the caller posts the sheet or change."""
    if decision.ruling not in request.snapshot.rulings:
        raise UserError("That ruling doesn't apply here. /gm queue shows the ones that do.")
    draft = character.draft
    if decision.ruling in _GRANT_RULINGS:
        grant = create_grant(request.id, decision.ruling, decision.gm_id, swap_count)
        if request.request_type is RequestType.RESTART:
            character = replace(character, restart=grant)
        else:
            draft = grants.add_grant(draft, grant)
    manual_values = request.snapshot.manual_values
    is_dice_grant = request.request_type is RequestType.DICE and decision.ruling in _GRANT_RULINGS
    if is_dice_grant and manual_values and manual_values != draft.approved_values:
        draft = replace(draft, approved_values=manual_values, approved_by=decision.gm_id)
        decision = replace(decision, approves_manual_values=True)
    if request.request_type is RequestType.APPROVAL and decision.ruling is Ruling.APPROVE:
        draft = replace(draft, approved_values=manual_values, approved_by=decision.gm_id)
    if request.request_type is RequestType.APPROVAL and decision.ruling is Ruling.SEND_BACK:
        draft = replace(draft, send_back_count=draft.send_back_count + 1)
    if request.request_type is RequestType.DICE and decision.ruling is Ruling.DENY:
        grant_ids = tuple(
            grant.id
            for grant in draft.grants
            if grant.gm_id is not None and (grant.remaining_uses or grant.awaits_roll)
        )
        draft = grants.set_grants_expired(draft, grant_ids, is_expired=True)
        decision = replace(decision, expired_grant_ids=grant_ids)
    return replace_request(
        replace(character, draft=draft), revise_request(request, decision=decision)
    )


def reopen_request(character: Character, request: Request) -> Character:
    """Reverse the decision on `request`.

    The request reopens, or is withdrawn if it was unsolicited or another request is open.
    """
    decision = request.decision
    if decision is None or decision.is_final:
        raise UserError("The player has already acted on that ruling, so it stands.")
    draft = grants.revoke_grant(character.draft, request.id)
    if decision.approves_manual_values and draft.approved_values == request.snapshot.manual_values:
        draft = replace(draft, approved_values=(), approved_by=None)
    draft = grants.set_grants_expired(draft, decision.expired_grant_ids, is_expired=False)
    if request.request_type is RequestType.APPROVAL and decision.ruling is Ruling.SEND_BACK:
        draft = replace(draft, send_back_count=max(draft.send_back_count - 1, 0))
    restart_grant = None if request.request_type is RequestType.RESTART else character.restart
    is_withdrawn = request.is_unsolicited or character.open_request is not None
    character = replace(character, draft=draft, restart=restart_grant)
    return replace_request(
        character, revise_request(request, decision=None, withdrawn=is_withdrawn)
    )
