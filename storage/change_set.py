"""The writes of one or more jobs, which are not yet sent to the database."""

from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa

from rules.character.model import Character
from rules.table.model import Table


@dataclass(slots=True)
class ChangeSet:
    tables: dict[int, Table] = field(default_factory=dict)
    characters: dict[int, Character] = field(default_factory=dict)
    rows: list[tuple[sa.Table, dict[str, Any]]] = field(default_factory=list)
    statements: list[sa.Executable] = field(default_factory=list)
    has_new_summaries: bool = False
    """Whether the `summary` of one of `characters` may differ from the stored one."""

    def __bool__(self) -> bool:
        return bool(self.tables or self.characters or self.rows or self.statements)
