"""Decorators that turn a function of a `TableContext` into a service that takes a `Caller`.

A use case may share its transaction with others and may be retried, so it only loads data, applies
rules and saves. It never awaits Discord or a worker.
"""

from collections.abc import Awaitable, Callable, Coroutine
from functools import partial, wraps
from typing import Any, Concatenate

from bot.application.caller import Caller
from bot.application.errors import DuplicateInteractionError, UnknownCategoryError
from bot.application.table_context import TableContext
from rules.common.errors import UserError
from rules.table import channel_links
from storage.batch import JobScope
from storage.errors import DatabaseUnavailableError
from storage.store import Store
from storage.transaction import JobFunction, Transaction

type UseCase[**P, T] = Callable[Concatenate[TableContext, P], Awaitable[T]]
type Service[**P, T] = Callable[Concatenate[Caller, P], Coroutine[Any, Any, T]]
type _TransactionRunner = Callable[[Store, JobScope, JobFunction[Any]], Awaitable[Any]]


def read_transaction[**P, T](use_case: UseCase[P, T]) -> Service[P, T]:
    return _create_service(use_case, Store.run_read_job)


def unbatched_read[**P, T](use_case: UseCase[P, T]) -> Service[P, T]:
    """Wrap a read whose cost grows with the table's history."""
    return _create_service(use_case, Store.read_unbatched)


def deduplicated_write[**P, T](use_case: UseCase[P, T]) -> Service[P, T]:
    """Wrap an interaction's single change. A redelivery raises `DuplicateInteractionError`."""
    return _create_service(use_case, Store.run_write_job, deduplicate=True)


def idempotent_write[**P, T](use_case: UseCase[P, T]) -> Service[P, T]:
    """Wrap a write that is safe to repeat, such as recording a card's message id."""
    return _create_service(use_case, Store.run_write_job)


def _create_service[**P, T](
    use_case: UseCase[P, T], run_transaction: _TransactionRunner, *, deduplicate: bool = False
) -> Service[P, T]:
    @wraps(use_case)
    async def run_service(caller: Caller, /, *args: P.args, **kwargs: P.kwargs) -> T:
        job = partial(
            _run_use_case,
            caller,
            lambda context: use_case(context, *args, **kwargs),
            deduplicate=deduplicate,
        )
        scope = JobScope(caller.scope_id, caller.user_id, caller.interaction_id)
        result: T
        if run_transaction is Store.run_write_job and caller.require_unexpired_interaction:
            await caller.require_unexpired_interaction()
            caller.require_unexpired_interaction = None
        try:
            result, has_changes = await run_transaction(caller.app.store, scope, job)
        except DatabaseUnavailableError as error:
            if not caller.has_saved:
                raise
            raise UserError(
                "That is saved, but I lost my database before I could update every card."
                " Don't repeat it: the cards catch up when they are next used."
            ) from error
        except UnknownCategoryError:
            await _add_category_id(caller)
            result, has_changes = await run_transaction(caller.app.store, scope, job)
        if deduplicate and has_changes:
            caller.change_number = next(caller.app.change_counter)
        return result

    return run_service


async def _add_category_id(caller: Caller) -> None:
    category_id = await caller.fetch_category_id() if caller.fetch_category_id else None
    if category_id and category_id not in caller.channel_hierarchy_ids:
        caller.channel_hierarchy_ids += (category_id,)
    caller.fetch_category_id = None


async def _run_use_case[T](
    caller: Caller,
    use_case: Callable[[TableContext], Awaitable[T]],
    tx: Transaction,
    *,
    deduplicate: bool,
) -> tuple[T, bool]:
    if deduplicate and tx.is_duplicate:
        raise DuplicateInteractionError
    if caller.fetch_category_id and channel_links.depends_on_category(
        tx.tables, caller.channel_hierarchy_ids
    ):
        raise UnknownCategoryError
    context = TableContext(caller, tx)
    result = await use_case(context)
    context.finalize_use_case()
    if deduplicate and tx.changes:
        tx.mark_interaction_handled(context.table.id, caller.created_at)
    return result, bool(tx.changes)
