"""Build roll logs for tests with the production dice source, roller and hash chain."""

from datetime import UTC, datetime

from rules.dice import NOTATION_VERSION, parse_line, roll_expression
from rules.fairness.dice_source import SeededDiceSource
from rules.fairness.log_export import format_entry_lines, format_header_line
from rules.rolls.hash_chain import Disclosure, Period, RolledExpression, hash_roll
from rules.rolls.model import Roll, RollMetadata, Visibility

FIRST_INTERACTION_ID = 1_300_000_000_000_000_000


class RecordingDiceSource:
    def __init__(self, source):
        self.source = source
        self.dice = []

    def draw_face(self, sides):
        self.dice.append((sides, self.source.draw_face(sides)))
        return self.dice[-1][1]


class LogBuilder:
    def __init__(self):
        self.periods = [Period(1, bytes(range(32)))]
        self.rolls = []

    def add_roll(
        self,
        *formulas,
        visibility=Visibility.PUBLIC,
        interaction_id=None,
        source=None,
        total_offset=0,
    ):
        """Append a roll of `formulas`. `source` and `total_offset` simulate a dishonest host."""
        period = self.periods[-1]
        interaction_id = interaction_id or FIRST_INTERACTION_ID + period.next_roll_number
        recorder = RecordingDiceSource(source or SeededDiceSource(period.seed, interaction_id))
        parts = tuple(
            RolledExpression(
                "",
                text,
                roll_expression(parse_line(text, trusted=True).statements[0].expr, recorder).total
                + total_offset,
            )
            for text in formulas
        )
        salt = f"{period.next_roll_number:032x}"
        self.rolls.append(
            Roll(
                interaction_id=interaction_id,
                table_id=1,
                number=period.next_roll_number,
                period=period.number,
                fingerprint=period.fingerprint,
                notation_version=NOTATION_VERSION,
                dice=tuple(recorder.dice),
                parts=parts,
                salt=salt,
                hash=hash_roll(salt, interaction_id, NOTATION_VERSION, recorder.dice, parts),
                visibility=visibility,
                player_id=7,
                character_id=None,
                metadata=RollMetadata("Attack", "Player", "龍\nの娘"),
                created_at=datetime(2027, 1, 1, tzinfo=UTC),
            )
        )
        self.periods[-1] = period.append_roll(self.rolls[-1].hash)

    def reveal_seed(self):
        ended_period = self.periods[-1] = self.periods[-1].apply_disclosure(Disclosure.SEED)
        seed = bytes([len(self.periods)]) * 32
        self.periods.append(Period(ended_period.number + 1, seed, ended_period.next_roll_number))

    def export_lines(self, period_slice=slice(None)):
        selected_periods = self.periods[period_slice]
        rolls = [
            logged_roll
            for logged_roll in self.rolls
            if any(logged_roll.number in period.roll_numbers for period in selected_periods)
        ]
        return [
            format_header_line(selected_periods),
            *format_entry_lines(selected_periods, rolls),
        ]


def build_sample_log():
    """Build four periods: rolls 1 to 4, no rolls, rolls 5 to 7, and rolls 8 to 10 (open)."""
    log = LogBuilder()
    log.add_roll("1d20+5")
    log.add_roll(*["4d6kh3"] * 6)
    log.add_roll("1d20", visibility=Visibility.BLIND)
    log.add_roll("8d6!", "4dF", "1d100")
    log.reveal_seed()
    log.reveal_seed()
    log.add_roll("3d6", visibility=Visibility.DRAFT)
    log.add_roll("2d20kh1+3>=15", "7")
    log.add_roll("5d10t7f1", "4d6rr1-1d4")
    log.reveal_seed()
    log.add_roll("2d6")
    log.add_roll("1d8", visibility=Visibility.PRIVATE)
    log.add_roll("1d1000000")
    return log
