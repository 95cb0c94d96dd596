"""The keys that the character file and the table archive export.

A stored field is exported only if it is declared here, under its stored key. Adding a field to a
dataclass therefore changes no format.
"""

from typing import Any, NotRequired, TypedDict

from rules.common.serialization import get_type_adapter, to_json_value


class ExportedBonus(TypedDict):
    target: str
    amount: str
    per_level: str
    stat: str


class ExportedProfile(TypedDict):
    name: str
    details: dict[str, str]
    other_names: dict[str, str]
    picks: dict[str, list[str]]
    bonuses: list[ExportedBonus]
    level_options: dict[str, str]


class ExportedItemStack(TypedDict):
    quantity: int


class ExportedCounter(TypedDict):
    maximum: str
    initial: int | None
    reset: str


class ExportedCondition(TypedDict):
    rounds: int | None
    subject: str


class ExportedDeathSaves(TypedDict):
    successes: int
    failures: int


class ExportedAction(TypedDict):
    attack: str
    damage: str
    healing: str
    save: str
    condition: str
    cost: str
    rounds: int | None
    tags: list[str]


class ExportedSheet(TypedDict):
    profile: ExportedProfile
    scores: dict[str, int]
    level: int
    fixed: dict[str, int]
    placed: dict[str, dict[str, int]]
    adjusted: dict[str, int]
    set_values: dict[str, int]
    ranks: dict[str, str]
    spent: dict[str, int]
    items: dict[str, ExportedItemStack]
    equipped: dict[str, str]
    spells: dict[str, bool]
    current: dict[str, int]
    counters: dict[str, ExportedCounter]
    conditions: dict[str, ExportedCondition]
    death_saves: ExportedDeathSaves
    actions: dict[str, ExportedAction]
    adjustment_formulas: dict[str, dict[str, int]]


class ExportedMethod(TypedDict):
    """A score generation method. `kind` determines which optional keys are present."""

    house: str
    name: str
    hint: str
    kind: str
    scores: NotRequired[list[int]]
    points: NotRequired[int]
    costs: NotRequired[dict[str, int]]
    count: NotRequired[int]
    sides: NotRequired[int]
    rerolls: NotRequired[bool]
    dice: NotRequired[str]
    dice_for: NotRequired[dict[str, str]]
    assign: NotRequired[bool]


class ExportedScoreRoll(TypedDict):
    total: int
    kept: list[int]
    dropped: list[int]


class ExportedScores(TypedDict):
    thrown: list[ExportedScoreRoll]
    placed: dict[str, int]


class ExportedRollReference(TypedDict):
    number: int
    fingerprint: str


class ExportedAttempt(TypedDict):
    label: str
    totals: list[int]


class ExportedGrant(TypedDict):
    id: int
    kind: str
    gm_id: int | None
    amount: int
    used: int
    lapsed: bool


class ExportedDraft(TypedDict):
    method: ExportedMethod | None
    level: int
    profile: ExportedProfile
    scores: ExportedScores | None
    last_roll: ExportedRollReference | None
    dice_final: bool
    scores_kept: bool
    swaps: list[list[str]]
    attempts: list[ExportedAttempt]
    grants: list[ExportedGrant]
    imported: ExportedSheet | None
    to_check: list[str]
    approved: list[str]
    approved_by: int | None


class ExportedRequestSnapshot(TypedDict):
    heading: str
    rulings: list[str]
    scores: list[list[str | int]]
    dice: list[int]
    share_below: float | None
    share_above: float | None
    attempts: list[ExportedAttempt]
    typed: list[str]
    to_check: list[str]
    facts: list[str]
    advice: str


class ExportedDecision(TypedDict):
    ruling: str
    gm_id: int
    note: str
    approved_numbers: bool
    is_final: bool


class ExportedMessageReference(TypedDict):
    channel_id: int
    message_id: int


class ExportedRequest(TypedDict):
    id: int
    topic: str
    showing: ExportedRequestSnapshot
    revision: int
    note: str
    decision: ExportedDecision | None
    withdrawn: bool
    unasked: bool
    card: ExportedMessageReference | None


class ExportedCharacter(TypedDict):
    id: int
    name: str
    player_id: int
    player_name: str
    ordinal: int
    status: str
    active: bool
    draft: ExportedDraft
    proposal: ExportedProfile | None
    restart: ExportedGrant | None
    requests: list[ExportedRequest]
    game: str


class ExportedHouseRules(TypedDict):
    game: str | None
    barred_methods: dict[str, list[str]]
    extra_methods: dict[str, dict[str, ExportedMethod]]
    swaps: int
    automatic_d6: bool
    reroll_under: int | None
    sign_off: bool
    characters: int
    starting_level: int
    player_role: int | None
    request_channel: int | None


class ExportedSettings(TypedDict):
    name: str
    channels: list[int]
    gm_users: list[int]
    gm_roles: list[int]
    house: ExportedHouseRules
    revision: int


class ExportedTable(TypedDict):
    id: int
    server: int
    exported_at: str
    settings: ExportedSettings
    rolls: int


class ExportedEvent(TypedDict):
    table_id: int
    number: int
    character_id: int | None
    actor_id: int | None
    at: str
    text: str
    reason: str


def export_value(export_model: type, value: object) -> dict[str, Any]:
    """Return `value` as JSON-compatible data with exactly the keys of `export_model`."""
    exported: dict[str, Any] = get_type_adapter(export_model).validate_python(to_json_value(value))
    return exported
