"""The card for one file of an exported roll log."""

from bot.features.fairness.service.roll_export import ExportRange, LogFile
from bot.ui.components import Card, File, build_card, build_file_component, format_subtext
from rules.common.text import format_count
from rules.rolls.hash_chain import Disclosure


def build_log_file_card(export_range: ExportRange, file: LogFile) -> Card:
    attachment = File(file.name, file.data)
    title = f"### Dice log, part {file.part_number}" if file.part_number else "### Dice log"
    if not file.is_last:
        return build_card(
            title,
            build_file_component(attachment),
            format_subtext("More parts follow."),
            files=[attachment],
        )
    roll_count_text = format_count(len(export_range.roll_numbers), "roll")
    command = f"`statwright verify {file.name.replace(f'part-{file.part_number:03}', 'part-*')}`"
    return build_card(
        title,
        f"{roll_count_text} in {format_count(len(export_range.periods), 'period')}.",
        build_file_component(attachment),
        f"To check {'all the parts' if file.part_number else 'it'}, run {command}",
        format_subtext(_format_reveal_hint(export_range)),
        files=[attachment],
    )


def _format_reveal_hint(export_range: ExportRange) -> str:
    for period in export_range.periods:
        if period.roll_count and period.disclosure < Disclosure.SEED:
            option = f" period:{period.number}" * (period is not export_range.periods[-1])
            return (
                f"The dice of period {period.number} can be recomputed once a GM runs"
                f" `/dice reveal{option}`."
            )
    return ""
