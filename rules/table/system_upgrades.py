"""Apply or remove a table's uploaded system, and describe the effects."""

from copy import replace

from rules.common.text import format_list
from rules.game_system.diff import diff_systems
from rules.game_system.loader import load_bundled_systems
from rules.game_system.system import GameSystem
from rules.table.method_transfer import transfer_methods
from rules.table.model import Table


def apply_upload(table: Table, upload: GameSystem | None) -> Table:
    """Return `table` with `upload` as its game, or with its upload removed if `upload` is None."""
    updated_table = replace(table, upload=upload)
    house_rules = transfer_methods(table, upload) if upload else table.house_rules
    game = upload.id if upload else house_rules.game
    house_rules = replace(
        house_rules, game=game if game in updated_table.available_systems else None
    )
    settings = replace(table.settings, house=house_rules, revision=table.settings.revision + 1)
    return replace(updated_table, settings=settings)


def get_replacement_system(table: Table, upload: GameSystem | None) -> GameSystem | None:
    """Return `upload`, or if it is None, the bundled system that `table.upload` overrides."""
    return upload or (load_bundled_systems().get(table.upload.id) if table.upload else None)


def describe_rule_changes(table: Table, upload: GameSystem | None) -> list[str] | None:
    """Return the differences from the system being replaced, or None if there is none."""
    new_system = get_replacement_system(table, upload)
    old_system = table.available_systems.get(new_system.id) if new_system else None
    return diff_systems(old_system, new_system) if old_system and new_system else None


def describe_table_changes(table: Table, upload: GameSystem | None) -> list[str]:
    updated_table = apply_upload(table, upload)
    old_rules, new_rules, changes = table.house_rules, updated_table.house_rules, []
    if new_rules.game != old_rules.game:
        new_game = updated_table.fixed_game
        changes.append(
            f"{new_game.name} becomes the game for new characters"
            if new_game
            else "Players choose their game again"
        )
    if table.upload and not (upload and upload.id == table.upload.id):
        changes.append(f"The uploaded file for {table.upload.name} is removed")
    return changes + _describe_method_changes(table, updated_table)


def _describe_method_changes(table: Table, updated_table: Table) -> list[str]:
    old_system, new_system = table.fixed_game, updated_table.fixed_game
    if old_system is None:
        return []
    old_methods = table.get_allowed_methods(old_system)
    new_methods = updated_table.get_allowed_methods(new_system) if new_system else {}
    changes = [
        f"The table's own method {method.name} no longer fits, and is not offered"
        for key, method in old_methods.items()
        if key not in old_system.file.methods and key not in new_methods
    ]
    if new_system is None:
        return changes
    barred_keys = updated_table.house_rules.barred_methods.get(new_system.id, ())
    barred_methods = {
        key: method.name
        for key, method in updated_table.get_all_methods(new_system).items()
        if key in barred_keys
    }
    names_text = format_list(barred_methods.values()) if barred_methods else ""
    if barred_methods.keys() & new_methods.keys():
        changes.append(f"No other method is left, so players may use {names_text} again")
    elif barred_methods and new_system.id != old_system.id:
        changes.append(f"Still barred: {names_text}")
    return changes
