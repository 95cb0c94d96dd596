"""Enter an existing character's final numbers, for a GM to approve."""

from collections.abc import Mapping, Sequence
from copy import replace
from dataclasses import dataclass

from bot.application import authorization
from bot.application.card_state import ONE_MONTH, save_card_state
from bot.application.errors import NotFoundError
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write, read_transaction
from bot.features.characters.creation.service.draft_start import (
    create_character,
    load_characters_for_import,
)
from bot.features.characters.creation.state import PaperEntry
from bot.features.characters.service import CharacterViewModel, save_character_change
from rules.character.draft import PAPER_SOURCE
from rules.character.model import Character
from rules.common.text import normalize_name, resolve_name
from rules.creation import paper_entry
from rules.creation.paper_entry import PaperSheet
from rules.game_system.system import GameSystem
from storage.queries import card_states


@dataclass(frozen=True, slots=True)
class EntryViewModel:
    system: GameSystem
    paper: PaperSheet


@read_transaction
async def list_matching_entries(
    context: TableContext, system_name: str | None
) -> list[EntryViewModel]:
    """Return an entry for each game that `system_name` allows, or the caller's unfinished one."""
    await _load_player_characters(context)
    systems, entry = context.table.allowed_games, await _get_entry(context)
    if system_name and system_name.strip():
        spellings = {
            normalize_name(name): system.id
            for system in systems.values()
            for name in (system.name, system.id)
        }
        system_ids = [resolve_name(system_name, spellings, "game at this table")]
    else:
        system_ids = [entry.system_id] if entry else list(systems)
    return [_build_view_model(systems[system_id], entry) for system_id in system_ids]


@read_transaction
async def get_entry_view(context: TableContext, system_id: str | None = None) -> EntryViewModel:
    return await _load_entry(context, system_id)


@deduplicated_write
async def save_basics(
    context: TableContext, system_id: str, name: str, level_text: str, scores_text: str
) -> EntryViewModel:
    await _load_player_characters(context)
    system = context.table.allowed_games.get(system_id)
    if system is None:
        raise NotFoundError("game")
    paper = _build_view_model(system, await _get_entry(context)).paper
    return _save_entry(
        context, system, paper_entry.enter_basics(system, paper, name, level_text, scores_text)
    )


@deduplicated_write
async def select_options(
    context: TableContext, system_id: str, question_index: int, options: Sequence[str]
) -> EntryViewModel:
    view = await _load_entry(context, system_id)
    questions = paper_entry.list_choice_questions(view.system, view.paper)
    answers = {question.label: options for question in questions[question_index:][:1]}
    return _save_entry(
        context, view.system, paper_entry.apply_answers(view.system, view.paper, answers)
    )


@deduplicated_write
async def save_numbers(
    context: TableContext, system_id: str, answers: Mapping[str, Sequence[str]], numbers_text: str
) -> CharacterViewModel:
    """Save the entry as a completed draft that can be posted only by a GM's approval."""
    view = await _load_entry(context, system_id)
    system, player_characters = view.system, await _load_player_characters(context)
    paper = paper_entry.apply_answers(system, view.paper, answers)
    paper = paper_entry.enter_numbers(system, paper, numbers_text)
    character = context.draft_character or await create_character(
        context, system, player_characters
    )
    draft = paper_entry.build_entered_draft(character.draft, system, paper)
    _save_entry(context, system, paper)
    context.tx.save_system(context.table.id, system)
    after = replace(character, system=system, draft=draft)
    return await save_character_change(context, character, after, f"entered a sheet: {system.name}")


async def _load_player_characters(context: TableContext) -> list[Character]:
    """Return the caller's characters, or raise `UserError` if they cannot start a draft."""
    draft = context.draft_character
    if draft and draft.draft.import_source == PAPER_SOURCE:
        authorization.require_player(context)
        return [draft]
    return await load_characters_for_import(context)


async def _get_entry(context: TableContext) -> PaperEntry | None:
    entry = await card_states.get_state(context.tx, context.table.id, PaperEntry, context.user_id)
    return entry if entry and entry.system_id in context.table.allowed_games else None


async def _load_entry(context: TableContext, system_id: str | None = None) -> EntryViewModel:
    entry = await _get_entry(context)
    if entry is None or system_id not in (None, entry.system_id):
        raise NotFoundError("form")
    return _build_view_model(context.table.allowed_games[entry.system_id], entry)


def _build_view_model(system: GameSystem, entry: PaperEntry | None) -> EntryViewModel:
    if entry is None or entry.system_id != system.id:
        return EntryViewModel(system, PaperSheet())
    return EntryViewModel(system, paper_entry.remove_unknown_names(system, entry.paper))


def _save_entry(context: TableContext, system: GameSystem, paper: PaperSheet) -> EntryViewModel:
    entry = PaperEntry(context.user_id, system.id, paper)
    save_card_state(context, entry, context.user_id, ONE_MONTH)
    return EntryViewModel(system, paper)
