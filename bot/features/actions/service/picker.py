"""Offer a participant's actions and their targets, and use the chosen ones."""

from collections.abc import Sequence
from copy import replace
from dataclasses import dataclass
from functools import cached_property
from zlib import crc32

from bot.application.card_state import ONE_DAY, save_card_state
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write, idempotent_write, read_transaction
from bot.features.actions.service.saving import UseViewModel
from bot.features.actions.service.uses import find_use, require_able_actor, start_use
from bot.features.actions.state import EDGE_MODES, Picker, TargetSelection
from bot.features.participants.service import lookup
from bot.features.participants.service.fight_storage import find_active_fight
from bot.features.participants.service.lookup import Candidate
from rules.combat.actions import costs, planning
from rules.combat.participants import Participant
from rules.combat.turn_order import can_end_with_action
from rules.common.errors import UserError
from rules.sheet.actions import SheetAction
from storage.queries import card_states

PAGE_SIZE = 25


@dataclass(frozen=True)
class PickerViewModel:
    picker: Picker
    actor: Participant
    actions: list[SheetAction]
    action: SheetAction
    has_attack: bool
    slots: dict[int, str]
    target_limit: int
    is_area: bool
    candidates: list[Candidate]
    selected_ids: tuple[int, ...]
    is_harmful: bool
    can_end_turn: bool

    @property
    def page_candidates(self) -> list[Candidate]:
        return self.candidates[self.picker.target_page * PAGE_SIZE :][:PAGE_SIZE]

    @cached_property
    def likely_ids(self) -> list[int]:
        """The opponents for a harmful action, otherwise the allies. A fight excludes others."""
        has_fight = any(candidate.is_in_fight for candidate in self.candidates)
        return [
            candidate.id
            for candidate in self.candidates
            if candidate.is_in_fight == has_fight
            and not candidate.is_down
            and _is_likely_target(self.actor, candidate, is_harmful=self.is_harmful)
        ]

    @property
    def is_cumulative(self) -> bool:
        """Whether targets are collected from several pages before the action is used."""
        return self.target_limit > 1 and len(self.candidates) > PAGE_SIZE


def get_action_key(name: str) -> int:
    """Return a short key for a custom_id, which unlike an index survives a change to the sheet."""
    return crc32(name.encode())


@read_transaction
async def get_picker(context: TableContext, picker: Picker) -> PickerViewModel:
    return await build_picker(context, picker)


async def build_picker(context: TableContext, picker: Picker) -> PickerViewModel:
    actor, actions, action = await _load_action(context, picker)
    slots = costs.list_available_slots(action)
    slot_level = picker.slot_level if picker.slot_level in slots else min(slots, default=0)
    steps = planning.list_steps(actor, action, slot_level or None)
    has_attack = any(step.entry.attack for step in steps)
    is_harmful = any(step.entry.attack or step.entry.damage or step.entry.save for step in steps)
    target_limit = planning.get_target_limit(action, steps)
    candidates = await _list_targets(context, actor, is_harmful=is_harmful) if target_limit else []
    selection = await card_states.get_state(
        context.tx, context.table.id, TargetSelection, picker.id
    )
    picker = replace(
        picker,
        action_key=get_action_key(action.name),
        slot_level=slot_level,
        edge=picker.edge * has_attack,
        action_page=max(0, min(picker.action_page, (len(actions) - 1) // PAGE_SIZE)),
        target_page=max(0, min(picker.target_page, (len(candidates) - 1) // PAGE_SIZE)),
    )
    selected_ids = selection.participant_ids if selection else ()
    return PickerViewModel(
        picker,
        actor,
        actions,
        action,
        has_attack,
        slots,
        target_limit,
        any(step.entry.targets == "several" for step in steps),
        candidates,
        tuple(candidate.id for candidate in candidates if candidate.id in selected_ids),
        is_harmful,
        await _can_end_turn(context, actor),
    )


@idempotent_write
async def save_page_selection(
    context: TableContext, picker: Picker, selected_ids: Sequence[int]
) -> PickerViewModel:
    view = await build_picker(context, picker)
    page_ids = {candidate.id for candidate in view.page_candidates}
    kept_ids = (key for key in view.selected_ids if key not in page_ids)
    selection = TargetSelection(picker.id, tuple(dict.fromkeys((*kept_ids, *selected_ids))))
    save_card_state(context, selection, context.user_id, ONE_DAY)
    return replace(view, selected_ids=selection.participant_ids)


@deduplicated_write
async def use_picked_action(
    context: TableContext, picker: Picker, target_ids: Sequence[int]
) -> UseViewModel:
    actor, _, action = await _load_action(context, picker)
    if await find_use(context, picker.id):
        raise UserError("That is already used, so I haven't done it twice.")
    targets = await lookup.load_participants(context, target_ids)
    if len(targets) < len(set(target_ids)):
        raise UserError("That target has left, so nothing was spent. Choose another.")
    options = planning.UseOptions(EDGE_MODES.get(picker.edge), "", picker.slot_level or None)
    return await start_use(
        context,
        actor,
        action,
        list(targets.values()),
        options,
        use_id=picker.id,
        repeat_count=picker.repeat_count,
        ends_turn=not picker.keeps_turn and await _can_end_turn(context, actor),
    )


async def _can_end_turn(context: TableContext, actor: Participant) -> bool:
    fight = None if actor.player_id else await find_active_fight(context)
    return fight is not None and can_end_with_action(fight.order, actor.id)


async def _load_action(
    context: TableContext, picker: Picker
) -> tuple[Participant, list[SheetAction], SheetAction]:
    actor = await lookup.get_participant(context, picker.actor_id)
    require_able_actor(context, actor)
    actions = planning.list_usable_actions(actor)
    for action in actions:
        if picker.action_key in (0, get_action_key(action.name)):
            return actor, actions, action
    raise UserError(f"{actor.name} doesn't have that action now. /use lists the others.")


async def _list_targets(
    context: TableContext, actor: Participant, *, is_harmful: bool
) -> list[Candidate]:
    """Return the possible targets, the likeliest first: opponents for harm, otherwise allies."""
    candidates = [
        candidate
        for candidate in await lookup.list_candidates(context)
        if not (is_harmful and (candidate.is_down or candidate.id == actor.id))
    ]
    return sorted(
        candidates,
        key=lambda candidate: (
            not candidate.is_in_fight,
            not _is_likely_target(actor, candidate, is_harmful=is_harmful),
        ),
    )


def _is_likely_target(actor: Participant, candidate: Candidate, *, is_harmful: bool) -> bool:
    return (bool(candidate.player_id) == bool(actor.player_id)) != is_harmful
