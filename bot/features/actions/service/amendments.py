"""Change a use after its roll: rulings, consent, bonuses and extras."""

from copy import replace

from bot.application.authorization import require_gm
from bot.application.card_state import ONE_WEEK, save_card_state
from bot.application.errors import ObsoleteControlError, StaleStateError
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write, idempotent_write
from bot.features.actions.service.picker import PickerViewModel, build_picker, get_action_key
from bot.features.actions.service.saving import UseViewModel, save_use, store_use
from bot.features.actions.service.uses import load_use, require_able_actor, start_use
from bot.features.actions.state import EDGE_MODES, Consent, Picker
from bot.features.participants.service import lookup
from rules.character.request import MessageReference
from rules.combat.actions import amendments, planning
from rules.combat.actions.amendments import Amendment, ExtraOffer
from rules.combat.actions.resolution import ACTOR_INDEX
from rules.combat.participants import HealthState, Participant
from rules.common.errors import UserError


def list_extra_offers(view: UseViewModel) -> list[ExtraOffer]:
    actor, use = view.participants.get(ACTOR_INDEX), view.use
    offers = amendments.iter_extra_offers(actor, use.resolution, use.repeat_count) if actor else ()
    return [offer for offer in offers if not (offer.is_repeat and use.is_repeated)]


@deduplicated_write
async def rule_on_hit(
    context: TableContext, use_id: int, attempt_number: int, *, is_hit: bool
) -> UseViewModel:
    require_gm(context, "say whether that hits")
    view = await load_use(context, use_id)
    resolution = view.use.resolution
    position = amendments.find_undecided_position(resolution)
    if position is None or amendments.list_positions(resolution).index(position) != attempt_number:
        raise StaleStateError("A GM has already decided that.", view)
    resolution = amendments.apply_ruling(resolution, position, is_hit=is_hit)
    return await save_use(context, replace(view.use, resolution=resolution), view.participants)


@deduplicated_write
async def answer_consent(context: TableContext, use_id: int, *, is_given: bool) -> UseViewModel:
    """Apply or decline the effects on each waiting participant that the caller controls."""
    view = await load_use(context, use_id)
    entries = list(view.use.entries)
    waiting_indexes = [index for index in view.participants if entries[index].is_waiting]
    if not waiting_indexes:
        raise StaleStateError("Nothing on that card is waiting any more.", view)
    own_indexes = [
        index
        for index in waiting_indexes
        if lookup.is_controlled(context, view.participants[index])
    ]
    if not own_indexes:
        raise UserError("Only the target's player or a GM can apply or decline that.")
    for index in own_indexes:
        consent = Consent.GIVEN if is_given else Consent.DECLINED
        entries[index] = replace(entries[index], consent=consent)
    return await save_use(context, replace(view.use, entries=tuple(entries)), view.participants)


@idempotent_write
async def begin_amendment(
    context: TableContext, use_id: int, card: MessageReference | None
) -> UseViewModel:
    """Authorize a change, and store `card` so that a corrected submission can still edit it."""
    view = await load_use(context, use_id)
    _require_actor_control(context, view)
    if card and card != view.use.card:
        save_card_state(context, replace(view.use, card=card), view.use.user_id, ONE_WEEK)
    return view


@deduplicated_write
async def request_amendment(
    context: TableContext, use_id: int, amendment: Amendment
) -> UseViewModel:
    """Apply a GM's `amendment`. A player's waits for a GM, and its dice are rolled only then."""
    view = await load_use(context, use_id)
    actor = _require_actor_control(context, view)
    if context.is_gm:
        return await _apply_amendment(context, view, amendment)
    amendments.validate_amendment(actor, view.use.resolution, amendment)
    return replace(view, use=store_use(context, replace(view.use, pending_amendment=amendment)))


@deduplicated_write
async def rule_on_amendment(
    context: TableContext, use_id: int, revision: int, *, is_allowed: bool
) -> UseViewModel:
    require_gm(context, "apply or decline a player's change")
    view = await load_use(context, use_id)
    amendment = view.use.pending_amendment
    if amendment is None or revision != view.use.revision:
        raise StaleStateError("That card has changed. Read it again first.", view)
    view = replace(view, use=replace(view.use, pending_amendment=None))
    if not is_allowed:
        return replace(view, use=store_use(context, view.use))
    _require_actor_control(context, view)
    return await _apply_amendment(context, view, amendment)


@deduplicated_write
async def add_extra(
    context: TableContext, use_id: int, extra_key: int, slot_level: int
) -> UseViewModel:
    view = await load_use(context, use_id)
    _require_actor_control(context, view)
    offers = {
        (get_action_key(offer.name), offer.slot_level or 0): offer
        for offer in list_extra_offers(view)
        if not offer.is_repeat
    }
    if (offer := offers.get((extra_key, slot_level))) is None:
        raise StaleStateError("That is already added, or can't be paid for now.", view)
    resolution = amendments.apply_extra(
        view.participants, view.use.resolution, offer, context.roll_recorder
    )
    # Apply accepted the damage that the card showed, so more of it needs Apply again.
    entries = list(view.use.entries)
    for index, participant in view.participants.items():
        if entries[index].consent is Consent.GIVEN and lookup.is_protected(context, participant):
            entries[index] = replace(entries[index], consent=Consent.REQUIRED)
    use = replace(view.use, resolution=resolution, entries=tuple(entries))
    return await save_use(context, use, view.participants)


@deduplicated_write
async def repeat_attack(
    context: TableContext, use_id: int
) -> tuple[UseViewModel, UseViewModel | PickerViewModel]:
    """Return the earlier use, and the next attack or, if its target is down, a picker for it."""
    view = await load_use(context, use_id)
    actor = _require_actor_control(context, view)
    require_able_actor(context, actor)
    if not any(offer.is_repeat for offer in list_extra_offers(view)):
        raise StaleStateError("That extra attack has already been made.", view)
    use = store_use(context, replace(view.use, is_repeated=True))
    view, (strike,) = replace(view, use=use), use.resolution.strikes
    action = planning.resolve_action(actor, strike.name)
    indexes = [attempt.target_index for attempt in strike.attempts]
    targets = [view.participants.get(index) for index in indexes if index is not None]
    standing_targets = [target for target in targets if target and target.state != HealthState.DOWN]
    if len(standing_targets) < len(targets):
        edge = next(key for key, mode in EDGE_MODES.items() if mode == use.advantage_mode)
        picker = Picker(
            context.caller.interaction_id,
            actor.id,
            get_action_key(action.name),
            edge=edge,
            repeat_count=use.repeat_count + 1,
        )
        return view, await build_picker(context, picker)
    options = planning.UseOptions(use.advantage_mode)
    return view, await start_use(
        context, actor, action, standing_targets, options, repeat_count=use.repeat_count + 1
    )


def _require_actor_control(context: TableContext, view: UseViewModel) -> Participant:
    actor = view.participants.get(ACTOR_INDEX)
    if actor is None:
        raise ObsoleteControlError(
            "Whoever used that action is no longer in play. Use /track instead."
        )
    lookup.require_control(context, actor)
    return actor


async def _apply_amendment(
    context: TableContext, view: UseViewModel, amendment: Amendment
) -> UseViewModel:
    resolution = amendments.apply_amendment(
        view.participants, view.use.resolution, amendment, context.roll_recorder
    )
    return await save_use(context, replace(view.use, resolution=resolution), view.participants)
