"""A dice source that returns faces queued by the test."""

from collections import deque


class ScriptedDice:
    def __init__(self, *faces: int) -> None:
        self._faces = deque(faces)

    def queue_faces(self, *faces: int) -> None:
        self._faces.extend(faces)

    @property
    def remaining_count(self) -> int:
        return len(self._faces)

    def draw_face(self, sides: int) -> int:
        assert self._faces, f"No scripted face is queued for a d{sides}"
        face = self._faces.popleft()
        assert 1 <= face <= sides, f"Scripted face {face} is out of range for a d{sides}"
        return face
