"""A `fifth` table at the documented limits, and one round of interactions to time at it."""

from copy import replace
from dataclasses import dataclass
from itertools import cycle

from rules.combat.actions.planning import MAX_TARGETS
from rules.combat.initiative import MAX_COMBATANTS
from rules.game_system.action_schema import MAX_ACTIONS
from rules.sheet import spells
from rules.sheet.counters import MAX_COUNTERS
from rules.sheet.inventory import MAX_DISTINCT_ITEMS
from rules.sheet.model import ItemStack, ResourceCounter, SavedAction
from storage.store import Store
from tests.support.cards import Card
from tests.support.fifth import FIFTH, build_classed_character
from tests.support.loopback.guilds import LoopbackMember
from tests.support.sheets import replace_sheet
from tests.support.stored_characters import insert_character_into_store
from tests.support.tables import set_game

_CLASS_LEVELS_BY_NAME = {
    "Wren": {"Wizard": 20},
    "Odile": {"Cleric": 9, "Druid": 6, "Bard": 5},
    "Bram": {"Fighter": 20},
    "Nix": {"Rogue": 20},
    "Tam": {"Paladin": 14, "Sorcerer": 6},
    "Kael": {"Barbarian": 20},
    "Ada": {"Monk": 20},
    "Mira": {"Warlock": 20},
}
_AREA_CREATURE = "Troll"
_OTHER_CREATURES = ("Lich", "Vampire Spawn", "Adult Red Dragon", "Mage", "Ghoul", "Balor", "Kraken")
_AREA_TARGET_NAMES = [f"{_AREA_CREATURE} {number}" for number in range(1, MAX_TARGETS + 1)]


@dataclass
class LargeTable:
    gm: LoopbackMember
    wizard: LoopbackMember
    multiclass_caster: LoopbackMember
    fight_card: Card
    turn_card: Card


def _build_full_character(name, class_levels):
    """Return an evaluator with one entry fewer than each limit, so that a round can add one."""
    evaluator = build_classed_character(class_levels, STR=16, CON=16, INT=20, WIS=18, CHA=18)
    spell_names = [
        spell_name
        for spell_name in dict.fromkeys(["Fireball", *FIFTH.spells.entries])
        if not spells.find_restriction(evaluator, spell_name)
    ][: spells.MAX_KNOWN_SPELLS - 1]
    prepared_names = spell_names[: max(0, spells.get_prepared_limit(evaluator) - 1)]
    item_names = sorted(FIFTH.items.entries, key=lambda key: not FIFTH.items.entries[key].actions)
    sheet = replace(
        evaluator.sheet,
        profile=replace(evaluator.sheet.profile, name=name),
        items=frozendict.fromkeys(item_names[: MAX_DISTINCT_ITEMS - 1], ItemStack(2)),
        spells=frozendict({key: key in prepared_names for key in spell_names}),
        counters=frozendict(
            {f"Charge {index}": ResourceCounter("level") for index in range(MAX_COUNTERS - 1)}
        ),
        actions=frozendict(
            {
                f"Trick {index}": SavedAction("+5", f"1d8[fire] + str + {index}")
                for index in range(MAX_ACTIONS - 1)
            }
        ),
    )
    return replace_sheet(evaluator, sheet)


async def create_large_table(server, database_url):
    """Start a fight of `MAX_COMBATANTS` in `server`, on the turn of a level 20 wizard."""
    gm = server.add_member("GM", can_manage=True)
    await set_game(gm, FIFTH.name)
    fight_card = await gm.run_command("/initiative")
    players, store = [], Store(database_url)
    for name, class_levels in _CLASS_LEVELS_BY_NAME.items():
        player = server.add_member(f"Player of {name}")
        evaluator = _build_full_character(name, class_levels)
        await insert_character_into_store(store, server.id, player, evaluator)
        modal = await player.click_button(fight_card, "Join with…")
        await player.submit_modal(modal, {"Bonus": "+1" if players else "+100"})
        players.append(player)
    await store.close_database()
    await gm.run_command("/foe add", name=_AREA_CREATURE, count=MAX_TARGETS, hp="9000")
    # The last position is for the foe that each round adds.
    remaining_count = MAX_COMBATANTS - 1 - len(players) - MAX_TARGETS
    for name, _ in zip(cycle(_OTHER_CREATURES), range(remaining_count), strict=False):
        await gm.run_command("/foe add", name=name)
    await gm.click_button(fight_card, "Start")
    return LargeTable(gm, *players[:2], fight_card, await server.find_card("round 1"))


async def play_round(table, time_case, server):
    """Send each interaction once, and leave `table` ready for another round.

    `time_case(member, case_name)` returns a driver that times the interaction sent through it.
    """
    await table.gm.run_command("/foe add", name="Goblin")
    for play_section in (_use_actions, _request_suggestions, _edit_sheet, _manage_party):
        await play_section(table, time_case)
    await _manage_fight(table, time_case)
    table.turn_card = await server.find_card("round 1")


