"""A compressed catalogue behaves like the original."""

import pickle

from rules.game_system.catalogue import Catalogue
from rules.game_system.compendium.catalogues import COMPENDIUM


def test_compressed_entries_equal_originals_after_transfer_between_processes():
    expected = COMPENDIUM.creatures.entries
    catalogue = Catalogue(expected)
    catalogue.compress_entries()
    catalogue = pickle.loads(pickle.dumps(catalogue))

    assert list(catalogue.entries.items()) == list(expected.items())
    assert catalogue.find_entry("goblin") is catalogue.entries["Goblin"]
    assert catalogue.find_entry("Unlisted creature") is None
    assert catalogue.merge_entries({"Boss": expected["Goblin"]}).entries.keys() == {
        *expected,
        "Boss",
    }
