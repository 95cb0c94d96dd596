"""Parse a GM's foe input, and roll foes' initiative and hit points."""

from copy import replace
from dataclasses import dataclass

from rules import dice
from rules.checks import resolution
from rules.combat import turn_order
from rules.combat.initiative import Combatant, Foe, InitiativeOrder
from rules.combat.participants import Participant
from rules.common.errors import UserError
from rules.common.line_parsing import normalize_symbols, parse_integer
from rules.common.text import has_visible_characters, normalize_whitespace
from rules.dice.errors import MAX_DICE
from rules.game_system.creature_schema import compute_average_hit_points
from rules.game_system.entry_schema import MAX_ENTRY_NAME_LENGTH
from rules.game_system.field_types import MAX_NUMBER
from rules.game_system.system import GameSystem
from rules.rolls.recorder import RollRecorder

HIT_POINTS_LABEL = "Hit points"


@dataclass(frozen=True, slots=True)
class FoeInput:
    """Unparsed text. An empty field keeps the creature's own number."""

    name: str
    count: str = ""
    hit_points: str = ""
    initiative: str = ""
    """A bonus to the game's initiative roll, or a fixed value such as `=15`."""
    defence: str = ""


def parse_name(input_text: str) -> str:
    name = normalize_whitespace(input_text)
    if not has_visible_characters(name) or len(name) > MAX_ENTRY_NAME_LENGTH:
        raise UserError(f"Give it a name of up to {MAX_ENTRY_NAME_LENGTH} characters.")
    return name


def parse_initiative(input_text: str) -> int:
    text = normalize_whitespace(normalize_symbols(input_text))
    return parse_integer(text.removeprefix("="), resolution.INITIATIVE_LABEL)


def find_creature_foe(system: GameSystem, name: str) -> Foe | None:
    """Return a foe with the numbers of the system's creature `name`, if there is one."""
    creature = system.creatures.find_entry(name)
    if creature is None:
        return None
    name = system.creatures.get_canonical_name(name)
    hit_points = compute_average_hit_points(creature)
    return Foe(
        name,
        0,
        hit_points=hit_points,
        maximum=hit_points,
        game=system.id,
        creature=name,
        defence=creature.defence,
    )


def reset_foe(foe: Foe) -> Foe:
    """Return `foe` as it would enter a new fight."""
    sheet = foe.sheet and replace(
        foe.sheet,
        current=frozendict(),
        overrides=frozendict(),
        override_count=0,
        conditions=frozendict(),
        death_saves=None,
    )
    maximum = foe.maximum or None
    return replace(foe, number=0, hit_points=maximum, maximum=maximum, owner_id=None, sheet=sheet)


def add_foes(
    order: InitiativeOrder,
    system: GameSystem,
    template: Foe,
    foe_input: FoeInput,
    recorder: RollRecorder,
) -> InitiativeOrder:
    """Return `order` with copies of `template`, whose numbers `foe_input` overrides.

    Initiative and hit points are rolled per foe.
    """
    has_count = bool(normalize_whitespace(foe_input.count))
    count = parse_integer(foe_input.count, "How many") if has_count else 1
    if count < 1:
        raise UserError("Add 1 foe or more.")
    order.require_capacity(count)
    order = turn_order.apply_initiative_rules(system, order)
    if normalize_whitespace(foe_input.defence):
        template = replace(template, defence=_parse_defence(foe_input.defence))
    initiative_text = normalize_whitespace(normalize_symbols(foe_input.initiative))
    if initiative_text.startswith("="):
        unrolled = Combatant(0, parse_initiative(initiative_text), template, is_fixed=True)
    else:
        turn_order.require_side_unrolled(order, Combatant(0, 0, template, initiative_text))
        template = replace(template, initiative_bonus=initiative_text or template.initiative_bonus)
        unrolled = Combatant(0, 0, template, template.initiative_bonus)
    participant, formula = Participant(0, system, template), _parse_hit_points(foe_input.hit_points)
    combatants, new_foes = list(order.combatants), []
    for _ in range(count):
        combatant = turn_order.roll_combatant(order, unrolled, participant, recorder, combatants)
        hit_points = template.maximum if formula is None else _roll_hit_points(formula, recorder)
        combatants.append(combatant)
        new_foes.append((combatant, replace(template, hit_points=hit_points, maximum=hit_points)))
        if len(recorder.dice) > MAX_DICE:
            raise UserError(f"That needs over {MAX_DICE:,} dice. Add fewer foes at a time.")
    return order.add_foes(new_foes)


def has_hit_point_dice(foe_input: FoeInput) -> bool:
    """Return whether `add_foes` rolls dice for hit points, which players must not see."""
    formula = _parse_hit_points(foe_input.hit_points)
    return formula is not None and dice.has_dice(formula)


def _parse_defence(input_text: str) -> int:
    defence = parse_integer(input_text, "Defence")
    if abs(defence) > MAX_NUMBER:
        raise UserError(f"Give a defence of {MAX_NUMBER:,} at most, or leave it out.")
    return defence


def _parse_hit_points(input_text: str) -> dice.Expr | None:
    return dice.parse_formula(input_text) if normalize_whitespace(input_text) else None


def _roll_hit_points(formula: dice.Expr, recorder: RollRecorder) -> int:
    hit_points = recorder.roll_total(formula, HIT_POINTS_LABEL)
    if hit_points > MAX_NUMBER or (hit_points < 1 and not dice.has_dice(formula)):
        raise UserError(f"Give hit points from 1 to {MAX_NUMBER:,}, or leave them out.")
    return max(hit_points, 1)
