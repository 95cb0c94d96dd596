"""End a period and publish its seeds."""

from copy import replace
from dataclasses import dataclass

from bot.application.authorization import require_gm
from bot.application.event_recording import record_event
from bot.application.table_context import TableContext
from bot.application.table_factory import generate_seed
from bot.application.transactions import deduplicated_write, idempotent_write, read_transaction
from bot.features.fairness.state import PendingReveal
from rules.common.errors import UserError
from rules.rolls.hash_chain import Disclosure, Period
from storage.queries import card_states, periods, rolls

_GM_ACTION = "reveal the seed"
_EVENT_TEXTS = {
    Disclosure.FINGERPRINT: "ended",
    Disclosure.SEED: "revealed the seed of",
    Disclosure.SECRET_SEED: "published the secret seed of",
}


@dataclass(frozen=True, slots=True)
class RevealViewModel:
    table_id: int
    period: Period
    next_fingerprint: str
    has_secret_rolls: bool


@deduplicated_write
async def reveal_seed(context: TableContext, period_number: int | None) -> RevealViewModel:
    """Publish the ordinary seed of the ended period `period_number`, or end the current period.

    If an earlier reveal was never posted, return that one and end no period.
    """
    require_gm(context, _GM_ACTION)
    table = context.table
    if period_number is None:
        pending_reveal = await card_states.get_state(context.tx, table.id, PendingReveal, table.id)
        period_number = pending_reveal.period if pending_reveal else table.period.number
    elif period_number >= table.period.number:
        raise UserError(
            f"Period {period_number} hasn't ended."
            f" Leave the number out to end period {table.period.number}."
        )
    view = await _load_period(context, period_number)
    # The only seed of such a period also generated its private and blind rolls.
    is_withheld = view.period.secret_seed is None and view.has_secret_rolls
    return _increase_disclosure(
        context, view, Disclosure.FINGERPRINT if is_withheld else Disclosure.SEED
    )


@read_transaction
async def get_unpublished_period(
    context: TableContext, period_number: int | None
) -> RevealViewModel:
    """Return `period_number`, by default the open period, unless all its seeds are published."""
    table = context.table
    return await _load_unpublished_period(context, table.id, period_number or table.period.number)


@deduplicated_write
async def reveal_secret_seed(
    context: TableContext, table_id: int, period_number: int
) -> RevealViewModel:
    view = await _load_unpublished_period(context, table_id, period_number)
    return _increase_disclosure(context, view, view.period.max_disclosure)


@idempotent_write
async def mark_reveal_posted(context: TableContext, view: RevealViewModel) -> None:
    table_id = view.table_id
    pending_reveal = await card_states.get_state(context.tx, table_id, PendingReveal, table_id)
    if pending_reveal and pending_reveal.period == view.period.number:
        card_states.delete_state(context.tx, table_id, pending_reveal)


def _increase_disclosure(
    context: TableContext, view: RevealViewModel, disclosure: Disclosure
) -> RevealViewModel:
    """Raise the disclosure of `view.period`, and end it if it is open.

    Rolls take the same lock, so each belongs to exactly one period.
    """
    table, period = context.table, view.period.apply_disclosure(disclosure)
    if period.number == table.period.number:
        next_period = period.create_successor(generate_seed()).apply_disclosure(
            Disclosure.FINGERPRINT
        )
        periods.add_ended_period(context.tx, table.id, period)
        card_states.save_state(context.tx, table.id, PendingReveal(table.id, period.number))
        context.save_table(replace(table, period=next_period))
        view = replace(view, next_fingerprint=next_period.fingerprint)
    elif period == view.period:
        return view
    else:
        periods.update_disclosure(context.tx, table.id, period)
    record_event(context, f"{_EVENT_TEXTS[period.disclosure]} period {period.number}")
    return replace(view, period=period)


async def _load_unpublished_period(
    context: TableContext, table_id: int, period_number: int
) -> RevealViewModel:
    context.select_table(table_id, "period")
    require_gm(context, _GM_ACTION)
    view = await _load_period(context, period_number)
    if view.period.disclosure >= view.period.max_disclosure:
        raise UserError(
            f"Period {period_number} is already revealed."
            f" /dice reveal period:{period_number} posts it again."
        )
    return view


async def _load_period(context: TableContext, period_number: int) -> RevealViewModel:
    tx, table = context.tx, context.table
    if not 1 <= period_number <= table.period.number:
        raise UserError(f"There is no period {period_number}. /dice log shows the current one.")
    loaded_periods = await periods.list_in_range(tx, table, period_number, period_number + 1)
    period = loaded_periods[0]
    if period.unproven_fingerprint:
        raise UserError(
            f"Period {period_number} was imported without its seed, so it stays unproven here."
            " Only the table that it came from can reveal it."
        )
    query = rolls.uses_secret_seed if period.secret_seed else rolls.has_secret_rolls
    has_secret_rolls = await query(tx, table.id, period.roll_numbers)
    return RevealViewModel(table.id, period, loaded_periods[-1].fingerprint, has_secret_rolls)
