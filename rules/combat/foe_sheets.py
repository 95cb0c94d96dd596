"""Convert between a foe and its sheet, so that foes and characters share every sheet rule.

A foe stores only what play changes. Its given numbers are applied whenever it is evaluated, so a
foe stays usable under any version of its system.
"""

from copy import replace
from functools import lru_cache

from rules.combat.initiative import Foe
from rules.game_system.caching import cache_per_system
from rules.game_system.creature_schema import Creature
from rules.game_system.system import GameSystem
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import Profile, ResourceCounter, Sheet

HEALTH_COUNTER = "Hit points"
"""The name of a foe's hit points in a system that has no suitable resource."""
_MAX_NEUTRAL_SCORE = 200


def get_foe_health_resource(system: GameSystem) -> str:
    name = system.health_resource
    rule = system.file.resources.get(name or "")
    return name if name and rule and rule.starts_full else HEALTH_COUNTER


def find_creature(system: GameSystem, foe: Foe) -> Creature | None:
    return system.creatures.find_entry(foe.creature) if foe.creature else None


@lru_cache(256)
def build_foe_evaluator(system: GameSystem, foe: Foe) -> SheetEvaluator:
    """Return the evaluator of `foe`, cached because a fight's card shows every foe's state."""
    health, sheet = get_foe_health_resource(system), foe.sheet or Sheet(Profile(), frozendict())
    numbers = dict(_collect_creature_numbers(system, foe.creature))
    if system.file.combat.defence and foe.defence is not None:
        numbers[system.resolve_name(system.file.combat.defence)] = foe.defence
    if health in system.file.resources:
        numbers[health] = foe.maximum or 0
    elif foe.maximum is not None:
        sheet = replace(
            sheet, counters=sheet.counters | {health: ResourceCounter(str(foe.maximum))}
        )
    if foe.hit_points is not None:
        sheet = replace(sheet, current=sheet.current | {health: foe.hit_points})
    sheet = replace(
        sheet, profile=Profile(str(foe)), set_values=frozendict(numbers), death_saves=None
    )
    return SheetEvaluator(system, sheet)


def apply_foe_sheet(system: GameSystem, foe: Foe, sheet: Sheet) -> Foe:
    """Return `foe` with the changes in `sheet`, which derives from `build_foe_evaluator`."""
    evaluator, health = SheetEvaluator(system, sheet), get_foe_health_resource(system)
    stored_sheet = replace(
        sheet,
        profile=Profile(),
        set_values=frozendict(),
        current=frozendict(
            {name: value for name, value in sheet.current.items() if name != health}
        ),
        counters=frozendict(
            {name: counter for name, counter in sheet.counters.items() if name != health}
        ),
    )
    maximum = evaluator.get_maximum(health) if health in evaluator.resource_rules else 0
    if not maximum:
        # Version 0.1.0 stored a maximum of 0 for a foe that was set to 0 with no hit points.
        empty_value = 0 if foe.maximum == 0 else None
        return replace(foe, sheet=stored_sheet, hit_points=empty_value, maximum=empty_value)
    hit_points = max(evaluator.get_current_value(health), 0)
    return replace(foe, sheet=stored_sheet, hit_points=hit_points, maximum=maximum)


@cache_per_system
def _collect_creature_numbers(system: GameSystem, creature_name: str) -> frozendict[str, int]:
    """Return a creature's set values. It has only the limited resources that it is given."""
    creature = system.creatures.find_entry(creature_name) if creature_name else None
    return frozendict(
        {
            **dict.fromkeys(system.file.stats, _find_neutral_score(system)),
            **{name: 0 for name, rule in system.file.resources.items() if not rule.unlimited},
            # A compendium can name numbers that the system does not define.
            **{
                key: number
                for name, number in (creature or Creature()).numbers.items()
                for key in system.expand_name(name)
            },
        }
    )


@cache_per_system
def _find_neutral_score(system: GameSystem) -> int:
    """Return the lowest score with no modifier, which stands for a stat that is not given."""
    scores = range(system.file.scores.min or 0, _MAX_NEUTRAL_SCORE)
    return next((score for score in scores if system.get_modifier(score) == 0), 0)
