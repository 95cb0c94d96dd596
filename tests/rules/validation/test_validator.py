"""Each error in a system file is reported with its cause, location and fix."""

import re
from contextlib import suppress
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.common.errors import UserError
from rules.common.line_parsing import parse_named_integers
from rules.game_system.loader import load_bundled_systems
from rules.game_system.summary import summarize_system
from rules.validation.validator import MAX_SYSTEM_FILE_BYTES, parse_system_file
from tests.support.random_play import simulate_character
from tests.support.system_files import (
    SMALL_SYSTEM_SOURCE,
    build_largest_system_source,
    encode_windows_text,
    generate_names,
    read_example_source,
)

SOURCES = [system.source for system in load_bundled_systems().values()]
SOURCES += map(read_example_source, ("burrow-raid", "lantern-watch", "sky-couriers", "salt-divers"))
CHAIN_NAMES = generate_names("Link", 16, 10)
CHAIN_DEPENDENCIES = list(pairwise([*CHAIN_NAMES, "Body"]))


def get_error_message(data):
    with pytest.raises(UserError) as exception_info:
        parse_system_file(data if isinstance(data, bytes) else data.encode())
    return str(exception_info.value)


@pytest.mark.parametrize(
    "source", [*SOURCES, build_largest_system_source()], ids=lambda source: str(len(source))
)
def test_windows_encoded_file_gives_same_source(source):
    assert parse_system_file(encode_windows_text(source)).source == source


def test_no_break_spaces_are_normalized():
    assert (
        parse_system_file(SMALL_SYSTEM_SOURCE.replace(" ", "\xa0").encode()).source
        == SMALL_SYSTEM_SOURCE
    )


def test_multiline_inline_table_equals_single_line_table():
    prefix = f"{SMALL_SYSTEM_SOURCE}[details.Kin.options.Elf]\nbonuses = "
    single_line = parse_system_file(f"{prefix}{{ Mind = 1, Body = 2 }}".encode())
    multiline = parse_system_file(f"{prefix}{{\n  Mind = 1, # comment\n  Body = 2,\n}}".encode())
    assert multiline.file == single_line.file


