"""Start a draft or resume the open one."""

from copy import replace
from dataclasses import dataclass

from bot.application import authorization, character_lookup
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write, read_transaction
from bot.features.characters.service import (
    CharacterViewModel,
    CreationOptions,
    get_creation_options,
    save_character_change,
)
from bot.features.characters.sheets.service.display import build_resume_view
from bot.features.characters.sheets.service.erased_count import get_erased_count
from rules.character.draft import Draft, DraftStage
from rules.character.model import Character, find_blocking_character
from rules.common.errors import UserError
from rules.common.text import normalize_name, resolve_name
from rules.creation import grants, replacement, steps
from rules.game_system.system import GameSystem
from rules.sheet.model import Profile
from storage.queries import characters

MAX_CHARACTERS_PER_TABLE = 500
"""Includes drafts and retired characters."""


@dataclass(frozen=True, slots=True)
class OptionsViewModel:
    creation_options: CreationOptions
    replaced_names: list[str]
    """The names of the characters that the new one retires."""


@deduplicated_write
async def start_draft(
    context: TableContext, system_name: str | None, method_name: str | None
) -> CharacterViewModel | OptionsViewModel:
    """Start a draft, or return the view of the open draft or of the character that blocks creation.

    Return the matching options instead if `system_name` and `method_name` leave more than one.
    """
    draft = context.draft_character
    if draft and draft.stage is not DraftStage.METHOD:
        notice = "You already have a draft, so here it is." if system_name or method_name else ""
        if notice and not draft.draft.has_rolled:
            notice += " Start over lets you choose again."
        return await build_resume_view(context, draft, notice)
    authorization.require_player(context)
    player_characters = await characters.list_by_player(
        context.tx, context.table.id, context.user_id
    )
    house_rules = context.table.house_rules
    blocking_character = find_blocking_character(player_characters, house_rules.characters)
    if blocking_character and not draft:
        return await build_resume_view(context, blocking_character)
    creation_options = _filter_options(
        await get_creation_options(context), system_name, method_name
    )
    [(system, methods), *other_options] = creation_options
    replaced_characters = replacement.list_replaced_characters(
        player_characters, house_rules.characters
    )
    # Dice that retire a character are rolled only on the player's explicit choice of method.
    if other_options or len(methods) > 1 or (replaced_characters and not method_name):
        names = [character.name for character in replaced_characters]
        return OptionsViewModel(creation_options, names)
    character = draft or await create_character(context, system, player_characters)
    profile = character.draft.profile
    if character.system != system:
        profile = Profile(name=profile.name)
    [selected_method] = methods.values()
    started_draft = replace(character.draft, profile=profile)
    started_draft = steps.select_method(
        system, started_draft, selected_method, house_rules.starting_level, context.roll_recorder
    )
    started_draft = grants.add_automatic_grants(
        started_draft, house_rules, context.caller.interaction_id
    )
    context.tx.save_system(context.table.id, system)
    after = replace(character, system=system, draft=started_draft)
    return await save_character_change(
        context, character, after, f"began: {system.name}, {selected_method.name}"
    )


async def create_character(
    context: TableContext, system: GameSystem, player_characters: list[Character]
) -> Character:
    """Return a character with an empty draft, for a player below the character limit.

    It takes the first unused restart grant among `player_characters`, which saving it consumes.
    """
    character_counts = await characters.count_by_game(context.tx, context.table.id)
    if sum(character_counts.values()) >= MAX_CHARACTERS_PER_TABLE:
        raise UserError(
            f"A table holds {MAX_CHARACTERS_PER_TABLE} characters. Ask the GM to delete old ones."
        )
    draft = Draft()
    for previous_character in player_characters:
        if previous_character.restart and previous_character.restart.is_unused:
            used_grant = replace(previous_character.restart, use_count=1)
            draft = Draft(grants=(used_grant,))
            break
    if erased_count := await get_erased_count(context):
        draft = replace(
            draft,
            erasure_count=erased_count.count,
            follows_unrolled_erasure=erased_count.includes_unrolled,
        )
    caller = context.caller
    last_ordinal = max((character.ordinal for character in player_characters), default=0)
    return Character(
        id=caller.interaction_id,
        table_id=context.table.id,
        player_id=caller.user_id,
        player_name=caller.display_name,
        channel_id=caller.channel_hierarchy_ids[0],
        ordinal=last_ordinal + 1,
        system=system,
        draft=draft,
        origin_channel_ids=caller.channel_hierarchy_ids,
    )


async def load_characters_for_import(context: TableContext) -> list[Character]:
    """Return the caller's characters, or raise `UserError` if the caller cannot start a draft."""
    authorization.require_player(context)
    draft = context.draft_character
    if draft and draft.stage is not DraftStage.METHOD:
        button_label = "Ask GM for a restart" if draft.draft.has_rolled else "Start over"
        raise UserError(
            f"You have a draft open. Use /roll-stats, then {button_label}, and bring the"
            " character in after that."
        )
    player_characters = await characters.list_by_player(
        context.tx, context.table.id, context.user_id
    )
    if not draft and find_blocking_character(
        player_characters, context.table.house_rules.characters
    ):
        raise UserError(
            "You have no free place for a character at this table. Use /roll-stats to ask the GM"
            " for a restart, and bring the character in after that."
        )
    return player_characters


def _filter_options(
    creation_options: CreationOptions, system_name: str | None, method_name: str | None
) -> CreationOptions:
    if system_name and system_name.strip():
        spellings = {
            normalize_name(name): system.id
            for system, _ in creation_options
            for name in (system.name, system.id)
        }
        system_id = resolve_name(system_name, spellings, "game at this table")
        creation_options = tuple(
            system_option for system_option in creation_options if system_option[0].id == system_id
        )
    if method_name and method_name.strip():
        allowed_methods = [
            method_entry for _, methods in creation_options for method_entry in methods.items()
        ]
        spellings = {
            normalize_name(method.name): method_key for method_key, method in allowed_methods
        } | {method_key: method_key for method_key, _ in allowed_methods}
        method_key = resolve_name(method_name, spellings, "allowed method")
        creation_options = tuple(
            (system, {method_key: methods[method_key]})
            for system, methods in creation_options
            if method_key in methods
        )
    return creation_options


@read_transaction
async def get_own_character(context: TableContext, character_id: int) -> Character:
    character = await character_lookup.get_character(context, character_id)
    authorization.require_owner(context, character)
    return character


@read_transaction
async def list_creation_options(
    context: TableContext, system_name: str | None = None
) -> CreationOptions:
    return _filter_options(await get_creation_options(context), system_name, None)
