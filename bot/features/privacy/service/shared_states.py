"""Remove an erased user's data from the card states that they share with other users."""

from collections.abc import Set as AbstractSet
from copy import replace
from functools import partial

from bot.features.actions.state import ActionUse, TargetSelection
from bot.features.characters.undo.state import UndoRecord
from bot.features.conditions.state import SavePrompt
from bot.features.participants.service.countdown import CountdownLog
from bot.features.participants.state import Fight
from bot.features.progression.state import LevelUp
from bot.features.resources.state import Rest, TrackedChange
from rules.checks.group_checks import GroupCheck
from storage.queries.card_states import rewrite_states
from storage.transaction import Transaction


async def remove_user_entries(
    tx: Transaction, table_id: int, user_id: int, character_ids: AbstractSet[int]
) -> None:
    """Remove the entries of `character_ids`, and the foes that `user_id` added or owns.

    Each state is rewritten once, because a job's queries do not see its own changes.
    """

    def remove_character_keys[V](mapping: frozendict[int, V]) -> frozendict[int, V]:
        return frozendict({key: mapping[key] for key in mapping if key not in character_ids})

    def rewrite_undo_record(record: UndoRecord) -> UndoRecord | None:
        patches = tuple(patch for patch in record.patches if patch.target_id not in character_ids)
        # Otherwise `description` may hold the erased character's numbers or the name of its action.
        has_other_source = record.source_id and record.source_id not in character_ids
        if not (patches and (record.allows_partial or has_other_source)):
            return None
        erased_count = record.erased_count + len(record.patches) - len(patches)
        return replace(record, patches=patches, erased_count=erased_count)

    def rewrite_rest(rest: Rest) -> Rest:
        pending_ids = (key for key in rest.pending_character_ids if key not in character_ids)
        results = (result for result in rest.results if result.character_id not in character_ids)
        return replace(rest, pending_character_ids=tuple(pending_ids), results=tuple(results))

    def rewrite_group_check(check: GroupCheck) -> GroupCheck:
        responses = (entry for entry in check.responses if entry.character_id not in character_ids)
        return replace(check, responses=tuple(responses))

    def rewrite_level_up(level_up: LevelUp) -> LevelUp:
        gains = (gain for gain in level_up.gains if gain.character_id not in character_ids)
        return replace(level_up, gains=tuple(gains))

    def rewrite_countdown_log(log: CountdownLog) -> CountdownLog:
        steps = (replace(step, patches=remove_character_keys(step.patches)) for step in log.steps)
        return replace(log, steps=tuple(steps))

    def rewrite_fight(fight: Fight) -> Fight:
        if start := fight.turn_start:
            start = replace(start, ended_conditions=remove_character_keys(start.ended_conditions))
        return replace(
            fight.remove_foes_added_by(user_id),
            turn_start=start,
            death_save_rounds=remove_character_keys(fight.death_save_rounds),
        )

    await rewrite_states(tx, table_id, [user_id, *character_ids], Fight, rewrite_fight)
    rewrite = partial(rewrite_states, tx, table_id, character_ids)
    await rewrite(UndoRecord, rewrite_undo_record)
    await rewrite(Rest, rewrite_rest)
    await rewrite(GroupCheck, rewrite_group_check)
    await rewrite(LevelUp, rewrite_level_up)
    await rewrite(CountdownLog, rewrite_countdown_log)
    # These have no meaning without the character.
    await rewrite(TrackedChange, lambda _: None)
    await rewrite(ActionUse, lambda _: None)
    await rewrite(TargetSelection, lambda _: None)
    await rewrite(SavePrompt, lambda _: None)
