"""Count the rolled or played characters that /privacy erased at a table. No user is identified."""

from datetime import datetime

from bot.application.table_context import TableContext
from bot.features.characters.sheets.state import ErasedCharacterCount
from rules.character.model import Character
from storage.codecs import to_unix_seconds
from storage.queries import card_states
from storage.transaction import Transaction


async def increment_erased_count(
    tx: Transaction, table_id: int, characters: list[Character], erased_at: datetime
) -> None:
    """Add `characters` to the table's total, which remains until a GM acknowledges it."""
    previous = await card_states.get_state(tx, table_id, ErasedCharacterCount, table_id)
    erased_count = ErasedCharacterCount(
        table_id,
        len(characters) + (previous.count if previous else 0),
        to_unix_seconds(erased_at),
        includes_unrolled=bool(previous and previous.includes_unrolled)
        or not all(character.was_rolled for character in characters),
    )
    card_states.save_state(tx, table_id, erased_count)


async def get_erased_count(context: TableContext) -> ErasedCharacterCount | None:
    table_id = context.table.id
    return await card_states.get_state(context.tx, table_id, ErasedCharacterCount, table_id)
