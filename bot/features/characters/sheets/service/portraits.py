"""Set and remove a character's portrait."""

from bot.application import authorization, character_lookup
from bot.application.caller import Caller
from bot.application.portraits import replace_portrait
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write
from bot.features.characters.service import CharacterViewModel, save_character_change
from bot.workers.portraits import build_portrait
from rules.character.portrait import Portrait


async def convert_image(caller: Caller, data: bytes) -> Portrait:
    with caller.app.workers.reserve_user_slot(caller.user_id):
        return await caller.app.workers.run_job(build_portrait, data)


@deduplicated_write
async def set_portrait(
    context: TableContext, character_id: int, portrait: Portrait | None
) -> CharacterViewModel:
    """Replace the portrait of `character_id` with `portrait`, or remove it if None."""
    character = await character_lookup.get_posted_character(context, character_id)
    authorization.require_owner_or_gm(context, character)
    after = replace_portrait(context.tx, character, portrait)
    event_text = "changed the portrait" if portrait else "removed the portrait"
    return await save_character_change(
        context, character, after, event_text if after != character else ""
    )
