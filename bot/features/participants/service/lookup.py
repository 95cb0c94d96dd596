"""Find participants: the table's living characters, and the foes in this channel's fight."""

from collections.abc import Iterable
from dataclasses import dataclass

from bot.application import authorization, character_lookup, party_lookup
from bot.application.errors import ObsoleteControlError
from bot.application.table_context import TableContext
from bot.application.transactions import read_transaction
from bot.features.participants.service.fight_storage import (
    build_foe_participants,
    find_active_fight,
)
from rules.character.model import CharacterStatus
from rules.combat.participants import Participant
from rules.common.errors import UserError
from rules.common.text import (
    format_list,
    index_spellings,
    normalize_name,
    normalize_whitespace,
    resolve_name,
)
from storage.queries import characters

NAME_SEPARATOR = ","
_MAX_CHOICE_LENGTH = 100


@dataclass(frozen=True, slots=True)
class Candidate:
    """A participant's public identity, which needs no sheet."""

    id: int
    name: str
    player_id: int | None = None
    player_name: str = ""
    is_in_fight: bool = True
    is_down: bool = False
    """Whether it is a foe with no hit points left."""

    @property
    def label(self) -> str:
        qualifier = self.player_name if self.player_id else "foe, down" if self.is_down else "foe"
        return f"{self.name} ({qualifier})"


async def list_candidates(context: TableContext) -> list[Candidate]:
    """Return foes with hit points, the fight's characters, the others, then foes at 0."""
    fight = await find_active_fight(context)
    foes = sorted(fight.order.foes.items(), reverse=True) if fight else []
    fighting_ids = fight.order.character_ids if fight else []
    summaries = await characters.list_summaries(
        context.tx, context.table.id, CharacterStatus.LIVING
    )
    candidates = [
        *(
            Candidate(foe_id, str(foe), foe.owner_id, "companion", is_down=foe.is_down)
            for foe_id, foe in foes
        ),
        *(
            Candidate(row.id, row.name, row.player_id, row.player_name, row.id in fighting_ids)
            for row in summaries
        ),
    ]
    return sorted(candidates, key=lambda candidate: (candidate.is_down, not candidate.is_in_fight))


async def load_participants(context: TableContext, ids: Iterable[int]) -> dict[int, Participant]:
    """Return the participants among `ids` that are still in play, in the order of `ids`."""
    ids = list(ids)
    participants: dict[int, Participant] = {}
    if character_ids := [participant_id for participant_id in ids if participant_id > 0]:
        for character in (
            await party_lookup.get_living_characters(context, character_ids)
        ).values():
            participants[character.id] = Participant.from_character(character)
    if len(character_ids) < len(ids) and (fight := await find_active_fight(context)):
        participants |= build_foe_participants(context.table, fight)
    return {key: participants[key] for key in ids if key in participants}


async def get_participant(context: TableContext, participant_id: int) -> Participant:
    participants = await load_participants(context, [participant_id])
    if not participants:
        raise ObsoleteControlError(
            "That character or foe is no longer in play here. /initiative shows the fight."
        )
    return participants[participant_id]


async def resolve_participant(context: TableContext, name: str | None) -> Participant:
    """Return the participant called `name`, or the caller's active character if it is blank."""
    if normalize_whitespace(name or "") and await _has_foes(context):
        candidates = await list_candidates(context)
        # An autocomplete choice's value is an id. In a list of names, a number is never one.
        candidates_by_id = {str(row.id): row for row in candidates}
        candidate = candidates_by_id.get(normalize_name(name or "")) or _match_candidate(
            candidates, name or "", context.user_id
        )
        return await get_participant(context, candidate.id)
    character = await character_lookup.resolve_character(context, name)
    authorization.require_living_character(character)
    return Participant.from_character(character)


async def resolve_participants(context: TableContext, names: str | None) -> list[Participant]:
    """Return the participants in the comma-separated `names`, without duplicates."""
    candidates = await list_candidates(context)
    ids = [_match_candidate(candidates, name, 0).id for name in _split_names(candidates, names)]
    return list((await load_participants(context, ids)).values())


