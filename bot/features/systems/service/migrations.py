"""Migrate sheets to the table's game system one at a time, after a GM reviews the differences."""

from copy import replace
from dataclasses import dataclass

from bot.application import character_lookup
from bot.application.authorization import require_gm
from bot.application.errors import StaleStateError
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write, read_transaction
from bot.features.characters.service import (
    CharacterViewModel,
    save_character_change,
)
from bot.features.characters.state import CharacterRevision
from rules.character.model import Character, CharacterStatus
from rules.game_system.system import GameSystem
from rules.sheet import migration
from rules.sheet.evaluator import SheetEvaluator
from rules.table.migration_target import find_migration_target
from storage.queries import characters, systems

_GM_ACTION = "move a sheet to other rules"
_DIGEST_PREFIX_LENGTH = 16
_MAX_LOGGED_CHANGES = 20


@dataclass(frozen=True, slots=True)
class MigrationViewModel:
    character: Character
    system: GameSystem
    changes: list[str]
    remaining_count: int = 0
    """The number of sheets to review after this one."""

    @property
    def digest_prefix(self) -> str:
        return self.system.digest[:_DIGEST_PREFIX_LENGTH]


@dataclass(frozen=True, slots=True)
class MigrationReview:
    """The current position of a GM's review, which replaces a stale preview."""

    next_migration: MigrationViewModel | None


async def find_migration_targets(context: TableContext) -> dict[int, GameSystem]:
    """Map the ID of each living character that can be migrated to its target system.

    Load only one sheet per system version.
    """
    table = context.table
    ids_by_digest = await systems.group_living_characters(context.tx, table.id)
    sample_ids = [character_ids[0] for character_ids in ids_by_digest.values()]
    return {
        character_id: target_system
        for sample in await characters.list_by_ids(context.tx, table.id, sample_ids)
        if (target_system := find_migration_target(table, sample.system))
        for character_id in ids_by_digest.get(sample.system.digest, ())
    }


@read_transaction
async def get_next_migration(
    context: TableContext, table_id: int, min_character_id: int
) -> MigrationViewModel | None:
    """Preview the first migratable sheet with an ID from `min_character_id`, or return None."""
    context.require_current_table(table_id, "card")
    require_gm(context, _GM_ACTION)
    return await _preview_next_migration(context, min_character_id)


@deduplicated_write
async def migrate_character(
    context: TableContext, character_revision: CharacterRevision, digest_prefix: str
) -> tuple[CharacterViewModel, MigrationViewModel]:
    """Migrate the sheet.

    Raise `StaleStateError` if `character_revision` or `digest_prefix` is not current.
    """
    character = await character_lookup.get_posted_character(context, character_revision.id)
    require_gm(context, _GM_ACTION)
    system = find_migration_target(context.table, character.system)
    if (
        system is None
        or system.digest[:_DIGEST_PREFIX_LENGTH] != digest_prefix
        or character.status is not CharacterStatus.LIVING
        or character.revision != character_revision.revision
    ):
        raise StaleStateError(
            "That sheet or the rules changed meanwhile, so nothing was moved.",
            MigrationReview(await _preview_next_migration(context, character.id)),
        )
    sheet = migration.migrate_sheet(system, character.sheet, context.roll_recorder)
    migrated_character = replace(character, system=system, posted_sheet=sheet, proposal=None)
    changes = _describe_changes(character, migrated_character.evaluator)
    context.tx.save_system(context.table.id, system)
    logged_changes = changes[:_MAX_LOGGED_CHANGES]
    if len(changes) > _MAX_LOGGED_CHANGES:
        logged_changes.append("and more")
    changes_text = "; ".join(logged_changes) or "no change"
    event_text = f"moved the sheet to the table's {system.name}: {changes_text}"
    character_view = await save_character_change(context, character, migrated_character, event_text)
    return character_view, MigrationViewModel(migrated_character, system, changes)


async def _preview_next_migration(
    context: TableContext, min_character_id: int
) -> MigrationViewModel | None:
    target_systems = await find_migration_targets(context)
    character_ids = [
        character_id for character_id in target_systems if character_id >= min_character_id
    ]
    if not character_ids:
        return None
    character = await character_lookup.get_character(context, min(character_ids))
    system = target_systems[character.id]
    changes = _describe_changes(character, migration.preview_migration(system, character.sheet))
    return MigrationViewModel(character, system, changes, len(character_ids) - 1)


def _describe_changes(character: Character, new_evaluator: SheetEvaluator) -> list[str]:
    proposal_notes = ["The change that waits for approval is dropped"] if character.proposal else []
    return migration.describe_migration(character.evaluator, new_evaluator) + proposal_notes
