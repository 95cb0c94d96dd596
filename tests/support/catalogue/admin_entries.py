"""Catalogue entries for GM commands, systems, tables and privacy."""

from rules.formats.character_file import serialize_character
from rules.sheet.model import Profile, Sheet
from tests.support.catalogue.character_entries import MIRA_BY_NAME, set_up_runic_sheet, set_up_sheet
from tests.support.catalogue.entries import (
    AutocompleteEntry,
    CommandEntry,
    ComponentEntry,
    build_modal_entries,
    skip_setup,
)
from tests.support.catalogue.scenario import ADMIN, ANYONE, GM, SECRET_MARKER
from tests.support.sheets import EIGHTFOLD
from tests.support.system_files import to_attachment, upload_system
from tests.support.tables import add_house_method, set_game, set_house_rule

_EXTRA_HP_SOURCE = EIGHTFOLD.source.replace('start = "CON"', 'start = "CON + 4"')
_UPLOADED_SOURCE = f"{_EXTRA_HP_SOURCE}\n[values.{SECRET_MARKER}]\nformula = 1\n"
_SHEET = Sheet(
    Profile("Ada", frozendict(Magic="None")), frozendict.fromkeys(EIGHTFOLD.file.stats, 10)
)
_CHARACTER_FILE = ("ada.json", serialize_character(EIGHTFOLD, _SHEET))
_ROLES_BELOW_CHARACTER_LIMIT = tuple(role for role in ANYONE if role != "other player")
_ADJUSTMENT_OPTIONS = {"name": "hp", "change": "+1", "reason": "A blessing"} | MIRA_BY_NAME


async def grant_level(scenario):
    await set_up_sheet(scenario)
    return await scenario.gm.run_command("/gm level-up")


async def start_rest(scenario):
    await set_up_runic_sheet(scenario)
    return await scenario.gm.run_command("/gm rest", **MIRA_BY_NAME)


async def complete_rest(scenario):
    await scenario.other_player.run_command("/track", resource="HP", change="-1")
    return await scenario.gm.run_command("/gm rest")


async def open_history(scenario):
    for change in ("-1", "+1") * 6:
        await scenario.other_player.run_command("/track", resource="HP", change=change)
    return await scenario.gm.run_command("/gm history", character="tam")


async def open_upload_confirmation(scenario):
    return await scenario.gm.run_command("/system upload", file=to_attachment(_UPLOADED_SOURCE))


async def set_up_uploaded_system(scenario):
    await upload_system(scenario.gm, _UPLOADED_SOURCE)
    return await scenario.gm.run_command("/system show")


async def open_migration_review(scenario):
    return await scenario.gm.click_button(await set_up_uploaded_system(scenario), "Review")


async def open_settings(scenario):
    await set_house_rule(scenario.gm, "Request channel", scenario.server.add_channel("requests"))
    return await set_house_rule(scenario.gm, "Player role", scenario.server.add_role("Players"))


async def set_up_house_method(scenario):
    await set_game(scenario.gm, "Eightfold")
    return await add_house_method(scenario.gm, "Typed by hand", {"Name": SECRET_MARKER})


async def start_table_creation(scenario):
    return await scenario.admin.run_command("/table create", name="Vale")


async def create_second_table(scenario):
    await scenario.admin.copy_for_channel(scenario.server.add_channel("vale")).run_command(
        "/table create"
    )
    return await scenario.owner.run_command("/table list")


async def link_channel(scenario):
    await create_second_table(scenario)
    await scenario.admin.run_command("/table link", table="vale")


async def open_table_deletion(scenario):
    return await scenario.gm.run_command("/table delete")


async def open_privacy(scenario):
    await set_up_sheet(scenario)
    return await scenario.owner.run_command("/privacy")


