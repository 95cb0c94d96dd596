"""Seeded random sequences of valid and invalid actions, checked against an independent model."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from rules.character.draft import Draft
from rules.character.grant import create_grant
from rules.common.errors import UserError
from rules.creation import grants, steps
from rules.game_system.methods.array import ArrayMethod
from rules.game_system.methods.point_buy import PointBuyMethod
from rules.game_system.methods.pool import PoolMethod
from rules.game_system.methods.roll import RollMethod
from rules.game_system.ruling import Ruling
from rules.rolls.recorder import RollRecorder
from rules.sheet.model import Profile
from tests.support.sheets import EIGHTFOLD, RUNIC, build_runic

SCENARIOS = {
    "in order": (EIGHTFOLD, EIGHTFOLD.file.methods["roll"]),
    "assigned": (EIGHTFOLD, RollMethod(name="Assigned", dice="4d6kh3", assign=True)),
    "array": (EIGHTFOLD, EIGHTFOLD.file.methods["array"]),
    "point buy": (EIGHTFOLD, PointBuyMethod(name="Buy", points=9, costs={8: 0, 9: 1, 10: 3})),
    "pool": (RUNIC, RUNIC.file.methods["pool"]),
}
SWAPS_PER_GRANT = 2
ANSWERS = {"Name": ["Kael"], "Element": ["Air"], "Race": ["Dracokin"], "Profession": ["Thief"]}


class DraftSimulation:
    """Applies random actions to a draft. `balances` independently counts granted, unspent uses."""

    def __init__(self, system, method, seed):
        self.system, self.method, self.random = system, method, Random(seed)
        self.draft = Draft(profile=build_runic().sheet.profile if system is RUNIC else Profile())
        self.balances = Counter(generate_scores=1)
        self.action_counts = Counter()
        self.last_grant_id = 0
        self.rulings_by_grant_id = {}
        self.has_rolled_d6 = False

    def draw_face(self, sides):
        return self.random.randint(1, sides)

    def apply_random_action(self):
        stats, choose_random = self.system.score_constraints.stats, self.random.choice
        recorder, system, draft = RollRecorder(self), self.system, self.draft
        input_text = ", ".join(
            f"{choose_random(stats)} {choose_random((-2, 7, 8, 9, 10, 14))}" for _ in range(2)
        )
        actions = {
            "select_method": lambda: steps.select_method(system, draft, self.method, 1, recorder),
            "generate_scores": lambda: steps.generate_scores(system, draft, recorder),
            "apply_answers": lambda: steps.apply_answers(
                system, draft, ANSWERS | {"Magic": ["None"]}
            ),
            "advance_stage": lambda: steps.advance_stage(system, draft),
            "revisit_scores": lambda: steps.revisit_scores(system, draft),
            "enter_scores": lambda: steps.enter_scores(system, draft, input_text),
            "assign": lambda: steps.assign_next_score(system, draft, choose_random(stats)),
            "undo_assignment": lambda: steps.undo_assignment(system, draft),
            "spend": lambda: steps.spend_points(
                system, draft, choose_random(stats), choose_random((-1, 1, 5))
            ),
            "reroll": lambda: grants.reroll_scores(system, draft, recorder),
            "swap": lambda: grants.swap_scores(
                system, draft, choose_random(stats), choose_random(stats)
            ),
            "undo_swap": lambda: grants.undo_swap(system, draft),
            "roll_d6": lambda: grants.roll_d6(system, draft, recorder),
            "reroll_die": lambda: grants.reroll_die(
                system, draft, self.random.randrange(6), recorder
            ),
            "restart": lambda: grants.restart_draft(system, draft),
            "add_grant": self.add_random_grant,
            "revoke_grant": self.revoke_last_grant,
        }
        action_name = choose_random(list(actions))
        try:
            self.draft = actions[action_name]()
        except UserError:
            assert not recorder.dice, f"rejected action {action_name} rolled dice"
            return
        self.action_counts[action_name] += 1
        self.check_invariants(action_name, draft, recorder)

    def add_random_grant(self):
        ruling = self.random.choice((Ruling.REROLL, Ruling.SWAPS, Ruling.D6, Ruling.RESTART))
        self.last_grant_id += 1
        draft = grants.add_grant(
            self.draft, create_grant(self.last_grant_id, ruling, 1, SWAPS_PER_GRANT)
        )
        self.rulings_by_grant_id[self.last_grant_id] = ruling
        self.balances[ruling] += SWAPS_PER_GRANT if ruling is Ruling.SWAPS else 1
        return draft

    def revoke_last_grant(self):
        draft = grants.revoke_grant(self.draft, self.last_grant_id)
        with suppress(KeyError):
            ruling = self.rulings_by_grant_id.pop(self.last_grant_id)
            self.balances[ruling] -= SWAPS_PER_GRANT if ruling is Ruling.SWAPS else 1
        return draft

    def check_invariants(self, action_name, previous_draft, recorder):
        balance_keys = {
            "reroll": Ruling.REROLL,
            "swap": Ruling.SWAPS,
            "roll_d6": Ruling.D6,
            "reroll_die": "reroll_die",
        }
        if action_name in balance_keys:
            self.balances[balance_keys[action_name]] -= 1
        elif recorder.dice:
            self.balances["generate_scores"] -= 1
        if action_name == "undo_swap":
            self.balances[Ruling.SWAPS] += 1
        if action_name == "roll_d6":
            assert not self.has_rolled_d6, "d6 grant was rolled twice for one set of dice"
            self.has_rolled_d6, self.balances["reroll_die"] = True, recorder.dice[0][1]
        if action_name == "advance_stage":
            self.balances["reroll_die"] = 0
        if action_name == "restart" and previous_draft.has_rolled:
            self.balances.subtract({Ruling.RESTART: 1, "generate_scores": -1})
            self.has_rolled_d6, self.balances["reroll_die"] = False, 0
        assert min(self.balances.values()) >= 0, f"action {action_name} made a balance negative"
        if previous_draft.has_rolled and not recorder.dice and action_name != "restart":
            assert count_roll_totals(self.draft) == count_roll_totals(previous_draft), (
                f"{action_name} changed the dice"
            )
        if (
            isinstance(self.method, RollMethod)
            and not self.method.assign
            and previous_draft.has_rolled
        ):
            may_reorder = action_name in ("swap", "undo_swap", "reroll", "restart")
            assert may_reorder or self.draft.scores == previous_draft.scores, (
                f"{action_name} moved a score"
            )


def count_roll_totals(draft):
    return Counter(score_roll.total for score_roll in draft.scores.rolls)


def is_within_budget(method, draft):
    stat_scores = draft.scores.assigned.values()
    match method:
        case PoolMethod():
            return min(stat_scores) >= 0 and sum(stat_scores) <= draft.scores.rolled_total
        case PointBuyMethod():
            return sum(method.costs[score] for score in stat_scores) <= method.points
        case ArrayMethod():
            return Counter(stat_scores) <= Counter(method.scores)
    return Counter(stat_scores) <= count_roll_totals(draft)


@pytest.mark.parametrize(
    ("scenario", "required_actions"),
    [
        ("in order", {"reroll", "swap", "undo_swap", "restart", "revoke_grant", "revisit_scores"}),
        ("assigned", {"reroll", "assign", "undo_assignment", "enter_scores"}),
        ("array", {"assign", "undo_assignment", "enter_scores", "restart"}),
        ("point buy", {"spend", "enter_scores"}),
        ("pool", {"roll_d6", "reroll_die", "spend", "enter_scores", "restart"}),
    ],
)
def test_no_action_sequence_exceeds_granted_dice_swaps_or_points(scenario, required_actions):
    system, method = SCENARIOS[scenario]
    action_counts = Counter()
    for seed in range(25):
        simulation = DraftSimulation(system, method, seed)
        for _ in range(200):
            simulation.apply_random_action()
            assert simulation.draft.scores is None or is_within_budget(method, simulation.draft), (
                f"seed {seed}"
            )
        action_counts += simulation.action_counts
    assert required_actions <= set(action_counts)
