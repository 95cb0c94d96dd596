"""The schema of a system file. docs/system-reference.md describes each key."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from rules.game_system.action_schema import Actions, ActionSource, CombatRules
from rules.game_system.check_schema import CheckRule, NamedCheckRule
from rules.game_system.condition_schema import ConcentrationRules, Conditions, DyingRules
from rules.game_system.creature_schema import Creature
from rules.game_system.entry_schema import (
    MAX_ENTRIES,
    EntryName,
    Feature,
    InventoryRules,
    Item,
    Kit,
    Spell,
    SpellcastingRules,
)
from rules.game_system.field_types import (
    Formula,
    Hint,
    Key,
    LookupResult,
    Name,
    Number,
    Paragraph,
    Section,
)
from rules.game_system.methods import AnyMethod
from rules.game_system.random_tables import RandomTable
from rules.game_system.reserved_names import OTHER_OPTION

MAX_LEVEL = 100
MAX_RESOURCES = 100

Bonuses = Annotated[frozendict[Name, Formula], Field(max_length=40)]
Aliases = Annotated[tuple[Name, ...], Field(max_length=5)]


class ScoreRules(Section):
    min: Number | None = None
    max: Number | None = None
    first_level_max: Number | None = None
    modifier: Formula = ""
    modifier_lookup: Name | None = None
    trained: Formula = "0"


class Stat(Section):
    short: Annotated[str, Field(max_length=6)] = ""
    aliases: Aliases = ()
    group: Name | None = None
    hint: Hint = ""
    takes_damage: bool = False


class DerivedValue(Section):
    aliases: Aliases = ()
    formula: Formula = ""
    lookup: Name | None = None


class Trait(DerivedValue):
    """A derived value that can be rolled as a check."""

    stat: Name | None = None
    group: Name | None = None


class Value(DerivedValue):
    """A derived value that cannot be rolled as a check."""

    unit: Annotated[str, Field(max_length=12)] = ""
    show: Literal["number", "signed", "adjustment", "hidden", "dice"] = "number"
    cases: Annotated[frozendict[Formula, Formula], Field(max_length=10)] = frozendict()
    """The formula of the first predicate that holds replaces `formula`."""
    show_when: Formula = ""
    """A predicate that must hold for the sheet to display the value."""
    settable: bool = False


class Growth(Section):
    start: Formula = ""
    per_level: Formula = ""


class Resource(Growth):
    aliases: Aliases = ()
    formula: Formula = ""
    fixed_start: bool = False
    min: Annotated[Number, Field(le=0)] = 0
    lookup: Name | None = None
    initial: Formula = ""
    """The value at creation and after a reset. Empty means the maximum."""
    unlimited: bool = False
    """Whether it has no maximum. `start` and bonuses then add to the initial value."""
    absorbs_for: Name | None = None
    overflows_to: Name | None = None
    """The resource or stat that takes the part of a loss below `min`."""
    keep_highest: bool = False
    """Whether a gain replaces a lower value instead of adding to it."""
    checkable: bool = False
    group: Name | None = None
    short: Annotated[str, Field(max_length=12)] = ""
    """The label under the heading of `group`."""

    @property
    def starts_full(self) -> bool:
        return not (self.initial or self.unlimited)


class Points(Growth):
    spend_on: Literal["stats", "traits"]
    among: Annotated[tuple[Name, ...], Field(max_length=40)] = ()
    """The names or groups that accept these points. Empty means all of `spend_on`."""
    only_trained: bool = False
    step: Annotated[Number, Field(ge=1, le=100)] = 1
    """What one point adds."""
    max_each: Formula = ""
    """The most points of this type that one stat or trait can hold."""
    max_value: Formula = ""
    """The value above which these points cannot raise a stat or trait."""


class Pick(Section):
    """An additional choice: stats or traits to improve, or plain names such as languages."""

    count: Annotated[Formula, Field(min_length=1)]
    among: Annotated[tuple[Name, ...], Field(max_length=25)] = ()
    names: Annotated[tuple[Name, ...], Field(max_length=25)] = ()
    options: Annotated[frozendict[Name, Option], Field(max_length=25)] = frozendict()
    """Choices with effects of their own, such as subclasses."""
    optional: bool = False
    multiclass_count: Annotated[int, Field(strict=True, ge=0, le=25)] | None = None
    """Replaces `count` if the pick's option was taken after level 1."""
    bonus: Number | None = None
    """Added to each selected name."""
    rank: Name | None = None
    only_trained: bool = False
    level: Annotated[int, Field(ge=1, le=MAX_LEVEL)] = 1
    """The level from which the pick is offered."""

    @property
    def gives_training(self) -> bool:
        return self.bonus is None and not (self.rank or self.names or self.options)

    @property
    def fixed_count(self) -> int | None:
        return int(self.count) if self.count.removeprefix("-").isdecimal() else None


