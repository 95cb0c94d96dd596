"""Convert a version 1 table archive, which has no `records/`, into the records of version 2."""

import gzip
import zlib
from collections.abc import Iterator, Mapping
from hashlib import sha256
from io import BytesIO
from typing import Any

from rules.common.errors import UserError
from rules.fairness.log_entries import HiddenEntry, PeriodEntry
from rules.fairness.log_parser import parse_log
from rules.formats.archive_layout import HEADER_PATH, DamagedArchiveError, parse_document
from rules.formats.archive_unpacking import PackedFile, require_unpacked_size_within_limit
from rules.game_system.loader import load_bundled_systems
from rules.rolls.hash_chain import Disclosure
from rules.validation.validator import parse_system_file

type Record = dict[str, Any]

_MAX_LOG_FILE_BYTES = 64_000_000
_CHARACTER_COLUMN_NAMES = ("id", "name", "game", "player_id", "player_name", "status", "active")


class IncompleteArchiveError(Exception):
    """The archive lacks a part."""


class ReleasedArchive:
    """Reads the files of a version 1 archive. A malformed one raises whatever error it causes."""

    def __init__(self, files: Mapping[str, PackedFile]) -> None:
        self._files = files
        self.current_path = HEADER_PATH
        """The file being read, for error messages."""
        self.notes: list[str] = []
        self.character_ids: list[int] = []
        self._sources_by_digest: dict[str, str] = {}
        self._digests_by_game: dict[str, str] = {}
        self._characters: list[Record] = []
        self._periods: list[Record] = []
        self._event_count = 0
        self._header = self._read_document(HEADER_PATH)["table"]
        self._upload_digest: str | None = None

    @property
    def table_id(self) -> int:
        return int(self._header["id"])

    @property
    def table_record(self) -> Record:
        """The table's record, which is complete once `iter_sections` is exhausted."""
        return {
            "settings": self._header["settings"],
            "upload": self._upload_digest,
            "event_count": self._event_count,
        }

    def iter_sections(self) -> Iterator[tuple[str, Iterator[Record]]]:
        """Yield each SQL table's name and records. Exhaust each before requesting the next."""
        if self._header["rolls"] and not self._list_paths("rolls"):
            raise IncompleteArchiveError
        yield "characters", self._iter_characters()
        yield "events", self._iter_events()
        yield "card_states", self._iter_card_states()
        yield "rolls", self._iter_rolls()
        yield "revealed_periods", iter(self._periods)
        sources = self._sources_by_digest.items()
        yield "systems", ({"digest": digest, "source": source} for digest, source in sources)

    def _list_paths(self, prefix: str) -> list[str]:
        return sorted(path for path in self._files if path.startswith(prefix))

    def _read_document(self, path: str) -> Record:
        self.current_path = path
        return parse_document(path, self._files[path].read_data())

    def _add_system(self, source: str) -> str:
        digest = sha256(source.encode()).hexdigest()
        self._sources_by_digest[digest] = source
        return digest

    def _iter_characters(self) -> Iterator[Record]:
        if "system.toml" in self._files:
            self.current_path = "system.toml"
            upload = parse_system_file(self._files["system.toml"].read_data())
            self._upload_digest = self._digests_by_game[upload.id] = self._add_system(upload.source)
        for path in self._list_paths("characters/"):
            character = self._read_document(path)["character"]
            if (sheet_path := path.replace("characters/", "sheets/")) in self._files:
                sheet_file = self._read_document(sheet_path)
                digest = self._add_system(sheet_file["system"])
                character |= {"posted": sheet_file["sheet"], "system_digest": digest}
                self._digests_by_game.setdefault(character["game"], digest)
            elif character["status"] in ("living", "retired"):
                raise DamagedArchiveError(sheet_path, "it is missing")
            self._characters.append(character)
        self._characters.sort(key=lambda character: int(character["id"]))
        for character in self._characters:
            digest = character.pop("system_digest", "") or self._find_system(character["game"])
            if digest:
                self.character_ids.append(int(character["id"]))
                record = {name: character[name] for name in _CHARACTER_COLUMN_NAMES}
                body = character | {"channel_id": 0}
                yield record | {"waiting": False, "system_digest": digest, "body": body}
            else:
                self.notes.append(
                    f"A {character['status']} character of {character['player_name']} is left out,"
                    f" as the archive lacks the rules of {character['game']}."
                )

    def _find_system(self, game: str) -> str:
        """Return the digest of the likeliest system for a draft, or an empty string."""
        if game not in self._digests_by_game and game in load_bundled_systems():
            self._digests_by_game[game] = self._add_system(load_bundled_systems()[game].source)
        return self._digests_by_game.get(game, "")

    def _iter_events(self) -> Iterator[Record]:
        for path in self._list_paths("log/"):
            for event in self._read_document(path)["events"]:
                self._event_count = event["number"]
                record = {name: event[name] for name in ("number", "character_id", "actor_id")}
                yield record | {"body": event}

    def _iter_card_states(self) -> Iterator[Record]:
        for path in self._list_paths("cards/"):
            yield from self._read_document(path)["cards"]

    def _iter_log_lines(self) -> Iterator[str]:
        total_bytes = 0
        for path in self._list_paths("rolls"):
            self.current_path, data = path, self._files[path].read_data()
            if path.endswith(".gz"):
                try:
                    data = gzip.GzipFile(fileobj=BytesIO(data)).read(_MAX_LOG_FILE_BYTES + 1)
                except OSError, EOFError, zlib.error:
                    raise UserError("it is damaged or was cut short") from None
            if len(data) > _MAX_LOG_FILE_BYTES:
                raise UserError(f"it unpacks to over {_MAX_LOG_FILE_BYTES // 10**6} MB")
            total_bytes += len(data)
            require_unpacked_size_within_limit(total_bytes, 0)
            yield from (line.decode("utf-8-sig") for line in BytesIO(data))

    def _iter_rolls(self) -> Iterator[Record]:
        if not self._list_paths("rolls"):
            return
        hidden_rolls = {
            roll["number"]: roll
            for path in self._list_paths("hidden-rolls/")
            for roll in self._read_document(path)["rolls"]
        }
        player_ids = self._index_unique_values("player_name", "player_id")
        character_ids = self._index_unique_values("name", "id")
        roll_count = 0
        for entry in parse_log(self._iter_log_lines())[1]:
            if isinstance(entry, PeriodEntry):
                period = entry
                if period.seed or period.count:
                    self._periods.append(_convert_period(period))
                continue
            roll: Record = entry.model_dump() | {"visibility": "public"}
            if isinstance(entry, HiddenEntry):
                if entry.number not in hidden_rolls:
                    raise UserError(f"roll {entry.number} is missing from hidden-rolls/")
                roll = hidden_rolls[entry.number]
            roll_count += 1
            yield _convert_roll(roll, period) | {
                "player_id": player_ids.get(roll["player"]),
                "character_id": character_ids.get(roll["character"]),
            }
        if roll_count < self._header["rolls"]:
            raise IncompleteArchiveError

    def _index_unique_values(self, key_name: str, value_name: str) -> dict[str, object]:
        """Map each name to its id, or to None if it is ambiguous. Version 1 rolls have no ids."""
        values: dict[str, object] = {}
        for character in self._characters:
            if key := character[key_name]:
                value = character[value_name]
                values[key] = value if values.get(key, value) == value else None
        return values


def _convert_period(period: PeriodEntry) -> Record:
    return {
        "period": period.number,
        "seed": period.seed or "",
        "first_roll": period.first,
        "roll_count": period.count,
        "digest": period.digest,
        "disclosure": (Disclosure.SEED if period.seed else Disclosure.FINGERPRINT).value,
        "unproven_fingerprint": None if period.seed else period.fingerprint,
    }


def _convert_roll(roll: Record, period: PeriodEntry) -> Record:
    body = {name: roll[name] for name in ("dice", "parts", "salt", "hash", "at")} | {
        "period": period.number,
        "fingerprint": period.fingerprint,
        "notation_version": roll["notation"],
        "caption": {
            "title": roll["title"],
            "player_name": roll["player"],
            "character_name": roll["character"],
        },
    }
    return {
        "number": roll["number"],
        "interaction_id": roll["interaction"],
        "visibility": roll["visibility"],
        "seed_kind": "ordinary",
        "body": body,
    }
