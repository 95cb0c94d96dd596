"""The request status and controls on a player's ephemeral card."""

from bot.features.characters.requests import routes
from bot.features.characters.requests.cards.decisions import format_quote
from bot.features.characters.requests.service.rulings import RULING_DESCRIPTIONS
from bot.ui.components import CardItem, Component, build_button, build_button_rows
from bot.ui.text import format_mention
from rules.character.model import Character, CharacterStatus
from rules.game_system.ruling import Ruling


def build_request_status(character: Character) -> list[CardItem]:
    if character.open_request:
        return [
            "⏳ **Waiting for your own ruling**, on the request's card or in `/gm queue`."
            if character.is_at_personal_table
            else "⏳ **Waiting for the GM.** You'll be pinged, so you can close this.",
            format_quote(character.open_request.note),
        ]
    decision = character.requests[-1].decision if character.requests else None
    if decision and not decision.is_final and decision.ruling.is_rejection:
        return [
            f"{format_mention(decision.gm_id)} {RULING_DESCRIPTIONS[decision.ruling]}.",
            format_quote(decision.note),
        ]
    is_draft = character.status is CharacterStatus.DRAFT
    if is_draft and character.draft.count_remaining_uses(Ruling.RESTART):
        return ["The GM allowed a restart. **Start over** gives up these dice for good."]
    return []


def build_request_controls(character: Character) -> list[Component]:
    if character.open_request is None:
        return []
    return build_button_rows(
        build_button(
            "Edit note" if character.open_request.note else "Add note",
            routes.EDIT_NOTE(character.id),
        ),
        build_button("Withdraw", routes.WITHDRAW_REQUEST(character.id)),
    )
