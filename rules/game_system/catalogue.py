"""A system's entries of one kind, from its file and its compendium, with lookup by name."""

import pickle
import zlib
from collections.abc import Iterator, Mapping

from rules.common.text import index_spellings, normalize_name


class Catalogue[E]:
    """Entries by name. Of two names with one normalized form, the later one is kept."""

    def __init__(self, entries: Mapping[str, E]) -> None:
        self.spellings = frozendict(index_spellings(entries))
        self.entries: Mapping[str, E] = frozendict(
            {name: entries[name] for name in self.spellings.values()}
        )

    def compress_entries(self) -> None:
        """Hold each entry as compressed bytes until its first use."""
        self.entries = _CompressedEntries(self.entries)

    def merge_entries(self, entries: Mapping[str, E]) -> Catalogue[E]:
        """Return a catalogue in which `entries` replace those of the same name."""
        return Catalogue({**self.entries, **entries}) if entries else self

    def get_canonical_name(self, name: str) -> str:
        """Return the listed spelling of `name`, or `name` if it is not listed."""
        return self.spellings.get(normalize_name(name), name)

    def find_entry(self, name: str) -> E | None:
        return self.entries.get(self.get_canonical_name(name))


class _CompressedEntries[E](Mapping[str, E]):
    def __init__(self, entries: Mapping[str, E]) -> None:
        self._compressed_entries = {
            name: zlib.compress(pickle.dumps(entry)) for name, entry in entries.items()
        }
        self._decoded_entries: dict[str, E] = {}

    def __getitem__(self, name: str) -> E:
        if name not in self._decoded_entries:
            data = zlib.decompress(self._compressed_entries[name])
            self._decoded_entries[name] = pickle.loads(data)  # noqa: S301
        return self._decoded_entries[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._compressed_entries)

    def __len__(self) -> int:
        return len(self._compressed_entries)
