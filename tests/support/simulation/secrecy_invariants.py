"""Invariants on who may see what, on the separation of tables, and on erasure."""

import json
import re
from collections import defaultdict
from io import BytesIO
from zipfile import ZipFile, is_zipfile

from rules.character.model import CharacterStatus
from tests.support.cards import Modal, walk_components
from tests.support.simulation.authority_invariants import ERASE_ROUTE
from tests.support.simulation.inputs import MARKER_PATTERN

_TEXT_KEYS = ("content", "label", "description", "placeholder", "value", "name")
_THOUSANDS_SEPARATOR_PATTERN = re.compile(r"(?<=\d),(?=\d{3})")


class SecretsStaySecret:
    """A player sees no one else's draft, hidden roll or table, and no foe's hit points.

    `_audiences` holds, for each marker, the players who have ever been entitled to see it.
    """

    def __init__(self, player_ids_by_table, player_ids_by_channel):
        self._player_ids_by_table = player_ids_by_table
        self._player_ids_by_channel = player_ids_by_channel
        self._audiences = defaultdict(set)
        self._seen_rolls = set()

    def check_step(self, step):
        self._update_audiences(step)
        self._apply_gm_action(step)
        requester_ids = set() if step.is_gm else {step.member.id}
        outputs = []
        if isinstance(step.response, Modal):
            outputs.append((_extract_texts(step.response.payload), requester_ids))
        elif isinstance(step.response, dict):
            outputs.append((list(step.response), requester_ids))
        for card in step.changed_cards:
            viewer_ids = self._player_ids_by_channel[card.channel_id]
            if card.is_ephemeral:
                viewer_ids = viewer_ids & {int(card.payload["interaction_metadata"]["user"]["id"])}
            if viewer_ids:
                outputs.append((_extract_texts(card.payload) + _read_files(card), viewer_ids))
        for texts, viewer_ids in outputs:
            text = _THOUSANDS_SEPARATOR_PATTERN.sub("", "\n".join(texts))
            for marker in self._audiences.keys() & set(MARKER_PATTERN.findall(text)):
                assert viewer_ids <= self._audiences[marker], f"{marker} leaked in:\n{text[:2000]}"

    def _update_audiences(self, step):
        for _, character in step.character_changes:
            if character and MARKER_PATTERN.fullmatch(character.name):
                audience = self._audiences[character.name]
                audience.add(character.player_id)
                # A request's public card names the draft.
                if character.status is not CharacterStatus.DRAFT or character.requests:
                    audience |= self._player_ids_by_table[character.table_id]
        for row in step.after.rows["rolls"]:
            if (key := (row["interaction_id"], row["visibility"])) not in self._seen_rolls:
                self._seen_rolls.add(key)
                self._add_roll(row)

    def _apply_gm_action(self, step):
        if step.is_gm and step.name.startswith("fight."):
            for number in MARKER_PATTERN.findall(step.input_text):
                if number.isdigit():
                    self._audiences.setdefault(number, set())
        if step.name == "dice.reveal" and step.has_changes:
            # The secret seed discloses the period's hidden dice.
            for row in step.after.rows["rolls"]:
                for total in _list_totals(row):
                    self._audiences.pop(total, None)

    def _add_roll(self, row):
        viewer_ids = set()
        if row["visibility"] == "public":
            viewer_ids |= self._player_ids_by_channel.get(row["channel_id"], set())
        owner_ids = {row["player_id"]}
        for label in MARKER_PATTERN.findall(json.loads(row["body"])["caption"]["typed"]):
            self._audiences[label] |= viewer_ids | owner_ids
        for total in _list_totals(row):
            self._audiences[total] |= viewer_ids
            if row["visibility"] != "blind":
                self._audiences[total] |= owner_ids


class TablesAreSeparate:
    """Only erasure changes a table other than the one in which it is used."""

    def check_step(self, step):
        if step.name != ERASE_ROUTE:
            for table_id in step.before.tables.keys() - {step.table_id}:
                before, after = (s.select_table_rows(table_id) for s in (step.before, step.after))
                assert before == after, f"Table {table_id} changed"


class ErasureIsComplete:
    """After erasure no row holds the user's id, and no card state holds their characters."""

    def check_step(self, step):
        if not any("Your data is erased" in card for card in step.changed_cards):
            return
        rows = step.after.find_rows(str(step.member.id))
        assert not rows, f"The user's id remains in {rows}"
        for character in step.before.characters.values():
            if character.player_id == step.member.id:
                rows = step.after.find_rows(str(character.id))
                # A fight at another table drops the character at its next use.
                assert not [row for _, row in rows if row.get("kind", "fight") != "fight"], rows


def _list_totals(row):
    totals = (str(part["total"]) for part in json.loads(row["body"])["parts"])
    return [total for total in totals if MARKER_PATTERN.fullmatch(total)]


def _extract_texts(payload):
    components = list(walk_components(payload["components"]))
    options = [option for component in components for option in component.get("options", ())]
    return [str(item[key]) for item in components + options for key in _TEXT_KEYS if key in item]


def _read_files(card):
    """Return the text of each attached file and ZIP member, except PDFs and images."""
    contents = []
    for name, data in card.files.items():
        if is_zipfile(BytesIO(data)):
            with ZipFile(BytesIO(data)) as archive:
                contents += map(archive.read, archive.namelist())
        elif not name.endswith((".pdf", ".png", ".webp")):
            contents.append(data)
    return [content.decode(errors="ignore") for content in contents]
