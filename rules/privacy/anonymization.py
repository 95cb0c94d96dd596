"""Anonymize a table's records after a member erases their data."""

from collections.abc import Iterable
from copy import replace

from rules.character.draft import Draft
from rules.character.grant import Grant
from rules.character.model import Character, CharacterStatus
from rules.character.request import Request
from rules.rolls.model import Roll, RollMetadata
from rules.table.channel_links import find_linked_table
from rules.table.model import Event, Settings, Table

ERASED_MEMBER_ID = 0
"""Replaces an erased GM's id. None cannot be used, because it denotes a house rule."""
_ANONYMOUS_PLAYER_NAME = "A player"
"""Only for display. `Character.is_erased` identifies a tombstone."""


def anonymize_roll(roll: Roll) -> Roll:
    """Remove personal data from `roll`, preserving every hashed field so that it still verifies."""
    parts = tuple(replace(part, label="") for part in roll.parts)
    return replace(roll, player_id=None, character_id=None, metadata=RollMetadata(), parts=parts)


def anonymize_roll_character(roll: Roll) -> Roll:
    """Remove the character data from a roll that a GM made for an erased character."""
    metadata = RollMetadata(player_name=roll.metadata.player_name)
    return replace(anonymize_roll(roll), player_id=roll.player_id, metadata=metadata)


def anonymize_event(event: Event) -> Event:
    return replace(event, actor_id=None, reason="")


def anonymize_gm_rulings(character: Character, gm_id: int) -> Character:
    """Remove the id and notes of `gm_id` from another player's `character`, keeping the rulings."""

    def anonymize_grant(grant: Grant) -> Grant:
        return replace(grant, gm_id=ERASED_MEMBER_ID) if grant.gm_id == gm_id else grant

    def anonymize_request(request: Request) -> Request:
        if request.decision is None or request.decision.gm_id != gm_id:
            return request
        return replace(request, decision=replace(request.decision, gm_id=ERASED_MEMBER_ID, note=""))

    draft = character.draft
    approved_by = ERASED_MEMBER_ID if draft.approved_by == gm_id else draft.approved_by
    return replace(
        character,
        draft=replace(
            draft, grants=tuple(map(anonymize_grant, draft.grants)), approved_by=approved_by
        ),
        restart=character.restart and anonymize_grant(character.restart),
        requests=tuple(map(anonymize_request, character.requests)),
    )


def remove_gm_from_settings(settings: Settings, gm_id: int) -> Settings:
    remaining_gm_ids = tuple(user_id for user_id in settings.gm_users if user_id != gm_id)
    return replace(settings, gm_users=remaining_gm_ids, revision=settings.revision + 1)


def build_tombstone(character: Character) -> Character:
    """Reduce `character` to an anonymous record of its score rolls.

    It counts toward the character limit until the GMs are notified, so that erasure cannot be used
    to reroll or to shed damage unnoticed.
    """
    return Character(
        id=character.id,
        table_id=character.table_id,
        player_id=character.player_id,
        player_name=_ANONYMOUS_PLAYER_NAME,
        channel_id=character.channel_id,
        ordinal=character.ordinal,
        system=character.system,
        draft=Draft(method=character.draft.method, scores=character.draft.scores),
        origin_channel_ids=character.origin_channel_ids,
        status=CharacterStatus.DELETED,
        revision=character.revision + 1,
        rolled_on_posting=character.rolled_on_posting,
        restart=character.restart,
        was_played=not character.was_rolled,
        is_erased=True,
    )


def describe_erased_characters(characters: Iterable[Character]) -> str:
    """Return the adjective that explains why the GMs are told that `characters` were erased."""
    return "rolled" if all(character.was_rolled for character in characters) else "played"


def list_notice_channels(
    table: Table, tables: list[Table], retained_characters: Iterable[Character]
) -> list[int]:
    """Return candidate channel ids for an erasure notice to the GMs of `table`, best first.

    The list may include a category, which rejects the message harmlessly.
    """
    channel_ids = [table.house_rules.request_channel, *table.settings.channels]
    for character in retained_characters:
        linked_table = find_linked_table(tables, *character.origin_channel_ids)
        if linked_table.id == table.id if linked_table else table.is_default:
            # A thread may be private to the player, so try its parent channel first.
            channel_ids += [*character.origin_channel_ids[1:2], character.channel_id]
    return list(dict.fromkeys(filter(None, channel_ids)))