def is_controlled(context: TableContext, participant: Participant) -> bool:
    return context.is_gm or participant.player_id == context.user_id


def is_protected(context: TableContext, participant: Participant) -> bool:
    """Return whether the caller needs consent to harm `participant`."""
    return participant.player_id is not None and not is_controlled(context, participant)


def require_control(context: TableContext, participant: Participant) -> None:
    """Raise `UserError` unless the caller is a GM or the participant's player."""
    if participant.character:
        authorization.require_playable_character(context, participant.character)
    elif not is_controlled(context, participant):
        authorization.require_gm(context, "do that for a foe")


@read_transaction
async def get_visible_participant(context: TableContext, name: str | None) -> Participant:
    """Resolve `name` for an autocomplete that shows its sheet. A foe's needs control of it."""
    participant = await resolve_participant(context, name)
    if participant.foe:
        require_control(context, participant)
    return participant


@read_transaction
async def list_controlled_choices(context: TableContext) -> list[tuple[str, str]]:
    """Return autocomplete labels and values for the participants that the caller controls."""
    user_id, candidates = context.user_id, await list_candidates(context)
    candidates.sort(key=lambda candidate: candidate.player_id != user_id)
    return [
        (candidate.name if candidate.player_id == user_id else candidate.label, str(candidate.id))
        for candidate in candidates
        if context.is_gm or candidate.player_id == user_id
    ]


@read_transaction
async def list_target_choices(context: TableContext, input_text: str) -> list[tuple[str, str]]:
    """Return autocomplete choices that complete the last of the names in `input_text`."""
    candidates = await list_candidates(context)
    *entered_names, query = map(normalize_whitespace, input_text.split(NAME_SEPARATOR))
    entered_spellings, all_names = index_spellings(entered_names), [row.name for row in candidates]
    choices = []
    for candidate in candidates:
        name = candidate.label if all_names.count(candidate.name) > 1 else candidate.name
        text = f"{NAME_SEPARATOR} ".join([*entered_names, name])
        is_match = normalize_name(query) in normalize_name(name)
        if is_match and normalize_name(name) not in entered_spellings:
            choices.append((text, text))
    return [choice for choice in choices if len(choice[0]) <= _MAX_CHOICE_LENGTH]


async def _has_foes(context: TableContext) -> bool:
    fight = await find_active_fight(context)
    return bool(fight and fight.order.foes)


def _split_names(candidates: list[Candidate], text: str | None) -> list[str]:
    """Split `text` at commas, except those inside a candidate's name."""
    spellings = {
        normalize_name(spelling) for row in candidates for spelling in (row.name, row.label)
    }
    max_part_count = max((spelling.count(NAME_SEPARATOR) + 1 for spelling in spellings), default=1)
    parts, names = (text or "").split(NAME_SEPARATOR), []
    while parts:
        part_count = next(
            count
            for count in range(max_part_count, 0, -1)
            if count == 1 or normalize_name(NAME_SEPARATOR.join(parts[:count])) in spellings
        )
        names.append(normalize_whitespace(NAME_SEPARATOR.join(parts[:part_count])))
        del parts[:part_count]
    return list(dict.fromkeys(filter(None, names)))


def _match_candidate(candidates: list[Candidate], text: str, preferred_player_id: int) -> Candidate:
    spelling = normalize_name(text)
    matches = [row for row in candidates if spelling == normalize_name(row.label)]
    if not matches:
        spellings = index_spellings(row.name for row in candidates)
        name = normalize_name(resolve_name(text, spellings, "character or foe"))
        matches = [row for row in candidates if normalize_name(row.name) == name]
    matches = [row for row in matches if row.player_id == preferred_player_id] or matches
    if len(matches) > 1:
        labels = format_list([row.label for row in matches], "or")
        raise UserError(f"More than one is called {matches[0].name}. Did you mean {labels}?")
    return matches[0]
