"""Persist a card's state between interactions, scoped to the current table."""

from datetime import timedelta

from bot.application.errors import NotFoundError
from bot.application.table_context import TableContext
from storage.queries import card_states
from storage.queries.card_states import CardState

ONE_DAY, ONE_WEEK, ONE_MONTH = timedelta(days=1), timedelta(days=7), timedelta(days=30)


def save_card_state(
    context: TableContext, state: CardState, owner_id: int, retention: timedelta
) -> None:
    """Store `state` for `retention`. Erasing the data of `owner_id` also deletes it."""
    expires_at = context.caller.created_at + retention
    card_states.save_state(
        context.tx, context.table.id, state, owner_id=owner_id, expires_at=expires_at
    )


async def load_card_state[S: CardState](
    context: TableContext, state_type: type[S], state_id: int
) -> S:
    state = await card_states.get_state(context.tx, context.table.id, state_type, state_id)
    if state is None:
        raise NotFoundError(state_type.KIND)
    return state
