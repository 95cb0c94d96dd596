"""Switch, retire and delete characters, and discard drafts."""

from copy import replace

from bot.application import authorization, character_lookup
from bot.application.errors import NotFoundError
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write, read_transaction
from bot.features.characters.service import (
    CharacterViewModel,
    build_view_model,
    get_creation_options,
    save_character,
    save_character_change,
)
from rules.character.grant import Grant
from rules.character.model import Character, CharacterStatus
from rules.common.errors import UserError
from rules.creation.replacement import has_play_state
from rules.game_system.ruling import Ruling
from rules.sheet.model import Profile
from storage.queries import characters


@deduplicated_write
async def switch_character(context: TableContext, character_name: str) -> CharacterViewModel:
    character = await character_lookup.resolve_playable_character(context, character_name)
    for other_character in await characters.list_by_player(
        context.tx, context.table.id, character.player_id
    ):
        if other_character.active and other_character.id != character.id:
            save_character(context, replace(other_character, active=False))
    subject_text = (
        "You are" if character.player_id == context.user_id else f"{character.player_name} is"
    )
    notice = f"{subject_text} now playing {character.name}."
    return await save_character_change(
        context, character, replace(character, active=True), notice=notice
    )


@read_transaction
async def find_controlled_character(
    context: TableContext, character_name: str | None
) -> CharacterViewModel:
    """Resolve `character_name` to a character. The caller must be its owner or a GM."""
    character = await character_lookup.resolve_character(context, character_name)
    authorization.require_owner_or_gm(context, character)
    return await build_view_model(context, character)


@read_transaction
async def find_playable_character(
    context: TableContext, character_name: str | None
) -> CharacterViewModel:
    character = await character_lookup.resolve_playable_character(context, character_name)
    return await build_view_model(context, character)


@deduplicated_write
async def retire_character(context: TableContext, character_id: int) -> CharacterViewModel:
    character = await character_lookup.get_posted_character(context, character_id)
    authorization.require_playable_character(context, character)
    retired_character = replace(character, status=CharacterStatus.RETIRED)
    return await _remove_from_play(context, character, retired_character, "retired the character")


@deduplicated_write
async def delete_character(context: TableContext, character_id: int) -> CharacterViewModel:
    character = await character_lookup.get_posted_character(context, character_id)
    authorization.require_owner_or_gm(context, character)
    return await _remove_from_play(
        context, character, _clear_character_data(character), f"deleted {character.name}"
    )


@read_transaction
async def get_discardable_draft(context: TableContext, character_id: int) -> Character:
    return await _load_discardable_draft(context, character_id)


@deduplicated_write
async def discard_draft(context: TableContext, character_id: int) -> CharacterViewModel:
    character = await _load_discardable_draft(context, character_id)
    return await _remove_from_play(
        context, character, _clear_character_data(character), "discarded the draft"
    )


@deduplicated_write
async def grant_own_restart(context: TableContext, character_id: int) -> CharacterViewModel:
    """Grant the calling GM a restart without a request. The next sheet names the granting GM."""
    character = await character_lookup.get_character(context, character_id)
    authorization.require_owner(context, character)
    authorization.require_gm(context, "allow a restart")
    if character.status is CharacterStatus.DRAFT or not character.counts_toward_limit:
        raise UserError("That restart is already allowed. Use /roll-stats.")
    updated_character = replace(character, restart=_create_restart_grant(context))
    view_model = await save_character_change(
        context, character, updated_character, "allowed a restart"
    )
    return replace(view_model, creation_options=await get_creation_options(context))


async def activate_successor(context: TableContext, character: Character) -> None:
    """If the departing `character` is active, activate its player's last other living character."""
    if not character.active:
        return
    for candidate in reversed(
        await characters.list_by_player(context.tx, context.table.id, character.player_id)
    ):
        if candidate.status is CharacterStatus.LIVING and candidate.id != character.id:
            save_character(context, replace(candidate, active=True))
            return


async def _load_discardable_draft(context: TableContext, character_id: int) -> Character:
    character = await character_lookup.get_character(context, character_id)
    authorization.require_gm(context, "discard a draft")
    if character.status is not CharacterStatus.DRAFT:
        raise NotFoundError("draft")
    return character


def _clear_character_data(character: Character) -> Character:
    draft = replace(
        character.draft,
        profile=Profile(),
        imported_sheet=None,
        import_warnings=(),
        approved_values=(),
    )
    return replace(character, status=CharacterStatus.DELETED, posted_sheet=None, draft=draft)


def _create_restart_grant(context: TableContext) -> Grant:
    return Grant(context.caller.interaction_id, Ruling.RESTART, context.user_id)


async def _remove_from_play(
    context: TableContext, before: Character, after: Character, event_text: str
) -> CharacterViewModel:
    is_living = before.status is CharacterStatus.LIVING
    was_played = before.was_played or (is_living and has_play_state(before))
    after = replace(after, active=False, proposal=None, was_played=was_played)
    if context.is_gm and after.counts_toward_limit:
        after = replace(after, restart=_create_restart_grant(context))
    await activate_successor(context, before)
    return await save_character_change(context, before, after, event_text)
