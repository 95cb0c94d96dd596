"""Cards and text that report a GM's decision on a request."""

from discord import ButtonStyle

from bot.features.characters.creation.routes import CONTINUE_AFTER_RULING
from bot.features.characters.requests.service.rulings import describe_ruling
from bot.ui.components import (
    AccentColor,
    Card,
    Component,
    build_button,
    build_button_rows,
    build_card,
    format_subtext,
)
from bot.ui.text import (
    format_markdown,
    format_mention,
)
from rules.character.model import Character, CharacterStatus
from rules.character.request import (
    Decision,
    Request,
    RequestType,
)
from rules.game_system.ruling import Ruling

REVERSED_NOTIFICATION_CARD = build_card("This ruling was taken back.", accent=AccentColor.MUTED)


def build_ruling_notification(
    character: Character, request_type: RequestType, decision: Decision
) -> Card:
    return build_card(
        f"{format_decision(request_type, decision)}, {format_mention(character.player_id)}.",
        format_quote(decision.note),
        format_retirement_note(character, decision),
        build_button_rows(build_continue_button(character)),
        accent=get_decision_accent(decision),
        pings=[character.player_id],
    )


def build_reversal_notification(character: Character, request: Request, gm_id: int) -> Card:
    return build_card(
        f"{format_mention(gm_id)} took back a ruling, {format_mention(character.player_id)}.",
        "Your request is waiting again." if request.is_open else "",
        accent=AccentColor.PENDING,
        pings=[character.player_id],
    )


def format_retirement_note(character: Character, decision: Decision) -> str:
    if decision.ruling is not Ruling.RESTART or character.status is not CharacterStatus.LIVING:
        return ""
    return format_subtext("New scores retire the character that this restart replaces.")


def build_stale_ruling_card(request: Request, reason: str, note: str) -> Card:
    """Explain an ignored ruling. An existing decision takes precedence over `reason`."""
    if decision := request.decision:
        ruling_text = describe_ruling(request.request_type, decision.ruling)
        reason = f"{format_mention(decision.gm_id)} already {ruling_text}"
    return build_card(
        f"{reason}, so your click did nothing.",
        t"Your note: {note}" if note else None,
        accent=AccentColor.PENDING,
    )


def format_quote(note: str) -> str:
    return format_markdown(t"> {note}") if note else ""


def build_continue_button(character: Character) -> Component:
    return build_button("Continue", CONTINUE_AFTER_RULING(character.id), style=ButtonStyle.primary)


def format_decision(request_type: RequestType, decision: Decision) -> str:
    return f"{format_mention(decision.gm_id)} {describe_ruling(request_type, decision.ruling)}"


def get_decision_accent(decision: Decision) -> AccentColor:
    return AccentColor.DANGER if decision.ruling.is_rejection else AccentColor.SUCCESS
