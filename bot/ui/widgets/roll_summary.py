"""Short descriptions of a recorded roll, for use in any card."""

from bot.ui.text import escape_markdown, get_utf16_length, truncate_text
from bot.ui.widgets import dice_text
from bot.ui.widgets.inline_lists import join_with_dots
from bot.ui.widgets.lists import escape_and_truncate
from rules.common.text import format_number
from rules.rolls.model import Roll, RollMetadata, RollReference
from rules.rolls.replay import ReplayedRoll, replay_roll

_TARGET_TEMPLATES = {
    "at least": "needs {} or more",
    "above": "must beat {}",
    "at most": "needs {} or less",
    "below": "must be under {}",
}


def format_roll_summary(roll: Roll, *, max_length: int) -> str:
    """Return the totals, and the dice if they fit in `max_length`, without the player or title."""
    replayed = replay_roll(roll)
    if row_text := roll.metadata.row_text:
        prefix = f"**{format_number(roll.parts[0].total)}** · "
        return prefix + escape_and_truncate(row_text, max_length - len(prefix))
    if len(roll.parts) != 1:
        return _truncate_totals(dice_text.format_totals(replayed.results), max_length)
    return _format_single_result(replayed, roll.metadata, max_length)


def format_roll_reference(roll: Roll | RollReference) -> str:
    return f"Roll {roll.number} · seed {roll.fingerprint}"


def _format_single_result(replayed: ReplayedRoll, metadata: RollMetadata, max_length: int) -> str:
    result = replayed.results[0][0]
    outcome = join_with_dots(dice_text.format_outcome(result), format_outcome_label(metadata))
    remaining_length = max_length - get_utf16_length(outcome) - len(" · ")
    return (
        join_with_dots(outcome, dice_text.format_breakdown(result, max_length=remaining_length))
        if remaining_length > 1
        else outcome
    )


def _truncate_totals(totals: str, max_length: int) -> str:
    return (
        totals
        if get_utf16_length(totals) <= max_length
        else truncate_text(totals.replace("**", ""), max_length)
    )


def format_check_target(metadata: RollMetadata) -> str:
    """Return the pass condition, such as "needs 12 or more", or "" if the roll has no target."""
    if metadata.check_result is None or metadata.check_result.target is None:
        return ""
    return _TARGET_TEMPLATES[metadata.pass_condition].format(
        format_number(metadata.check_result.target)
    )


def format_outcome_label(metadata: RollMetadata) -> str:
    label = metadata.check_result.outcome if metadata.check_result else ""
    return f"*{escape_markdown(label)}*" if label else ""
