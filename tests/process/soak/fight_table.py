"""A table in a fight, whose every change adds known amounts to several sheets."""

from collections import Counter
from copy import replace
from functools import partial

from bot.features.participants.state import Fight
from rules.common.serialization import get_type_adapter
from rules.game_system.loader import load_system
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import ItemStack, Profile, Sheet
from storage import schema
from storage.store import Store
from tests.process.soak.ledger import Ledger, Operation
from tests.process.soak.table import SoakTable
from tests.support.stored_characters import insert_character_into_store
from tests.support.system_files import upload_system

_INITIAL_AMOUNT, _DAMAGE = 500_000, 3
_HERO_NAMES, _FOE_NAMES = ("Ada", "Bram", "Cleo", "Dov"), ("Troll", "Ogre")
_SYSTEM_SOURCE = f"""
format = 2
id = "soak"
name = "Soak"
stats.Body = {{}}
methods.roll = {{ kind = "roll", name = "Roll", dice = "3d6" }}
resources.HP = {{ formula = "{_INITIAL_AMOUNT}" }}
resources.Darts = {{ formula = "{_INITIAL_AMOUNT}" }}
resources.Stamina = {{ unlimited = true }}
rests.Nap.recover = {{ Stamina = "1" }}
initiative.roll = "1d20"
actions.Volley = {{ damage = "{_DAMAGE}d1", cost = "Darts 1", targets = "several" }}
"""
_USES = "actions"


