"""Tests for a table's custom methods and its channel limit."""

from collections import Counter
from copy import replace
from itertools import product

import pytest

from rules.common.errors import UserError
from rules.game_system.loader import load_bundled_systems, load_system
from rules.game_system.methods.distribution import compute_total_distribution
from rules.rolls.hash_chain import Period
from rules.table import channel_links, house_methods
from rules.table.house_methods import parse_array_method, parse_dice_method, parse_point_buy_method
from rules.table.model import HouseRules, Settings, Table
from rules.table.settings_changes import NamedId


def build_table(game):
    return Table(1, 1, Period(1, b""), Settings(house=HouseRules(game=game)))


def add_table_method(table, method, name=""):
    settings = house_methods.add_method(table, method, name).settings
    return replace(table, settings=replace(settings, revision=settings.revision + 1))


@pytest.mark.parametrize(
    "dice", ["4d6kh3", "3d6rr1", "2d6+6", "3d6ro<3", "min(3d6!, 18)", "3d6mi2", "4dF+10"]
)
def test_common_dice_are_accepted(dice):
    table = add_table_method(build_table("eightfold"), parse_dice_method(dice, assign=False))
    assert len(table.get_allowed_methods(load_bundled_systems()["eightfold"])) == 3


@pytest.mark.parametrize(
    ("game", "dice", "expected_message"),
    [
        ("eightfold", "1d20", "lowest score in this game is 3"),
        ("eightfold", "12", "no dice in it"),
        ("eightfold", "3d6!", "Cap it, as in min"),
        ("eightfold", "min(3d6!, 19)", "highest score in this game is 18"),
        ("runic", "10 - 1d6!", "no highest"),
        ("runic", "1000d6", "too large"),
        ("runic", "d1000000", "too large"),
        ("runic", "min(20d1000kh10, 18)", "too long"),
        ("runic", "20d16", "too long"),
        ("runic", "3d6 / (1d2 - 1)", "divide by zero"),
        ("runic", "1d2" + "+1" * 40, "at most 60 characters"),
    ],
)
def test_invalid_or_expensive_dice_are_rejected(game, dice, expected_message):
    with pytest.raises(UserError, match=expected_message):
        add_table_method(build_table(game), parse_dice_method(dice, assign=False))


@pytest.mark.parametrize(
    "line", ["9 8 −1", " 8,9, -1, ", "[9; 8; -1]", "9/8/-1", "９, 8 and -1.", "9\t8\n-1"]
)
def test_array_parsing_accepts_common_separators(line):
    assert parse_array_method(line).scores == (9, 8, -1)


@pytest.mark.parametrize(
    ("parse_method", "inputs", "expected_message"),
    [
        (parse_array_method, ["15 14 13"], "3 scores, but the game has 8"),
        (parse_array_method, [","], "0 scores"),
        (parse_array_method, ["15 l4"], "whole number"),
        (parse_array_method, ["99999999"], "at most 1,000,000"),
        (parse_point_buy_method, ["0", "8", "0 1"], "at least 1 point"),
        (parse_point_buy_method, ["9", "8", "0"], "Give 2 to 100 costs"),
        (parse_point_buy_method, ["9", "8", "0 2 2"], "10 must cost more"),
        (parse_point_buy_method, ["9", "8", "2 3"], "already cost 16"),
        (parse_point_buy_method, ["9", "17", "0 1 2"], "include 19"),
    ],
)
def test_invalid_method_error_states_the_cause(parse_method, inputs, expected_message):
    with pytest.raises(UserError, match=expected_message):
        add_table_method(build_table("eightfold"), parse_method(*inputs))


def test_method_names_are_unique():
    table = build_table("eightfold")
    for _ in range(2):
        table = add_table_method(table, parse_array_method("9 " * 8))
    names = [
        method.name
        for method in table.get_extra_methods(load_bundled_systems()["eightfold"]).values()
    ]
    assert names == ["House array", "House array 2"]
    with pytest.raises(UserError, match="already a method called"):
        add_table_method(table, parse_array_method("9 " * 8), " ROLL ")


def test_upload_that_invalidates_only_allowed_method_allows_all_methods():
    table = add_table_method(build_table("eightfold"), parse_array_method("9 " * 8))
    table = replace(table, settings=house_methods.set_allowed_methods(table, ["house_0"]).settings)
    with pytest.raises(UserError, match="only method allowed"):
        house_methods.remove_method(table, "house_0")

    extended_system = load_system(
        load_bundled_systems()["eightfold"].source.replace("[stats]", "[stats]\nLuck = {}")
    )

    assert list(replace(table, upload=extended_system).get_allowed_methods(extended_system)) == [
        "roll",
        "array",
    ]


def test_total_distribution_matches_exhaustive_enumeration():
    distribution = compute_total_distribution(("1d4 * 3", "2d3 - 9", "1d4 * 3"))
    faces = product(range(1, 5), range(1, 4), range(1, 4), range(1, 5))
    total_counts = Counter(3 * a + b + c - 9 + 3 * d for a, b, c, d in faces)
    for total in range(min(total_counts) - 1, max(total_counts) + 2):
        count_below = sum(
            count for other_total, count in total_counts.items() if other_total < total
        )
        assert distribution.get_probability_below(total) == pytest.approx(
            count_below / total_counts.total()
        )
    variance = (
        sum(count * (total - 10) ** 2 for total, count in total_counts.items())
        / total_counts.total()
    )
    assert (distribution.mean, distribution.standard_deviation**2) == pytest.approx((10, variance))


def test_linking_at_channel_limit_drops_only_deleted_channels():
    linked_ids = tuple(range(100, 100 + channel_links.MAX_CHANNELS))
    table, new_channel = (
        replace(build_table(None), settings=Settings(channels=linked_ids)),
        NamedId(7, "new"),
    )
    with pytest.raises(UserError, match="takes 25 channels"):
        channel_links.add_channel_link(table, new_channel, deleted_channel_ids=())
    change = channel_links.add_channel_link(table, new_channel, deleted_channel_ids=linked_ids[:1])
    assert change.settings.channels == (*linked_ids[1:], 7)