Picks = Annotated[frozendict[Name, Pick], Field(max_length=12)]
RankGrants = Annotated[
    frozendict[Name, Annotated[tuple[Name, ...], Field(max_length=40)]], Field(max_length=10)
]


class Option(ActionSource):
    hint: Hint = ""
    note: Paragraph = ""
    bonuses: Bonuses = frozendict()
    trained: Annotated[tuple[Name, ...], Field(max_length=40)] = ()
    resources: Annotated[frozendict[Name, Growth], Field(max_length=40)] = frozendict()
    at_level: frozendict[Annotated[int, Field(ge=2, le=MAX_LEVEL)], Bonuses] = frozendict()
    picks: Picks = frozendict()
    ranks: RankGrants = frozendict()
    ranks_at_level: frozendict[Annotated[int, Field(ge=2, le=MAX_LEVEL)], RankGrants] = frozendict()
    requires: Formula = ""
    """A predicate that a character must satisfy to select the option."""
    multiclass_requires: Formula = ""
    """A predicate that a character must satisfy to combine the option with another."""
    replaces: Annotated[frozendict[Name, Formula], Field(max_length=10)] = frozendict()
    """Used instead of a value's own formula, unless an equipped item replaces that."""
    kit: Kit = frozendict()

    @property
    def affects_values(self) -> bool:
        """Whether selecting the option on a posted sheet changes a number or an action."""
        inert_keys = {"house", "hint", "note", "requires", "multiclass_requires", "kit"}
        return any(getattr(self, key) for key in self.model_fields_set - inert_keys)


Pick.model_rebuild()  # `Pick` and `Option` refer to each other.


def _expand_option_names(value: object) -> object:
    """Convert a list of names to options without effects."""
    if isinstance(value, list) and all(isinstance(name, str) for name in value):
        return {name: {} for name in value}
    return value


class Detail(Section):
    ask: Literal["first", "card", "form", "extra"] = "form"
    required: bool = False
    long: bool = False
    hint: Hint = ""
    options: Annotated[
        frozendict[Name, Option], Field(max_length=200), BeforeValidator(_expand_option_names)
    ] = frozendict()
    other: bool = False
    random: Name | None = None
    """The random table that gives the answer, which the player then cannot change."""
    other_option: Option | None = None
    """The effects of answering "Other"."""
    multiclass: bool = False
    """Whether each level can be taken in a different option."""

    def find_option(self, name: str) -> Option | None:
        return self.other_option if name == OTHER_OPTION else self.options.get(name)


class CreationRules(Section):
    form_first: bool = False
    picks: Picks = frozendict()
    typed_bonuses: Paragraph = ""
    """The prompt for player-entered bonuses. Empty if the file defines every bonus."""
    advice: Paragraph = ""
    """Shown to the GM on a request card."""


