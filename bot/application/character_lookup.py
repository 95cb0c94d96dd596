"""Look up characters by id, by name or by player."""

import re

from bot.application.authorization import require_playable_character
from bot.application.errors import NoCharacterError, NotFoundError
from bot.application.table_context import TableContext
from bot.application.transactions import read_transaction
from rules.character.model import Character, CharacterStatus, CharacterSummary
from rules.common.errors import UserError
from rules.common.text import index_spellings, normalize_name, resolve_name
from storage.queries import characters

_MENTION_PATTERN = re.compile(r"<@!?([0-9]{1,20})>")
_POSTED_STATUSES = (CharacterStatus.LIVING, CharacterStatus.RETIRED)


async def get_character(context: TableContext, character_id: int) -> Character:
    """Load the character with `character_id` and select its table.

    The only authorization check is that the table is accessible from the caller's channel.
    """
    character = await characters.get_by_id(context.tx, character_id)
    if character is None:
        raise NotFoundError("character")
    context.select_table(character.table_id, "character")
    return character


async def get_posted_character(context: TableContext, character_id: int) -> Character:
    """Load `character_id`. Raise `NotFoundError` unless it is living or retired."""
    character = await get_character(context, character_id)
    if character.status not in _POSTED_STATUSES:
        raise NotFoundError("sheet")
    return character


async def resolve_character(
    context: TableContext, name: str | None, player_id: int | None = None
) -> Character:
    """Return the posted character that matches `name`.

    If `name` is empty, return the active character of `player_id`, which defaults to the caller.
    A mention as `name` selects the mentioned player.
    """
    name = (name or "").strip()
    if mention := _MENTION_PATTERN.fullmatch(name):
        name, player_id = "", int(mention[1])
    owner_id = player_id or context.user_id
    if not name and owner_id == context.user_id and context.active_character:
        return context.active_character
    living_summaries = await _list_summaries(context, player_id, CharacterStatus.LIVING)
    if name:
        # Prefer an exact match among living characters, so that retired ones are rarely loaded.
        exact_matches = [
            summary
            for summary in living_summaries
            if normalize_name(name) in (str(summary.id), normalize_name(summary.name))
        ]
        summaries = exact_matches or await _list_summaries(context, player_id, *_POSTED_STATUSES)
        return await get_character(context, _match_character(summaries, name, context.user_id).id)
    for summary in living_summaries:
        if summary.active and summary.player_id == owner_id:
            return await get_character(context, summary.id)
    if owner_id != context.user_id:
        raise UserError("That player has no active character at this table. /party shows who has.")
    if context.draft_character:
        advice = "Finish your draft with /roll-stats"
    elif context.is_gm:
        advice = "As a GM, choose anyone's with the character option"
    else:
        advice = "Make one with /roll-stats"
    raise NoCharacterError(f"You have no character at this table. {advice}.")


async def resolve_playable_character(context: TableContext, name: str | None) -> Character:
    character = await resolve_character(context, name)
    require_playable_character(context, character)
    return character


async def resolve_retired_character(context: TableContext, name: str) -> Character:
    summaries = await _list_summaries(context, None, CharacterStatus.RETIRED)
    if not summaries:
        raise UserError("Nobody at this table is retired. /party shows who is playing.")
    return await get_character(context, _match_character(summaries, name.strip(), 0).id)


async def _list_summaries(
    context: TableContext, player_id: int | None, *statuses: CharacterStatus
) -> list[CharacterSummary]:
    summaries = await characters.list_summaries(context.tx, context.table.id, *statuses)
    return [summary for summary in summaries if player_id in (None, summary.player_id)]


def _match_character(
    summaries: list[CharacterSummary], name: str, user_id: int
) -> CharacterSummary:
    # Autocomplete submits an id, because character names are not unique.
    matches = [summary for summary in summaries if str(summary.id) == name]
    if not matches:
        normalized_name = normalize_name(
            resolve_name(name, index_spellings(summary.name for summary in summaries), "character")
        )
        matches = [
            summary for summary in summaries if normalize_name(summary.name) == normalized_name
        ]
    matches = [
        summary for summary in matches if summary.status is CharacterStatus.LIVING
    ] or matches
    matches = [summary for summary in matches if summary.player_id == user_id] or matches
    if len(matches) > 1:
        raise UserError(
            f"More than one character is called {matches[0].name}. Pick one from the list that"
            " appears as you type."
        )
    return matches[0]


@read_transaction
async def list_character_choices(
    context: TableContext, *, controlled_only: bool
) -> list[tuple[str, str]]:
    """Return autocomplete labels and values, the caller's characters first. Drafts are excluded."""
    user_id = context.user_id
    summaries = await characters.list_summaries(context.tx, context.table.id, *_POSTED_STATUSES)
    if controlled_only and not context.is_gm:
        summaries = [summary for summary in summaries if summary.player_id == user_id]
    summaries.sort(
        key=lambda summary: (
            summary.status is CharacterStatus.RETIRED,
            summary.player_id != user_id,
        )
    )
    return [(_format_choice_label(summary, user_id), str(summary.id)) for summary in summaries]


@read_transaction
async def list_retired_character_choices(context: TableContext) -> list[tuple[str, str]]:
    """Return autocomplete labels and values for a GM, and none for anyone else."""
    summaries = await _list_summaries(context, None, CharacterStatus.RETIRED)
    return [
        (_format_choice_label(summary, context.user_id), str(summary.id))
        for summary in summaries
        if context.is_gm
    ]


def _format_choice_label(summary: CharacterSummary, viewer_id: int) -> str:
    qualifiers = [summary.player_name] * (summary.player_id != viewer_id)
    qualifiers += ["retired"] * (summary.status is CharacterStatus.RETIRED)
    return f"{summary.name} ({', '.join(qualifiers)})" if qualifiers else summary.name
