"""Snapshots of the database, and the record of one interaction."""

import json
from dataclasses import dataclass, field
from functools import cache, cached_property

from rules.game_system.loader import load_system
from storage import codecs, schema

_CAMPAIGN_TABLE_NAMES = [
    table.name
    for table in schema.metadata.sorted_tables
    if table is schema.tables or ("table_id" in table.c and table is not schema.interactions)
]
_load_system = cache(load_system)


class Snapshot:
    """The rows of every campaign in an SQLite database."""

    def __init__(self, connection):
        self.rows = {
            name: [dict(row) for row in connection.execute(f"SELECT * FROM {name}")]
            for name in _CAMPAIGN_TABLE_NAMES
        }
        # A refused form stores its text for the Fix button, which is no change to the campaign.
        self.rows["card_states"] = [r for r in self.rows["card_states"] if r["kind"] != "form"]

    @cached_property
    def characters(self):
        sources = {row["digest"]: row["source"] for row in self.rows["systems"]}
        return {
            row["id"]: codecs.decode_character(
                codecs.CharacterRow(**row), _load_system(sources[row["system_digest"]])
            )
            for row in self.rows["characters"]
        }

    @cached_property
    def tables(self):
        return {row["id"]: codecs.decode_table(row, None) for row in self.rows["tables"]}

    @cached_property
    def roll_keys(self):
        return {(row["table_id"], row["interaction_id"]) for row in self.rows["rolls"]}

    def select_table_rows(self, table_id):
        return [
            row
            for rows in self.rows.values()
            for row in rows
            if row.get("table_id", row.get("id")) == table_id
        ]

    def find_rows(self, text):
        """Return (SQL table name, row) for each row that contains `text`."""
        return [
            (name, row)
            for name, rows in self.rows.items()
            for row in rows
            if text in json.dumps(row, default=repr)
        ]


@dataclass
class Step:
    """One interaction and its effects."""

    number: int
    member: object
    is_gm: bool
    table_id: int
    name: str
    """The command, or the route of the component or modal."""
    before: Snapshot
    source_card: object = None
    """The card of the component as the member saw it."""
    component: dict = field(default_factory=dict)
    input_text: str = ""
    has_fault: bool = False
    """Whether Discord failed one of the bot's requests."""
    after: Snapshot = None
    response: object = None
    requests: list = field(default_factory=list)
    changed_cards: list = field(default_factory=list)
    """Snapshots of the cards that the bot sent or edited."""

    @property
    def has_changes(self):
        return self.before.rows != self.after.rows

    @property
    def has_new_roll(self):
        return bool(self.after.roll_keys - self.before.roll_keys)

    @property
    def is_undo(self):
        return self.component.get("label") == "Undo" and self.name.endswith("undo")

    @property
    def character_changes(self):
        """(before, after) for each character that changed. One is None if it did not exist."""
        old, new = self.before.characters, self.after.characters
        pairs = ((old.get(key), new.get(key)) for key in old | new)
        return [(before, after) for before, after in pairs if before != after]

    @property
    def sheet_changes(self):
        """(before, after) for each posted character whose sheet changed."""
        return [
            (before, after)
            for before, after in self.character_changes
            if before and after and before.posted_sheet and after.posted_sheet
            if before.posted_sheet != after.posted_sheet
        ]
