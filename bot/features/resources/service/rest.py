"""Apply rests for one character or the party, whose games may differ."""

from collections.abc import Container
from copy import replace
from dataclasses import dataclass

from bot.application import party_lookup
from bot.application.authorization import require_gm
from bot.application.card_state import ONE_MONTH, load_card_state, save_card_state
from bot.application.roll_recording import record_roll
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write, read_transaction
from bot.features.characters.undo.service import find_record, merge_target_patches, record_undo
from bot.features.characters.undo.state import TargetPatch
from bot.features.participants.service import status
from bot.features.participants.service.saving import SheetChange, create_target_patch, save_sheets
from bot.features.resources.service.released_undo import create_rest_patches
from bot.features.resources.state import Rest, RestResult
from rules.character.model import Character
from rules.combat.participants import Participant
from rules.common.errors import UserError
from rules.common.text import format_list, index_spellings, normalize_name, resolve_name
from rules.rolls.model import Roll, RollMetadata
from rules.sheet import rest_spending, rests
from rules.sheet.concentration import find_ended_concentration
from rules.sheet.conditions import describe_ended_conditions
from rules.sheet.model import Sheet


@dataclass(frozen=True, slots=True)
class RestViewModel:
    rest: Rest
    characters: dict[int, Character]
    roll: Roll | None = None

    @property
    def pending_characters(self) -> list[Character]:
        return [
            self.characters[character_id]
            for character_id in self.rest.pending_character_ids
            if character_id in self.characters
        ]

    @property
    def pending_rest_types(self) -> list[str]:
        return _collect_rest_types(self.pending_characters)


@deduplicated_write
async def start_rest(
    context: TableContext, rest_name: str | None, character_name: str | None
) -> RestViewModel:
    """Start a rest. Apply it immediately if `rest_name` is given or only one rest type exists."""
    require_gm(context, "call a rest")
    targets = await party_lookup.resolve_character_or_party(context, character_name)
    eligible_characters = {
        character.id: character for character in targets if character.system.file.rests
    }
    if not eligible_characters:
        game_names = format_list(dict.fromkeys(character.system.name for character in targets))
        raise UserError(f"There are no rests in {game_names}. Use /track to restore a resource.")
    view = RestViewModel(
        Rest(context.caller.interaction_id, tuple(eligible_characters)), eligible_characters
    )
    rest_types = view.pending_rest_types
    if rest_name and rest_name.strip():
        rest_type = resolve_name(rest_name, index_spellings(rest_types), "rest")
        return await _apply_rest(context, view, rest_type)
    if len(rest_types) == 1:
        return await _apply_rest(context, view, rest_types[0])
    return _save_rest(context, view)


@deduplicated_write
async def select_rest_type(context: TableContext, rest_id: int, rest_type: str) -> RestViewModel:
    """Apply `rest_type` to the pending characters whose game defines it."""
    require_gm(context, "choose the rest")
    view = await _load_rest(context, rest_id)
    record = await find_record(context, rest_id)
    if view.rest.undone or (record and record.is_undone):
        raise UserError("That rest was undone. Start another with /gm rest.")
    if rest_type not in view.pending_rest_types:
        return view
    return await _apply_rest(
        context, view, rest_type, record.patches if record else create_rest_patches(view.rest)
    )


@read_transaction
async def list_rest_types(context: TableContext, character_name: str | None) -> list[str]:
    return _collect_rest_types(
        await party_lookup.resolve_character_or_party(context, character_name)
    )


def _collect_rest_types(characters: list[Character]) -> list[str]:
    names = (rest_type for character in characters for rest_type in character.system.file.rests)
    return list(index_spellings(names).values())


async def _load_rest(context: TableContext, rest_id: int) -> RestViewModel:
    rest = await load_card_state(context, Rest, rest_id)
    character_ids = (*rest.pending_character_ids, *(result.character_id for result in rest.results))
    return RestViewModel(rest, await party_lookup.get_living_characters(context, character_ids))


async def _apply_rest(
    context: TableContext,
    view: RestViewModel,
    rest_type: str,
    earlier_patches: tuple[TargetPatch, ...] = (),
) -> RestViewModel:
    results: dict[int, RestResult] = {}
    updates: status.SheetUpdates = {}
    for character in view.pending_characters:
        spellings = index_spellings(character.system.file.rests)
        if system_rest_type := spellings.get(normalize_name(rest_type)):
            sheet, results[character.id] = _rest_character(context, character, system_rest_type)
            updates[character.id] = Participant.from_character(character), sheet
    roll = (
        record_roll(context, RollMetadata(title=f"Resting: {rest_type}"))
        if context.has_unrecorded_roll
        else None
    )
    updates = await status.release_held_conditions(context, updates)
    changes = []
    for key, (participant, sheet) in updates.items():
        event_text = ""
        if result := results.get(key):
            ended_conditions = describe_ended_conditions(participant.sheet, sheet)
            ended_conditions += _describe_released_conditions(participant, updates, results)
            result = results[key] = replace(result, ended_conditions=tuple(ended_conditions))
            event_text = _describe_rest(result) if result.descriptions else ""
        changes.append(SheetChange(participant, sheet, event_text))
    saved_participants, _ = await save_sheets(context, changes)
    all_results = (*view.rest.results, *results.values())
    patches = [
        create_target_patch(context, participant, saved_participants[key])
        for key, (participant, _) in updates.items()
        if key not in results or results[key].descriptions
    ]
    record_undo(
        context,
        " · ".join(dict.fromkeys(result.rest_type for result in all_results)),
        (),
        other_patches=merge_target_patches(earlier_patches, patches),
        allows_partial=True,
        undo_id=view.rest.id,
    )
    characters = view.characters | {
        key: saved.character for key, saved in saved_participants.items() if saved.character
    }
    pending_ids = (pending.id for pending in view.pending_characters if pending.id not in results)
    rest = replace(view.rest, pending_character_ids=tuple(pending_ids), results=all_results)
    return _save_rest(context, RestViewModel(rest, characters, roll))


def _rest_character(
    context: TableContext, character: Character, rest_type: str
) -> tuple[Sheet, RestResult]:
    with context.roll_recorder.attribute_to_character(character.id):
        update = rests.apply_rest(character.evaluator, rest_type, context.roll_recorder)
    baseline = {
        name: update.sheet.current.get(name, 0)
        for gains in rest_spending.get_spend_rules(character.evaluator, rest_type).values()
        for name in gains
    }
    return update.sheet, RestResult(
        character.id, rest_type, update.changes, tuple(baseline.items())
    )


def _describe_released_conditions(
    caster: Participant, updates: status.SheetUpdates, rested_ids: Container[int]
) -> list[str]:
    """Describe the conditions that `caster` stopped holding on sheets outside `rested_ids`."""
    concentration_id = find_ended_concentration(caster.sheet, updates[caster.id][1])
    names = dict.fromkeys(
        name
        for key, (target, _) in updates.items()
        for name, applied in target.sheet.conditions.items()
        if key not in rested_ids
        and concentration_id
        and applied.concentration_id == concentration_id
    )
    return [f"{name} ends for its targets" for name in names]


def _describe_rest(result: RestResult) -> str:
    type_suffix = "" if normalize_name(result.rest_type) == "rest" else f" ({result.rest_type})"
    return f"gave a rest{type_suffix}: {', '.join(result.descriptions)}"


def _save_rest(context: TableContext, view: RestViewModel) -> RestViewModel:
    save_card_state(context, view.rest, context.user_id, ONE_MONTH)
    return view
