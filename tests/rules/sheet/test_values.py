"""Cases of values, values that hold dice, rolled initial values, overflow and restricted points."""

from copy import replace

import pytest

from rules import dice
from rules.checks.resolution import roll_check
from rules.combat.initiative_rolls import roll_initiative
from rules.common.errors import UserError
from rules.common.line_parsing import parse_named_integers
from rules.formats.character_file import parse_character_file, serialize_character
from rules.game_system.summary import summarize_system
from rules.rolls.model import CheckParameters
from rules.sheet.point_allocation import list_point_targets, preview_allocation
from rules.sheet.resources import apply_amount
from rules.sheet.rests import apply_rest
from rules.validation.validator import parse_system_file
from tests.support.sheets import (
    build_small_character,
    create_recorder,
    replace_sheet,
    resolve_sheet,
)
from tests.support.system_files import SMALL_SYSTEM_SOURCE

DICE_LOOKUP_SOURCE = """[lookups.Force]
"8 or less" = -1
"9 to 12" = 0
"13 or more" = "1d4"
"""
DICE_VALUE_SOURCE = f"""{DICE_LOOKUP_SOURCE}[values]
Force = {{ formula = "Body", lookup = "Force", show = "dice" }}
Pool = {{ formula = "(Mind)d6kh1 - Body / 2", show = "dice", cases."Mind = 0" = "2d6kl1" }}
"""


@pytest.mark.parametrize(("body", "mind", "expected"), [(3, 3, 7), (3, 12, 8), (13, 13, 9)])
def test_first_matching_case_replaces_the_formula(body, mind, expected):
    source = """[values.Move]
    formula = "7"
    cases = { "Body > 10 and Mind > 10" = 9, "Body > 10 or Mind > 10" = 8 }"""
    assert build_small_character(source, Body=body, Mind=mind).get_value("Move") == expected


@pytest.mark.parametrize(
    ("name", "scores", "adjustment", "expected"),
    [
        ("Force", {"Body": 8}, 0, "−1"),
        ("Force", {"Body": 8}, 3, "2"),
        ("Force", {"Body": 13}, 0, "1d4"),
        ("Force", {"Body": 13}, -2, "1d4 − 2"),
        ("Pool", {"Body": 4, "Mind": 3}, 0, "3d6kh1 − 2"),
        ("Pool", {}, 0, "2d6kl1"),
    ],
)
def test_dice_value_displays_its_notation(name, scores, adjustment, expected):
    evaluator = build_small_character(DICE_VALUE_SOURCE, **scores)
    sheet = replace(evaluator.sheet, adjusted=frozendict({name: adjustment}))
    assert replace_sheet(evaluator, sheet).format_value(name) == expected


def test_dice_value_rolls_in_an_expression_and_is_refused_as_a_number():
    evaluator = build_small_character(DICE_VALUE_SOURCE, Body=13)
    expr = dice.parse_formula("1d3 + 2 * force", evaluator.roll_names)
    bound_expr = dice.bind_names(expr, evaluator.get_roll_operand)
    assert create_recorder(3, 4).roll_total(bound_expr, "") == 11
    with pytest.raises(UserError, match="Force holds dice"):
        evaluator.get_check_value("Force")


def test_rest_rolls_a_dice_value():
    source = '[resources.Stress]\nformula = "9"\n[rests.Vice]\nreduce = { Stress = "Pool" }'
    evaluator = build_small_character(DICE_VALUE_SOURCE + source)
    assert apply_rest(evaluator, "Vice", create_recorder(5, 2)).sheet.current["Stress"] == 7


def test_initial_dice_are_rolled_once_and_survive_export():
    source = '[resources.Luck]\nformula = "99"\ninitial = "3d6 * 5"\n[rests.Day]\nreset = ["Luck"]'
    draft = build_small_character(source)
    assert draft.format_value("Luck") == "3d6 * 5"
    evaluator = resolve_sheet(draft, 3, 4, 4)
    assert evaluator.format_value("Luck") == "55/99"
    spent_sheet = replace(evaluator.sheet, current=frozendict(Luck=10))
    _, imported_sheet = parse_character_file(serialize_character(evaluator.system, spent_sheet))
    update = apply_rest(replace_sheet(evaluator, imported_sheet), "Day", create_recorder())
    assert update.sheet.current["Luck"] == 55


@pytest.mark.parametrize(
    ("resource", "amount", "expected"),
    [("HP", -4, (0, 2, 12)), ("HP", -9, (0, 0, 9)), ("Grit", -2, (1, 5, 10))],
)
def test_loss_below_the_minimum_overflows(resource, amount, expected):
    evaluator = build_small_character("""[resources]
    HP = { formula = "5", overflows_to = "Grit" }
    Ward = { formula = "1", absorbs_for = "HP" }
    Grit = { formula = "12" }""")
    after = replace_sheet(evaluator, apply_amount(evaluator, resource, amount).sheet)
    assert tuple(map(after.get_current_value, ("Ward", "HP", "Grit"))) == expected


