"""The identity of a rendered request, as encoded in custom_ids."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class RequestRevision:
    """A request's identity and its revision when a card was rendered."""

    character_id: int
    id: int
    revision: int
