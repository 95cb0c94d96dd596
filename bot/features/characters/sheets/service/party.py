"""Load one page of the party list, and acknowledge the erasures that it reports."""

from copy import replace
from dataclasses import dataclass

from bot.application.authorization import require_gm
from bot.application.event_recording import record_event
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write, read_transaction
from bot.features.characters.service import CharacterViewModel, save_character_change
from bot.features.characters.sheets.service.erased_count import get_erased_count
from bot.features.characters.sheets.state import ErasedCharacterCount
from rules.character.model import Character, CharacterStatus
from rules.common.errors import UserError
from rules.common.pagination import select_page
from rules.common.text import format_count
from storage.queries import card_states, characters

PARTY_PAGE_SIZE = 10


@dataclass(frozen=True, slots=True)
class PartyViewModel:
    """The data needed to render one page of /party."""

    members: list[Character]
    """One page of living characters and drafts."""
    page: int
    page_count: int
    retired_count: int
    viewer_is_gm: bool
    erased_count: ErasedCharacterCount | None


@read_transaction
async def get_party_view(context: TableContext, page: int) -> PartyViewModel:
    summaries = await characters.list_summaries(
        context.tx, context.table.id, CharacterStatus.LIVING, CharacterStatus.DRAFT
    )
    retired_count = await characters.count_by_status(
        context.tx, context.table.id, CharacterStatus.RETIRED
    )
    summaries.sort(
        key=lambda summary: (summary.status is CharacterStatus.DRAFT, not summary.active)
    )
    page_summaries, page, page_count = select_page(summaries, page, PARTY_PAGE_SIZE)
    character_ids = [summary.id for summary in page_summaries]
    members = await characters.list_by_ids(context.tx, context.table.id, character_ids)
    members.sort(key=lambda member: character_ids.index(member.id))
    erased_count = await get_erased_count(context) if context.is_gm else None
    return PartyViewModel(members, page, page_count, retired_count, context.is_gm, erased_count)


@deduplicated_write
async def acknowledge_erasures(
    context: TableContext, table_id: int, expected_count: int
) -> list[CharacterViewModel]:
    """Clear the table's erasure count, and return the drafts that it no longer restricts."""
    context.require_current_table(table_id, "card")
    require_gm(context, "acknowledge an erasure")
    erased_count = await get_erased_count(context)
    if erased_count is None:
        return []
    if erased_count.count != expected_count:
        raise UserError("The number of erased characters has changed. See /party again.")
    card_states.delete_state(context.tx, table_id, erased_count)
    record_event(context, f"acknowledged {format_count(expected_count, 'erased character')}")
    return [
        await save_character_change(
            context, character, replace(character, draft=replace(character.draft, erasure_count=0))
        )
        for character in await characters.list_by_status(
            context.tx, table_id, CharacterStatus.DRAFT
        )
        if character.draft.erasure_count
    ]
