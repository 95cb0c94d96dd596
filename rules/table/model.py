"""The table model: one campaign's GMs, channels, house rules and events."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime

from rules.game_system.loader import load_bundled_systems
from rules.game_system.methods import AnyMethod
from rules.game_system.system import GameSystem
from rules.rolls.hash_chain import Period

DEFAULT_TABLE_NAME = "Main table"


@dataclass(frozen=True, slots=True)
class HouseRules:
    game: str | None = None
    barred_methods: dict[str, tuple[str, ...]] = field(default_factory=dict)
    extra_methods: dict[str, dict[str, AnyMethod]] = field(default_factory=dict)
    """Keyed by game ID, like `barred_methods`.

    Only the entry for `game` applies; the others are retained.
    """
    swaps: int = 2
    automatic_d6: bool = False
    reroll_under: int | None = None
    sign_off: bool = False
    characters: int = 1
    starting_level: int = 1
    player_role: int | None = None
    request_channel: int | None = None


@dataclass(frozen=True, slots=True)
class Settings:
    name: str = DEFAULT_TABLE_NAME
    channels: tuple[int, ...] = ()
    """IDs of linked channels and categories. The default table also covers unlinked channels."""
    gm_users: tuple[int, ...] = ()
    gm_roles: tuple[int, ...] = ()
    house: HouseRules = field(default_factory=HouseRules)
    revision: int = 0
    is_imported: bool = False
    """Whether the table was loaded from an archive, which can be edited."""

    @property
    def has_named_gms(self) -> bool:
        return bool(self.gm_users or self.gm_roles)


@dataclass(frozen=True, slots=True)
class Table:
    id: int
    """Equal to `scope_id` for the default table."""
    scope_id: int
    """The id of the table's owner, such as a guild. Writes within one scope are serialized."""
    period: Period
    settings: Settings = field(default_factory=Settings)
    upload: GameSystem | None = None
    event_count: int = 0

    @property
    def house_rules(self) -> HouseRules:
        return self.settings.house

    @property
    def is_default(self) -> bool:
        return self.id == self.scope_id

    @property
    def is_personal(self) -> bool:
        """Whether a user owns the table. That user is always its GM."""
        return self.scope_id in self.settings.gm_users

    def is_gm(self, user_id: int, roles: Collection[int], *, manages_server: bool) -> bool:
        settings = self.settings
        if not settings.has_named_gms:
            return manages_server
        return user_id in settings.gm_users or any(role in roles for role in settings.gm_roles)

    @property
    def available_systems(self) -> frozendict[str, GameSystem]:
        """Every system that the table can use, by ID.

        An upload replaces the bundled system with the same ID.
        """
        return load_bundled_systems() | ({self.upload.id: self.upload} if self.upload else {})

    @property
    def fixed_game(self) -> GameSystem | None:
        """The game that the table requires, or None if players choose their own."""
        return self.available_systems.get(self.house_rules.game or "")

    @property
    def allowed_games(self) -> frozendict[str, GameSystem]:
        """The games that a player may choose."""
        game = self.fixed_game
        return frozendict({game.id: game}) if game else self.available_systems

    def get_extra_methods(self, system: GameSystem) -> dict[str, AnyMethod]:
        """Return the methods added in the settings, except any that a later upload invalidated."""
        extra_methods = (
            self.house_rules.extra_methods.get(system.id, {})
            if system.id == self.house_rules.game
            else {}
        )
        return {
            key: method
            for key, method in extra_methods.items()
            if method.is_compatible(system.score_constraints)
        }

    def get_all_methods(self, system: GameSystem) -> dict[str, AnyMethod]:
        return {**system.file.methods, **self.get_extra_methods(system)}

    def get_allowed_methods(self, system: GameSystem) -> dict[str, AnyMethod]:
        """Return the methods that a player may choose.

        If all are barred, as after an upload, return all.
        """
        house_rules, methods = self.house_rules, self.get_all_methods(system)
        barred_keys = (
            house_rules.barred_methods.get(system.id, ()) if system.id == house_rules.game else ()
        )
        return {key: method for key, method in methods.items() if key not in barred_keys} or methods


@dataclass(frozen=True, slots=True)
class Event:
    """An entry in a table's event log, which excludes rolls.

    `text` and `reason` are plain text, not Markdown.
    """

    table_id: int
    number: int
    character_id: int | None
    actor_id: int | None
    at: datetime
    text: str
    reason: str = ""
