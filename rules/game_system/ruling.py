"""The rulings that a GM can make on a request."""

from enum import StrEnum


class Ruling(StrEnum):
    REROLL = "reroll"
    SWAPS = "swaps"
    D6 = "d6"
    RESTART = "restart"
    DENY = "deny"
    APPROVE = "approve"
    SEND_BACK = "send-back"

    @property
    def is_rejection(self) -> bool:
        return self in (Ruling.DENY, Ruling.SEND_BACK)
