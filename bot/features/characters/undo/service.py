"""Record an operation for Undo, and revert it."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from copy import replace
from dataclasses import dataclass
from typing import NamedTuple

from bot.application import authorization, party_lookup
from bot.application.card_state import ONE_MONTH, save_card_state
from bot.application.errors import ObsoleteControlError
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write
from bot.features.characters.service import CharacterViewModel, save_character_change
from bot.features.characters.undo.state import CHARACTER_TARGET, TargetPatch, UndoRecord
from rules.character.model import Character
from rules.common.errors import UserError
from rules.sheet import diff, undo
from rules.sheet.conditions import describe_status_changes
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import Sheet
from storage.queries import card_states


class RevertedSheet(NamedTuple):
    target_id: int
    sheet: Sheet
    event_text: str


@dataclass(frozen=True, slots=True)
class TargetGroup:
    """The loaded sheets of one kind and container, and the function that saves them together."""

    evaluators: Mapping[int, SheetEvaluator]
    save_sheets: Callable[[list[RevertedSheet]], Awaitable[list[CharacterViewModel]]]
    is_secret: bool = False
    """Whether the public card must omit the sheets' numbers."""


type TargetLoader = Callable[[TableContext, list[TargetPatch]], Awaitable[TargetGroup]]


@dataclass(frozen=True, slots=True)
class UndoResult:
    name: str
    changes: Sequence[str] = ()
    overridden_resources: Sequence[str] = ()
    is_reverted: bool = False
    conflict: str = ""


@dataclass(frozen=True, slots=True)
class UndoViewModel:
    description: str
    user_id: int
    results: list[UndoResult]
    character_views: list[CharacterViewModel]
    missing_count: int = 0
    """The number of changed sheets that are no longer in play."""


def create_character_patch(before: Character, after: Character) -> TargetPatch:
    return TargetPatch(after.id, undo.create_patch(before.evaluator, after.evaluator))


def merge_target_patches(
    earlier_patches: Iterable[TargetPatch], later_patches: Iterable[TargetPatch]
) -> tuple[TargetPatch, ...]:
    """Return one patch for each sheet that two steps of an operation changed."""
    patches = {earlier.target_id: earlier for earlier in earlier_patches}
    for later in later_patches:
        earlier = patches.get(later.target_id)
        patches[later.target_id] = (
            replace(later, patch=undo.merge_patches(earlier.patch, later.patch))
            if earlier
            else later
        )
    return tuple(patches.values())


def record_undo(
    context: TableContext,
    description: str,
    changes: Iterable[tuple[Character, Character]],
    *,
    other_patches: Iterable[TargetPatch] = (),
    is_gm_only: bool = False,
    allows_partial: bool = False,
    is_transfer: bool = False,
    source_id: int = 0,
    undo_id: int | None = None,
) -> int | None:
    """Store the (before, after) `changes`, and return the id for `build_undo_button`.

    Return None if no sheet changed. Set `is_gm_only` if the operation rolled dice. `other_patches`
    are for sheets that are not characters'. `undo_id` defaults to the interaction's id.
    """
    pairs = list(changes)
    all_patches = (*(create_character_patch(*pair) for pair in pairs), *other_patches)
    patches = tuple(target for target in all_patches if not target.patch.is_empty)
    if not patches:
        return None
    record = UndoRecord(
        undo_id or context.caller.interaction_id,
        description,
        patches,
        player_id=None if is_gm_only or context.is_gm else context.user_id,
        allows_partial=allows_partial,
        is_transfer=is_transfer,
        source_id=source_id,
    )
    # The record is erased with the user whose id or sheet it holds.
    has_single_sheet = len(pairs) == 1 and not (source_id and len(patches) > 1)
    owner_id = record.player_id or (pairs[0][0].player_id if has_single_sheet else context.user_id)
    save_card_state(context, record, owner_id, ONE_MONTH)
    return record.id


async def find_record(context: TableContext, undo_id: int) -> UndoRecord | None:
    return await card_states.get_state(context.tx, context.table.id, UndoRecord, undo_id)


@deduplicated_write
async def undo_operation(context: TableContext, undo_id: int) -> UndoViewModel:
    record = await find_record(context, undo_id)
    if record is None:
        raise ObsoleteControlError(
            "That change is too old to undo, or was made at another table. /sheet shows the"
            " current numbers."
        )
    return await revert_record(context, record)