class InitiativeRule(Section):
    check: Name | None = None
    roll: Formula = ""
    order: Literal["highest first", "lowest first"] = "highest first"
    by: Literal["combatant", "side"] = "combatant"
    when: Literal["once", "each round"] = "once"


class Rest(Section):
    recover: Annotated[frozendict[Name, Formula], Field(max_length=MAX_RESOURCES)] = frozendict()
    """`all`, `per level` or a formula, for each resource or group."""
    reduce: Annotated[frozendict[Name, Formula], Field(max_length=MAX_RESOURCES)] = frozendict()
    reset: Annotated[tuple[Name, ...], Field(max_length=MAX_RESOURCES)] = ()
    includes: Name | None = None
    recover_shared: Annotated[frozendict[Name, Formula], Field(max_length=10)] = frozendict()
    """For each group, one amount that refills its members in file order."""
    spend: Annotated[
        frozendict[Name, Annotated[frozendict[Name, Formula], Field(min_length=1, max_length=5)]],
        Field(max_length=10),
    ] = frozendict()
    """For each resource that players may spend from the rest's card, what one unit recovers."""

    @property
    def is_empty(self) -> bool:
        return not any(
            (self.recover, self.reduce, self.reset, self.includes, self.recover_shared, self.spend)
        )


class Levels(Section):
    max: Annotated[int, Field(ge=1, le=MAX_LEVEL)] = MAX_LEVEL


class SystemFile(Section):
    format: Literal[1, 2]
    id: Key
    name: Name
    summary: Hint = ""
    credit: Paragraph = ""
    scores: ScoreRules = ScoreRules()
    stats: Annotated[frozendict[Name, Stat], Field(min_length=1, max_length=20)]
    methods: Annotated[frozendict[Key, AnyMethod], Field(min_length=1, max_length=8)]
    creation: CreationRules = CreationRules()
    details: Annotated[frozendict[Name, Detail], Field(max_length=20)] = frozendict()
    traits: Annotated[frozendict[Name, Trait], Field(max_length=200)] = frozendict()
    values: Annotated[frozendict[Name, Value], Field(max_length=100)] = frozendict()
    resources: Annotated[frozendict[Name, Resource], Field(max_length=MAX_RESOURCES)] = frozendict()
    points: Annotated[frozendict[Name, Points], Field(max_length=4)] = frozendict()
    lookups: Annotated[
        frozendict[
            Name, Annotated[frozendict[str, LookupResult], Field(min_length=1, max_length=200)]
        ],
        Field(max_length=60),
    ] = frozendict()
    compendium: Literal["srd-5.1"] | None = None
    inventory: InventoryRules = InventoryRules()
    items: Annotated[frozendict[EntryName, Item], Field(max_length=MAX_ENTRIES)] = frozendict()
    spellcasting: SpellcastingRules = SpellcastingRules()
    spells: Annotated[frozendict[EntryName, Spell], Field(max_length=MAX_ENTRIES)] = frozendict()
    conditions: Conditions = frozendict()
    dying: DyingRules | None = None
    concentration: ConcentrationRules | None = None
    actions: Actions = frozendict()
    features: Annotated[frozendict[EntryName, Feature], Field(max_length=MAX_ENTRIES)] = (
        frozendict()
    )
    levels: Levels | None = None
    ranks: Annotated[frozendict[Name, Formula], Field(max_length=10)] = frozendict()
    random: Annotated[frozendict[Name, RandomTable], Field(max_length=50)] = frozendict()
    check: CheckRule = CheckRule()
    checks: Annotated[frozendict[Name, NamedCheckRule], Field(max_length=20)] = frozendict()
    initiative: InitiativeRule = InitiativeRule()
    combat: CombatRules = CombatRules()
    creatures: Annotated[frozendict[EntryName, Creature], Field(max_length=MAX_ENTRIES)] = (
        frozendict()
    )
    rests: Annotated[frozendict[Name, Rest], Field(max_length=10)] = frozendict()
