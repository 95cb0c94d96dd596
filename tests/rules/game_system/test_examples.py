"""The example systems implement non-d20 rules without system-specific code."""

from rules.checks.resolution import roll_check
from rules.creation.steps import roll_scores
from rules.rolls.model import AdvantageMode, CheckParameters
from rules.sheet import action_index, inventory
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import Profile, Sheet
from rules.validation.validator import parse_system_file
from tests.support.sheets import create_recorder, level_up_sheet, replace_sheet, resolve_sheet
from tests.support.system_files import read_example_source


def build_example_character(system_name, details, **scores):
    return SheetEvaluator(
        parse_system_file(read_example_source(system_name).encode()),
        Sheet(Profile("Ada", frozendict(details)), frozendict(scores)),
    )


def build_watchman():
    return build_example_character(
        "lantern-watch", {"Beat": "Catacombs"}, Brawn=65, Stealth=40, Wits=55, Nerve=70
    )


def test_method_uses_per_stat_dice():
    system = build_watchman().system
    scores = roll_scores(system, system.file.methods["roll"], create_recorder(*[1] * 11))
    assert scores.assigned == {"Brawn": 15, "Stealth": 15, "Wits": 15, "Nerve": 40}


def test_values_derive_from_formulas_and_lookup():
    formatted_values = [
        build_watchman().format_value(name)
        for name in ("Ghost lore", "Cudgel damage", "Wounds", "Calm")
    ]
    assert formatted_values == ["52", "+1", "13", "12"]


def test_roll_under_target_is_score_minus_difficulty():
    def is_passing(face, **options):
        return roll_check(
            build_watchman(), CheckParameters("Wits", **options), create_recorder(face)
        ).check_result.passed

    assert (is_passing(55), is_passing(56)) == (True, False)
    assert (is_passing(35, difficulty=20), is_passing(36, difficulty=20)) == (True, False)


def test_advantage_keeps_lower_roll_in_roll_under_system():
    parameters = CheckParameters("Wits", advantage_mode=AdvantageMode.ADVANTAGE)
    assert roll_check(build_watchman(), parameters, create_recorder(90, 9)).result.total == 9


def test_courier_has_named_outcomes_and_level_gains():
    pilot = resolve_sheet(
        build_example_character("sky-couriers", {"Post": "Pilot"}, Daring=11, Craft=8, Charm=4), 3
    )
    check_result = roll_check(pilot, CheckParameters("Flying"), create_recorder(2, 2)).check_result
    assert (check_result.passed, check_result.outcome) == (True, "It works, at a cost")
    assert (
        roll_check(pilot, CheckParameters("Haggling"), create_recorder(4, 3)).check_result.outcome
        == "It goes wrong"
    )
    assert (
        level_up_sheet(pilot).get_value("Grit"),
        level_up_sheet(pilot).get_remaining_points("Practice"),
    ) == (11, 1)


def test_dice_pool_rolls_one_die_per_point():
    mouse = build_example_character("burrow-raid", {}, Teeth=3, Paws=4, Whiskers=2)
    assert roll_check(mouse, CheckParameters("Paws"), create_recorder(5, 6, 4, 1)).result.total == 2
    assert not roll_check(
        mouse, CheckParameters("Whiskers"), create_recorder(4, 4)
    ).check_result.passed


def test_starting_kit_gives_an_action_while_it_is_carried():
    draft = build_example_character("salt-divers", {"Trade": "Harpooner"}, Lungs=2, Hands=1, Eyes=1)
    diver = replace_sheet(draft, inventory.add_starting_kit(draft.system, draft.sheet))
    thrust = action_index.resolve_action(diver, "Thrust")
    assert create_recorder(6, 4).roll_total(thrust.bind_amounts("damage")[""], "") == 10
    assert not action_index.index_actions(
        replace_sheet(diver, inventory.remove_item(diver.sheet, "Harpoon", 1))
    )
