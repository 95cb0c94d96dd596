"""Handlers for transferring a character and for restoring a retired one."""

import discord

from bot.application import character_lookup
from bot.application.caller import Caller
from bot.features.characters.handlers import update_request_cards
from bot.features.characters.sheets.cards.ownership import build_ownership_card
from bot.features.characters.sheets.service import ownership as ownership_service
from bot.ui.interaction_context import InteractionContext
from rules.common.errors import UserError

_POST_FAILURE_HINT = "Tell the player to use /sheet."


async def transfer_character(
    context: InteractionContext, character_name: str, player: discord.User | discord.Member
) -> None:
    if player.bot:
        raise UserError("A bot can't play a character. Choose a member.")
    if not isinstance(player, discord.Member):
        raise UserError("That user isn't in this server. Choose a member.")
    result = await ownership_service.transfer_character(
        context.caller, character_name, player.id, player.display_name
    )
    card = build_ownership_card(result.character, context.caller.user_id, "handed")
    await context.send_public(card, failure_advice=_POST_FAILURE_HINT)
    await update_request_cards(context, result.previous_view)


async def restore_character(context: InteractionContext, character_name: str) -> None:
    view_model = await ownership_service.restore_character(context.caller, character_name)
    card = build_ownership_card(view_model.character, context.caller.user_id, "restored")
    await context.send_public(card, failure_advice=_POST_FAILURE_HINT)
    await update_request_cards(context, view_model)


async def suggest_retired_characters(caller: Caller) -> list[tuple[str, str]]:
    return await character_lookup.list_retired_character_choices(caller)