async def _use_actions(table, time_case):
    gm, wizard = table.gm, table.wizard
    area_targets = ", ".join(_AREA_TARGET_NAMES)
    picker = await time_case(wizard, "Action picker").click_button(table.turn_card, "More")
    await time_case(wizard, "Action picker, next page").click_button(picker, "More actions")
    picker = await wizard.click_button(table.turn_card, "More")
    await time_case(wizard, "Action picker, target").click_button(picker, "Troll 1")
    await time_case(wizard, "`/use`, 1 target").run_command(
        "/use", action="Fire Bolt", target="Troll 2"
    )
    card = await time_case(wizard, "`/use`, 25 targets").run_command(
        "/use", action="Fireball", target=area_targets
    )
    modal = await time_case(gm, "Change, 25 targets").click_button(card, "Change")
    await time_case(gm, "Change form, 25 targets").submit_modal(modal, {"damage": "1d6"})
    await time_case(gm, "Undo, 25 targets").click_button(card, "Undo")
    card = await time_case(gm, "`/use` by a foe, on the party").run_command(
        "/use",
        action="Fire Breath",
        target=", ".join(_CLASS_LEVELS_BY_NAME),
        character="Adult Red Dragon 2",
    )
    await time_case(gm, "Undo, on the party").click_button(card, "Undo")
    await time_case(gm, "`/condition add`, 25 targets").run_command(
        "/condition add", name="Poisoned", target=area_targets, rounds=3
    )
    await time_case(gm, "`/condition remove`, 25 targets").run_command(
        "/condition remove", name="Poisoned", target=area_targets
    )


async def _request_suggestions(table, time_case):
    gm, wizard, caster = table.gm, table.wizard, table.multiclass_caster
    for member, command, option, input_text in (
        (gm, "/lookup", "name", "er"),
        (gm, "/foe add", "name", "er"),
        (wizard, "/item add", "name", "er"),
        (wizard, "/item equip", "name", "er"),
        (caster, "/spell add", "name", "er"),
        (caster, "/spell prepare", "name", "er"),
        (caster, "/use", "action", "er"),
        (wizard, "/use", "target", "Troll 1, tr"),
        (gm, "/use", "character", "er"),
        (wizard, "/track", "resource", "ar"),
        (wizard, "/check", "name", "ar"),
        (wizard, "/roll", "dice", "d20+st"),
        (wizard, "/odds", "dice", "fir"),
        (wizard, "/condition add", "name", "ed"),
    ):
        await time_case(member, f"`{command} {option}:`").get_suggestions(
            command, option, input_text
        )
    await time_case(gm, "`/lookup`").run_command("/lookup", name="Ancient Red Dragon")


async def _edit_sheet(table, time_case):
    wizard = table.wizard
    card = await time_case(table.multiclass_caster, "`/sheet`").run_command("/sheet")
    for label in ("Actions", "Items", "Story"):
        await time_case(table.multiclass_caster, f"Sheet page {label}").click_button(card, label)
    for command, options in (
        ("/check", {"name": "Arcana"}),
        ("/roll", {"dice": "d20+int"}),
        ("/track", {"resource": "HP", "change": "-3"}),
        ("/item add", {"name": "Lucky pebble"}),
        ("/item remove", {"name": "Lucky pebble"}),
        ("/item equip", {"name": "Dagger"}),
        ("/item list", {}),
        ("/spell remove", {"name": "Fireball"}),
        ("/spell add", {"name": "Fireball"}),
        ("/spell prepare", {"name": "Fireball"}),
        ("/counter add", {"name": "Luck", "maximum": "3"}),
        ("/counter remove", {"name": "Luck"}),
        ("/action add", {"name": "Kick", "damage": "1d4"}),
        ("/action remove", {"name": "Kick"}),
    ):
        await time_case(wizard, f"`{command}`").run_command(command, **options)
    card = await time_case(wizard, "`/item give`").run_command("/item give", name="Club", to="Bram")
    await time_case(wizard, "Undo, `/item give`").click_button(card, "Undo")


async def _manage_party(table, time_case):
    for command, options in (
        ("/party", {}),
        ("/gm call", {"name": "Perception"}),
        ("/gm rest", {"kind": "Long rest"}),
        ("/gm history", {}),
        ("/dice log", {}),
        ("/foe list", {}),
    ):
        await time_case(table.gm, f"`{command}`").run_command(command, **options)


async def _manage_fight(table, time_case):
    gm, fight_card = table.gm, table.fight_card
    card = await time_case(gm, "`/track` on a foe").run_command(
        "/track", resource="HP", change="-3", character="Lich 2"
    )
    await gm.click_button(card, "Undo")
    panel = await time_case(gm, "Manage").click_button(fight_card, "Manage")
    await time_case(gm, "Order").click_button(panel, "Order")
    await time_case(gm, "`/foe remove`").run_command("/foe remove", name="Goblin")
    await time_case(gm, "`/foe add`").run_command("/foe add", name="Goblin")
    await gm.run_command("/foe remove", name="Goblin")
    await time_case(gm, "Next turn").click_button(fight_card, "Next turn")
    await time_case(gm, "Back").click_button(fight_card, "Back")
    await time_case(gm, "End").click_button(fight_card, "End")
    await time_case(gm, "Resume").click_button(fight_card, "Resume")
    table.fight_card = await time_case(gm, "`/initiative`").run_command("/initiative")
