"""Queries that a batch executes once for all its scopes, instead of once for each job."""

from collections.abc import Callable
from dataclasses import dataclass

import sqlalchemy as sa

from storage import schema
from storage.change_set import ChangeSet
from storage.id_lists import build_id_filter


@dataclass(frozen=True, slots=True, eq=False)
class ScopeQuery:
    statement: sa.ClauseElement
    """Takes the parameter `scopes`, and returns the scope id as its last column."""
    is_outdated_by: Callable[[ChangeSet], bool]
    """Whether a job's changes may alter the rows of its scope."""


def build_scope_query(
    statement: sa.Select[*tuple[object, ...]], is_outdated_by: Callable[[ChangeSet], bool]
) -> ScopeQuery:
    """Restrict `statement`, whose SQL table references a game table, to a batch's scopes."""
    scope_id = schema.tables.c.scope_id
    return ScopeQuery(
        statement.join(schema.tables)
        .add_columns(scope_id)
        .where(build_id_filter(scope_id, "scopes")),
        is_outdated_by,
    )
