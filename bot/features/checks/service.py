"""Create group checks and record the players' responses."""

from collections.abc import Collection
from copy import replace
from dataclasses import dataclass

from bot.application import party_lookup
from bot.application.authorization import require_gm
from bot.application.card_state import ONE_DAY, ONE_MONTH, load_card_state, save_card_state
from bot.application.errors import NoCharacterError, StaleStateError
from bot.application.event_recording import record_event
from bot.application.roll_recording import record_roll
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write, read_transaction
from rules.character.model import Character
from rules.checks import group_checks, lookup, resolution
from rules.checks.group_checks import GroupCheck, GroupCheckResponse
from rules.common.errors import UserError
from rules.rolls.model import CheckParameters, Roll, Visibility
from storage.queries import card_states, characters, rolls


@dataclass(frozen=True, slots=True)
class CharacterResponse:
    """A response to a group check, with its character and roll loaded."""

    character: Character
    response: GroupCheckResponse
    roll: Roll


@dataclass(frozen=True, slots=True)
class GroupCheckViewModel:
    group_check: GroupCheck
    responses: list[CharacterResponse]
    remaining_characters: list[Character]
    """The active character of each player who has not responded."""
    fingerprint: str
    """The fingerprint of the seed of the next roll."""

    @property
    def pending_characters(self) -> list[Character]:
        """The remaining characters whose sheets support the check."""
        return [
            character
            for character in self.remaining_characters
            if self.group_check.resolve_check(character.evaluator)
        ]


@deduplicated_write
async def create_group_check(
    context: TableContext, requested_check: CheckParameters, *, secret: bool
) -> GroupCheckViewModel:
    """Create a group check for the party. `secret` hides its difficulty from the players."""
    require_gm(context, "call for a check")
    if secret and requested_check.difficulty is None:
        raise UserError("There is no difficulty to keep secret. Give one, or leave secret out.")
    party = await party_lookup.require_party(context)
    evaluators = [character.evaluator for character in party]
    group_check = group_checks.build_group_check(
        context.caller.interaction_id, context.user_id, requested_check, evaluators, secret=secret
    )
    record_event(context, f"called for a check: {group_check.check.name}")
    view = GroupCheckViewModel(group_check, [], party, context.table.period.fingerprint)
    return _save_group_check(context, view)


@deduplicated_write
async def respond_to_group_check(context: TableContext, group_check_id: int) -> GroupCheckViewModel:
    """Roll the group check for the caller's active character, at most once per player."""
    view = await _load_group_check(context, group_check_id)
    group_check, character = view.group_check, context.active_character
    if any(response.character.player_id == context.user_id for response in view.responses):
        raise StaleStateError("You have already rolled for this call. The first roll stands.", view)
    if group_check.closed:
        raise StaleStateError("The GM has closed that call. Use /check to roll anyway.", view)
    if character is None:
        advice = (
            "To roll for someone else's, use /check with the character option"
            if context.is_gm
            else "Make one with /roll-stats"
        )
        raise NoCharacterError(f"You have no character at this table. {advice}.")
    check = group_check.resolve_check(character.evaluator)
    if check is None:
        raise UserError(
            f"{character.name} has no {group_check.check.name}. Ask the GM what to /check."
        )
    prepared_check = resolution.prepare_check(character.evaluator, check)
    is_blind = group_check.secret and group_checks.can_dice_reveal_difficulty(prepared_check)
    visibility = Visibility.BLIND if is_blind else Visibility.PUBLIC
    context.set_roll_visibility(visibility)
    rolled_check = resolution.roll_prepared_check(prepared_check, context.roll_recorder)
    # A roll recorded without `check` has no Roll again button.
    metadata = replace(resolution.build_check_metadata(check, rolled_check), check=None)
    if group_check.secret:
        metadata = replace(metadata, check_result=None)
    roll = record_roll(context, metadata, character, visibility)
    new_response = GroupCheckResponse(character.id, roll.number, rolled_check.check_result)
    group_check = replace(group_check, responses=(*group_check.responses, new_response))
    remaining_characters = [
        remaining for remaining in view.remaining_characters if remaining.id != character.id
    ]
    responses = [*view.responses, CharacterResponse(character, new_response, roll)]
    return _save_group_check(
        context, GroupCheckViewModel(group_check, responses, remaining_characters, view.fingerprint)
    )


