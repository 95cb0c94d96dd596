"""The identity of a rendered character, as encoded in custom_ids."""

from dataclasses import dataclass

from rules.character.model import Character


@dataclass(frozen=True, slots=True)
class CharacterRevision:
    """A character's id and its revision when a card was rendered."""

    id: int
    revision: int


def get_character_revision(character: Character) -> CharacterRevision:
    return CharacterRevision(character.id, character.revision)
