"""The context passed to every use case: the caller and the table that they act at."""

from collections.abc import Callable

from bot.application.caller import Caller, ChangedSheets
from bot.application.errors import NotFoundError
from bot.application.table_factory import build_default_table
from rules.character.model import Character, CharacterStatus
from rules.common.errors import UserError
from rules.rolls.model import Visibility
from rules.rolls.recorder import RollRecorder
from rules.table import channel_links
from rules.table.model import Table
from storage.schema import JobKind
from storage.transaction import Transaction


class TableContext:
    """A caller and their selected table, within one transaction."""

    def __init__(self, caller: Caller, tx: Transaction) -> None:
        self.caller = caller
        self.tx = tx
        self.tables = tx.tables
        """Every table in the scope. The default table is not stored until its first change."""
        self._is_default_table_unsaved = not any(table.is_default for table in self.tables)
        if self._is_default_table_unsaved:
            self.tables.append(build_default_table(caller))
        self.table = channel_links.resolve_channel_table(self.tables, caller.channel_hierarchy_ids)
        if caller.remote_table_id:
            tables_by_id = {table.id: table for table in self.tables}
            if caller.remote_table_id not in tables_by_id:
                raise NotFoundError("table")
            self.table = tables_by_id[caller.remote_table_id]
        self._require_unlocked_table()
        self._roll_recorder: RollRecorder | None = None
        self.is_roll_secret = False

    def select_table(self, table_id: int, object_name: str) -> None:
        """Select `table_id`, which must be the current table or send its requests to this channel.

        `object_name` names the referenced object in error messages.
        """
        if table_id == self.table.id:
            return
        table = next((candidate for candidate in self.tables if candidate.id == table_id), None)
        if table is None:
            raise NotFoundError(object_name)
        if table.house_rules.request_channel != self.caller.channel_hierarchy_ids[0]:
            raise UserError(
                f"That {object_name} belongs to another table. /table list shows its channels,"
                " where /roll-stats and /gm queue pick up from here."
            )
        self.table = table
        self._require_unlocked_table()

    def require_current_table(self, table_id: int | None, object_name: str) -> Table:
        """Return the current table. Raise `NotFoundError` if `table_id` identifies another one."""
        if table_id not in (None, self.table.id):
            raise NotFoundError(object_name)
        return self.table

    def _require_unlocked_table(self) -> None:
        """Raise `UserError` while a job deletes or fills the selected table.

        A deleted default table is still selected, because its successor has the same id.
        """
        job_kinds = self.tx.get_job_kinds(self.table.id)
        if JobKind.DELETION in job_kinds:
            raise UserError("This table is being deleted. Try again in a minute, at the new one.")
        if JobKind.IMPORT in job_kinds:
            raise UserError("A campaign is being imported into this table. Try again in a minute.")

    @property
    def user_id(self) -> int:
        return self.caller.user_id

    @property
    def is_gm(self) -> bool:
        caller = self.caller
        return self.table.is_gm(
            caller.user_id, caller.role_ids, manages_server=caller.can_manage_guild
        )

    @property
    def active_character(self) -> Character | None:
        """The caller's active character at this table."""
        return self._find_preloaded_character(lambda character: character.active)

    @property
    def draft_character(self) -> Character | None:
        return self._find_preloaded_character(
            lambda character: character.status is CharacterStatus.DRAFT
        )

    def _find_preloaded_character(self, predicate: Callable[[Character], bool]) -> Character | None:
        for character in self.tx.preloaded_characters:
            if character.table_id == self.table.id and predicate(character):
                return character
        return None

    @property
    def changed_sheets(self) -> ChangedSheets:
        return self.caller.changed_sheets.setdefault(self.table.id, ChangedSheets())

    def save_table(self, table: Table) -> None:
        self.table = table
        self.tx.save_table(table)

    @property
    def roll_recorder(self) -> RollRecorder:
        """This interaction's dice. After rolling with it, call `record_roll`."""
        if self._roll_recorder is None:
            caller = self.caller
            _, seed = self.table.period.select_seed(is_secret=self.is_roll_secret)
            self._roll_recorder = RollRecorder(caller.app.dice_factory(seed, caller.interaction_id))
        return self._roll_recorder

    def set_roll_visibility(self, visibility: Visibility) -> None:
        """Select the seed for a roll with `visibility`. Call this before using `roll_recorder`."""
        if visibility.is_secret != self.is_roll_secret and self.has_unrecorded_roll:
            raise RuntimeError(f"dice were drawn before the visibility was set to {visibility}")
        if not self.has_unrecorded_roll:
            self.is_roll_secret, self._roll_recorder = visibility.is_secret, None

    @property
    def has_unrecorded_roll(self) -> bool:
        return self._roll_recorder is not None and bool(self._roll_recorder.parts)

    def take_roll_recorder(self) -> RollRecorder:
        """Return `roll_recorder` and detach it, so that its dice count as recorded."""
        recorder, self._roll_recorder = self.roll_recorder, None
        return recorder

    def finalize_use_case(self) -> None:
        if self.has_unrecorded_roll:
            raise RuntimeError("dice were rolled, but record_roll was not called")
        if self._is_default_table_unsaved and self.table.is_default and self.tx.changes:
            self.tx.save_table(self.table)
        self.caller.table_name = self.table.settings.name if len(self.tables) > 1 else ""
