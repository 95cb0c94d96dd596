"""Convert the SRD 5.1's class features, racial traits and feats into system entries."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

lazy from dnd5e_db.srd import SRD

from rules.game_system.compendium.srd import join_paragraphs, open_database
from rules.game_system.entry_schema import Feature

_TIER_PATTERN = re.compile(r" \(.*\)$")
"""The suffix of a feature that is recorded again each time it improves, as in "(d8)"."""
_PLACEHOLDER_SUFFIX = " feature"
_STYLE_PREFIX = "Fighting Style: "


class _Grant(NamedTuple):
    name: str
    text: str
    option: str
    """Empty for a feature that a player must choose."""
    level: int = 1


def load_features() -> frozendict[str, Feature]:
    """Return the features. One whose text differs between options has an entry for each."""
    grants_by_name: defaultdict[str, dict[str, _Grant]] = defaultdict(dict)
    with open_database() as database:
        for grant in (*_iter_class_grants(database), *_iter_origin_grants(database)):
            grants_by_name[grant.name].setdefault(grant.option, grant)
    features = {}
    for name, grants in grants_by_name.items():
        texts = {grant.text for grant in grants.values()}
        if len(texts) == 1:
            levels = {option: grant.level for option, grant in grants.items() if option}
            features[name] = Feature(text=texts.pop(), granted_by=frozendict(levels))
            continue
        for option, grant in grants.items():
            features[f"{name} ({option})"] = Feature(
                text=grant.text, granted_by=frozendict({option: grant.level})
            )
    return frozendict(features)


def _iter_class_grants(database: SRD) -> Iterator[_Grant]:
    for record in sorted(database.features, key=lambda record: record.level):
        name, text = _TIER_PATTERN.sub("", record.name), join_paragraphs(record.desc)
        if name.startswith(_STYLE_PREFIX):
            yield _Grant(name, text, name.removeprefix(_STYLE_PREFIX))
        elif not name.endswith(_PLACEHOLDER_SUFFIX):
            source = None if record.parent else record.subclass or record.class_
            yield _Grant(name, text, source.name if source else "", record.level)
    for subclass in database.subclasses:
        yield _Grant(
            f"{subclass.subclass_flavor}: {subclass.name}",
            join_paragraphs(subclass.desc),
            subclass.name,
        )


def _iter_origin_grants(database: SRD) -> Iterator[_Grant]:
    subraces = {record.race.name: record.name for record in database.subraces}
    for trait in database.traits:
        for race in () if trait.parent else (*trait.races, *trait.subraces):
            yield _Grant(
                trait.name, join_paragraphs(trait.desc), subraces.get(race.name, race.name)
            )
    for background in database.backgrounds:
        if feature := background.feature:
            yield _Grant(feature.name, join_paragraphs(feature.desc), background.name)
    for feat in database.feats:
        yield _Grant(feat.name, join_paragraphs(feat.desc), "")
