"""Derive one interaction's dice from the table's seed, as specified in docs/fairness.md."""

import hmac
import struct

_WORDS_STRUCT = struct.Struct(">8I")
_MESSAGE_STRUCT = struct.Struct(">QQ")
_WORD_RANGE = 2**32


class SeededDiceSource:
    """A deterministic, unbounded source of uniformly distributed die faces."""

    def __init__(self, seed: bytes, interaction_id: int) -> None:
        self._seed = seed
        self._interaction_id = interaction_id
        self._block_index = 0
        self._words: list[int] = []

    def draw_face(self, sides: int) -> int:
        # Rejection sampling: words from the last multiple of `sides` up would favor low faces.
        limit = _WORD_RANGE - _WORD_RANGE % sides
        while True:
            if not self._words:
                self._generate_block()
            word = self._words.pop()
            if word < limit:
                return word % sides + 1

    def _generate_block(self) -> None:
        message = _MESSAGE_STRUCT.pack(self._interaction_id, self._block_index)
        block = hmac.digest(self._seed, message, "sha256")
        self._words = list(reversed(_WORDS_STRUCT.unpack(block)))
        self._block_index += 1
