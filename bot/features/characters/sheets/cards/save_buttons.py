"""The buttons for a death save or a concentration save that is due."""

from discord import ButtonStyle

from bot.features.characters.sheets import routes
from bot.ui.components import Component, build_button
from rules.checks.survival_saves import find_due_death_save
from rules.sheet.concentration import get_pending_saves
from rules.sheet.evaluator import SheetEvaluator


def build_save_buttons(participant_id: int, evaluator: SheetEvaluator) -> list[Component]:
    """Return at most one button, since a dying character is not concentrating."""
    sheet = evaluator.sheet
    if (name := find_due_death_save(evaluator)) and sheet.death_saves:
        custom_id = routes.ROLL_DEATH_SAVE(participant_id, sheet.death_saves)
        return [build_button(name, custom_id, style=ButtonStyle.danger)]
    if pending_count := len(get_pending_saves(sheet)):
        custom_id = routes.ROLL_CONCENTRATION_SAVE(participant_id, pending_count)
        return [build_button("Concentration save", custom_id, style=ButtonStyle.primary)]
    return []