def test_points_accept_only_listed_or_trained_traits():
    draft = build_small_character("""[traits]
    "Art/Craft" = { group = "Skills" }
    "Elec. Repair" = { group = "Skills" }
    Mythos = {}
    [details.Job]
    options.Painter = { trained = ["Art/Craft"] }
    [points]
    Work = { spend_on = "traits", start = 9, only_trained = true }
    Hobby = { spend_on = "traits", start = 9, among = ["Skills"] }""")
    profile = replace(draft.sheet.profile, details=frozendict(Job="Painter"))
    evaluator = replace_sheet(draft, replace(draft.sheet, profile=profile))
    assert list_point_targets(evaluator, "Work") == ["Art/Craft"]
    entries = parse_named_integers("art/craft 5 elec. repair 3", evaluator.spellings, "trait")
    assert preview_allocation(evaluator, "Hobby", entries).get_value("Elec. Repair") == 3
    with pytest.raises(UserError, match="can't go there"):
        preview_allocation(evaluator, "Hobby", {"Mythos": 1})


def test_each_point_adds_its_step():
    source = '[points.Advances]\nspend_on = "stats"\nstart = 3\nstep = 2\nmax_value = 8'
    evaluator = build_small_character(source, Body=4)
    after = preview_allocation(evaluator, "Advances", {"Body": 2})
    assert (after.get_value("Body"), after.get_remaining_points("Advances")) == (8, 1)
    with pytest.raises(UserError, match="above 8"):
        preview_allocation(evaluator, "Advances", {"Body": 3})


@pytest.mark.parametrize(("score", "face", "expected"), [(0, 4, 2), (8, 8, 8), (14, 12, 14)])
def test_first_matching_case_replaces_the_roll(score, face, expected):
    source = """initiative.check = "Body"
    [check]
    roll = "d(value)"
    cases = { "value < 4" = "1d4 - 2", "value > 12" = "1d12 + value - 12" }"""
    evaluator = build_small_character(source, Body=score)
    rolled_check = roll_check(evaluator, CheckParameters("Body"), create_recorder(face))
    assert rolled_check.result.total == expected
    assert roll_initiative(evaluator, create_recorder(face)).total == expected


def test_options_can_be_a_list_of_names():
    listed = build_small_character('[details.Kin]\noptions = ["Elf", "Orc"]').system
    keyed = build_small_character("[details.Kin]\noptions = { Elf = {}, Orc = {} }").system
    assert listed.file == keyed.file


def test_summary_shows_cases_and_dice_rows():
    sections = dict(summarize_system(build_small_character(DICE_VALUE_SOURCE).system))
    assert sections["Force table"][-1] == "13 or more: 1d4"
    assert sections["Values"][-1].endswith(", or 2d6kl1 if Mind = 0")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('[values.Move]\ncases."Bdy > 1" = 2', "Line 12, (?s:.*)Did you mean Body"),
        ('[values.Move]\ncases."Body" = 2', "Line 12, .*must be one comparison"),
        ('[values.Move]\ncases."Move > 1" = 2', "Line 12, .*Move needs Move"),
        ('[values.Move]\ncases."Body > 1" = "1d6"', 'Line 12, .*show = "dice"'),
        (DICE_LOOKUP_SOURCE + '[traits.Lift]\nlookup = "Force"', 'Line 16, .*show = "dice"'),
        (DICE_VALUE_SOURCE + 'Twice.formula = "2 * Force"', "Line 18, .*Force holds dice"),
        (DICE_VALUE_SOURCE + 'Flag.show_when = "Force > 0"', "Line 18, .*Force holds dice"),
        ('[resources.HP]\noverflows_to = "Body"', "Line 12, .*takes_damage = true"),
        ('[resources.HP]\noverflows_to = "HP"', "Line 12, .*Name one with neither"),
        ('[check]\ncases."1d6 > 1" = "1d4"', "Line 12, .*compare no dice"),
        ('[check]\ncases."value > 1" = "4"', "Line 12, .*has no dice"),
        ('[check]\ncases."value > 1" = "1d4 + Bdy"', "Line 12, (?s:.*)Did you mean Body"),
        ("```", "Line 11: .*Remove each line of ```"),
        ('[lookups.Force]\n1 = "large"', "Line 12, .*must be a whole number"),
        ('[points.Edge]\nspend_on = "stats"\namong = ["Bdy"]', "Line 13, .*Did you mean Body"),
        ('[points.Edge]\nspend_on = "traits"\namong = ["Body"]', "Line 13, .*Body isn't one"),
        ('[points.Edge]\nspend_on = "stats"\nonly_trained = true', "Line 13, .*Only a trait"),
    ],
)
def test_invalid_key_is_reported_with_its_line(source, expected):
    with pytest.raises(UserError, match=expected):
        parse_system_file((SMALL_SYSTEM_SOURCE + source).encode())
