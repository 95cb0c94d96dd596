"""Match a column against a list of ids that is sent as one parameter.

`column.in_` renders a placeholder for each id. SQLAlchemy then rewrites the statement on every
execution, and the database prepares it again for each length of the list.
"""

from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.expression import FunctionElement

_ID_LIST_TYPE = sa.ARRAY(sa.BigInteger).with_variant(sa.JSON(), "sqlite")


class _InIdList(FunctionElement[Any]):
    """Untyped, because SQLite would compare a Boolean with 1 and then use no index."""

    inherit_cache = True


def build_id_filter(column: sa.ColumnElement[int], parameter_name: str) -> sa.ColumnElement[bool]:
    """Return the condition that `column` is in the list parameter `parameter_name`."""
    return _InIdList(column, sa.bindparam(parameter_name, type_=_ID_LIST_TYPE))


@compiles(_InIdList)
def _compile_id_filter(element: _InIdList, compiler: SQLCompiler, **options: Any) -> str:  # noqa: ANN401
    column, ids = (compiler.process(clause, **options) for clause in element.clauses)
    if compiler.dialect.name == "sqlite":
        return f"{column} IN (SELECT value FROM json_each({ids}))"  # noqa: S608 - compiled SQL
    return f"{column} = ANY({ids})"
