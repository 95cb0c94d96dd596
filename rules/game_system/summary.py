"""Summarize a system's rules as readable text."""

from collections.abc import Iterator
from itertools import chain, starmap
from typing import NamedTuple

from rules.common.text import format_list, format_number, format_signed_number, normalize_name
from rules.game_system.action_summary import iter_action_sections
from rules.game_system.check_summary import iter_check_sections
from rules.game_system.condition_summary import iter_condition_sections
from rules.game_system.house_values import list_house_values
from rules.game_system.reserved_names import (
    RECOVER_ALL,
    RECOVER_PER_LEVEL,
)
from rules.game_system.schema import DerivedValue, Growth, Option, Resource, Rest, Trait
from rules.game_system.system import GameSystem


class SummarySection(NamedTuple):
    heading: str
    items: list[str]


def summarize_system(system: GameSystem) -> list[SummarySection]:
    file = system.file
    sections = [
        SummarySection(
            "Stats",
            [f"{name} ({stat.short})" if stat.short else name for name, stat in file.stats.items()],
        ),
        SummarySection("Scores", list(_summarize_scores(system))),
        SummarySection(
            "Methods",
            [f"{method.name}: {method.format_description()}" for method in file.methods.values()],
        ),
        *_summarize_details(system),
        *_summarize_traits(system),
        SummarySection(
            "Values",
            [
                _format_derived_value(system, name, value)
                + "".join(f", or {formula} if {when}" for when, formula in value.cases.items())
                for name, value in file.values.items()
                if value.show != "hidden"
            ],
        ),
        *_summarize_resources(system),
        SummarySection("Levels", [f"1 to {system.max_level}" if file.levels else "None"]),
        SummarySection(
            "Points", [_format_growth(system, name, points) for name, points in file.points.items()]
        ),
        *_summarize_entries(system),
        *starmap(SummarySection, iter_check_sections(system)),
        *starmap(SummarySection, iter_action_sections(system)),
        *starmap(SummarySection, iter_condition_sections(system)),
        SummarySection("Initiative", [_format_initiative(system)]),
        SummarySection(
            "Rests",
            [f"{name}: {_format_rest(system, rest)}" for name, rest in file.rests.items()],
        ),
        *(
            SummarySection(
                f"{name} table",
                [
                    f"{row}: {value if isinstance(value, str) else format_signed_number(value)}"
                    for row, value in rows.items()
                ],
            )
            for name, rows in file.lookups.items()
        ),
    ]
    return [section for section in sections if section.items]


def format_house_values(system: GameSystem) -> list[str]:
    """Return one line per distinct house value explanation, listing the subjects it applies to."""
    subjects: dict[str, list[str]] = {}
    for subject, explanation in list_house_values(system):
        subjects.setdefault(explanation, []).append(subject)
    return [f"{', '.join(names)}: {explanation}" for explanation, names in subjects.items()]


def _summarize_scores(system: GameSystem) -> Iterator[str]:
    scores = system.file.scores
    low, high = system.score_constraints.min, system.score_constraints.max
    limits = [
        f"{prefix} {format_number(limit)}"
        for prefix, limit in (("from", low), ("up to", high))
        if limit is not None
    ]
    if limits:
        yield f"Start {' '.join(limits)}"
    if system.has_modifiers:
        yield _format_derived_value(
            system, "Modifier", DerivedValue(formula=scores.modifier, lookup=scores.modifier_lookup)
        )
    else:
        yield "No modifiers"


def _summarize_details(system: GameSystem) -> Iterator[SummarySection]:
    details = system.file.details
    for label, detail in details.items():
        heading = f"{label} (one for each level)" if detail.multiclass else label
        yield SummarySection(heading, [*detail.options, *["or another"] * detail.other])
    yield SummarySection(
        "Free text", [label for label, detail in details.items() if not detail.options]
    )


def _summarize_entries(system: GameSystem) -> Iterator[SummarySection]:
    file = system.file
    inventory, spellcasting = file.inventory, file.spellcasting
    source_text = f"Those of the {file.compendium} compendium (see /lookup)" * bool(file.compendium)
    item_rules = [
        inventory.limit and f"Carry up to {inventory.limit} {inventory.unit}".rstrip(),
        f"Start with {format_list(inventory.kit)}" if inventory.kit else "",
    ]
    spell_rules = [
        spellcasting.prepared and f"Prepare up to {spellcasting.prepared}",
        spellcasting.highest_level and f"Learn up to level {spellcasting.highest_level}",
    ]
    yield SummarySection("Items", list(filter(None, (*item_rules, source_text, *file.items))))
    # Players read the summary, so it does not name the file's creatures.
    creature_text = f"{len(file.creatures)} of its own, which GMs see with /lookup"
    yield SummarySection(
        "Creatures", list(filter(None, (source_text, creature_text * bool(file.creatures))))
    )
    yield SummarySection("Features", list(filter(None, (source_text, *file.features))))
    yield SummarySection("Spells", list(filter(None, (*spell_rules, source_text, *file.spells))))


