"""Handlers for setting and removing a portrait."""

import discord

from bot.features.characters.handlers import show_character
from bot.features.characters.sheets import routes
from bot.features.characters.sheets.cards.portraits import build_portrait_card
from bot.features.characters.sheets.service import portraits as portraits_service
from bot.features.characters.sheets.service import roster as roster_service
from bot.ui.attachments import download_attachment
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import handle_component
from rules.character.portrait import MAX_PORTRAIT_FILE_BYTES, PORTRAIT_FILE_DESCRIPTION


async def set_portrait(
    context: InteractionContext, attachment: discord.Attachment, character_name: str | None
) -> None:
    caller = context.caller
    character = (await roster_service.find_controlled_character(caller, character_name)).character
    data = await download_attachment(attachment, MAX_PORTRAIT_FILE_BYTES, PORTRAIT_FILE_DESCRIPTION)
    portrait = await portraits_service.convert_image(caller, data)
    view_model = await portraits_service.set_portrait(caller, character.id, portrait)
    await show_character(context, view_model, build_portrait_card(view_model.character))


@handle_component(routes.REMOVE_PORTRAIT)
async def remove_portrait(context: InteractionContext, character_id: int) -> None:
    view_model = await portraits_service.set_portrait(context.caller, character_id, None)
    await show_character(context, view_model, build_portrait_card(view_model.character))