# Each addition begins at line 11.
ERROR_PATTERN_BY_ADDITION = {
    '[chek]\nroll = "d20"': "Line 11, chek: There is no key called “chek”. Did you mean check?",
    "asign = true": "Line 11, methods.roll.asign: .*Did you mean assign?",
    '[traits]\nLift = { stat = "Bdy" }': "Line 12, traits.Lift.stat: .*Did you mean Body?",
    '[values]\nPace = { formula = "Mnd + 1" }': "Line 12, values.Pace.formula: .*Mind",
    '[values]\nUp = { formula = "Low" }\nLow = { formula = "Up" }': "Line 1[23], .*circle",
    '[details.Kin.options.Elf]\nbonuses = { Body = "Body / 2" }': "Line 12, .*Body needs Body",
    '[lookups.Knack]\n"1 to 3" = 0\n"6 or more" = 1': "Line 11, .*Add a row for “4 to 5”",
    '[lookups.Knack]\n"1 to 3" = 0\n3 = 1': "Line 11, lookups.Knack: .*overlap",
    '[lookups.Knack]\nlow = 0': "“low” is not a row",
    '[methods.a]\nkind = "array"\nname = "A"\nscores = [1]': "Line 11, .*one score for each",
    '[methods.a]\nkind = "aray"\nname = "A"': "Line 11, methods.a: Its kind must be one of",
    '[methods.a]\nkind = "roll"\nname = "A"': "Line 11, methods.a.dice: This key is missing",
    '[traits]\nLift = "Body"': "Line 12, traits.Lift: Write each trait as in",
    "[[rests]]": r"Line 11, rests: This must be a \[heading\]",
    '[traits]\nLift.aliases = "Heave"': "Line 12, .*a list in square brackets",
    '[details.Kin]\nrequired = "maybe"': "Line 12, .*true or false",
    "[levels]\nmax = 101": "Line 12, levels.max: This must be 100 or less",
    "[levels]\nmax = 0": "Line 12, levels.max: This must be 1 or more",
    f"[traits.{'W' * 33}]": "Line 11, .*This name is over the limit of 32",
    '[methods."two words"]': "Line 11, .*letters, digits and hyphens",
    "[scores]\nmax = 12": "Line 7, methods.roll: 3d6 can give 18",
    "[scores]\nmin = 5\nmax = 2": "Line 12, scores.min: .*Lower it",
    '[scores]\nmin = "3"': "Line 12, scores.min: This must be a whole number, with no quotes",
    '[scores]\nmodifier = "Body / 2"': "Line 12, scores.modifier: .*Write “score”",
    '[values]\nPace = { formula = "Body mod" }': "until you add a modifier",
    '[values]\nPace = { formula = "1d6" }': "Line 12, .*can't roll dice",
    '[values]\nPace = { formula = "10 / Body" }': "Line 12, .*divide by zero",
    '[values]\nPace = { formula = "Body * Body * Body" }': "too large",
    "[values]\nbod = {}": "“BOD” already means values.bod",
    "[values]\nLevel = {}": "has a meaning of its own",
    "[traits]\nSleight_of_hand = {}": "Line 12, .*Use words, as in",
    "[traits]\nLift = {}\nLIFT = {}": "Line 13, traits.LIFT: This repeats “Lift”",
    '[resources.HP]\nper_level = "1d6"': r"Line 12, .*Add a \[levels\] heading",
    '[resources.HP]\nstart = "(Body)d6"': "Line 12, .*cap the count",
    '[levels]\n[resources.HP]\nper_level = "50d6"': "Line 11, levels: .*4,950 bonuses",
    '[rests.Nap]\nrecover = { HP = "all" }': "Line 12, .*no resource called “HP”",
    '[check]\nroll = "value + 2"': "Line 12, check.roll: This has no dice",
    '[check]\npasses = "under"': "Line 12, check.passes: This must be 'at least'",
    '[points.Skill]\nspend_on = "traits"': "no traits to spend these on",
    "[details.Name]": "already asks for “Name”",
    '[details.Kin]\nask = "first"': "Line 12, details.Kin.ask: This is for a list",
    "[check]\nroll = 2d6": "Line 12: I can't read “roll = 2d6”.*straight quotes",
    "[check]\nroll = “2d6”": "Line 12: .*straight quotes",
    "[rests.Full rest]": "Line 11: .*quote a name with spaces",
    "[stats]": "Line 11: .*already set",
    "[details.Kin.options.Elf]\nbonuses = { Mind = 1, Body = 1d4 }": "Line 12: .*straight quotes",
    "[details.Kin.options.Elf]\nbonuses = { Mind = 1\nBody = 1 }": "Line 13: .*Put commas",
    "[details.Kin.options.Elf]\nbonuses = {\nMind = 1, # }\n\nBdy = 1,\n}": "Line 15, .*mean Body",
    '[traits]\nLift = {\nstat = "Body",\n}\nRun = { stat = "Bdy" }': "Line 15, traits.Run.stat",
    '[traits]\nLift = { stat = "Body"\n\nRun = {}': "Line 14: .*close the { on line 12",
    '[traits]\nLift = { stat = "Body",\nRun = {}\n[check]': "Line 14: .*close the { on line 12",
    "[traits]\nLift = {\n[check]": "Line 13: .*close the { on line 12",
    '[traits]\nLift = {\nstat = "Body"': "Line 13: the file stops partway.*{ on line 12",
    "[traits]\nLift = { $ = 1 }": "Line 12: .*Quote a name that has symbols",
    "[details.Kin]\nrequired = yes": "Line 12: .*Write true or false",
    '[details.Kin]\nhint = "= yes" oops': "Line 12: .*one key on a line",
    "[traits]\nLift": "Line 12: .*takes = {}",
    '[details.Kin]\noptions = "Elf, Orc"': "Line 12, .*as in options.Elf = {}",
    '[values.Move]\nformula = "7 + (Body > 3)"': 'Line 12, .*cases."Body > 12" = 9',
    '[values.Move]\nformula = "if Body then 8"': "Line 12, .*Give a value cases",
    '[values.Move]\nformula = "round(Body / 2)"': "Line 12, .*To round up, write ceil",
    '[check]\nroll = "1d20 <= value"': 'Line 12, .*passes = "at most"',
    '[check]\nroll = "(value)d10t>=7 + Bdy"': "Line 12, .*Did you mean Body",
    "[traits]\nDodge = 25": 'Line 12, .*Dodge = { formula = "25" }',
    '[checks]\nroll = "2d6"': "Line 12, .*for the usual rule",
    '[rests.Nap]\nrecover = "HP"': 'Line 12, .*recover = { HP = "all" }',
    "[skills]\nLore = {}": r"Line 11, .*go under \[traits\]",
    'compendium = "srd-5.1"': "Line 11, .*above the first heading",
    "[details.Kin.Elf]": "Line 11, .*An option goes under options",
    "[details.Kin.options.Elf]\nMind = 2": "Line 12, .*A bonus goes in bonuses",
    '[resources.HP]\nmax = "Body"': "Line 12, .*Its maximum is “formula”",
    '[lookups.Knack]\n1 = 0': 'Line 11, .*Nothing uses this table.*modifier_lookup = "Knack"',
    '[scores]\nmodifier = "score"\nmodifier_lookup = "K"\n[lookups.K]\n1 = 0': "Line 12, .*one of",
    '[check]\nroll = "1d20"\npasses = "at most"': "Line 12, .*The stat plays no part",
    '[check]\npasses = "at most"\ntarget = "value"': 'Line 13, .*roll = "1d20"',
    '[check]\nroll = "2d': "Line 12: the file stops partway",
    "x = " + "[" * 5000: "Line 11: this is nested more than 16 deep",
    "a." * 5000 + "b = 1": "Line 11: this is nested more than 16 deep",
    "[scores]\nmin = " + "9" * 5000: "thousands of digits",
    "[traits]\n" + "".join(f'"{name}" = {{}}\n' for name in generate_names("Trait", 201)):
        "limit of 200 entries",
    "[values]\n" + "".join(f'"{name}".settable = true\n' for name in CHAIN_NAMES[:6]):
        "Line 17, .*At most 5",
    "[values]\n"
    + "".join(f'"{name}".formula = "{dependency}"\n' for name, dependency in CHAIN_DEPENDENCIES):
        "chain of more than 15",
    '[details.Kin.options.Elf]\npicks.Arts = { count = 2, among = ["Arts"] }\n[traits]\n'
    + "".join(f'"{name}".group = "Arts"\n' for name in generate_names("Art", 26)):
        "Line 12, .*Offer 2 to 25",
}  # fmt: skip


