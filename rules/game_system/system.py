"""A game system at run time: its parsed file, with name resolution and lookup tables."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from hashlib import sha256
from typing import Any

from rules import dice
from rules.common.errors import UserError
from rules.common.text import index_spellings, normalize_name, resolve_name
from rules.game_system.catalogue import Catalogue
from rules.game_system.compendium.catalogues import COMPENDIUM
from rules.game_system.condition_schema import DAMAGE_VARIABLE, Condition
from rules.game_system.creature_schema import Creature
from rules.game_system.entry_schema import Feature, Item, Spell
from rules.game_system.lookup import LookupTable
from rules.game_system.methods.base import ScoreConstraints
from rules.game_system.reserved_names import (
    CURRENT_PREFIX,
    LEVEL_VARIABLE,
    MODIFIER_SUFFIX,
    MODIFIER_SUFFIXES,
    OTHER_OPTION,
    RESERVED_VARIABLES,
)
from rules.game_system.schema import Resource, SystemFile


class GameSystem:
    """A loaded system file. Two instances are equal when their `source` text is equal."""

    def __init__(self, source: str, file: SystemFile) -> None:
        self.source = source
        self.file = file
        self.digest = sha256(source.encode()).hexdigest()
        self._formula_cache: dict[str, dice.Expr] = {}
        self.function_caches: dict[object, Callable[..., Any]] = {}
        """The storage of `caching.cache_per_system`."""
        # Cached because all sheets of a system call these repeatedly with the same few arguments.
        self.resolve_name = lru_cache(1024)(self._resolve_name)
        self.get_modifier = lru_cache(256)(self._compute_modifier)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, GameSystem) and other.digest == self.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __reduce__(self) -> tuple[type[GameSystem], tuple[str, SystemFile]]:
        """Pickle the system without its caches, for transfer to a worker process."""
        return GameSystem, (self.source, self.file)

    @property
    def id(self) -> str:
        return self.file.id

    @property
    def name(self) -> str:
        return self.file.name

    @property
    def max_level(self) -> int:
        return self.file.levels.max if self.file.levels else 1

    @cached_property
    def has_modifiers(self) -> bool:
        return bool(self.file.scores.modifier or self.file.scores.modifier_lookup)

    def get_short_name(self, stat: str) -> str:
        return self.file.stats[stat].short or stat

    def iter_spellings(self) -> Iterator[tuple[str, str]]:
        """Yield (spelling, name) for every stat, trait, value, resource and point type."""
        file = self.file
        for section in (file.stats, file.traits, file.values, file.resources):
            for name, entry in section.items():
                yield from ((spelling, name) for spelling in (name, *entry.aliases))
        yield from ((stat.short, name) for name, stat in file.stats.items() if stat.short)
        yield from ((name, name) for name in file.points)

    @cached_property
    def spellings(self) -> frozendict[str, str]:
        return frozendict(
            {normalize_name(spelling): name for spelling, name in self.iter_spellings()}
        )

    def filter_spellings(self, *sections: Mapping[str, object]) -> dict[str, str]:
        """Return the entries of `spellings` whose canonical name is a key in one of `sections`."""
        return {
            spelling: name
            for spelling, name in self.spellings.items()
            if any(name in section for section in sections)
        }

    def _resolve_name(self, spelling: str) -> str:
        return self.spellings.get(normalize_name(spelling)) or resolve_name(
            spelling, self.spellings, "name"
        )

    def _compute_modifier(self, score: int) -> int:
        score_rules = self.file.scores
        if score_rules.modifier:
            return dice.evaluate_formula(self.parse_formula(score_rules.modifier), lambda _: score)
        return self.apply_lookup(score_rules.modifier_lookup, score)

    def apply_lookup(self, lookup_name: str | None, key: int) -> int:
        """Return the value for `key` in the table `lookup_name`, or `key` if no table is named."""
        return int(self.lookups[normalize_name(lookup_name)](key)) if lookup_name else key

    @cached_property
    def dice_values(self) -> frozenset[str]:
        """The names of the values that hold dice instead of a number."""
        return frozenset(name for name, value in self.file.values.items() if value.show == "dice")

    def require_numeric(self, names: Iterable[str]) -> None:
        """Raise `UserError` if one of `names` holds dice."""
        if dice_names := self.dice_values.intersection(names):
            raise UserError(
                f"{min(dice_names)} holds dice, which can't be rolled here. Use a number, or a"
                " value that has no dice."
            )

    def expand_name(self, name: str) -> tuple[str, ...]:
        """Return the canonical name for `name`, or the members of the group `name`."""
        if normalize_name(name) in self.spellings:
            return (self.spellings[normalize_name(name)],)
        return self.groups.get(normalize_name(name), ())

    def expand_names(self, names: Iterable[str]) -> list[str]:
        """Apply `expand_name` to each of `names`, without duplicates."""
        return list(dict.fromkeys(member for name in names for member in self.expand_name(name)))

    @cached_property
    def items(self) -> Catalogue[Item]:
        return self._build_catalogue(self.file.items, lambda: COMPENDIUM.items)

    @cached_property
    def spells(self) -> Catalogue[Spell]:
        return self._build_catalogue(self.file.spells, lambda: COMPENDIUM.spells)

    @cached_property
    def creatures(self) -> Catalogue[Creature]:
        return self._build_catalogue(self.file.creatures, lambda: COMPENDIUM.creatures)

    @cached_property
    def conditions(self) -> Catalogue[Condition]:
        return self._build_catalogue(self.file.conditions, lambda: COMPENDIUM.conditions)

    def _build_catalogue[E](
        self, file_entries: Mapping[str, E], get_compendium_catalogue: Callable[[], Catalogue[E]]
    ) -> Catalogue[E]:
        if self.file.compendium:
            return get_compendium_catalogue().merge_entries(file_entries)
        return Catalogue(file_entries)

    def expand_conditions(self, names: Iterable[str]) -> dict[str, Condition]:
        """Return the listed conditions among `names`, and those that they include."""
        conditions, pending_names = {}, list(names)
        for name in pending_names:
            canonical_name = self.conditions.get_canonical_name(name)
            if canonical_name not in conditions and (entry := self.conditions.find_entry(name)):
                conditions[canonical_name] = entry
                pending_names.extend(entry.includes)
        return conditions

    @cached_property
    def features(self) -> Catalogue[Feature]:
        return self._build_catalogue(self.file.features, lambda: COMPENDIUM.features)

    @cached_property
    def features_by_option(self) -> frozendict[str, list[tuple[int, str]]]:
        """The sorted (level, feature name) pairs for each normalized option name."""
        grants: dict[str, list[tuple[int, str]]] = {}
        for name, feature in self.features.entries.items():
            for option, level in feature.granted_by.items():
                grants.setdefault(normalize_name(option), []).append((level, name))
        return frozendict({option: sorted(entries) for option, entries in grants.items()})

    @cached_property
    def groups(self) -> frozendict[str, tuple[str, ...]]:
        groups: dict[str, list[str]] = {}
        for name, entry in (self.file.stats | self.file.traits).items():
            if entry.group:
                groups.setdefault(normalize_name(entry.group), []).append(name)
        return frozendict({group: tuple(names) for group, names in groups.items()})

    @cached_property
    def resource_rules(self) -> frozendict[str, Resource]:
        """The rules of the resources, and of the stats that take damage."""
        stats = {name: Resource() for name, stat in self.file.stats.items() if stat.takes_damage}
        return self.file.resources | stats

    @cached_property
    def health_resource(self) -> str | None:
        """The resource that damage and healing change."""
        name = self.file.combat.health
        return self.resolve_name(name) if name else next(iter(self.file.resources), None)

    @cached_property
    def current_spellings(self) -> frozendict[str, str]:
        """Map each spelling such as "current hp" to the name of that current value."""
        return frozendict(
            {
                CURRENT_PREFIX + spelling: CURRENT_PREFIX + name
                for spelling, name in self.filter_spellings(self.resource_rules).items()
                if CURRENT_PREFIX + spelling not in self.spellings
            }
        )

    @cached_property
    def multiclass_label(self) -> str | None:
        return next((label for label, entry in self.file.details.items() if entry.multiclass), None)

    @cached_property
    def level_variables(self) -> frozendict[str, str]:
        """Map each variable such as "Wizard level" to its option of the multiclass detail."""
        if self.multiclass_label is None:
            return frozendict()
        detail = self.file.details[self.multiclass_label]
        names = [*detail.options, *[OTHER_OPTION] * detail.other]
        return frozendict({f"{name} {LEVEL_VARIABLE}": name for name in names})

    @cached_property
    def score_constraints(self) -> ScoreConstraints:
        scores = self.file.scores
        caps = [cap for cap in (scores.max, scores.first_level_max) if cap is not None]
        stats = self.file.stats
        return ScoreConstraints(
            tuple(stats),
            frozendict(self.filter_spellings(stats)),
            scores.min,
            min(caps, default=None),
        )

    @cached_property
    def lookups(self) -> frozendict[str, LookupTable[int | str]]:
        return frozendict(
            {normalize_name(name): LookupTable(rows) for name, rows in self.file.lookups.items()}
        )

    @cached_property
    def formula_names(self) -> dice.NameIndex:
        modifiers = {
            spelling + suffix: stat + MODIFIER_SUFFIX
            for spelling, stat in self.score_constraints.spellings.items()
            for suffix in MODIFIER_SUFFIXES
        }
        reserved_names = index_spellings((*RESERVED_VARIABLES, *self.level_variables))
        # An unlimited resource has no maximum, so its name alone means the current value.
        unlimited_names = {
            spelling: CURRENT_PREFIX + name
            for spelling, name in self.filter_spellings(self.file.resources).items()
            if self.file.resources[name].unlimited
        }
        return dice.NameIndex(
            self.spellings | self.current_spellings | unlimited_names | modifiers | reserved_names
        )

    def parse_formula(self, text: str) -> dice.Expr:
        """Parse `text` as a formula of this system's file, caching the result."""
        if text not in self._formula_cache:
            self._formula_cache[text] = dice.parse_formula(text, self.formula_names)
        return self._formula_cache[text]

    def parse_damage_formula(self, text: str) -> dice.Expr:
        """Parse `text` as a formula that can also read `damage`."""
        names = self.formula_names.merge_aliases({DAMAGE_VARIABLE: DAMAGE_VARIABLE})
        return dice.parse_formula(text, names)
