"""Load and replace a character's portrait."""

from copy import replace

from bot.application.table_context import TableContext
from bot.application.transactions import read_transaction
from rules.character.model import Character
from rules.character.portrait import Portrait
from storage.queries import portraits
from storage.transaction import Transaction


def replace_portrait(tx: Transaction, character: Character, portrait: Portrait | None) -> Character:
    """Store `portrait`, or delete the current one if None. The caller saves the result."""
    if portrait:
        portraits.save_portrait(tx, character, portrait)
    elif character.portrait_digest:
        portraits.delete_portrait(tx, character.id)
    return replace(character, portrait_digest=portrait.digest if portrait else "")


@read_transaction
async def get_thumbnail(context: TableContext, character_id: int) -> bytes | None:
    """Return the thumbnail of a character that the caller is already authorized to see."""
    return await portraits.get_thumbnail(context.tx, character_id)


@read_transaction
async def get_image(context: TableContext, character_id: int) -> bytes | None:
    """Return the image of a character that the caller is already authorized to export."""
    return await portraits.get_image(context.tx, character_id)