@read_transaction
async def get_group_check_for_gm(
    context: TableContext, group_check_id: int, action: str
) -> GroupCheckViewModel:
    """Return the group check to a GM. `action` completes the error message for other callers."""
    require_gm(context, action)
    return await _load_group_check(context, group_check_id)


@deduplicated_write
async def reveal_difficulty(context: TableContext, group_check_id: int) -> GroupCheckViewModel:
    require_gm(context, "reveal the difficulty")
    view = await _load_group_check(context, group_check_id)
    if view.group_check.secret:
        record_event(context, f"revealed the difficulty of a call: {view.group_check.check.name}")
    return _save_group_check(
        context, replace(view, group_check=replace(view.group_check, secret=False))
    )


@deduplicated_write
async def set_group_check_closed(
    context: TableContext, group_check_id: int, *, closed: bool
) -> GroupCheckViewModel:
    require_gm(context, "close a call" if closed else "reopen a call")
    view = await _load_group_check(context, group_check_id)
    return _save_group_check(
        context, replace(view, group_check=replace(view.group_check, closed=closed))
    )


@read_transaction
async def list_check_choices(context: TableContext) -> list[tuple[str, str]]:
    """Return autocomplete (label, value) pairs for the party's checks."""
    labels: dict[str, str] = {}
    for character in await party_lookup.require_party(context):
        for name, stat in character.system.file.stats.items():
            labels.setdefault(name, f"{name} ({stat.short})" if stat.short else name)
        for name in lookup.list_check_names(character.evaluator):
            labels.setdefault(name, name)
    return [(label, name) for name, label in labels.items()]


async def find_pending_group_check(
    context: TableContext, own_character_ids: Collection[int]
) -> GroupCheck | None:
    """Return the newest open group check that the caller can roll, and has not.

    GMs need not close a group check, so one that is unchanged for `ONE_DAY` is omitted.
    """
    if (character := context.active_character) is None:
        return None
    recent_checks = await card_states.list_states_expiring_after(
        context.tx, context.table.id, GroupCheck, context.caller.created_at + ONE_MONTH - ONE_DAY
    )
    pending_checks = (
        group_check
        for group_check in recent_checks
        if not group_check.closed
        and all(entry.character_id not in own_character_ids for entry in group_check.responses)
        and group_check.resolve_check(character.evaluator)
    )
    return max(pending_checks, key=lambda group_check: group_check.id, default=None)


async def _load_group_check(context: TableContext, group_check_id: int) -> GroupCheckViewModel:
    group_check = await load_card_state(context, GroupCheck, group_check_id)
    tx, table_id = context.tx, context.table.id
    party = await characters.list_active_characters(tx, table_id)
    characters_by_id = {character.id: character for character in party}
    if missing_ids := [
        response.character_id
        for response in group_check.responses
        if response.character_id not in characters_by_id
    ]:
        characters_by_id |= {
            character.id: character
            for character in await characters.list_by_ids(tx, table_id, missing_ids)
        }
    rolls_by_number = await rolls.get_by_numbers(
        tx, table_id, [response.roll_number for response in group_check.responses]
    )
    responses = [
        CharacterResponse(
            characters_by_id[response.character_id], response, rolls_by_number[response.roll_number]
        )
        for response in group_check.responses
        if response.character_id in characters_by_id
    ]
    responded_player_ids = {response.character.player_id for response in responses}
    return GroupCheckViewModel(
        group_check,
        responses,
        [character for character in party if character.player_id not in responded_player_ids],
        context.table.period.fingerprint,
    )


def _save_group_check(context: TableContext, view: GroupCheckViewModel) -> GroupCheckViewModel:
    save_card_state(context, view.group_check, view.group_check.gm_id, ONE_MONTH)
    return view
