"""Update a player's earlier characters when a new one is started, rolled or posted."""

from copy import replace

from rules.character.model import Character, CharacterStatus
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.inventory import add_starting_kit
from rules.sheet.model import Sheet


def list_replaced_characters(characters: list[Character], character_limit: int) -> list[Character]:
    """Return the living `characters` with a restart that must retire for one more to fit."""
    living_characters = [
        character for character in characters if character.status is CharacterStatus.LIVING
    ]
    excess_count = max(len(living_characters) + 1 - character_limit, 0)
    return [character for character in living_characters if character.restart][:excess_count]


def update_earlier_characters(
    earlier_characters: list[Character], new_character: Character, character_limit: int
) -> list[Character]:
    """Return `earlier_characters`, in order, as `new_character` leaves them.

    A replaced character retires once new dice are rolled, so that a player cannot compare both.
    """
    is_posted = new_character.status is CharacterStatus.LIVING
    replaced_ids = {
        character.id
        for character in list_replaced_characters(earlier_characters, character_limit)
        if is_posted or new_character.draft.has_rolled
    }
    grant_ids = {grant.id for grant in new_character.draft.grants}
    updated_characters = []
    for character in earlier_characters:
        updated = replace(character, active=False) if is_posted else character
        if character.restart and character.restart.id in grant_ids:
            updated = replace(updated, restart=replace(character.restart, use_count=1))
        if character.id in replaced_ids:
            updated = replace(updated, status=CharacterStatus.RETIRED, active=False, proposal=None)
        updated_characters.append(updated)
    if not is_posted and not any(character.active for character in updated_characters):
        for index, character in reversed(list(enumerate(updated_characters))):
            if character.status is CharacterStatus.LIVING:
                updated_characters[index] = replace(character, active=True)
                break
    return updated_characters


def needs_restart_to_replace(character: Character) -> bool:
    """Return whether a new character in place of `character` would discard dice or play state."""
    is_living = character.status is CharacterStatus.LIVING
    return character.was_rolled or character.was_played or (is_living and has_play_state(character))


def has_play_state(character: Character) -> bool:
    """Return whether rebuilding `character` would discard a change that was made in play."""
    sheet = character.sheet
    initial_sheet = add_starting_kit(
        character.system,
        Sheet(sheet.profile, sheet.scores, sheet.level, sheet.fixed, sheet.placed),
    )
    if (
        any(sheet.adjusted.values())
        or any(sheet.adjustment_formulas.values())
        or sheet.level != character.draft.level
        or sheet.counters
        or sheet.conditions
        or sheet.items != initial_sheet.items
    ):
        return True
    initial_evaluator = SheetEvaluator(character.system, initial_sheet)
    return any(
        character.evaluator.get_current_value(name) != initial_evaluator.get_current_value(name)
        for name in initial_evaluator.resources
    )
