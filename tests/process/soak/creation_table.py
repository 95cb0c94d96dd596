"""A table at which players create characters and roll, and GMs rule on their requests."""

import asyncio
import re
from collections import Counter
from datetime import datetime
from functools import partial
from itertools import count

from discord.utils import snowflake_time

from storage import schema
from tests.process.soak.table import SoakTable
from tests.support.cards import Modal

DRAFT_BUTTON_LABELS = ("Ask GM", "Ask GM", "Keep these scores", "Move on", "Post to table")
EVENT_TEXT_BY_RULING = {"Allow re-roll": "allowed a re-roll", "Allow swaps": "allowed swaps"}


class CreationTable(SoakTable):
    def __init__(self, server, rng):
        super().__init__(server, rng)
        self.players = [server.add_member(f"Player {index}") for index in range(5)]
        self.gms = [self.gm, server.add_member("Second GM", can_manage=True)]
        self.character_names = (f"Hero {index} of the Soak" for index in count())
        self.reroll_cards = {}
        self.confirmed_rolls, self.confirmed_scores, self.confirmed_changes = set(), set(), set()

    def list_actors(self):
        return [
            *(partial(self._run_player_action, player) for player in self.players),
            *(partial(self._run_gm_action, gm) for gm in self.gms),
        ]

    async def _run_player_action(self, player):
        actions = (
            self._roll_dice,
            self._create_character,
            self._track_resource,
            self._repeat_reroll,
        )
        [action] = self.rng.choices(actions, weights=(3, 6, 1, 1))
        await action(player)

    async def _roll_dice(self, player):
        card = await player.run_command("/roll", dice="1d1000000")
        total, number = re.search(r"## ([\d,]+).*Roll ([\d,]+) ·", card.text, re.DOTALL).groups()
        fields = (number, total, player.last_exchange.payload["id"])
        self.confirmed_rolls.add(tuple(int(field.replace(",", "")) for field in fields))

    async def _create_character(self, player):
        card = self._record_scores(
            await player.run_command("/roll-stats", system="eightfold", method="roll")
        )
        for _ in range(4):
            if "Re-roll" in card.button_labels:
                self.reroll_cards[player.id] = card
                await self._repeat_reroll(player)
                return
            labels = [label for label in DRAFT_BUTTON_LABELS if label in card.button_labels]
            if not labels or "Waiting for the GM" in card:
                return
            response = await player.click_button(card, self.rng.choice(labels))
            if isinstance(response, Modal):
                response = await player.submit_modal(
                    response, {"Name": next(self.character_names), "Magic": "Arcane"}
                )
            card = self._record_scores(response)

    async def _repeat_reroll(self, player):
        """Double-click Re-roll on a card whose grant may already be used."""
        if card := self.reroll_cards.get(player.id):
            clicks = (player.copy_for_bots().click_button(card, "Re-roll") for _ in range(2))
            for response in await asyncio.gather(*clicks):
                self._record_scores(response)

    async def _track_resource(self, player):
        change = self.rng.choice(("-1", "+1"))
        if "→" in await player.run_command("/track", resource="hp", change=change):
            self._record_change(player)

    async def _run_gm_action(self, gm):
        if self.rng.random() < 0.2 and (names := await gm.get_suggestions("/sheet", "character")):
            confirmation = await gm.run_command(
                "/character delete", character=self.rng.choice(names)
            )
            if "Delete" in confirmation.button_labels and "is deleted" in await gm.click_button(
                confirmation, "Delete"
            ):
                self._record_change(gm)
        queue = await gm.run_command("/gm queue")
        [label] = self.rng.choices(list(EVENT_TEXT_BY_RULING), weights=(5, 1))
        if label not in queue.button_labels:
            label = "Allow restart"
        if label in queue.button_labels:
            response = await gm.click_button(queue, label)
            if f"{gm.mention} {EVENT_TEXT_BY_RULING.get(label, 'allowed a restart')}" in response:
                self._record_change(gm)

    def _record_scores(self, card):
        card = card.take_snapshot()
        if len(scores := re.findall(r"`[A-Z]{3} +(\d+) ", card.text)) == 8:
            self.confirmed_scores.add(tuple(sorted(map(int, scores))))
        return card

    def _record_change(self, member):
        self.confirmed_changes.add(
            (member.id, snowflake_time(int(member.last_exchange.payload["id"])))
        )

    def audit_history(self, database_url):
        rolls, events, characters = (
            self.read_rows(database_url, sql_table)
            for sql_table in (schema.rolls, schema.events, schema.characters)
        )
        assert [roll["number"] for roll in rolls] == list(range(1, len(rolls) + 1))
        stored_values = {
            (roll["number"], roll["parts"][0]["total"], roll["interaction_id"]) for roll in rolls
        }
        assert not self.confirmed_rolls - stored_values, "Rolls were lost"
        score_rolls = [roll for roll in rolls if len(roll["parts"]) == 8]
        stored_values = {
            tuple(sorted(part["total"] for part in roll["parts"])) for roll in score_rolls
        }
        assert not self.confirmed_scores - stored_values, "Scores were lost"
        stored_values = {
            (event["actor_id"], datetime.fromisoformat(event["at"])) for event in events
        }
        assert not self.confirmed_changes - stored_values, "Rulings or changes were lost"
        posted_names = set(
            re.findall(
                r"Hero \d+ of the Soak", "".join(card.text for card in self.server.public_cards)
            )
        )
        stored_values = {character["name"] for character in characters}
        stored_values |= {event["text"].removeprefix("deleted ") for event in events}
        assert not posted_names - stored_values, "Sheets were lost"

        score_roll_counts = Counter(roll["character_id"] for roll in score_rolls)
        grant_counts = Counter(
            event["character_id"]
            for event in events
            if event["text"] == EVENT_TEXT_BY_RULING["Allow re-roll"]
        )
        assert all(
            roll_count <= 1 + grant_counts[character_id]
            for character_id, roll_count in score_roll_counts.items()
        ), "A grant was reused"
        self.checked_counts.update(
            rolls=len(self.confirmed_rolls),
            sets_of_scores=len(self.confirmed_scores),
            rulings_and_changes=len(self.confirmed_changes),
            sheets=len(posted_names),
            rerolls=score_roll_counts.total() - len(score_roll_counts),
        )
