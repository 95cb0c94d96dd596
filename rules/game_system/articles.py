"""Describe a system's entries as plain text, for /lookup."""

from dataclasses import dataclass

from rules.common.text import format_list
from rules.game_system.compendium import srd
from rules.game_system.condition_schema import Condition
from rules.game_system.condition_summary import list_condition_effects
from rules.game_system.entry_schema import Feature, Item, Spell, format_quantity, format_weight
from rules.game_system.system import GameSystem


@dataclass(frozen=True, slots=True)
class ArticleSection:
    title: str
    text: str


@dataclass(frozen=True, slots=True)
class Article:
    name: str
    tags: tuple[str, ...]
    facts: tuple[str, ...]
    text: str
    credit: str
    sections: tuple[ArticleSection, ...] = ()


def get_article_spellings(system: GameSystem) -> frozendict[str, str]:
    return (
        system.features.spellings
        | system.items.spellings
        | system.spells.spellings
        | system.conditions.spellings
    )


def build_articles(system: GameSystem, spelling: str) -> list[Article]:
    """Return an article for each kind of entry that has the normalized name `spelling`."""
    articles = []
    if name := system.items.spellings.get(spelling):
        articles.append(_describe_item(system, name, system.items.entries[name]))
    if name := system.spells.spellings.get(spelling):
        articles.append(_describe_spell(system, name, system.spells.entries[name]))
    if name := system.conditions.spellings.get(spelling):
        articles.append(_describe_condition(system, name, system.conditions.entries[name]))
    if name := system.features.spellings.get(spelling):
        articles.append(_describe_feature(system, name, system.features.entries[name]))
    return articles


def _is_displayed(system: GameSystem, spelling: str) -> bool:
    values = system.file.values
    return any(
        name not in values or values[name].show != "hidden" for name in system.expand_name(spelling)
    )


def _describe_item(system: GameSystem, name: str, item: Item) -> Article:
    weight_text = f"{format_weight(item.weight)} {system.file.inventory.unit}".rstrip()
    effects = [
        *(f"{target} is {formula}" for target, formula in item.replaces.items()),
        *(
            f"{target} {'' if formula.startswith(('+', '-')) else '+'}{formula}"
            for target, formula in item.bonuses.items()
            if _is_displayed(system, target)
        ),
    ]
    effects += [f"disadvantage on {subject}" for subject in item.disadvantage]
    contents = [format_quantity(*part) for part in item.contents.items()]
    facts = [
        f"While equipped: {', '.join(effects)}" if effects else "",
        f"Only one {item.exclusive} can be equipped" if item.exclusive else "",
        f"Contains {format_list(contents)}" if contents else "",
    ]
    return Article(
        name,
        ("Item", item.hint, weight_text if item.weight else ""),
        tuple(filter(None, facts)),
        item.text,
        system.file.credit if name in system.file.items else srd.ATTRIBUTION,
    )


def _describe_feature(system: GameSystem, name: str, feature: Feature) -> Article:
    sources = [
        option if level == 1 else f"{option} level {level}"
        for option, level in feature.granted_by.items()
    ]
    return Article(
        name,
        ("Feature", feature.hint),
        (f"From: {', '.join(sources)}",) if sources else (),
        feature.text,
        system.file.credit if name in system.file.features else srd.ATTRIBUTION,
    )


def _describe_spell(system: GameSystem, name: str, spell: Spell) -> Article:
    return Article(
        name,
        ("Spell" if spell.level is None else f"Level {spell.level} spell", spell.hint),
        (f"For: {', '.join(spell.available_to)}",) if spell.available_to else (),
        spell.text,
        system.file.credit if name in system.file.spells else srd.ATTRIBUTION,
    )


def _describe_condition(system: GameSystem, name: str, condition: Condition) -> Article:
    return Article(
        name,
        ("Condition", condition.hint),
        tuple(list_condition_effects(condition)),
        condition.text,
        system.file.credit if name in system.file.conditions else srd.ATTRIBUTION,
    )
