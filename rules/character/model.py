"""A player's character at a table, from draft to retirement."""

from collections.abc import Iterable
from copy import replace
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from operator import attrgetter
from typing import Annotated, NamedTuple

from pydantic import Field, InstanceOf

from rules.character.draft import Draft, DraftStage, get_stage
from rules.character.grant import Grant
from rules.character.imported_update import ImportedSheet
from rules.character.request import Request
from rules.game_system.system import GameSystem
from rules.sheet.current_values import get_stored_values
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.inventory import add_starting_kit
from rules.sheet.model import Profile, Sheet


class CharacterStatus(StrEnum):
    DRAFT = "draft"
    LIVING = "living"
    RETIRED = "retired"
    DELETED = "deleted"
    """Only the rolled dice are retained, so that deletion does not allow a re-roll."""


@dataclass(frozen=True)
class Character:
    id: int
    table_id: int
    player_id: int
    player_name: str
    channel_id: int
    """The channel in which the draft was started."""
    ordinal: int
    """The 1-based position among this player's characters at the table."""
    system: InstanceOf[GameSystem]
    draft: Draft
    """Retained after posting, as the record of how the sheet was created."""
    origin_channel_ids: Annotated[tuple[int, ...], Field(alias="made_in")] = ()
    """The ids of the draft's starting channel, its parent if it is a thread, and its category."""
    status: CharacterStatus = CharacterStatus.DRAFT
    active: bool = False
    revision: int = 0
    posted_sheet: Annotated[Sheet | None, Field(alias="posted")] = None
    rolled_on_posting: bool = False
    proposal: Profile | None = None
    """The owner's change to a posted sheet, pending a GM's approval."""
    restart: Grant | None = None
    """A GM's grant to replace this character with a new one."""
    requests: tuple[Request, ...] = ()
    was_played: bool = False
    """Whether `has_play_state` was true when the character was retired or deleted."""
    is_erased: bool = False
    """Whether the player erased their data, leaving only this record of the score rolls."""
    portrait_digest: str = ""
    """The `Portrait.digest` of the stored portrait, or empty if there is none."""
    was_transferred: bool = False
    """Whether a GM gave the character to a player other than its creator."""
    is_from_archive: bool = False
    """Whether the character was imported with its table, from a file that can be edited."""
    imported_update: ImportedSheet | None = None
    """The whole sheet that `proposal` belongs to, if it came from a file. It is dropped with it."""

    def __post_init__(self) -> None:
        """Store the current values of a sheet that has none, before a maximum can change."""
        if self.proposal is None:
            object.__setattr__(self, "imported_update", None)
        if self.posted_sheet and not self.posted_sheet.current:
            values = get_stored_values(SheetEvaluator(self.system, self.posted_sheet))
            object.__setattr__(self, "posted_sheet", replace(self.posted_sheet, current=values))

    @property
    def sheet(self) -> Sheet:
        if sheet := self.posted_sheet or self.draft.imported_sheet:
            return sheet
        return add_starting_kit(self.system, self.draft.sheet)

    @property
    def name(self) -> str:
        return self.sheet.profile.name

    @property
    def summary(self) -> CharacterSummary:
        return CharacterSummary._make(_get_summary_values(self))

    @cached_property
    def evaluator(self) -> SheetEvaluator:
        return SheetEvaluator(self.system, self.sheet)

    @cached_property
    def stage(self) -> DraftStage:
        return get_stage(self.system, self.draft)

    @property
    def open_request(self) -> Request | None:
        return next((request for request in self.requests if request.is_open), None)

    @property
    def is_at_personal_table(self) -> bool:
        return self.table_id == self.player_id

    @property
    def was_rolled(self) -> bool:
        return self.draft.has_rolled or self.rolled_on_posting

    @property
    def counts_toward_limit(self) -> bool:
        """Whether the character counts toward the player's character limit.

        A retired or deleted character that was rolled or played counts until a GM grants a restart.
        """
        if self.restart is not None:
            return False
        is_out_of_play = self.status in (CharacterStatus.RETIRED, CharacterStatus.DELETED)
        return not is_out_of_play or self.was_rolled or self.was_played


class CharacterSummary(NamedTuple):
    """The fields of a character needed by lists that do not load the sheet."""

    id: int
    player_id: int
    player_name: str
    name: str
    status: CharacterStatus
    active: bool


_get_summary_values = attrgetter(*CharacterSummary._fields)


def find_blocking_character(
    characters: Iterable[Character], character_limit: int
) -> Character | None:
    """Return the character that blocks creation, or None below `character_limit`.

    Prefer a non-living character, then the highest `ordinal`.
    """
    counted_characters = [character for character in characters if character.counts_toward_limit]
    if len(counted_characters) < character_limit:
        return None
    return max(
        counted_characters,
        key=lambda character: (character.status is not CharacterStatus.LIVING, character.ordinal),
    )