ENTRIES = [
    CommandEntry(
        "/character import", _ROLES_BELOW_CHARACTER_LIMIT, skip_setup, {"file": _CHARACTER_FILE}
    ),
    CommandEntry("/system upload", GM, skip_setup, {"file": to_attachment(_EXTRA_HP_SOURCE)}),
    CommandEntry("/gm call", GM, set_up_sheet, {"name": "Wisdom"}),
    AutocompleteEntry("/gm call", ANYONE, set_up_sheet, "name", "Wisdom"),
    CommandEntry("/gm adjust", GM, set_up_sheet, _ADJUSTMENT_OPTIONS),
    AutocompleteEntry("/gm adjust", ANYONE, set_up_sheet, "name", "Strength", MIRA_BY_NAME),
    AutocompleteEntry("/gm rest", ANYONE, set_up_sheet, "kind", "est", MIRA_BY_NAME),
    *(
        CommandEntry(f"/gm {verb}", GM, set_up_sheet, MIRA_BY_NAME)
        for verb in ("level-up", "rest", "history")
    ),
    *(CommandEntry(f"/gm {verb}", GM, set_up_sheet) for verb in ("level-up", "rest", "history")),
    *(
        AutocompleteEntry(f"/gm {verb}", ANYONE, set_up_sheet)
        for verb in ("adjust", "level-up", "rest", "history")
    ),
    ComponentEntry("level.undo", GM, grant_level, derived_from=("undo", "level.undo:{0}")),
    ComponentEntry("rest.choose", GM, start_rest),
    ComponentEntry("rest.undo", GM, complete_rest, derived_from=("undo", "rest.undo:{0}")),
    ComponentEntry("history.page", GM, open_history),
    ComponentEntry("system.apply", GM, open_upload_confirmation),
    ComponentEntry(
        "system.review",
        GM,
        open_upload_confirmation,
        derived_from=("system.cancel", "system.review:{0}:0"),
    ),
    ComponentEntry("system.cancel", GM, open_upload_confirmation),
    CommandEntry("/system show", ANYONE, set_up_uploaded_system),
    CommandEntry("/system export", ANYONE, set_up_uploaded_system),
    AutocompleteEntry("/system show", ANYONE, set_up_uploaded_system, "system", "Runic"),
    AutocompleteEntry("/system export", ANYONE, set_up_uploaded_system, "system", "Runic"),
    ComponentEntry(
        "system.page",
        ANYONE,
        set_up_uploaded_system,
        derived_from=("system.file", "system.page:{0}:{1}:0"),
    ),
    ComponentEntry("system.pick", ANYONE, set_up_uploaded_system),
    ComponentEntry("system.file", ANYONE, set_up_uploaded_system),
    ComponentEntry("system.remove", GM, set_up_uploaded_system),
    ComponentEntry("move.next", GM, set_up_uploaded_system),
    ComponentEntry("move.apply", GM, open_migration_review),
    CommandEntry("/table settings", GM + ADMIN, open_settings),
    ComponentEntry(
        "table.name-gm", GM + ADMIN, open_settings, derived_from=("table.gms", "table.name-gm:{0}")
    ),
    ComponentEntry("table.gms", GM + ADMIN, open_settings, []),
    ComponentEntry("table.player-role", GM, open_settings, []),
    ComponentEntry("table.request-channel", GM, open_settings, []),
    ComponentEntry("table.switch", GM, open_settings),
    ComponentEntry("table.methods", GM, open_settings),
    *build_modal_entries("table.amount", GM, open_settings, {"Swaps": "3"}),
    *build_modal_entries("table.rename", GM, open_settings, {"Name": "Home"}),
    ComponentEntry("table.settings", GM + ADMIN, set_up_house_method),
    ComponentEntry("table.game", GM, set_up_house_method),
    ComponentEntry("table.allow", GM, set_up_house_method),
    ComponentEntry("table.remove-method", GM, set_up_house_method),
    *build_modal_entries("table.add-method", GM, set_up_house_method, {"Dice": "4d6kh3"}),
    CommandEntry("/table create", ADMIN, skip_setup, {"name": "Vale"}),
    ComponentEntry("table.create", ADMIN, start_table_creation),
    CommandEntry("/table list", ANYONE, create_second_table),
    ComponentEntry("table.list", ANYONE, create_second_table, derived_from=(None, "table.list:0")),
    CommandEntry("/table link", ADMIN, create_second_table, {"table": "vale"}),
    AutocompleteEntry("/table link", ADMIN, create_second_table, "table", "vale"),
    CommandEntry("/table unlink", ADMIN, link_channel),
    CommandEntry("/table export", GM, open_table_deletion),
    CommandEntry("/table delete", GM, open_table_deletion),
    ComponentEntry("table.export", GM, open_table_deletion),
    *build_modal_entries("table.delete", GM, open_table_deletion, {"name": "Main table"}),
    CommandEntry("/privacy", ANYONE, open_privacy),
    ComponentEntry("privacy.ask", ANYONE, open_privacy),
    # Members can access their own data from any table.
    ComponentEntry("privacy.download", ANYONE, open_privacy, allows_cross_table=True),
    ComponentEntry(
        "privacy.erase",
        ANYONE,
        open_privacy,
        derived_from=(None, "privacy.erase"),
        allows_cross_table=True,
    ),
]
