"""Describe a creature as plain text, for a GM's /lookup."""

from rules.combat.participants import Participant
from rules.common.text import format_list, format_number, format_signed_number
from rules.game_system.action_schema import Action
from rules.game_system.action_summary import format_action_formulas
from rules.game_system.articles import Article, ArticleSection
from rules.game_system.compendium import srd
from rules.game_system.creature_schema import Creature
from rules.sheet.action_index import convert_saved_action


def describe_foe(participant: Participant) -> Article:
    system, foe, creature = participant.system, participant.foe, participant.creature or Creature()
    basics = [
        f"Hit points {foe.maximum}" if foe and foe.maximum else "",
        f"Defence {participant.defence}" if participant.defence is not None else "",
        f"Initiative {bonus}"
        if foe and (bonus := foe.initiative_bonus or creature.initiative)
        else "",
    ]
    numbers = [
        f"{name} {format_signed_number(number) if is_signed else format_number(number)}"
        for name, number in creature.numbers.items()
        for canonical_name in system.expand_name(name)
        for is_signed in [system.has_modifiers and canonical_name in system.file.traits]
    ]
    damage_lines = [
        f"{prefix} {format_list(names)}"
        for prefix, names in (
            ("Resists", creature.resistant),
            ("Immune to", creature.immune),
            ("Vulnerable to", creature.vulnerable),
        )
        if names
    ]
    saved_actions = participant.sheet.actions
    actions = creature.actions | {
        name: convert_saved_action(saved) for name, saved in saved_actions.items()
    }
    is_from_compendium = foe and participant.creature and foe.creature not in system.file.creatures
    sections = tuple(
        _describe_action(name, action, include_formulas=not (is_from_compendium and action.text))
        for name, action in actions.items()
    )
    return Article(
        participant.name,
        ("Creature", creature.hint, "only GMs see this"),
        tuple(filter(None, [" · ".join(filter(None, basics)), " · ".join(numbers), *damage_lines])),
        creature.text and f"\n{creature.text}",
        srd.ATTRIBUTION if is_from_compendium else system.file.credit,
        sections,
    )


def _describe_action(name: str, action: Action, *, include_formulas: bool) -> ArticleSection:
    """Describe `action`. A compendium's text states the numbers, so it needs no formulas."""
    formulas = format_action_formulas(action) if include_formulas else ""
    return ArticleSection(name, "\n".join(filter(None, [formulas, action.text])))
