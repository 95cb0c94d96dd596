"""Handlers for starting and resuming a draft."""

from bot.application.caller import Caller
from bot.features.characters.creation import routes
from bot.features.characters.creation.cards.character_limit import (
    build_character_limit_card,
    format_retirement_warning,
)
from bot.features.characters.creation.cards.draft_start import build_creation_options_card
from bot.features.characters.creation.service import draft_start as draft_start_service
from bot.features.characters.handlers import show_character
from bot.features.characters.service import CharacterViewModel
from bot.features.characters.sheets.cards.editing import build_edit_card
from bot.features.characters.sheets.service import display as display_service
from bot.features.characters.sheets.service import roster as roster_service
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import handle_component
from rules.character.model import CharacterStatus
from rules.character.request import RequestType


async def start_draft(
    context: InteractionContext, system_name: str | None = None, method_name: str | None = None
) -> None:
    result = await draft_start_service.start_draft(context.caller, system_name, method_name)
    if not isinstance(result, CharacterViewModel):
        notice = " ".join(map(format_retirement_warning, result.replaced_names))
        card = build_creation_options_card(result.creation_options, notice)
        await context.update_or_send_ephemeral(card)
    elif result.character.status is CharacterStatus.DRAFT:
        await show_character(context, result)
    else:
        await show_character(context, result, build_character_limit_card(result))


@handle_component(routes.OPEN_DRAFT)
async def open_draft(context: InteractionContext) -> None:
    await start_draft(context)


@handle_component(routes.START_WITH_METHOD)
async def start_with_method(
    context: InteractionContext, system_name: str, method_name: str
) -> None:
    await start_draft(context, system_name, method_name)


@handle_component(routes.START_WITH_SELECTED_METHOD)
async def start_with_selected_method(context: InteractionContext, system_name: str) -> None:
    await start_draft(context, system_name, context.selected_values[0])


@handle_component(routes.CONTINUE_AFTER_RULING)
async def continue_after_ruling(context: InteractionContext, character_id: int) -> None:
    character = await draft_start_service.get_own_character(context.caller, character_id)
    request_type = character.requests[-1].request_type if character.requests else None
    if character.status is CharacterStatus.DELETED or request_type is RequestType.RESTART:
        await start_draft(context)
        return
    view_model = await display_service.get_sheet_view(context.caller, character_id)
    card = build_edit_card(view_model) if view_model.character.proposal else None
    await show_character(context, view_model, card)


@handle_component(routes.GRANT_OWN_RESTART)
async def grant_own_restart(context: InteractionContext, character_id: int) -> None:
    view_model = await roster_service.grant_own_restart(context.caller, character_id)
    character = view_model.character
    is_living = character.status is CharacterStatus.LIVING
    notice = format_retirement_warning(character.name) if is_living else ""
    card = build_creation_options_card(view_model.creation_options, notice)
    await show_character(context, view_model, card)


async def suggest_systems(caller: Caller) -> list[tuple[str, str]]:
    return [
        (system.name, system.id)
        for system, _ in await draft_start_service.list_creation_options(caller)
    ]


async def suggest_methods(caller: Caller, system_name: str | None) -> list[tuple[str, str]]:
    creation_options = await draft_start_service.list_creation_options(caller, system_name)
    names_by_key = {
        key: method.name for _, methods in creation_options for key, method in methods.items()
    }
    return [(name, key) for key, name in names_by_key.items()]
