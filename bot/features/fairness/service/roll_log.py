"""Paginate a table's rolls by roll number, so that old pages cost no more than new ones."""

from dataclasses import dataclass

from bot.application import character_lookup
from bot.application.table_context import TableContext
from bot.application.transactions import read_transaction
from bot.features.fairness.state import RollLogQuery
from bot.features.rolls.service import can_view_roll
from rules.common.errors import UserError
from rules.rolls.hash_chain import Period
from rules.rolls.model import Roll
from storage.queries import rolls

ROLLS_PER_PAGE = 8


@dataclass(frozen=True, slots=True)
class RollLogPage:
    query: RollLogQuery
    character_name: str
    entries: dict[int, Roll | None]
    """Rolls by number, newest first. The value is None if the viewer may not see the roll."""
    has_older: bool
    has_newer: bool
    period: Period
    attributions: list[rolls.PartAttribution]
    """The characters of the entries that were rolled for several."""


@read_transaction
async def search_roll_log(
    context: TableContext,
    player_id: int | None,
    character_name: str | None,
    roll_number: int | None,
) -> RollLogPage:
    """Return the page that starts at `roll_number`, or the latest page.

    If `character_name` is given, `player_id` only selects the character's owner.
    """
    latest_number = context.table.period.next_roll_number - 1
    if roll_number and roll_number > latest_number:
        raise UserError(f"There is no roll {roll_number} here yet. /dice log shows the latest.")
    table_id, start_number = context.table.id, roll_number or latest_number
    if character_name and character_name.strip():
        character = await character_lookup.resolve_character(context, character_name, player_id)
        return await _load_page(
            context, RollLogQuery(table_id, 0, character.id), character.name, start_number
        )
    return await _load_page(context, RollLogQuery(table_id, player_id or 0, 0), "", start_number)


@read_transaction
async def get_roll_log_page(
    context: TableContext, query: RollLogQuery, start_number: int, *, newer: bool
) -> RollLogPage:
    """Return the page that extends from `start_number` toward older or `newer` rolls."""
    context.select_table(query.table_id, "log")
    character_name = (
        (await character_lookup.get_posted_character(context, query.character_id)).name
        if query.character_id
        else ""
    )
    if newer:
        newer_rolls = await _read_rolls(context, query, start_number, ROLLS_PER_PAGE, newer=True)
        start_number = max((roll.number for roll in newer_rolls), default=start_number)
    return await _load_page(context, query, character_name, start_number)


async def _load_page(
    context: TableContext, query: RollLogQuery, character_name: str, start_number: int
) -> RollLogPage:
    page_rolls = list(await _read_rolls(context, query, start_number, ROLLS_PER_PAGE + 1))
    has_newer = start_number + 1 < context.table.period.next_roll_number and bool(
        await _read_rolls(context, query, start_number + 1, 1, newer=True)
    )
    entries = {
        roll.number: roll if can_view_roll(context, roll) else None
        for roll in page_rolls[:ROLLS_PER_PAGE]
    }
    return RollLogPage(
        query,
        character_name,
        entries,
        len(page_rolls) > ROLLS_PER_PAGE,
        has_newer,
        context.table.period,
        await rolls.list_attributions(context.tx, query.table_id, list(entries)),
    )


async def _read_rolls(
    context: TableContext,
    query: RollLogQuery,
    start_number: int,
    limit: int,
    *,
    newer: bool = False,
) -> rolls.EncodedRolls:
    roll_filter = rolls.RollFilter(query.player_id, query.character_id)
    # A placeholder in a filtered list would reveal who made the hidden roll.
    viewer_id = None if context.is_gm or roll_filter == rolls.RollFilter() else context.user_id
    return await rolls.get_roll_page(
        context.tx,
        query.table_id,
        roll_filter,
        start_number,
        limit,
        newer=newer,
        viewer_id=viewer_id,
        channel_ids=context.caller.channel_hierarchy_ids,
    )
