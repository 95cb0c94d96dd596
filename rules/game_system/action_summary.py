"""Summarize a system's actions and combat rules as readable text."""

from collections.abc import Iterator

from rules.game_system.action_schema import Action
from rules.game_system.system import GameSystem


def iter_action_sections(system: GameSystem) -> Iterator[tuple[str, list[str]]]:
    file, combat = system.file, system.file.combat
    rules = {
        "health": f"Damage changes {combat.health}",
        "defence": f"Attacks roll against {combat.defence}",
        "attack": f"Attacks use the rule {combat.attack}",
        "critical": f"Critical hits: {combat.critical}",
        "resistance": f"Resistance leaves {combat.resistance}%",
        "vulnerability": f"Vulnerability makes it {combat.vulnerability}%",
    }
    yield "Combat", [text for key, text in rules.items() if key in combat.model_fields_set]
    yield "Slots", [f"{name}: level {level}" for name, level in file.spellcasting.slots.items()]
    yield "Actions", [_format_action(name, action) for name, action in file.actions.items()]


def _format_action(name: str, action: Action) -> str:
    formulas = format_action_formulas(action)
    return f"{name}: {formulas}" if formulas else name


def format_action_formulas(action: Action) -> str:
    """Describe `action` by its formulas, with no sheet."""
    parts = {
        "includes": " + ".join(action.includes),
        "added to": " or ".join(action.adds_to),
        "repeats": " or ".join(action.repeats),
        **{
            key: getattr(action, key)
            for key in (
                "strikes",
                "attack",
                "save",
                "damage",
                "healing",
                "condition",
                "rounds",
                "cost",
            )
        },
    }
    return ", ".join(f"{key} {value}" for key, value in parts.items() if value)
