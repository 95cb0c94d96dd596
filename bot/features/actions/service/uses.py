"""Use an action."""

from collections.abc import Sequence

from bot.application.errors import ObsoleteControlError
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write, read_transaction
from bot.features.actions.service.saving import UseViewModel, load_use_participants, save_use
from bot.features.actions.state import ActionUse, Consent, ParticipantEntry
from bot.features.characters.undo.service import find_record
from bot.features.participants.service import lookup
from rules.combat.actions import planning
from rules.combat.actions.planning import UseOptions
from rules.combat.actions.resolution import resolve_use
from rules.combat.participants import Participant
from rules.common.errors import UserError
from rules.common.text import index_spellings, normalize_name
from rules.sheet.action_text import describe_action
from rules.sheet.actions import SheetAction
from storage.queries import card_states

_LABEL_SEPARATOR = " · "


@deduplicated_write
async def use_named_action(
    context: TableContext,
    actor_name: str | None,
    action_name: str,
    target_names: str,
    options: UseOptions,
) -> UseViewModel:
    actor = await lookup.resolve_participant(context, actor_name)
    require_able_actor(context, actor)
    action = planning.resolve_action(actor, action_name)
    targets = await lookup.resolve_participants(context, target_names) if target_names else []
    return await start_use(context, actor, action, targets, options)


def require_able_actor(context: TableContext, actor: Participant) -> None:
    """Raise `UserError` unless the caller is a GM, or controls `actor` and it can act."""
    lookup.require_control(context, actor)
    if not (context.is_gm or actor.can_act):
        raise UserError(
            f"{actor.name} is down or incapacitated, so nothing was spent. A GM can still use it."
        )


async def start_use(
    context: TableContext,
    actor: Participant,
    action: SheetAction,
    targets: Sequence[Participant],
    options: UseOptions,
    *,
    use_id: int | None = None,
    repeat_count: int = 0,
    ends_turn: bool = False,
) -> UseViewModel:
    """Roll `action` and apply it. The caller must already be authorized to control `actor`."""
    use_id = use_id or context.caller.interaction_id
    participants = [actor, *(target for target in targets if target.id != actor.id)]
    ids = [participant.id for participant in participants]
    resolution = resolve_use(
        dict(enumerate(participants)),
        action,
        [ids.index(target.id) for target in targets],
        options,
        context.roll_recorder,
    )
    entries = tuple(_create_entry(context, participant) for participant in participants)
    use = ActionUse(
        use_id,
        context.user_id,
        resolution,
        entries,
        options.advantage_mode,
        repeat_count,
        ends_turn=ends_turn,
    )
    return await save_use(context, use, dict(enumerate(participants)))


async def find_use(context: TableContext, use_id: int) -> ActionUse | None:
    return await card_states.get_state(context.tx, context.table.id, ActionUse, use_id)


async def load_use(context: TableContext, use_id: int) -> UseViewModel:
    """Return the use `use_id`, or raise `UserError` if it has expired or was undone."""
    use = await find_use(context, use_id)
    if use is None:
        raise ObsoleteControlError(
            "That action is too old, or was used at another table. Use /track instead."
        )
    record = await find_record(context, use_id)
    if record and record.is_undone:
        raise UserError("That action was undone. Use it again with /use.")
    return UseViewModel(use, await load_use_participants(context, use))


@read_transaction
async def get_use(context: TableContext, use_id: int) -> UseViewModel:
    return await load_use(context, use_id)


@read_transaction
async def list_action_choices(
    context: TableContext, actor_name: str | None, input_text: str, *, saved_only: bool
) -> list[tuple[str, str]]:
    actor = await lookup.resolve_participant(context, actor_name)
    lookup.require_control(context, actor)
    actions = [
        action for action in planning.list_usable_actions(actor) if action.saved or not saved_only
    ]
    spelling = normalize_name(input_text.partition(_LABEL_SEPARATOR)[0])
    if spelling in index_spellings(action.name for action in actions):
        # A submitted name or label is looked up here, and needs no summary of the other actions.
        actions = [action for action in actions if spelling in normalize_name(action.name)]
    return [
        (action.name + _LABEL_SEPARATOR + summary if summary else action.name, action.name)
        for action in actions
        for summary in [describe_action(action)]
    ]


def _create_entry(context: TableContext, participant: Participant) -> ParticipantEntry:
    if participant.player_id is None:
        return ParticipantEntry(participant.id, protects_conditions=not context.is_gm)
    needs_consent = lookup.is_protected(context, participant)
    return ParticipantEntry(participant.id, Consent.REQUIRED if needs_consent else Consent.GIVEN)
