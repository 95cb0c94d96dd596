"""A client may send an autocomplete choice's label in place of its value."""

import pytest

from bot.ui.components import AccentColor
from tests.support.catalogue import CATALOGUE, create_scenario
from tests.support.catalogue.entries import AutocompleteEntry, CommandEntry
from tests.support.catalogue.scenario import OWNER
from tests.support.characters import post_eightfold


@pytest.fixture
def database_url(sqlite_url):
    return sqlite_url


@pytest.mark.parametrize(
    "entry", [entry for entry in CATALOGUE if isinstance(entry, AutocompleteEntry)], ids=str
)
async def test_label_is_accepted_wherever_its_value_is(environment, entry):
    scenario = await create_scenario(environment)
    await entry.setup(scenario)
    command = next(
        command
        for command in CATALOGUE
        if isinstance(command, CommandEntry) and command.name == entry.name
    )
    roles = [role for role in command.allowed_roles if role in entry.allowed_roles]
    member = scenario.members["GM" if "GM" in roles else roles[0]]
    values_by_label = await member.get_suggestion_values(
        entry.name, entry.option, entry.input_text, **entry.other_options
    )
    label = next(label for label in values_by_label if entry.expected_text in label)
    options = {
        name: scenario.owner if value is OWNER else value for name, value in command.options.items()
    }
    if entry.name == "/sheet":
        options.pop("player", None)  # It would restrict the character option.
    if entry.option == "system":
        options.pop("method", None)  # It belongs to the command entry's system.
    options |= entry.other_options | {entry.option: label}
    if any(other.key == f"{entry.name} character:" for other in CATALOGUE):
        options.setdefault("character", "Mira")
    card = await member.run_command(entry.name, **options)
    has_error_accent = card.payload["components"][0].get("accent_color") == AccentColor.DANGER
    if has_error_accent and not card.button_labels:
        # The command may fail for another reason, which its value must then reproduce.
        options[entry.option] = values_by_label[label]
        assert (await member.run_command(entry.name, **options)).text == card.text


async def test_labels_depend_on_character_label_and_survive_value_change(environment, gm, alice):
    await post_eightfold(environment, alice)
    [label] = await gm.get_suggestions("/track", "character")
    assert "HP 16/16" in await gm.get_suggestions("/track", "resource", character=label)
    for expected_text in ("12/16", "8/16"):
        card = await gm.run_command("/track", resource="HP 16/16", change="-4", character=label)
        assert expected_text in card


async def test_label_with_outdated_number_is_accepted(environment, gm, alice):
    await post_eightfold(environment, alice)
    [check_label] = await alice.get_suggestions("/check", "name", "Strength")
    [score_label] = await gm.get_suggestions("/gm adjust", "name", "Strength", character="Mira")
    for expected_text in ("14 → 16", "16 → 18"):
        options = {"character": "Mira", "name": score_label, "change": "+2", "reason": "Potion"}
        assert expected_text in (await gm.run_command("/gm adjust", **options)).text.replace(
            "*", ""
        )
    assert "bonus:+2" in await alice.run_command("/check", name=check_label)
    [check_label] = await alice.get_suggestions("/check", "name", "Strength")
    environment.dice.queue_faces(10)
    assert "## 14" in await alice.run_command("/check", name=check_label)


@pytest.mark.parametrize(
    ("name", "bonus"),
    [("Strength (STR) +5", "+5"), ("strength + 5", "+5"), ("STR−1", "-1"), ("STR +1d4", "+1d4")],
)
async def test_signed_number_after_check_is_refused(environment, alice, name, bonus):
    await post_eightfold(environment, alice)
    reply = await alice.run_command("/check", name=name)
    assert "Give only “Strength” to roll the sheet's +2" in reply
    assert f"bonus:{bonus}" in reply
    assert "no stat" in await alice.run_command("/check", name="Strength (STR) 15")


async def test_number_in_item_name_is_not_treated_as_outdated(environment, alice):
    await post_eightfold(environment, alice)
    await alice.run_command("/item add", name="Arrow", quantity=2)
    await alice.run_command("/item add", name="Sword +1")
    for name in ("Arrow ×2", "Arrow ×2", "Sword +2"):
        await alice.run_command("/item remove", name=name)
    items = await alice.get_suggestions("/item remove", "name")
    assert items == ["Sword +1"]
