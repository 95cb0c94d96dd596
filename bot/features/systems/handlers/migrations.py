"""Handlers for reviewing and applying sheet migrations."""

from bot.features.characters.handlers import update_request_cards
from bot.features.characters.state import CharacterRevision
from bot.features.systems import routes
from bot.features.systems.cards.migrations import build_migration_announcement, build_migration_card
from bot.features.systems.handlers.uploads import ANNOUNCEMENT_FAILURE_HINT
from bot.features.systems.service import migrations as migrations_service
from bot.features.systems.service.migrations import MigrationReview
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import handle_component, handle_stale_state


@handle_component(routes.SHOW_NEXT_MIGRATION)
async def show_next_migration(
    context: InteractionContext, table_id: int, min_character_id: int, page_index: int
) -> None:
    view = await migrations_service.get_next_migration(context.caller, table_id, min_character_id)
    await context.update_or_send_ephemeral(build_migration_card(view, page_index))


@handle_stale_state(MigrationReview)
async def show_current_migration(
    context: InteractionContext, review: MigrationReview, notice: str
) -> None:
    await context.update_or_send_ephemeral(
        build_migration_card(review.next_migration, notice=notice)
    )


@handle_component(routes.APPLY_MIGRATION)
async def handle_migrate_button(
    context: InteractionContext,
    table_id: int,
    character_revision: CharacterRevision,
    digest_prefix: str,
) -> None:
    character_view, completed_migration = await migrations_service.migrate_character(
        context.caller, character_revision, digest_prefix
    )
    next_migration = await migrations_service.get_next_migration(
        context.caller, table_id, character_revision.id
    )
    notice = f"{completed_migration.character.name} is moved."
    await context.update_or_send_ephemeral(build_migration_card(next_migration, notice=notice))
    await context.send_public(
        build_migration_announcement(context.caller.user_id, completed_migration),
        failure_advice=ANNOUNCEMENT_FAILURE_HINT,
    )
    await update_request_cards(context, character_view)
