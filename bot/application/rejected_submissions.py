"""Store the values of a rejected modal submission, so that the Fix button can reopen it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from bot.application.card_state import ONE_WEEK, load_card_state, save_card_state
from bot.application.errors import NotFoundError
from bot.application.table_context import TableContext
from bot.application.transactions import idempotent_write, read_transaction


@dataclass(frozen=True, slots=True)
class RejectedSubmission:
    KIND: ClassVar[str] = "form"

    id: int
    user_id: int
    control_id: str
    answers: dict[str, list[str]]


@idempotent_write
async def save_rejected_submission(
    context: TableContext, custom_id: str, modal_values: Mapping[str, Sequence[str]]
) -> None:
    caller = context.caller
    stored_values = {key: list(values) for key, values in modal_values.items()}
    submission = RejectedSubmission(caller.interaction_id, caller.user_id, custom_id, stored_values)
    save_card_state(context, submission, submission.user_id, ONE_WEEK)


@read_transaction
async def load_rejected_submission(context: TableContext, submission_id: int) -> RejectedSubmission:
    submission = await load_card_state(context, RejectedSubmission, submission_id)
    if submission.user_id != context.user_id:
        raise NotFoundError("form")
    return submission
