"""Handlers for displaying sheets and for autocompleting character names."""

from bot.application import character_lookup
from bot.application.caller import Caller
from bot.features.characters.handlers import build_character_card, show_character
from bot.features.characters.sheets import routes
from bot.features.characters.sheets.cards.display import build_public_sheet_card
from bot.features.characters.sheets.cards.sheet_text import find_page_index
from bot.features.characters.sheets.service import display as display_service
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import handle_component
from rules.sheet.printout import SheetPage


async def show_sheet(
    context: InteractionContext, character_name: str | None, player_id: int | None
) -> None:
    view_model = await display_service.find_sheet(context.caller, character_name, player_id)
    await show_character(context, view_model)


@handle_component(routes.SHOW_SHEET_PAGE)
async def show_sheet_page(context: InteractionContext, character_id: int, page: int) -> None:
    view_model = await display_service.get_sheet_view(context.caller, character_id)
    await show_character(context, view_model, build_character_card(view_model, page))


@handle_component(routes.SHOW_TITLED_PAGE)
async def show_titled_page(
    context: InteractionContext, character_id: int, title: SheetPage
) -> None:
    view_model = await display_service.get_sheet_view(context.caller, character_id)
    page_index = find_page_index(view_model.character, title)
    await show_character(context, view_model, build_character_card(view_model, page_index))


@handle_component(routes.POST_SHEET)
async def post_sheet(context: InteractionContext, character_id: int) -> None:
    character = await display_service.get_shareable_character(context.caller, character_id)
    await context.send_public(build_public_sheet_card(character))


async def suggest_characters(caller: Caller) -> list[tuple[str, str]]:
    return await character_lookup.list_character_choices(caller, controlled_only=False)


async def suggest_controlled_characters(caller: Caller) -> list[tuple[str, str]]:
    """Return autocomplete choices for the caller's characters, or for all characters for a GM."""
    return await character_lookup.list_character_choices(caller, controlled_only=True)
