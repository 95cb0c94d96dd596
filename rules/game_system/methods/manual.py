"""The manual method: scores that the player enters and the GM approves."""

from collections.abc import Mapping
from typing import Literal

from rules.game_system.methods.base import InputMode, ScoreConstraints, ScoreMethod, ScoreState


class ManualMethod(ScoreMethod):
    kind: Literal["manual"] = "manual"

    @property
    def input_mode(self) -> InputMode:
        return InputMode.MANUAL

    def format_description(self) -> str:
        return "Type your scores for the GM to approve"

    def apply_entries(
        self, constraints: ScoreConstraints, scores: ScoreState, entries: Mapping[str, int]
    ) -> frozendict[str, int]:
        for stat, score in entries.items():
            constraints.require_in_range(f"You gave {stat}", score, score)
        return scores.assigned | frozendict(entries)
