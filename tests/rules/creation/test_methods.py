"""Draft transitions and grants for each score generation method."""

import pytest

from rules.character.draft import Draft, DraftStage, get_stage, needs_approval
from rules.character.grant import create_grant
from rules.common.errors import UserError
from rules.creation import grants, steps
from rules.game_system.methods.manual import ManualMethod
from rules.game_system.methods.point_buy import PointBuyMethod
from rules.game_system.methods.roll import RollMethod
from rules.game_system.ruling import Ruling
from rules.sheet.model import Profile
from tests.support.sheets import (
    EIGHTFOLD,
    RUNIC,
    build_runic,
    build_small_character,
    create_recorder,
)

SMALL_SYSTEM = build_small_character("").system


def start_draft(system, method, *faces, profile=None):
    if isinstance(method, str):
        method = system.file.methods[method]
    return steps.select_method(
        system, Draft(profile=profile or Profile()), method, 1, create_recorder(*faces)
    )


def add_test_grant(draft, ruling):
    return grants.add_grant(draft, create_grant(len(draft.grants), ruling, gm_id=1, swap_count=2))


def list_stat_scores(draft):
    return [draft.scores.assigned[stat] for stat in sorted(draft.scores.assigned)]


@pytest.fixture
def rolled_draft():
    """An Eightfold draft with Strength 3, Dexterity 18 and 9 in every other stat."""
    return start_draft(EIGHTFOLD, "roll", 1, 1, 1, 6, 6, 6, *[3] * 18)


@pytest.fixture
def pool_draft():
    draft = start_draft(RUNIC, "pool", profile=build_runic(race="Dracokin").sheet.profile)
    return steps.generate_scores(RUNIC, draft, create_recorder(2, 6, 9, 1, 10, 4))


def test_rolled_scores_stay_in_order(rolled_draft):
    assert list(rolled_draft.scores.assigned.values()) == [3, 18, 9, 9, 9, 9, 9, 9]
    assert get_stage(EIGHTFOLD, steps.advance_stage(EIGHTFOLD, rolled_draft)) is DraftStage.FORM


def test_reroll_replaces_all_scores_once_and_records_attempt(rolled_draft):
    draft = grants.reroll_scores(
        EIGHTFOLD, add_test_grant(rolled_draft, Ruling.REROLL), create_recorder(*[1] * 24)
    )
    assert list_stat_scores(draft) == [3] * 8
    assert [sum(attempt.totals) for attempt in draft.attempts] == [75]
    with pytest.raises(UserError, match="don't have a re-roll"):
        grants.reroll_scores(EIGHTFOLD, draft, create_recorder())


def test_swap_exchanges_scores_and_undo_restores_grant(rolled_draft):
    before = add_test_grant(rolled_draft, Ruling.SWAPS)
    draft = grants.swap_scores(EIGHTFOLD, before, "Strength", "Dexterity")
    assert (draft.scores.assigned["Strength"], draft.count_remaining_uses(Ruling.SWAPS)) == (18, 1)
    assert grants.undo_swap(EIGHTFOLD, draft) == before


def test_used_grant_cannot_be_revoked(rolled_draft):
    draft = grants.swap_scores(
        EIGHTFOLD, add_test_grant(rolled_draft, Ruling.SWAPS), "Strength", "Dexterity"
    )
    with pytest.raises(UserError, match="already used"):
        grants.revoke_grant(draft, 0)


def test_restart_requires_grant_only_after_dice_are_rolled(rolled_draft):
    assert grants.restart_draft(EIGHTFOLD, start_draft(EIGHTFOLD, "array")).method is None
    with pytest.raises(UserError, match="don't have a restart"):
        grants.restart_draft(EIGHTFOLD, rolled_draft)
    assert (
        grants.restart_draft(EIGHTFOLD, add_test_grant(rolled_draft, Ruling.RESTART)).method is None
    )


def test_array_accepts_text_and_single_assignments_and_autofills_last_stat():
    draft = steps.enter_scores(EIGHTFOLD, start_draft(EIGHTFOLD, "array"), "cha 14, con 7")
    for stat in ("Strength", "Dexterity", "Agility", "Intellect", "Wisdom"):
        draft = steps.assign_next_score(EIGHTFOLD, draft, stat)
    assert [draft.scores.assigned[stat] for stat in EIGHTFOLD.file.stats] == [
        *(13, 12, 11, 7),
        *(10, 9, 8, 14),
    ]
    reverted_draft = steps.undo_assignment(EIGHTFOLD, draft)
    assert reverted_draft.method.get_unassigned_values(reverted_draft.scores) == [9, 8]


