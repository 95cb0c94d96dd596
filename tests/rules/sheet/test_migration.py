"""Migration of a sheet to another version of its system."""

from copy import replace

from rules.game_system.diff import diff_systems
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.migration import describe_migration, migrate_sheet, preview_migration
from rules.validation.validator import parse_system_file
from tests.support.sheets import (
    EIGHTFOLD,
    RUNIC,
    build_eightfold,
    build_runic,
    create_recorder,
    level_up_sheet,
    resolve_sheet,
)


def revise_system(system, old_text, new_text):
    assert old_text in system.source
    return parse_system_file(system.source.replace(old_text, new_text).encode())


def test_migration_keeps_results_and_rolls_only_new_dice():
    thief = resolve_sheet(build_runic(profession="Thief"), 5, 6, 3, 2)
    system = revise_system(RUNIC, "Water = {}", 'Water = { bonuses = { Soul = "1d4" } }')
    assert describe_migration(thief, preview_migration(system, thief.sheet)) == ["Soul 6 → 1d4 + 6"]
    assert describe_migration(
        thief, SheetEvaluator(system, migrate_sheet(system, thief.sheet, create_recorder(4)))
    ) == ["Soul 6 → 10"]


def test_preview_matches_migration_for_level_dependent_gain():
    evaluator = level_up_sheet(level_up_sheet(build_eightfold(CON=10)))
    system = revise_system(EIGHTFOLD, 'per_level = "max(1, CON mod)"', 'per_level = "level"')
    assert describe_migration(evaluator, preview_migration(system, evaluator.sheet)) == [
        "HP 12/12 → 12/15"
    ]
    migrated_sheet = migrate_sheet(system, evaluator.sheet, create_recorder())
    assert SheetEvaluator(system, migrated_sheet).get_value("HP") == 15


def test_modifier_change_is_reported_when_score_is_unchanged():
    evaluator = build_eightfold(STR=13)
    system = revise_system(EIGHTFOLD, "floor((score - 10) / 2)", "score - 10")
    assert describe_migration(evaluator, preview_migration(system, evaluator.sheet)) == [
        "Strength modifier +1 → +3"
    ]


def test_a_renamed_stat_keeps_its_score_if_the_old_name_is_an_alias():
    sheet = build_eightfold(CHA=17).sheet
    aliased_system = revise_system(EIGHTFOLD, "Charisma = {", 'Charm = { aliases = ["Charisma"],')
    assert preview_migration(aliased_system, sheet).get_value("Charm") == 17
    renamed_system = revise_system(EIGHTFOLD, "Charisma = {", "Charm = {")
    assert preview_migration(renamed_system, sheet).get_value("Charm") == 3


def test_removed_and_newly_required_details_are_reported():
    sheet = build_eightfold().sheet
    sheet = replace(
        sheet, profile=replace(sheet.profile, details=frozendict(Magic="None", Stock="Elf"))
    )
    system = revise_system(EIGHTFOLD, "[details.Stock]", "[details.Kin]\nrequired = true")
    assert describe_migration(
        SheetEvaluator(EIGHTFOLD, sheet), preview_migration(system, sheet)
    ) == [
        "Stock is removed",
        "Kin is still to be filled in",
    ]


def test_system_diff_compares_keys_and_ignores_comments():
    assert diff_systems(EIGHTFOLD, revise_system(EIGHTFOLD, "[stats]", "# Ours\n[stats]")) == []
    assert diff_systems(
        EIGHTFOLD, revise_system(EIGHTFOLD, '"3d6"', '"4d6kh3"\nassign = true')
    ) == [
        "Changes methods › roll › dice: 3d6 → 4d6kh3",
        "Changes methods › roll › assign: false → true",
    ]
    assert diff_systems(
        EIGHTFOLD, revise_system(EIGHTFOLD, "[details.Stock]", "[details.Kin]")
    ) == [
        "Removes details › Stock",
        "Adds details › Kin",
    ]