@pytest.mark.parametrize(
    "addition", ERROR_PATTERN_BY_ADDITION, ids=lambda text: ERROR_PATTERN_BY_ADDITION[text][:60]
)
def test_error_reports_location_and_fix(addition):
    assert re.search(
        ERROR_PATTERN_BY_ADDITION[addition], get_error_message(SMALL_SYSTEM_SOURCE + addition)
    )


@pytest.mark.parametrize(
    ("data", "expected_message"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \r\n", "is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "isn't UTF-8 text"),
        (SMALL_SYSTEM_SOURCE.encode("utf-16"), "isn't UTF-8 text"),
        (b"#" * (MAX_SYSTEM_FILE_BYTES + 1), "over 200 kB"),
        (b'name = "Other program"', "format = 2"),
        (b"format = 3", "newer Statwright"),
        (rb"{\rtf1\ansi format = 1}", "as plain text"),
        (
            SMALL_SYSTEM_SOURCE.replace("Mind = {}", 'Mind = "Thinking"'),
            "Write each stat as in Wits = {}",
        ),
        (SMALL_SYSTEM_SOURCE.replace("methods.roll", "methods"), "as in [methods.roll]"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_non_system_file_is_rejected(data, expected_message):
    assert expected_message in get_error_message(data)


@pytest.mark.parametrize("name", ["Körper", "力", "शक्ति", "กำลัง", "Sailor's Luck"])
def test_stat_name_in_any_script_is_parsed(name):
    system = parse_system_file(SMALL_SYSTEM_SOURCE.replace("Mind", f'"{name}"').encode())
    assert parse_named_integers(f"{name} 3, bod 2", system.score_constraints.spellings, "stat") == {
        name: 3,
        "Body": 2,
    }


def test_misspelled_key_is_not_also_reported_missing():
    assert get_error_message(SMALL_SYSTEM_SOURCE.replace("[stats]", "[Stats]")).endswith(
        "Did you mean stats?"
    )


def test_lookup_rows_accept_rulebook_notation():
    rows = '[scores]\nmodifier_lookup = "K"\n[lookups.K]\n"6-" = -1\n"7–9" = 0\n"10+" = +1'
    table = parse_system_file((SMALL_SYSTEM_SOURCE + rows).encode()).lookups["k"]
    assert [table(score) for score in (2, 6, 7, 9, 10)] == [-1, -1, 0, 0, 1]


def test_summary_describes_check_value_and_rest_recovery():
    runic_summary = dict(summarize_system(load_bundled_systems()["runic"]))
    assert runic_summary["Checks"][1] == "The value is the stat's modifier, or the trait"
    assert runic_summary["Rests"] == [
        "An hour: restores one level's gain of Vitality",
        "Full rest: restores everything",
    ]
    minimal_summary = dict(summarize_system(parse_system_file(SMALL_SYSTEM_SOURCE.encode())))
    assert minimal_summary["Initiative"] == ["A check with no stat, highest first"]


def test_reported_problems_are_limited_to_five():
    traits = "".join(f'"{name}".stat = "Soul"\n' for name in generate_names("Trait", 200))
    assert len(get_error_message(f"{SMALL_SYSTEM_SOURCE}[traits]\n{traits}").splitlines()) == 5


_TOKEN_PATTERN = re.compile(r'"[^"\n]*"|[\w-]+')
_REPLACEMENTS = ['""', "0", "-1", "1000000", "true", "[]", "{}", "1.5", '"level"', '"d6!"', '"d0"']


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(SOURCES), st.randoms(use_true_random=True))
def test_mutated_file_is_rejected_or_playable(source, random):
    tokens = list(_TOKEN_PATTERN.finditer(source))
    old_token = random.choice(tokens)
    replacement = random.choice(random.choice([_REPLACEMENTS, [token[0] for token in tokens]]))
    system = None
    with suppress(UserError):
        system = parse_system_file(
            (source[: old_token.start()] + replacement + source[old_token.end() :]).encode()
        )
    if system:
        assert summarize_system(system)
        assert simulate_character(system, random).sheet.level == min(system.max_level, 3)
