"""Load sheets and drafts for display."""

from copy import replace

from bot.application import authorization, character_lookup
from bot.application.errors import NotFoundError
from bot.application.table_context import TableContext
from bot.application.transactions import read_transaction
from bot.features.characters.service import CharacterViewModel, build_view_model
from rules.character.model import Character, CharacterStatus
from storage.queries import characters


@read_transaction
async def find_sheet(
    context: TableContext, character_name: str | None, player_id: int | None
) -> CharacterViewModel:
    """Return the sheet selected by `character_name` or `player_id`.

    Without a name, fall back to the player's draft if they have no active character and the caller
    is that player or a GM.
    """
    target_player_id = player_id or context.user_id
    is_own = target_player_id == context.user_id
    if (
        not character_name
        and not (is_own and context.active_character)
        and (is_own or context.is_gm)
    ):
        player_characters = await characters.list_by_player(
            context.tx, context.table.id, target_player_id
        )
        drafts = [
            character
            for character in player_characters
            if character.status is CharacterStatus.DRAFT
        ]
        if drafts and not any(character.active for character in player_characters):
            return await build_resume_view(context, drafts[0])
    return await build_view_model(
        context, await character_lookup.resolve_character(context, character_name, player_id)
    )


@read_transaction
async def get_sheet_view(context: TableContext, character_id: int) -> CharacterViewModel:
    character = await character_lookup.get_character(context, character_id)
    if character.status is CharacterStatus.DELETED:
        raise NotFoundError("sheet")
    if character.status is CharacterStatus.DRAFT:
        authorization.require_owner_or_gm(context, character)
        return await build_resume_view(context, character)
    return await build_view_model(context, character)


async def build_resume_view(
    context: TableContext, character: Character, notice: str = ""
) -> CharacterViewModel:
    """Build the view model of `character` for a caller who returns to it.

    For the owner, the open request is marked as changed, so that a missing request card is
    reposted.
    """
    request = character.open_request if character.player_id == context.user_id else None
    open_requests = (request,) if request else ()
    return replace(
        await build_view_model(context, character, notice), changed_requests=open_requests
    )


@read_transaction
async def get_shareable_character(context: TableContext, character_id: int) -> Character:
    return await character_lookup.get_posted_character(context, character_id)
