"""Allocate a posted sheet's unspent stat and trait points."""

from collections.abc import Mapping
from copy import replace
from dataclasses import dataclass
from functools import cached_property

from bot.application import character_lookup
from bot.application.authorization import require_playable_character
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write, read_transaction
from bot.features.characters.service import (
    STALE_CARD_NOTICE,
    CharacterViewModel,
    build_view_model,
    save_character_change,
)
from bot.features.progression.state import AllocationRevision, PointAllocation
from rules.character.model import Character
from rules.common.errors import UserError
from rules.common.line_parsing import parse_named_integers
from rules.common.text import format_signed_number
from rules.sheet import point_allocation
from rules.sheet.point_allocation import PointsByTarget
from storage.queries import card_states


@dataclass(frozen=True)
class AllocationViewModel:
    """The data needed to render the point allocation card."""

    character_view: CharacterViewModel
    allocation: PointAllocation
    point_type: str
    """Empty when no points are unspent."""

    @property
    def character(self) -> Character:
        return self.character_view.character

    @cached_property
    def entries(self) -> PointsByTarget:
        requested_entries = self.allocation.entries.get(self.point_type, {})
        return point_allocation.revalidate_allocation(
            self.character.evaluator, self.point_type, requested_entries
        )

    @property
    def allocation_revision(self) -> AllocationRevision:
        point_types = list(self.character.system.file.points)
        return AllocationRevision(
            self.allocation.id,
            self.allocation.revision,
            point_types.index(self.point_type) if self.point_type else -1,
        )


@read_transaction
async def get_allocation_view(
    context: TableContext, character_id: int, point_type_index: int = 0
) -> AllocationViewModel:
    return await _load_view_model(context, character_id, point_type_index)


@deduplicated_write
async def add_point(
    context: TableContext, allocation_revision: AllocationRevision, target_index: int
) -> AllocationViewModel:
    """Add one point to the pending allocation.

    `target_index` indexes the stats or traits that accept the selected point type.
    """
    view_model = await _load_displayed_view_model(context, allocation_revision)
    if view_model.allocation_revision != allocation_revision:
        return _attach_stale_notice(view_model)
    target_names = point_allocation.list_point_targets(
        view_model.character.evaluator, view_model.point_type
    )[target_index : target_index + 1]
    return _add_points(context, view_model, dict.fromkeys(target_names, 1))


@deduplicated_write
async def add_points_from_text(
    context: TableContext, allocation_revision: AllocationRevision, input_text: str
) -> AllocationViewModel:
    """Add the points listed in `input_text` to the pending allocation.

    The text is self-contained, so it applies even if the allocation changed while the modal was
    open.
    """
    view_model = await _load_displayed_view_model(context, allocation_revision)
    if view_model.allocation_revision.point_type_index != allocation_revision.point_type_index:
        raise UserError(
            "Those points were placed or taken back while the form was open, so nothing changed."
            f" /sheet shows what is left to place. You typed: {input_text[:500]}"
        )
    evaluator, point_type = view_model.character.evaluator, view_model.point_type
    points = evaluator.system.file.points[point_type]
    spellings = evaluator.filter_spellings(
        *point_allocation.list_point_targets(evaluator, point_type)
    )
    target_noun = points.spend_on.removesuffix("s")
    if points.among or points.only_trained:
        target_noun += f" for {point_type}"
    return _add_points(
        context, view_model, parse_named_integers(input_text, spellings, target_noun)
    )


@deduplicated_write
async def clear_allocation(
    context: TableContext, allocation_revision: AllocationRevision
) -> AllocationViewModel:
    view_model = await _load_displayed_view_model(context, allocation_revision)
    if view_model.allocation_revision != allocation_revision:
        return _attach_stale_notice(view_model)
    return _save_allocation(context, view_model, {})


@deduplicated_write
async def apply_allocation(
    context: TableContext, allocation_revision: AllocationRevision
) -> AllocationViewModel:
    """Save the pending allocation of the selected point type to the sheet."""
    view_model = await _load_displayed_view_model(context, allocation_revision)
    if view_model.allocation_revision != allocation_revision or not view_model.entries:
        return _attach_stale_notice(view_model)
    before, point_type, entries = view_model.character, view_model.point_type, view_model.entries
    after = replace(
        before, posted_sheet=point_allocation.allocate_points(before.evaluator, point_type, entries)
    )
    summary = ", ".join(
        f"{name} {format_signed_number(points)}" for name, points in entries.items()
    )
    allocation = _save_allocation(context, view_model, {}).allocation
    character_view = await save_character_change(
        context, before, after, f"placed {point_type}: {summary}", f"Placed {summary}."
    )
    return _build_allocation_view(character_view, allocation, allocation_revision.point_type_index)


async def _load_displayed_view_model(
    context: TableContext, allocation_revision: AllocationRevision
) -> AllocationViewModel:
    """Load the current state of the character and point type that a card displayed."""
    return await _load_view_model(
        context, allocation_revision.character_id, allocation_revision.point_type_index
    )


async def _load_view_model(
    context: TableContext, character_id: int, point_type_index: int
) -> AllocationViewModel:
    character = await character_lookup.get_posted_character(context, character_id)
    require_playable_character(context, character)
    allocation = await card_states.get_state(
        context.tx, context.table.id, PointAllocation, character_id
    )
    return _build_allocation_view(
        await build_view_model(context, character),
        allocation or PointAllocation(character_id),
        point_type_index,
    )


def _build_allocation_view(
    character_view: CharacterViewModel, allocation: PointAllocation, point_type_index: int
) -> AllocationViewModel:
    """Select `point_type_index`, or the first type with unspent points if that one has none."""
    character = character_view.character
    unspent_types = point_allocation.list_allocatable_point_types(character.evaluator)
    requested_types = list(character.system.file.points)[point_type_index : point_type_index + 1]
    candidate_types = requested_types + unspent_types
    point_type = next((name for name in candidate_types if name in unspent_types), "")
    view_model = AllocationViewModel(character_view, allocation, point_type)
    if (pending_entries := allocation.entries.get(point_type)) and not view_model.entries:
        line = ", ".join(f"{name} {points}" for name, points in pending_entries.items())
        notice = f"The sheet changed, so these no longer fit and weren't placed: {line[:500]}."
        return replace(view_model, character_view=replace(character_view, notice=notice))
    return view_model


def _add_points(
    context: TableContext, view_model: AllocationViewModel, changes: Mapping[str, int]
) -> AllocationViewModel:
    entries = point_allocation.update_allocation(
        view_model.character.evaluator, view_model.point_type, view_model.entries, changes
    )
    return _save_allocation(context, view_model, entries)


def _save_allocation(
    context: TableContext, view_model: AllocationViewModel, entries: PointsByTarget
) -> AllocationViewModel:
    previous_allocation = view_model.allocation
    allocation = PointAllocation(
        previous_allocation.id,
        previous_allocation.revision + 1,
        previous_allocation.entries | {view_model.point_type: entries},
    )
    card_states.save_state(
        context.tx, context.table.id, allocation, owner_id=view_model.character.player_id
    )
    return replace(view_model, allocation=allocation)


def _attach_stale_notice(view_model: AllocationViewModel) -> AllocationViewModel:
    character_view = replace(view_model.character_view, notice=STALE_CARD_NOTICE)
    return replace(view_model, character_view=character_view)
