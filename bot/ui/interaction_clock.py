"""Estimate whether an interaction is near its deadline, without trusting the host's clock.

The estimate only decides whether to defer before saving. Discord's answer to that deferral decides
whether the interaction has expired.
"""

import math
import time

import discord

DEFER_TIMEOUT_SECONDS = 1.5
"""Discord's deadline is 3 seconds, including network latency in both directions."""
_CALIBRATION_TTL_SECONDS = 60


class InteractionClock:
    def __init__(self) -> None:
        self.disconnected_shard_ids: set[int] = set()
        """Shards that have not finished reconnecting, and thus may deliver replayed events."""
        self._skew_seconds = 0.0
        self._calibrated_at = -math.inf

    def may_have_expired(self, interaction: discord.Interaction) -> bool:
        if self.disconnected_shard_ids:
            shard_id = interaction.guild.shard_id if interaction.guild else 0
            if shard_id in self.disconnected_shard_ids:
                return True
        return get_apparent_age(interaction) - self._skew_seconds > DEFER_TIMEOUT_SECONDS

    def calibrate_skew(self, apparent_age_seconds: float) -> None:
        """Record the apparent age, on arrival, of an interaction that was answered in time.

        The smallest recent value is the host clock's offset from Discord's.
        """
        now = time.monotonic()
        if (
            apparent_age_seconds <= self._skew_seconds
            or now - self._calibrated_at > _CALIBRATION_TTL_SECONDS
        ):
            self._skew_seconds, self._calibrated_at = apparent_age_seconds, now


def get_apparent_age(interaction: discord.Interaction) -> float:
    """Return the host's time minus Discord's creation time of `interaction`, in seconds."""
    return (discord.utils.utcnow() - interaction.created_at).total_seconds()
