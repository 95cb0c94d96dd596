"""A character's portrait, which is stored separately from the character."""

from dataclasses import dataclass
from hashlib import sha256

MAX_PORTRAIT_FILE_BYTES = 20_000_000
PORTRAIT_FILE_DESCRIPTION = "a portrait"

_DIGEST_LENGTH = 16


@dataclass(frozen=True, slots=True)
class Portrait:
    image: bytes
    """A WebP image without metadata, for exports."""
    thumbnail: bytes
    """A square WebP image of a few kilobytes, for cards."""

    @property
    def digest(self) -> str:
        return sha256(self.image).hexdigest()[:_DIGEST_LENGTH]
