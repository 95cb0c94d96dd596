"""Export all data stored about a user, in every server, as JSON files."""

from collections.abc import AsyncGenerator
from functools import partial
from typing import Any

from pydantic_core import from_json, to_json

from bot.application.caller import Caller
from bot.application.rejected_submissions import RejectedSubmission
from bot.features.characters.creation.state import PaperEntry
from bot.features.participants.state import SavedCreature
from bot.features.privacy.service.erasure import list_user_tables
from rules.character.model import Character
from rules.common.serialization import to_json_value
from rules.rolls.model import Roll
from rules.table.model import Event, Table
from storage import codecs
from storage.batch import JobScope
from storage.queries import card_states, characters, personal_data, portraits, rolls

_ROLLS_PER_FILE = 250
_STATE_TYPES_BY_FILE_NAME: frozendict[str, type[card_states.CardState]] = frozendict(
    {
        "unsent-forms.json": RejectedSubmission,
        "paper-entry.json": PaperEntry,
        "saved-creatures.json": SavedCreature,
    }
)


async def generate_user_files(caller: Caller) -> AsyncGenerator[tuple[str, bytes]]:
    """Yield (path, content) for each file of the caller's data."""
    metadata = {"user_id": str(caller.user_id), "downloaded_at": caller.created_at}
    yield "about.json", to_json(metadata, indent=2)
    for table in await list_user_tables(caller):
        is_personal = table.scope_id == caller.user_id
        directory = "personal-table" if is_personal else f"server-{table.scope_id}/table-{table.id}"
        async for name, data in _generate_table_files(caller, table):
            yield f"{directory}/{name}", data


async def _generate_table_files(caller: Caller, table: Table) -> AsyncGenerator[tuple[str, bytes]]:
    user_id, store, scope = caller.user_id, caller.app.store, JobScope(table.scope_id)
    if user_id in table.settings.gm_users:
        yield "gm.json", to_json({"named_gm_of": table.settings.name})
    user_characters = await store.run_read_job(
        scope, lambda tx: characters.list_by_player(tx, table.id, user_id)
    )
    for character in user_characters:
        yield f"character-{character.id}.json", _serialize_character(character)
        if character.portrait_digest and (
            image := await store.run_read_job(
                scope, partial(portraits.get_image, character_id=character.id)
            )
        ):
            yield f"portrait-{character.id}.webp", image
    for name, state_type in _STATE_TYPES_BY_FILE_NAME.items():
        read_states = partial(
            card_states.list_owned_states,
            table_id=table.id,
            state_type=state_type,
            owner_id=user_id,
        )
        if states := await store.read_unbatched(scope, read_states):
            yield name, to_json(to_json_value(states), indent=2)

    last_number, character_ids = 0, [character.id for character in user_characters]
    read_events = partial(personal_data.list_events_after, table_id=table.id, user_id=user_id)
    while events := await store.read_unbatched(
        scope, partial(read_events, character_ids=character_ids, number=last_number)
    ):
        yield (
            f"log-from-{events[0].number}.jsonl",
            _encode_json_lines([_serialize_event(event, user_id) for event in events]),
        )
        last_number = events[-1].number

    last_number, roll_filter = 0, rolls.RollFilter(player_id=user_id)
    read_rolls = partial(
        rolls.get_roll_page, table_id=table.id, roll_filter=roll_filter, limit=_ROLLS_PER_FILE
    )
    while page := list(
        await store.read_unbatched(scope, partial(read_rolls, start=last_number + 1, newer=True))
    ):
        yield (
            f"rolls-from-{page[0].number}.jsonl",
            _encode_json_lines([_serialize_roll(roll, user_id) for roll in page]),
        )
        last_number = page[-1].number


def _serialize_character(character: Character) -> bytes:
    row = codecs.encode_character(character)
    return to_json(row | {"body": from_json(row["body"])}, indent=2)


def _serialize_event(event: Event, user_id: int) -> dict[str, Any]:
    """Serialize `event`. Omit another GM's reason, which is their data and may be for GMs only."""
    is_own = event.actor_id == user_id
    entry = {"at": event.at, "by": "you" if is_own else "a GM", "text": event.text}
    return entry | {"reason": event.reason} if is_own else entry


def _serialize_roll(roll: Roll, user_id: int) -> dict[str, Any]:
    """Serialize `roll`. Omit the result of a blind roll, which the player may not see."""
    entry = {"number": roll.number, "at": roll.created_at, "visibility": roll.visibility}
    if not roll.is_visible_to(user_id, is_gm=False):
        return entry | {"typed": roll.metadata.input_text}
    return entry | {"caption": roll.metadata, "dice": roll.dice, "parts": roll.parts}


def _encode_json_lines(entries: list[dict[str, Any]]) -> bytes:
    return b"".join(to_json(to_json_value(entry)) + b"\n" for entry in entries)
