"""System files for tests: the examples, a minimal system and one at the validation limits."""

from itertools import islice, product
from pathlib import Path
from string import ascii_lowercase

PROJECT_ROOT = Path(__file__).parents[2]

SMALL_SYSTEM_SOURCE = """format = 1
id = "small"
name = "Small"
[stats]
Body = { short = "BOD" }
Mind = {}
[methods.roll]
kind = "roll"
name = "Roll"
dice = "3d6"
"""


def read_example_source(name):
    return (PROJECT_ROOT / "examples" / f"{name}.toml").read_text("utf-8")


def to_attachment(text, name="game.toml"):
    return name, text.encode()


def encode_windows_text(text):
    """Encode `text` with CRLF line endings and a UTF-8 byte order mark."""
    return text.replace("\n", "\r\n").encode("utf-8-sig")


def generate_names(prefix, count, length=32):
    """Return `count` distinct names, each padded to `length` characters."""
    letter_pairs = islice(product(ascii_lowercase, repeat=2), count)
    return [
        f"{prefix} x{first_letter}{second_letter} ".ljust(length, "w")
        for first_letter, second_letter in letter_pairs
    ]


def build_largest_system_source():
    """Return a system file with every count at its limit, as far as the file size limit allows."""
    stats, traits, resources = (
        generate_names("Stat", 20),
        generate_names("Trait", 200),
        generate_names("Pool", 100),
    )
    hint, note = "*h" * 50, "_n" * 250
    lines = ['format = 1\nid = "largest-of-all-games"', f'name = "{"N" * 32}"']
    lines += [f'summary = "{hint}"\ncredit = "{note}"']
    lines += [
        f'[scores]\nmodifier = "score - 5"\ntrained = 2\nhouse = "{note}"\n[levels]\nmax = 20'
    ]
    lines += [f'[creation]\ntyped_bonuses = "{note}"\nadvice = "{note}"\n[stats]']
    lines += [f'"{stat}" = {{ hint = "{hint}" }}' for stat in stats]
    costs = ", ".join(f"{score} = {score}" for score in range(100))
    methods = {
        "ordered": 'kind = "roll"\ndice = "6d6"',
        "assigned": 'kind = "roll"\ndice = "4d6kh3"\nassign = true',
        "array": f'kind = "array"\nscores = {[1_000_000 - index for index in range(20)]}',
        "buy": f'kind = "point-buy"\npoints = 5\ncosts = {{ {costs} }}',
        "pool": 'kind = "pool"\ncount = 20\nsides = 100\nrerolls = true',
        "typed": 'kind = "manual"',
        "spare": 'kind = "manual"',
        "twenty-letters-long-": 'kind = "manual"',
    }
    for (key, method_source), name in zip(methods.items(), generate_names("Way", 8), strict=True):
        lines += [f'[methods.{key}]\nname = "{name}"\nhint = "{hint}"\n{method_source}']
    lines += ["[traits]"]
    lines += [
        f'"{trait}" = {{ stat = "{stats[index % 20]}", group = "Group {index // 25}" }}'
        for index, trait in enumerate(traits)
    ]
    lookups = generate_names("Table", 60)
    lines += [
        f'[values."{value}"]\nformula = "level"\n'
        f'lookup = "{lookups[index % 60]}"\nunit = "{"u" * 12}"' + "\nsettable = true" * (index < 5)
        for index, value in enumerate(generate_names("Value", 100))
    ]
    # More gains per level would pass the limit on a sheet's terms.
    lines += [
        f'[resources."{name}"]\nstart = "1d6"' + '\nper_level = "1d6"' * (index < 12)
        for index, name in enumerate(resources)
    ]
    lines += [
        f'[points."{name}"]\nspend_on = "traits"\nstart = 3' for name in generate_names("Points", 4)
    ]
    lines += [f'[rests."{name}"]' for name in generate_names("Rest", 10)]
    lines += ["[check.outcomes]", *(f'"{index}" = "{hint}"' for index in range(20))]
    for lookup in lookups:
        lines += [f'[lookups."{lookup}"]', *(f"{index}={index}" for index in range(200))]
    bonuses = ", ".join(f'"{name}" = 1' for name in traits[:40])
    picks = ", ".join(
        f'"{pick}" = {{ count = {count}, among = ["Group {index}"] }}'
        for index, (pick, count) in enumerate(
            zip(generate_names("Pick", 3), (1, 2, 25), strict=True)
        )
    )
    detail_specs = [("first", 200), ("card", 200), ("form", 200), ("form", 24), *[("first", 2)] * 3]
    details = generate_names("Detail", 20)
    for label, (location, count) in zip(details, detail_specs, strict=False):
        first_option, *other_options = generate_names("Option", count)
        lines += [f'[details."{label}"]\nask = "{location}"\nrequired = true\nother = true']
        lines += [f'[details."{label}".options]']
        picks_source = f", picks = {{ {picks} }}" * (location == "card")
        lines += [
            f'"{first_option}" = {{ note = "{note}", bonuses = {{ {bonuses} }}{picks_source} }}'
        ]
        lines += [f'"{option}" = {{}}' for option in other_options]
    for index, label in enumerate(details[len(detail_specs) :]):
        lines += [f'[details."{label}"]\nask = "{"extra" if index % 2 else "form"}"']
        lines += [f'required = true\nlong = true\nhint = "{hint}"']
    return "\n".join(lines) + "\n"


async def upload_system(gm, source):
    """Upload and apply `source` as the table's system, and return the result card."""
    return await gm.click_button(
        await gm.run_command("/system upload", file=to_attachment(source)), "Apply"
    )
