"""Load the state from which /help derives the caller's next steps."""

from dataclasses import dataclass

from bot.application import authorization
from bot.application.table_context import TableContext
from bot.application.transactions import read_transaction
from bot.features.characters.requests.service.rulings import list_open_requests
from bot.features.checks.service import find_pending_group_check
from bot.features.participants.service.fight_storage import find_active_fight
from rules.character.model import Character, CharacterStatus, find_blocking_character
from rules.checks.group_checks import GroupCheck
from rules.combat.initiative import InitiativeOrder
from rules.table.model import Table
from storage.queries import characters


@dataclass(frozen=True, slots=True)
class HelpViewModel:
    table: Table
    is_gm: bool
    can_manage_guild: bool
    is_personal: bool
    can_play: bool
    active_character: Character | None
    draft_character: Character | None
    blocking_character: Character | None
    """The character for which a new one needs a GM's permission."""
    living_count: int
    request_count: int
    """The length of the caller's /gm queue, which is 0 for a player."""
    fight_order: InitiativeOrder | None
    pending_group_check: GroupCheck | None


@read_transaction
async def get_help_view(context: TableContext) -> HelpViewModel:
    table, tx = context.table, context.tx
    fight = await find_active_fight(context)
    own_characters = await characters.list_by_player(tx, table.id, context.user_id)
    open_requests = await list_open_requests(context)
    context.table = table
    return HelpViewModel(
        table,
        context.is_gm,
        context.caller.can_manage_guild,
        context.caller.is_personal,
        authorization.can_play(context),
        context.active_character,
        context.draft_character,
        find_blocking_character(own_characters, table.house_rules.characters),
        await characters.count_by_status(tx, table.id, CharacterStatus.LIVING),
        len(open_requests),
        fight.order if fight else None,
        await find_pending_group_check(context, {character.id for character in own_characters}),
    )


@read_transaction
async def get_invitation_table(context: TableContext) -> Table:
    authorization.require_gm(context, "invite the players")
    return context.table
