"""Handlers for the card of a level's choices."""

from bot.features.characters.handlers import show_character
from bot.features.characters.sheets import routes as sheet_routes
from bot.features.characters.sheets.service import display as display_service
from bot.features.characters.state import CharacterRevision
from bot.features.progression import routes
from bot.features.progression.cards.level_choices import build_level_choices_card
from bot.features.progression.service import level_choices as choices_service
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import handle_component


@handle_component(sheet_routes.OPEN_LEVEL_CHOICES)
async def open_level_choices(context: InteractionContext, character_id: int) -> None:
    view_model = await choices_service.get_choices_view(context.caller, character_id)
    await show_character(context, view_model, build_level_choices_card(view_model))


@handle_component(routes.OPEN_OWN_LEVEL_CHOICES)
async def open_own_level_choices(context: InteractionContext) -> None:
    character_view = await display_service.find_sheet(context.caller, None, None)
    view_model = await choices_service.get_choices_view(context.caller, character_view.character.id)
    await show_character(context, view_model, build_level_choices_card(view_model))


@handle_component(routes.SELECT_LEVEL_CHOICE)
async def select_level_choice(
    context: InteractionContext, character_revision: CharacterRevision, question_index: int
) -> None:
    view_model = await choices_service.apply_choice(
        context.caller, character_revision, question_index, context.selected_values
    )
    await show_character(context, view_model, build_level_choices_card(view_model))