def _summarize_traits(system: GameSystem) -> Iterator[SummarySection]:
    groups: dict[str, list[str]] = {}
    for name, trait in system.file.traits.items():
        default_group = f"{system.resolve_name(trait.stat)} traits" if trait.stat else "Traits"
        groups.setdefault(trait.group or default_group, []).append(
            _format_trait(system, name, trait)
        )
    return (SummarySection(*group) for group in groups.items())


def _format_trait(system: GameSystem, name: str, trait: Trait) -> str:
    if trait.stat and not trait.formula:
        # Without a group, the section's heading names the stat.
        short_name = system.get_short_name(system.resolve_name(trait.stat))
        return f"{name} ({short_name})" if trait.group else name
    return _format_derived_value(system, name, trait)


def _format_derived_value(system: GameSystem, name: str, entry: DerivedValue) -> str:
    lookup_text = f"by the {entry.lookup} table" if entry.lookup else ""
    formula = " ".join(filter(None, (entry.formula, lookup_text)))
    total = ", plus ".join(filter(None, [formula, *_list_option_sources(system, name)]))
    return f"{name} = {total}" if total else name


def _list_option_sources(system: GameSystem, name: str) -> list[str]:
    """Describe each detail that has an option which adds to the value or resource `name`."""
    return [
        f"what {label} gives"
        for label, detail in system.file.details.items()
        if any(_does_option_add_to(system, option, name) for option in detail.options.values())
    ]


def _does_option_add_to(system: GameSystem, option: Option, name: str) -> bool:
    """Return whether `option` adds to `name` at any level, itself or through one of its picks."""
    spellings = chain(option.bonuses, *option.at_level.values())
    return (
        name in map(system.resolve_name, option.resources)
        or any(name in system.expand_name(spelling) for spelling in spellings)
        or any(
            _does_option_add_to(system, pick_option, name)
            for pick in option.picks.values()
            for pick_option in pick.options.values()
        )
    )


def _summarize_resources(system: GameSystem) -> Iterator[SummarySection]:
    groups: dict[str, list[str]] = {"Resources": []}
    for name, rule in system.resource_rules.items():
        groups.setdefault(rule.group or "Resources", []).append(
            _format_resource(system, name, rule)
        )
    return starmap(SummarySection, groups.items())


def _format_resource(system: GameSystem, name: str, rule: Resource) -> str:
    if name in system.file.stats:
        return f"{name} takes damage"
    formula = f"{rule.formula} by the {rule.lookup} table" if rule.lookup else rule.formula
    notes = (
        rule.unlimited and "no maximum",
        rule.initial and f"starts at {rule.initial}",
        rule.absorbs_for and f"absorbs for {system.resolve_name(rule.absorbs_for)}",
        rule.overflows_to and f"overflows to {system.resolve_name(rule.overflows_to)}",
        rule.keep_highest and "doesn't add up",
        rule.checkable and "rolled as a check",
    )
    details = ", ".join(note for note in notes if isinstance(note, str) and note)
    return _format_growth(system, name, rule, formula) + (f" ({details})" if details else "")


def _format_growth(system: GameSystem, name: str, growth: Growth, formula: str = "") -> str:
    parts = [formula, growth.start, growth.per_level and f"{growth.per_level} a level"]
    parts += _list_option_sources(system, name)
    total = ", plus ".join(filter(None, parts))
    return f"{name} = {total}" if total else name


def _format_initiative(system: GameSystem) -> str:
    rule = system.file.initiative
    check_description = (
        f"{system.resolve_name(rule.check)} check" if rule.check else "A check with no stat"
    )
    options = ["one roll for each side"] * (rule.by == "side") + [rule.when] * (rule.when != "once")
    return ", ".join([rule.roll or check_description, rule.order, *options])


def _format_rest(system: GameSystem, rest: Rest) -> str:
    def get_name(spelling: str) -> str:
        return system.spellings.get(normalize_name(spelling), spelling)

    def format_gain(spelling: str, recovery: str) -> str:
        name = get_name(spelling)
        if label := keyword_labels.get(normalize_name(recovery)):
            return f"{label} {name}"
        # After a formula of several terms, the name would read as one of them.
        return f"{name} by {recovery}" if " " in recovery else f"{recovery} {name}"

    keyword_labels = {RECOVER_ALL: "all", RECOVER_PER_LEVEL: "one level's gain of"}
    gains = list(starmap(format_gain, rest.recover.items()))
    if rest.is_empty:
        is_complete = all(rule.starts_full for rule in system.resource_rules.values())
        return "restores everything" + ("" if is_complete else " that starts full")
    phrases = {
        "includes": [rest.includes] if rest.includes else [],
        "restores": gains,
        "removes": [f"{amount} {get_name(name)}" for name, amount in rest.reduce.items()],
        "shares out": [f"{amount} {name}" for name, amount in rest.recover_shared.items()],
        "lets players spend": [
            f"{get_name(cost)} for {format_list(f'{gain} {name}' for name, gain in gains.items())}"
            for cost, gains in rest.spend.items()
        ],
        "resets": list(map(get_name, rest.reset)),
    }
    return "; ".join(f"{verb} {format_list(items)}" for verb, items in phrases.items() if items)
