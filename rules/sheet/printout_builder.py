"""Build a `Printout` from an evaluated sheet."""

from collections.abc import Iterator

from rules.common.text import format_list, format_signed_number
from rules.game_system.reserved_names import BONUSES_LABEL
from rules.game_system.system import GameSystem
from rules.sheet.conditions import list_condition_labels
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.house_subjects import list_house_subjects
from rules.sheet.listings import build_listings
from rules.sheet.model import Profile
from rules.sheet.option_levels import format_option_levels
from rules.sheet.printout import Detail, Printout, Stat, Trait, Value
from rules.sheet.selections import iter_selections
from rules.sheet.terms import iter_available_picks


def build_printout(
    evaluator: SheetEvaluator, player_name: str, origin: str, *, include_listings: bool = True
) -> Printout:
    """Build the printout of a sheet. `origin` is a line that describes how it was created."""
    system, sheet = evaluator.system, evaluator.sheet
    level_text = f"level {sheet.level}" if system.file.levels else ""
    subjects = list_house_subjects(system, sheet.profile)
    house_note = f"House values, not official: {format_list(subjects)}." if subjects else ""
    return Printout(
        sheet.profile.name,
        " · ".join(
            filter(None, (system.name, level_text, player_name and f"played by {player_name}"))
        ),
        tuple(_build_stats(evaluator)),
        tuple(evaluator.list_displayed_resources()),
        tuple(_build_values(evaluator)),
        tuple(_build_traits(evaluator)),
        tuple(_build_details(evaluator)),
        tuple(filter(None, (origin, house_note, system.file.credit))),
        conditions=tuple(list_condition_labels(evaluator)),
        listings=tuple(build_listings(evaluator)) if include_listings else (),
    )


def _build_stats(evaluator: SheetEvaluator) -> Iterator[Stat]:
    system = evaluator.system
    for name, stat in system.file.stats.items():
        modifier = (
            format_signed_number(evaluator.get_modifier(name)) if system.has_modifiers else ""
        )
        yield Stat(
            name, system.get_short_name(name), evaluator.get_value(name), modifier, stat.group or ""
        )


def _build_values(evaluator: SheetEvaluator) -> Iterator[Value]:
    yield from (Value(name, evaluator.format_value(name)) for name in evaluator.visible_values)
    for point_type in evaluator.system.file.points:
        if (remaining_points := evaluator.get_remaining_points(point_type)) > 0:
            yield Value(point_type, f"{remaining_points} to place")


def _build_traits(evaluator: SheetEvaluator) -> Iterator[Trait]:
    system = evaluator.system
    modifier_texts = {
        stat: format_signed_number(evaluator.get_modifier(stat))
        for stat in (system.file.stats if system.has_modifiers else ())
    }
    for name, trait in evaluator.traits.items():
        stat = system.resolve_name(trait.stat) if trait.stat else ""
        value_text, is_trained = evaluator.format_value(name), name in evaluator.ranked_traits
        equals_modifier = not is_trained and value_text == modifier_texts.get(stat)
        yield Trait(name, value_text, trait.group or stat, is_trained, equals_modifier)


def _build_details(evaluator: SheetEvaluator) -> Iterator[Detail]:
    system, profile, level = evaluator.system, evaluator.sheet.profile, evaluator.sheet.level
    for label in system.file.details:
        if label == system.multiclass_label and len(evaluator.option_levels) > 1:
            yield Detail(label, format_option_levels(system, profile, level))
        elif text := profile.get_display_value(label):
            yield Detail(label, text)
    if profile.bonuses:
        yield Detail(BONUSES_LABEL, ", ".join(map(str, profile.bonuses)))
    yield from (Detail(name, note) for name, note in list_option_notes(system, profile, level))


def list_option_notes(system: GameSystem, profile: Profile, level: int) -> list[tuple[str, str]]:
    return [
        (name, option.note)
        for _, name, option, _, _ in iter_selections(system, profile, level)
        if option.note
    ] + [
        (key.rpartition(": ")[2], ", ".join(profile.picks[key]))
        for key, pick in iter_available_picks(system, profile, level)
        if (pick.names or pick.rank or pick.options) and profile.picks.get(key)
    ]
