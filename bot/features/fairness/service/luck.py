"""Compare a player's or a table's public dice with their expected distribution."""

from collections import Counter
from dataclasses import dataclass

from bot.application.caller import Caller
from bot.application.table_context import TableContext
from bot.application.transactions import read_transaction, unbatched_read
from bot.workers.luck import LuckAnalysis, analyze_luck, count_faces
from bot.workers.roll_logs import JOB_TIMEOUT_SECONDS
from rules.rolls.hash_chain import DieRoll
from storage.queries import rolls

MAX_ROLL_COUNT = 10_000
MAX_DICE_COUNT = 50_000
_ROLL_BATCH_SIZE = 1000


@dataclass(frozen=True, slots=True)
class LuckViewModel:
    table_id: int
    player_id: int
    """0 for the whole table."""
    roll_count: int
    is_truncated: bool
    """Whether a limit was reached, so that older rolls were excluded."""
    analysis: LuckAnalysis | None


async def compute_luck(
    caller: Caller, table_id: int | None, player_id: int, sides: int, *, is_public: bool = False
) -> LuckViewModel:
    """Analyze the latest public rolls of `player_id`, and chart the die with `sides`.

    A `player_id` of 0 selects the whole table. The sample is the current channel's rolls and,
    unless the result `is_public`, the caller's own from other channels.
    """
    table_id, start_number = await _get_latest_roll_number(caller, table_id)
    viewer_id = rolls.ANONYMOUS_USER_ID if is_public else caller.user_id
    workers = caller.app.workers
    face_counts: Counter[DieRoll] = Counter()
    roll_count, is_truncated = 0, False
    with workers.reserve_user_slot(caller.user_id):
        while not is_truncated and (
            bodies := await _read_public_rolls(caller, table_id, player_id, start_number, viewer_id)
        ):
            batch_counts = await workers.run_job_with_timeout(
                JOB_TIMEOUT_SECONDS, count_faces, bodies, MAX_DICE_COUNT - face_counts.total()
            )
            face_counts.update(batch_counts.faces)
            roll_count += batch_counts.roll_count
            start_number = batch_counts.last_roll_number - 1
            is_truncated = roll_count >= MAX_ROLL_COUNT or face_counts.total() >= MAX_DICE_COUNT
        analysis = await workers.run_job(analyze_luck, face_counts, sides) if face_counts else None
    return LuckViewModel(table_id, player_id, roll_count, is_truncated, analysis)


@read_transaction
async def _get_latest_roll_number(context: TableContext, table_id: int | None) -> tuple[int, int]:
    """Return the resolved table ID and the number of its latest roll."""
    context.select_table(table_id or context.table.id, "log")
    return context.table.id, context.table.period.next_roll_number - 1


@unbatched_read
async def _read_public_rolls(
    context: TableContext, table_id: int, player_id: int, start_number: int, viewer_id: int
) -> list[tuple[int, str]]:
    return await rolls.list_public_bodies(
        context.tx,
        table_id,
        player_id,
        start_number,
        _ROLL_BATCH_SIZE,
        viewer_id=viewer_id,
        channel_ids=context.caller.channel_hierarchy_ids,
    )
