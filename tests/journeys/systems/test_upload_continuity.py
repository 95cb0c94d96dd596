"""An upload keeps the dice results and method settings that it does not change."""

from copy import replace

import pytest

from rules.game_system.loader import load_bundled_systems, load_system
from rules.rolls.recorder import RollRecorder
from rules.sheet import migration
from rules.sheet.model import Profile, Sheet
from rules.sheet.terms import build_terms
from tests.support.dice import ScriptedDice
from tests.support.tables import add_house_method, set_game


@pytest.mark.parametrize(
    ("formula", "is_retained"),
    [("1d12+CON", True), ("D12  + constitution", True), ("d10 + CON", False)],
)
def test_respelled_formula_keeps_its_result(formula, is_retained):
    template = load_bundled_systems()["eightfold"].source + '\n[resources.Grit]\nstart = "%s"\n'
    old_system, new_system = (
        load_system(template.replace("%s", text)) for text in ("d12 + CON", formula)
    )
    sheet = Sheet(Profile("Mira"), frozendict.fromkeys(old_system.file.stats, 10))
    [old_key], [new_key] = (
        [term.key for term in build_terms(system, sheet.profile, 1) if term.target == "Grit"]
        for system in (old_system, new_system)
    )
    sheet = replace(sheet, fixed=frozendict({old_key: 99}))
    migrated_sheet = migration.migrate_sheet(new_system, sheet, RollRecorder(ScriptedDice(1)))
    assert (migrated_sheet.fixed[new_key] == 99) is is_retained
    assert bool(migration.preview_migration(new_system, sheet).list_pending_dice("Grit")) is (
        not is_retained
    )


async def test_upload_with_new_id_keeps_house_and_barred_methods(gm, alice):
    system = load_bundled_systems()["fifth"]
    await set_game(gm, system.name, system.file.methods["array"].name)
    await add_house_method(gm, "Dice", {"Dice": "2d6+6", "Name": "Heroic"})
    expected_methods = await alice.get_suggestions("/roll-stats", "method")
    source = system.source.replace('id = "fifth"', 'id = "homebrew"').encode()
    preview = await gm.run_command("/system upload", file=("homebrew.toml", source))
    assert "Still barred" in preview
    await gm.click_button(preview, "Apply")
    assert await alice.get_suggestions("/roll-stats", "method") == expected_methods
    assert len(expected_methods) == 2
