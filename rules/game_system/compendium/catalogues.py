"""The compendium's catalogues, which every system that selects it shares."""

from functools import cached_property

from rules.game_system.catalogue import Catalogue
from rules.game_system.compendium import srd, srd_conditions, srd_creatures, srd_features
from rules.game_system.condition_schema import Condition
from rules.game_system.creature_schema import Creature
from rules.game_system.entry_schema import Feature, Item, Spell

_KINDS = ("items", "spells", "creatures", "conditions", "features")


class Compendium:
    """Converts each kind of entry on first use, unless `adopt_catalogues` has supplied it."""

    @cached_property
    def items(self) -> Catalogue[Item]:
        return Catalogue(srd.load_items())

    @cached_property
    def spells(self) -> Catalogue[Spell]:
        return Catalogue(srd.load_spells())

    @cached_property
    def creatures(self) -> Catalogue[Creature]:
        return Catalogue(srd_creatures.load_creatures())

    @cached_property
    def conditions(self) -> Catalogue[Condition]:
        return Catalogue(srd_conditions.load_conditions())

    @cached_property
    def features(self) -> Catalogue[Feature]:
        return Catalogue(srd_features.load_features())

    def adopt_catalogues(self, catalogues: dict[str, object]) -> None:
        """Use the result of `convert_catalogues`, which another process computed."""
        vars(self).update(catalogues)


COMPENDIUM = Compendium()


def convert_catalogues() -> dict[str, object]:
    # Commands read creatures and items singly, but iterate over the other kinds.
    COMPENDIUM.creatures.compress_entries()
    COMPENDIUM.items.compress_entries()
    return {kind: getattr(COMPENDIUM, kind) for kind in _KINDS}
