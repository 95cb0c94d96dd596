"""A player's request for a GM's ruling, and the data that its card displays."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

from pydantic import Field

from rules.character.draft import Attempt
from rules.game_system.ruling import Ruling


class RequestType(StrEnum):
    DICE = "dice"
    APPROVAL = "approval"
    """Approval of a completed draft."""
    RESTART = "restart"
    """Replacement of a character that is already posted."""
    CHANGE = "change"
    """A change to the numeric values of a posted sheet."""


REQUEST_DESCRIPTIONS = {
    RequestType.DICE: "for a second chance",
    RequestType.APPROVAL: "for approval",
    RequestType.RESTART: "to start again",
    RequestType.CHANGE: "to change a sheet",
}


@dataclass(frozen=True, slots=True)
class MessageReference:
    """The location of a Discord message."""

    channel_id: int
    message_id: int


@dataclass(frozen=True, slots=True)
class RequestSnapshot:
    """The data on which a ruling is based. A changed value increments the request's revision."""

    heading: str
    rulings: tuple[Ruling, ...]
    scores: tuple[tuple[str, int], ...] = ()
    dice: tuple[int, ...] = ()
    fraction_below: Annotated[float | None, Field(alias="share_below")] = None
    fraction_above: Annotated[float | None, Field(alias="share_above")] = None
    attempts: tuple[Attempt, ...] = ()
    manual_values: Annotated[tuple[str, ...], Field(alias="typed")] = ()
    import_warnings: Annotated[tuple[str, ...], Field(alias="to_check")] = ()
    facts: tuple[str, ...] = ()
    advice: str = ""
    held_grants: tuple[tuple[Ruling, int], ...] = ()
    """The remaining uses of the draft's grants, by kind. A d6 that is not rolled yet has 0."""
    used_grants: tuple[tuple[Ruling, int], ...] = ()
    removed_values: tuple[str, ...] = ()
    """Manually entered values that a GM approved and the player has since removed."""
    erasure_count: int = 0
    checksum: str = ""
    """A checksum of the values that the text fields display. Empty if stored by version 0.1.0."""


@dataclass(frozen=True, slots=True)
class Decision:
    ruling: Ruling
    gm_id: int
    note: str = ""
    approves_manual_values: Annotated[bool, Field(alias="approved_numbers")] = False
    """Whether this decision approved the manually entered values."""
    is_final: bool = False
    expired_grant_ids: tuple[int, ...] = ()
    """The earlier grants that this denial ended."""


@dataclass(frozen=True, slots=True)
class Request:
    id: int
    """Also the id of the grant that the request's ruling creates."""
    request_type: Annotated[RequestType, Field(alias="topic")]
    snapshot: Annotated[RequestSnapshot, Field(alias="showing")]
    revision: int = 0
    note: str = ""
    decision: Decision | None = None
    withdrawn: bool = False
    is_unsolicited: Annotated[bool, Field(alias="unasked")] = False
    card: MessageReference | None = None
    notification: MessageReference | None = None
    """The message that told the player about the decision."""

    @property
    def is_open(self) -> bool:
        return self.decision is None and not self.withdrawn