@pytest.mark.parametrize(
    ("input_text", "expected_message"),
    [("str 15", "isn't one of them"), ("str 14, con 14", "more often")],
)
def test_array_rejects_unknown_or_repeated_score(input_text, expected_message):
    with pytest.raises(UserError, match=expected_message):
        steps.enter_scores(EIGHTFOLD, start_draft(EIGHTFOLD, "array"), input_text)


def test_pool_roll_requires_prerequisite_choices():
    draft = start_draft(RUNIC, "pool")
    with pytest.raises(UserError, match="before the dice"):
        steps.generate_scores(RUNIC, draft, create_recorder())


def test_prerequisite_choice_cannot_change_after_pool_roll(pool_draft):
    with pytest.raises(UserError, match="ask for a restart"):
        steps.apply_answers(RUNIC, pool_draft, {"Element": ["Fire"]})


def test_d6_result_sets_reroll_count_and_lower_result_is_final(pool_draft):
    draft = grants.roll_d6(RUNIC, add_test_grant(pool_draft, Ruling.D6), create_recorder(2))
    draft = grants.reroll_die(RUNIC, draft, 1, create_recorder(3))
    draft = grants.reroll_die(RUNIC, draft, 3, create_recorder(7))
    assert draft.scores.rolled_total == 35
    with pytest.raises(UserError, match="don't have a re-roll"):
        grants.reroll_die(RUNIC, draft, 0, create_recorder())
    with pytest.raises(UserError, match="doesn't apply"):
        add_test_grant(draft, Ruling.D6)


def test_unused_rerolls_expire_when_stage_advances(pool_draft):
    draft = grants.roll_d6(RUNIC, add_test_grant(pool_draft, Ruling.D6), create_recorder(6))
    assert steps.advance_stage(RUNIC, draft).count_remaining_uses(Ruling.D6) == 0


def test_pool_must_be_spent_exactly(pool_draft):
    draft = steps.enter_scores(RUNIC, steps.advance_stage(RUNIC, pool_draft), "Speed 10, str 21")
    with pytest.raises(UserError, match="aren't finished"):
        steps.advance_stage(RUNIC, draft)
    with pytest.raises(UserError, match="you have 1 left"):
        steps.enter_scores(RUNIC, draft, "Speed 2")
    with pytest.raises(UserError, match="can't take back"):
        steps.enter_scores(RUNIC, draft, "Wisdom -1, Speed 2")
    draft = steps.advance_stage(RUNIC, steps.spend_points(RUNIC, draft, "Speed", 1))
    assert draft.scores.assigned["Speed"] == 11


def test_rolled_scores_can_be_assigned_freely_and_keep_their_dropped_dice():
    method = RollMethod(name="Best three", dice="4d6kh3", assign=True)
    draft = steps.advance_stage(
        SMALL_SYSTEM, start_draft(SMALL_SYSTEM, method, 1, 2, 3, 4, 6, 6, 6, 5)
    )
    assert draft.scores.rolls[0].dropped == (1,)
    assert list_stat_scores(steps.enter_scores(SMALL_SYSTEM, draft, "body 18")) == [18, 9]


def test_per_stat_formula_disables_swaps():
    draft = start_draft(
        SMALL_SYSTEM, RollMethod(name="Roll", dice="1d6", dice_for={"mind": "1d6+6"}), 2, 2
    )
    assert list_stat_scores(draft) == [2, 8]
    assert Ruling.SWAPS not in grants.list_available_grants(draft)


def test_point_buy_charges_costs_and_completes_when_no_increase_is_affordable():
    method = PointBuyMethod(name="Buy", points=5, costs={8: 0, 9: 1, 10: 4})
    draft = steps.enter_scores(SMALL_SYSTEM, start_draft(SMALL_SYSTEM, method), "body 10")
    with pytest.raises(UserError, match="3 points more"):
        steps.enter_scores(SMALL_SYSTEM, draft, "mind 10")
    with pytest.raises(UserError, match="from 8 to 10"):
        steps.spend_points(SMALL_SYSTEM, draft, "Mind", -1)
    with pytest.raises(UserError, match="aren't finished"):
        steps.advance_stage(SMALL_SYSTEM, draft)
    assert list_stat_scores(
        steps.advance_stage(SMALL_SYSTEM, steps.spend_points(SMALL_SYSTEM, draft, "Mind", 1))
    ) == [10, 9]


def test_manual_scores_are_range_checked_and_need_approval():
    draft = start_draft(EIGHTFOLD, ManualMethod(name="By hand"))
    with pytest.raises(UserError, match="highest score in this game is 18"):
        steps.enter_scores(EIGHTFOLD, draft, "str 19")
    assert needs_approval(
        EIGHTFOLD, steps.enter_scores(EIGHTFOLD, draft, "str 18"), always_require_approval=False
    )