class FightTable(SoakTable):
    """Each player's operations are sequential, and commute with those of the other players."""

    def __init__(self, server, rng):
        super().__init__(server, rng)
        self.players = {name: server.add_member(f"Player of {name}") for name in _HERO_NAMES}
        self.fight_card = self.ledger = None

    async def set_up_table(self, database_url):
        await upload_system(self.gm, _SYSTEM_SOURCE)
        self.fight_card = await self.gm.run_command("/initiative")
        system, store = load_system(_SYSTEM_SOURCE), Store(database_url)
        items = frozendict(Coin=ItemStack(_INITIAL_AMOUNT))
        sheet = Sheet(Profile(), frozendict(Body=10), items=items)
        for name, player in self.players.items():
            evaluator = SheetEvaluator(system, replace(sheet, profile=Profile(name)))
            await insert_character_into_store(store, self.server.id, player, evaluator)
            await player.run_command("/counter add", name="Luck")
            await player.click_button(self.fight_card, "Join")
        await store.close_database()
        for name in _FOE_NAMES:
            await self.gm.run_command("/foe add", name=name, hp=str(_INITIAL_AMOUNT))
        await self.gm.click_button(self.fight_card, "Start")
        self.ledger = Ledger(self._read_state(database_url), self.checked_counts)

    def list_actors(self):
        return [self._advance_turn, *(partial(self._run_operation, name) for name in _HERO_NAMES)]

    async def _advance_turn(self):
        """Rewrite the fight's record, which must not overwrite a concurrent change to a foe."""
        await self.gm.click_button(self.fight_card, "Next turn")

    async def _run_operation(self, name):
        operations = (
            self._use_action,
            self._give_item,
            self._track_counter,
            self._toggle_condition,
            self._toggle_foe,
            self._rest_party,
        )
        [operation] = self.rng.choices(operations, weights=(4, 2, 1, 2, 1, 1))
        await operation(name, self.rng.choice([key for key in _HERO_NAMES if key != name]))

    async def _use_action(self, name, other_name):
        deltas = {(name, "Darts"): -1} | {(foe_name, "HP"): -_DAMAGE for foe_name in _FOE_NAMES}
        card = await self._run_command(
            Operation(_USES, deltas, "Volley"),
            self.players[name],
            "/use",
            action="Volley",
            target=", ".join([*_FOE_NAMES, other_name]),
        )
        if self.rng.random() < 0.5:
            consent = Operation("applied damage", {(other_name, "HP"): -_DAMAGE}, "· HP")
            await self._double_click(consent, self.players[other_name], card, "Apply")
            deltas = deltas | consent.deltas
        await self._undo_random_change(card, deltas)

    async def _give_item(self, name, other_name):
        quantity = self.rng.randint(1, 9)
        deltas = {(name, "Coin"): -quantity, (other_name, "Coin"): quantity}
        card = await self._run_command(
            Operation("item transfers", deltas, "Coin"),
            self.players[name],
            "/item give",
            name="Coin",
            to=other_name,
            quantity=quantity,
        )
        await self._undo_random_change(card, deltas)

    async def _track_counter(self, name, _other_name):
        amount = self.rng.randint(1, 9)
        operation = Operation("counter changes", {(name, "Luck"): amount}, "→")
        card = await self._run_command(
            operation, self.players[name], "/track", resource="Luck", change=f"+{amount}"
        )
        await self._undo_random_change(card, operation.deltas)

    async def _toggle_condition(self, name, _other_name):
        condition, target_names = f"Marked by {name}", (name, *_FOE_NAMES)
        is_present = self.ledger.expected_state[name, condition]
        deltas = {(target, condition): -1 if is_present else 1 for target in target_names}
        card = await self._run_command(
            Operation("condition changes", deltas, condition),
            self.gm,
            "/condition remove" if is_present else "/condition add",
            name=condition,
            target=", ".join(target_names),
        )
        await self._undo_random_change(card, deltas)

    async def _toggle_foe(self, name, _other_name):
        foe_name = f"Rat of {name}"
        is_present = self.ledger.expected_state[foe_name, "HP"]
        await self._run_command(
            Operation("foes added or removed", {(foe_name, "HP"): -1 if is_present else 1}, ""),
            self.gm,
            "/foe remove" if is_present else "/foe add",
            name=foe_name,
            **({} if is_present else {"hp": "1"}),
        )

    async def _rest_party(self, _name, _other_name):
        deltas = {(name, "Stamina"): 1 for name in _HERO_NAMES}
        await self._run_command(Operation("rests", deltas, "Nap"), self.gm, "/gm rest", kind="Nap")

    async def _undo_random_change(self, card, deltas):
        if self.rng.random() < 0.4:
            inverse_deltas = {key: -amount for key, amount in deltas.items()}
            operation = Operation("undone changes", inverse_deltas, "Undone")
            await self._double_click(operation, self.gm, card, "Undo")

    def _run_command(self, operation, member, command, /, **options):
        return self.ledger.send_operation(
            operation, member, lambda driver: driver.run_command(command, **options)
        )

    def _double_click(self, operation, member, card, label):
        snapshot = card.take_snapshot()
        return self.ledger.send_operation(
            operation, member, lambda driver: driver.click_button(snapshot, label), attempt_count=2
        )

    def audit_state(self, database_url):
        committed_ids = {row["id"] for row in self.read_rows(database_url, schema.interactions)}
        self.ledger.audit_state(self._read_state(database_url), committed_ids)

    def audit_history(self, database_url):
        expected_ids = [
            interaction_id
            for operation in self.ledger.applied_operations
            if operation.category == _USES
            for interaction_id in operation.interaction_ids
        ]
        stored_ids = [
            roll["interaction_id"]
            for roll in self.read_rows(database_url, schema.rolls)
            if roll["parts"][0]["formula"] == f"{_DAMAGE}d1"
        ]
        assert sorted(stored_ids) == sorted(expected_ids), "Actions and their rolls differ"

    def _read_state(self, database_url):
        state = Counter()
        sheets = {
            row["name"]: get_type_adapter(Sheet).validate_python(row["posted"])
            for row in self.read_rows(database_url, schema.characters)
        }
        [fight] = (
            get_type_adapter(Fight).validate_python(row)
            for row in self.read_rows(database_url, schema.card_states)
            if row["kind"] == Fight.KIND
        )
        for foe in fight.order.foes.values():
            state[foe.name, "HP"] += foe.hit_points
            if foe.sheet:
                sheets[foe.name] = foe.sheet
        for name, sheet in sheets.items():
            quantities = {key: stack.quantity for key, stack in sheet.items.items()}
            amounts = sheet.current | quantities | dict.fromkeys(sheet.conditions, 1)
            state.update({(name, key): amount for key, amount in amounts.items()})
        return state