async def revert_record(context: TableContext, record: UndoRecord) -> UndoViewModel:
    """Revert `record` for an authorized caller, and store that it is undone."""
    _require_undoable_record(context, record)
    patches_by_container = defaultdict(list)
    for target_patch in record.patches:
        patches_by_container[target_patch.kind, target_patch.container_id].append(target_patch)
    results, saves = [], []
    for (kind, _), target_patches in patches_by_container.items():
        group, reverted_sheets = await TARGET_LOADERS[kind](context, target_patches), []
        for target_patch in target_patches:
            if target_patch.target_id not in group.evaluators:
                continue
            result, sheet = _revert_target(group, target_patch)
            results.append(result)
            if result.is_reverted:
                details = f": {', '.join(result.changes)}" if result.changes else ""
                event_text = f"undid “{record.description}”{details}"
                reverted_sheets.append(RevertedSheet(target_patch.target_id, sheet, event_text))
        if reverted_sheets:
            saves.append((group, reverted_sheets))
    missing_count = len(record.patches) + record.erased_count - len(results)
    if missing_count and (record.is_transfer or not (results or record.allows_partial)):
        raise ObsoleteControlError("That changed a sheet that is no longer in play, so it stays.")
    conflicts = [result.conflict for result in results if result.conflict]
    if conflicts and not (record.allows_partial and saves):
        raise UserError(conflicts[0])
    character_views = []
    for group, reverted_sheets in saves:
        character_views += await group.save_sheets(reverted_sheets)
    undone_record = UndoRecord(record.id, "", (), record.player_id, is_undone=True)
    save_card_state(context, undone_record, record.player_id or context.user_id, ONE_MONTH)
    return UndoViewModel(
        record.description, context.user_id, results, character_views, missing_count
    )


def _require_undoable_record(context: TableContext, record: UndoRecord) -> None:
    if record.player_id is None:
        authorization.require_gm(
            context, "undo a change that a GM made, that rolled dice or that preceded a transfer"
        )
    elif record.player_id != context.user_id and not context.is_gm:
        raise UserError("Only the player who made that change, or a GM, can undo it.")
    if record.is_undone:
        # Not ObsoleteControlError: another process may have just replaced the card.
        raise UserError("That is already undone. /sheet shows the current numbers.")


def _revert_target(group: TargetGroup, target_patch: TargetPatch) -> tuple[UndoResult, Sheet]:
    before = group.evaluators[target_patch.target_id]
    name = before.sheet.profile.name
    try:
        reversal = undo.revert_patch(before, target_patch.patch)
    except undo.UndoConflictError as error:
        return UndoResult(name, conflict=str(error)), before.sheet
    after = SheetEvaluator(before.system, reversal.sheet)
    changes = [] if group.is_secret else _describe_value_changes(before, after)
    result = UndoResult(
        name,
        [*changes, *describe_status_changes(before, after)],
        reversal.overridden_resources,
        is_reverted=not undo.create_patch(before, after).is_empty,
    )
    return result, reversal.sheet


def _describe_value_changes(before: SheetEvaluator, after: SheetEvaluator) -> list[str]:
    if before.sheet.level == after.sheet.level:
        return diff.diff_values(before, after)
    # One level can change every trait, which would truncate the other changes.
    return [
        f"level {before.sheet.level} → {after.sheet.level}",
        *diff.diff_values(before, after, excluded_names=after.traits),
    ]


async def _load_characters(context: TableContext, target_patches: list[TargetPatch]) -> TargetGroup:
    characters = await party_lookup.get_living_characters(
        context, [target_patch.target_id for target_patch in target_patches]
    )

    async def save_sheets(reverted_sheets: list[RevertedSheet]) -> list[CharacterViewModel]:
        return [
            await save_character_change(
                context, characters[key], replace(characters[key], posted_sheet=sheet), event_text
            )
            for key, sheet, event_text in reverted_sheets
        ]

    evaluators = {key: character.evaluator for key, character in characters.items()}
    return TargetGroup(evaluators, save_sheets)


TARGET_LOADERS: dict[str, TargetLoader] = {CHARACTER_TARGET: _load_characters}
"""The loader for each `TargetPatch.kind`. A feature that holds other sheets adds its own."""
