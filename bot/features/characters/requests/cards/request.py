"""The public card of a request, with its ruling controls."""

from itertools import takewhile

from discord import ButtonStyle

from bot.features.characters.requests import routes
from bot.features.characters.requests.cards.decisions import (
    build_continue_button,
    format_decision,
    format_quote,
    format_retirement_note,
    get_decision_accent,
)
from bot.features.characters.requests.cards.snapshot_text import format_history, format_snapshot
from bot.features.characters.requests.state import RequestRevision
from bot.features.characters.sheets.routes import SHOW_SHEET_PAGE
from bot.ui.components import (
    AccentColor,
    Card,
    CardItem,
    Component,
    build_button,
    build_button_rows,
    build_card,
    build_container,
    build_separator,
    format_subtext,
)
from bot.ui.text import (
    escape_markdown,
    format_mention,
    format_mentions,
)
from rules.character.model import Character, CharacterStatus
from rules.character.request import (
    REQUEST_DESCRIPTIONS,
    Request,
    RequestType,
)
from rules.game_system.ruling import Ruling
from rules.table.model import Table

RULING_LABELS = {
    Ruling.REROLL: "Allow re-roll",
    Ruling.SWAPS: "Allow swaps",
    Ruling.D6: "Grant d6",
    Ruling.RESTART: "Allow restart",
    Ruling.DENY: "Deny",
    Ruling.APPROVE: "Approve",
    Ruling.SEND_BACK: "Send back",
}

ERASED_REQUEST_CARD = build_card("This request was erased.", accent=AccentColor.MUTED)


def build_request_card(table: Table, character: Character, request: Request) -> Card:
    """Build the public card of `request`. It pings the GMs only when first posted."""
    if request.is_unsolicited:
        return _build_unsolicited_grant_card(character, request)
    settings, should_ping = table.settings, request.is_open and request.card is None
    return Card(
        [build_request_container(table, character, request)],
        settings.gm_users if should_ping else (),
        settings.gm_roles if should_ping else (),
    )


def _build_unsolicited_grant_card(character: Character, request: Request) -> Card:
    """Build a card without scores, because the player has not agreed to publish them."""
    player_mention, decision = format_mention(character.player_id), request.decision
    if decision is None:
        return build_card(f"A grant to {player_mention} was taken back.", accent=AccentColor.MUTED)
    return build_card(
        f"{format_decision(request.request_type, decision)}, {player_mention}.",
        format_retirement_note(character, decision),
        build_button_rows(
            build_continue_button(character), _build_change_ruling_button(character, request)
        ),
        accent=AccentColor.SUCCESS,
        pings=[character.player_id],
    )


def build_request_container(table: Table, character: Character, request: Request) -> Component:
    snapshot, decision = request.snapshot, request.decision
    description = REQUEST_DESCRIPTIONS[request.request_type]
    body: list[CardItem] = [
        f"### {format_mention(character.player_id)} asks {description}",
        format_subtext(escape_markdown(snapshot.heading)),
        *format_snapshot(character, snapshot, request.request_type),
        *format_history(snapshot),
        _format_previous_rejection(character, request),
        format_quote(request.note),
        build_separator(),
    ]
    if decision:
        approval_text = " The typed numbers are approved too." * decision.approves_manual_values
        outcome = (
            f"**{format_decision(request.request_type, decision)}.**{approval_text}",
            format_quote(decision.note),
        )
        change_row = build_button_rows(_build_change_ruling_button(character, request))
        return build_container(*body, *outcome, change_row, accent=get_decision_accent(decision))
    if request.withdrawn:
        return build_container(*body, "Withdrawn.", accent=AccentColor.MUTED)
    return build_container(
        *body, *_build_ruling_controls(table, character, request), accent=AccentColor.PENDING
    )


def _format_previous_rejection(character: Character, request: Request) -> str:
    """Report the last decision on the same request type if it was a rejection.

    This discourages repeating a request in order to reach a different GM.
    """
    previous_requests = takewhile(
        lambda other_request: other_request.id != request.id, character.requests
    )
    previous_decisions = [
        other_request.decision
        for other_request in previous_requests
        if other_request.decision and other_request.request_type is request.request_type
    ]
    if not (previous_decisions and previous_decisions[-1].ruling.is_rejection):
        return ""
    return format_subtext(
        f"Last time, {format_decision(request.request_type, previous_decisions[-1])}."
    )


def _build_ruling_controls(table: Table, character: Character, request: Request) -> list[CardItem]:
    snapshot, settings = request.snapshot, table.settings
    request_revision = RequestRevision(character.id, request.id, request.revision)
    gm_mentions = format_mentions(settings.gm_users, settings.gm_roles)
    approves_manual_values = request.request_type is RequestType.DICE and snapshot.manual_values
    offers_dice_grant = not {Ruling.REROLL, Ruling.SWAPS, Ruling.D6}.isdisjoint(snapshot.rulings)
    extra_buttons = [
        build_button("View sheet", SHOW_SHEET_PAGE(character.id, 0))
        if request.request_type is not RequestType.DICE
        and character.status is not CharacterStatus.DELETED
        else None,
        None if gm_mentions else build_button("Name the GM", routes.NAME_GM(table.id)),
    ]
    return [
        f"{' '.join(gm_mentions)}, your call."
        if gm_mentions
        else "Anyone with Manage Server can rule on this.",
        format_subtext(escape_markdown(snapshot.advice)) if offers_dice_grant else "",
        format_subtext(
            "A grant also approves the typed numbers." if approves_manual_values else ""
        ),
        format_subtext("Deny also ends what a GM granted and the player still holds.")
        if Ruling.DENY in snapshot.rulings and snapshot.held_grants
        else "",
        build_button_rows(
            *(_build_ruling_button(request_revision, ruling) for ruling in snapshot.rulings)
        ),
        build_button_rows(*extra_buttons),
    ]


def _build_ruling_button(request_revision: RequestRevision, ruling: Ruling) -> Component:
    if ruling.is_rejection:
        return build_button(
            RULING_LABELS[ruling],
            routes.REJECT_REQUEST(request_revision, ruling),
            style=ButtonStyle.danger,
        )
    style = ButtonStyle.secondary if ruling is Ruling.RESTART else ButtonStyle.success
    return build_button(
        RULING_LABELS[ruling], routes.DECIDE_REQUEST(request_revision, ruling), style=style
    )


def _build_change_ruling_button(character: Character, request: Request) -> Component | None:
    if request.decision is None or request.decision.is_final:
        return None
    request_revision = RequestRevision(character.id, request.id, request.revision)
    return build_button("Change ruling", routes.REOPEN_REQUEST(request_revision))
